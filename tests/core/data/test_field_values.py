"""What the cells of a field are taken for: dates, absences, and numbers or codes."""

from datetime import date

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from pnn_classifier.core.data import Classes, Predictors, Samples, Stream, Table
from pnn_classifier.core.data.absences import amounts_among
from pnn_classifier.core.data.categories import preferred_as_codes
from pnn_classifier.core.data.field_samples import ChosenFields
from pnn_classifier.core.data.seasons import days_of_year
from pnn_classifier.core.data.settings import SampleSettings
from pnn_classifier.core.runtime import Feedback, InputError

RANDOM = np.random.default_rng(0)
SPELLINGS = ["%Y-%m-%d", "%Y/%m/%d 10:30:00", "%Y-%m-%dT23:00Z", "%d.%m.%Y", "%d.%m.%y", "%d/%m/%Y", "%m/%d/%y"]


@given(st.lists(st.dates(date(2001, 1, 1), date(2060, 1, 1))), st.sampled_from(SPELLINGS))
def test_dates_give_their_day_of_the_year_in_any_spelling(days, spelling):
    days = [*days, date(2024, 5, 31)]  # which settles the order
    texts = [day.strftime(spelling) for day in days]
    assert days_of_year(texts, "") == [(day - date(day.year, 1, 1)).days for day in days]


@pytest.mark.parametrize(
    "text", ["3 Feb 2024", "February 3rd, 2024", "03-FEB-24", "3 февраля 2024 г.", "45325", "20240203"]
)
def test_a_date_may_be_words_or_one_number(text):
    assert days_of_year([text], "") == [33]


@pytest.mark.parametrize(
    ("texts", "cause"),
    [(["01/02/2024", "03/04/2024"], "'01/02/2024'"), (["13/02/2024", "02/13/2024"], "month"), (["31.02.2024"], "none")],
)
def test_a_doubtful_date_is_named(texts, cause):
    with pytest.raises(InputError, match=cause):
        days_of_year(texts, "day")


def test_numbers_are_dates_only_under_such_a_name_and_codes_in_any_spelling():
    rows = [["45325", "45325", "30"], ["45326", "45326", "3.0e+01"], ["45327", "45327", "#DIV/0!"]]
    table, settings = (
        Table("t", ["CollDate", "area", "soil"], Stream.over(rows, Feedback())),
        SampleSettings(categorical=["soil"]),
    )
    chosen = ChosenFields.read(table, table.names, settings, Feedback())
    assert np.array_equal(chosen.values, [[33, 45325, 1], [34, 45326, 1], [35, 45327, np.nan]], equal_nan=True)


def amounts(values):
    return amounts_among(values, np.isnan(values)).tolist()


def test_blanks_are_absences_among_counts_without_zeros_and_not_among_measurements():
    counts, lengths = RANDOM.poisson(1.5, (60, 4)).astype(float), RANDOM.normal(70, 6, (60, 4)).round()
    lengths[RANDOM.random(lengths.shape) < 0.25] = np.nan
    blanked = np.where(counts == 0, np.nan, counts)
    assert amounts(np.hstack([blanked, lengths])) == [True] * 4 + [False] * 4
    grazed, elevation = RANDOM.integers(0, 2, (60, 1)), RANDOM.uniform(200, 1000, (60, 1))
    assert amounts(np.hstack([blanked, grazed, elevation])) == [True] * 4 + [False] * 2
    assert amounts(np.hstack([blanked[:, :1], elevation])) == [False] * 2
    counts[0, 0] = np.nan
    assert amounts(lengths) == amounts(counts) == [False] * 4


def found(column, labels):
    values = np.column_stack([RANDOM.normal(size=(len(labels), 3)), column])
    classes, predictors = Classes(("a", "b", "c"), (1, 2, 3)), Predictors(fields=("u", "v", "w", "x"))
    return preferred_as_codes(
        Samples.labelled(values, labels, classes, predictors, np.arange(len(labels))), range(4), 0
    )


def test_whole_numbers_are_codes_unless_their_order_serves_or_they_tell_nothing():
    level = RANDOM.integers(1, 13, 240)
    assert found(level, level % 3) == found(100 * (level // 4) + level, level % 3) == [3]
    assert found(level, (level - 1) // 4) == found(level, RANDOM.integers(0, 3, 240)) == []


CELLS = st.one_of(
    st.sampled_from([None, "", "-", "NA", "0", "1", "2,5", "<1", "clay", "Clay ", "01.02.2024", "1/2/24", True, [1]]),
    st.text(max_size=5),
    st.floats(),
    st.dates(),
)


@given(st.lists(st.lists(CELLS, min_size=3, max_size=3), min_size=1, max_size=8), st.booleans(), st.sampled_from("ax"))
def test_any_cells_give_numbers_or_a_message(rows, absent, categorical):
    table = Table("t", list("abc"), Stream.over(rows, Feedback()))
    try:
        chosen = ChosenFields.read(
            table, "abc", SampleSettings(categorical=[categorical], empty_is_absent=absent), Feedback()
        )
    except InputError as error:
        assert any(f"'{name}'" in str(error) for name in "abc")
    else:
        assert chosen.values.shape == (len(rows), len(chosen.predictors)) and not np.isinf(chosen.values).any()
