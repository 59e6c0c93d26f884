"""A trainer points a long table to pnn:abundance, and leaves honest tables alone."""

import numpy as np
import pytest

from pnn_classifier.core.data import Stream, Table
from pnn_classifier.core.data.labels import Labels
from pnn_classifier.core.data.long_signs import refuse_long_form
from pnn_classifier.core.data.settings import SampleSettings
from pnn_classifier.core.data.table_samples import usable_rows
from pnn_classifier.core.runtime import Feedback, InputError

RANDOM = np.random.default_rng(0)
SITES = np.repeat(np.arange(20), 4)
KINDS = np.concatenate([RANDOM.permutation(6)[:4] for _ in range(20)])  # none comes twice at a site
NAMES = np.array(["perch", "pike", "roach", "bream", "ruffe", "dace"])[KINDS]
LATIN = np.array(["Baetidae", "Caenis sp.", "Gammarus lacustris", "Elmidae", "Tubifex", "Asellus aquaticus"])[KINDS]
MONTHS = np.array(["May", "June", "July", "August", "September", "October"])[KINDS]
COUNTS = np.ceil(RANDOM.lognormal(1, 1.5, 80)).astype(int)
LENGTHS = RANDOM.integers(60, 90, 80)
SURVEY = {"site": SITES, "state": np.where(SITES % 2, "clean", "dirty")}


def table_of(columns):
    rows = [list(map(str, row)) for row in zip(*columns.values())]
    return Table("finds", list(columns), Stream.over(rows, Feedback()))


def judged(columns, fields, **settings):
    """The notes, unless the table is refused."""
    feedback, settings = Feedback(), SampleSettings(**{"class_field": "state", **settings})
    refuse_long_form(table_of({**SURVEY, **columns}), fields, settings, feedback)
    return feedback.notes


LONG = {
    "plain": ({"taxon": NAMES, "count": COUNTS}, ["taxon", "count"]),
    "the count alone": ({"Species name": NAMES, "N": COUNTS}, ["N"]),
    "a list of species": ({"species": NAMES}, ["species"]),
    "Russian, with biomass": ({"Вид": NAMES, "Численность": COUNTS, "B, мг": COUNTS / 7}, ["Численность", "B, мг"]),
    "known by its values": ({"variable": LATIN, "found": COUNTS}, ["variable", "found"]),
    "all selected": (
        {"id": range(80), "depth": SITES * 1.5, "taxon": NAMES, "guild": KINDS // 2, "count": COUNTS},
        ["id", "site", "depth", "taxon", "guild", "count"],
    ),
    "site and date": (
        {"site": SITES // 5, "date": SITES % 5, "taxon": NAMES, "count": COUNTS},
        ["taxon", "count"],
    ),
}
HONEST = {
    "visits to sites": ({"month": MONTHS, "count": COUNTS}, ["month", "count"]),
    "individuals": ({"species": NAMES, "length": LENGTHS}, ["species", "length"]),
    "individuals of two species": ({"species": np.where(KINDS % 2, "pike", "dace"), "n": COUNTS}, ["species", "n"]),
    "traits beside the count": ({"taxon": NAMES, "n": COUNTS, "mm": LENGTHS, "g": LENGTHS / 3}, ["n", "mm", "g"]),
    "individuals with two measurements": ({"taxon": LATIN, "mm": LENGTHS, "g": LENGTHS / 3}, ["taxon", "mm", "g"]),
    "the site's own fields": ({"taxon": NAMES, "count": COUNTS, "depth": SITES * 1.5}, ["depth"]),
    "a class for each row": ({"state": KINDS % 2, "taxon": NAMES, "count": COUNTS}, ["taxon", "count"]),
    "a row for each species": ({"species": [f"sp{row}" for row in range(80)], "count": COUNTS}, ["count"]),
    "the number of species": ({"species": KINDS, "count": COUNTS}, ["species", "count"]),
    "a wide table": ({"species": NAMES, "a": COUNTS, "b": COUNTS[::-1], "c": COUNTS * 2 - 1}, ["a", "b", "c"]),
}


@pytest.mark.parametrize("case", LONG)
def test_a_long_table_is_refused(case):
    with pytest.raises(InputError, match=r"sample \('site'.*pnn:abundance"):
        judged(*LONG[case])


@pytest.mark.parametrize("case", HONEST)
def test_an_honest_table_passes(case):
    assert judged(*HONEST[case]) == []


@pytest.mark.parametrize("answer", [{"class_field": "taxon"}, {"class_field": "", "targets": ["count"]}])
def test_the_taxon_or_its_count_may_be_the_answer(answer):
    assert judged({"taxon": NAMES, "count": COUNTS, "n": COUNTS[::-1]}, ["n"], **answer) == []


def test_with_a_group_field_it_is_a_warning():
    assert "pnn:abundance" in judged(*LONG["plain"], group_field="site")[0]


def test_every_trainers_rows_are_judged():
    labels, settings = Labels(table_of({**SURVEY, **LONG["plain"][0]})), SampleSettings("state", ["count"])
    with pytest.raises(InputError, match="pnn:abundance"):
        usable_rows(labels, settings, Feedback())
