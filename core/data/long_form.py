"""A table with a row for each sample and taxon, gathered into a row for each sample."""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Hashable, Iterable, Sequence
from dataclasses import dataclass, replace

import numpy as np

from ..numerics import Floats, Ints
from ..runtime import Feedback, InputError, limits, listing, tr
from .alphabets import unmixed
from .cells import BLANK, DASHES, label_key, tidy
from .community import Community, is_total, read_amounts
from .streams import Stream
from .tables import Row, Table

EMPTY = -1  # the code of an empty cell


@dataclass(frozen=True)
class Coded:
    """A column as numbers. The spellings of one name have one code, and the codes are in the names' order."""

    codes: Ints
    spellings: list[list[str]]  # of each code, the usual one first

    @staticmethod
    def of(cells: Sequence[object]) -> Coded:
        written = ["" if cell is None else cell if isinstance(cell, str) else tidy(cell) for cell in cells]
        counts, by_key = Counter(written), defaultdict(list)
        # The commonest in one alphabet; of equally common ones, the one with a capital, as taxa have.
        for text in sorted(counts, key=lambda text: (unmixed(text) != text, -counts[text], text.isupper(), text)):
            by_key[label_key(text)].append(text)
        spellings = [by_key[key] for key in sorted(by_key) if key]
        code = {text: number for number, texts in enumerate(spellings) for text in texts}
        return Coded(np.array([code.get(text, EMPTY) for text in written], np.int64), spellings)

    @property
    def names(self) -> list[str]:
        return [tidy(texts[0]) for texts in self.spellings]


@dataclass(frozen=True)
class Gathered:
    community: Community
    samples: Ints  # of each row of the long table, numbered as they first appear
    table: Table  # a row for each sample, with all the columns
    dropped: set[int]  # the places of those that do not describe a whole sample

    def located_rows(self, shapes: Sequence[bytes], feedback: Feedback) -> list[int]:
        """The row that gives each sample its geometry. `shapes` are those of the rows as WKB, empty for none."""
        codes = np.where(list(map(bool, shapes)), numbered([shapes]), EMPTY)
        chosen, differing = _representatives(self.samples, codes)
        feedback.tally(
            "Samples whose rows lie at different places, and that got the place of the first: {count}.",
            len(np.unique(self.samples[differing])),
        )
        return list(map(int, chosen))


def gather(
    table: Table,
    sites: Sequence[str],
    taxon: str,
    counted: Sequence[str],
    weighed: Sequence[str],
    empty_is_absent: bool,
    feedback: Feedback,
) -> Gathered:
    """`sites` are the fields that together name a sample. Without a field of numbers, each row counts as one."""
    roles = list(map(table.place, [*sites, taxon, *counted, *weighed]))
    if not (sites and taxon) or len(set(roles)) < len(roles) or not len(weighed) <= len(counted) <= 1:
        raise InputError(
            "A long table needs different fields for the sample (SITE_FIELDS), the taxon (TAXON_FIELD), its numbers "
            "(one in NUMBER_FIELDS) and, if there is any, its biomass (one in BIOMASS_FIELDS)."
        )
    samples = numbered([_key(table, name, feedback) for name in sites])
    if counted:
        numbers, biomass = read_amounts(table, counted, weighed, empty_is_absent, feedback)
    else:
        numbers, biomass = np.ones((len(table), 1)), None
        feedback.note("No field of numbers was chosen, so each row counts as one.")
    taxa = _taxa(table, taxon, numbers[:, 0], feedback)
    community = _summed(samples, taxa, numbers, biomass, feedback)
    dropped = set(roles[len(sites) :])
    rows, varying = _sample_rows(table, samples, dropped, feedback)
    return Gathered(community, samples, replace(table, rows=Stream.over(rows, feedback)), dropped | varying)


def numbered(keys: Sequence[Iterable[Hashable]]) -> Ints:
    """The rows' combinations of these keys, numbered as they first appear."""
    first: dict[Hashable, int] = {}
    return np.array([first.setdefault(row, len(first)) for row in zip(*keys)], np.int64)


def _representatives(samples: Ints, codes: Ints) -> tuple[Ints, Ints]:
    """The first row of each sample that is not empty, if it has one; and the rows that differ from that."""
    filled_first = np.argsort(codes == EMPTY, kind="stable")
    chosen = filled_first[np.unique(samples[filled_first], return_index=True)[1]]
    return chosen, np.flatnonzero((codes != codes[chosen][samples]) & (codes != EMPTY))


def _named(table: Table, field: str, feedback: Feedback) -> Coded:
    column = Coded.of(table.column(field))
    merged = [" = ".join(texts) for texts in column.spellings if len(texts) > 1]
    feedback.tally(
        "Names in '{field}' that were merged from several spellings: {count} ({names}).",
        len(merged),
        field=field,
        names=listing(merged),
    )
    return column


def _key(table: Table, field: str, feedback: Feedback) -> Ints:
    codes = _named(table, field, feedback).codes
    if (codes == EMPTY).any():
        raise InputError(
            "The field '{name}' is empty in data row {row}. In a long table every row must name its sample: fill "
            "the names down.",
            name=field,
            row=np.argmax(codes == EMPTY) + 1,
        )
    return codes


def _taxa(table: Table, field: str, numbers: Floats, feedback: Feedback) -> Coded:
    """A row without a taxon still lists its sample, which is how one with no animals is written."""
    column = _named(table, field, feedback)
    is_taxon = np.array([not (name in BLANK or name in DASHES or is_total(name)) for name in column.names] + [False])
    codes = np.where(is_taxon, np.cumsum(is_taxon) - 1, EMPTY)[column.codes]
    if not is_taxon.any():
        raise InputError("The field '{name}' names no taxon.", name=field)
    feedback.tally(
        "Rows whose numbers were left out, because '{name}' is empty or says that they are totals: {count}.",
        np.count_nonzero((codes == EMPTY) & (numbers > 0)),
        name=field,
    )
    return Coded(codes, [texts for texts, kept in zip(column.spellings, is_taxon) if kept])


def _summed(samples: Ints, taxa: Coded, numbers: Floats, biomass: Floats | None, feedback: Feedback) -> Community:
    """A taxon that is not listed for a sample is absent."""
    shape, listed = (int(samples.max()) + 1, len(taxa.spellings)), taxa.codes != EMPTY
    if shape[1] > limits.PREDICTORS or shape[0] * shape[1] > limits.SAMPLE_VALUES:
        raise InputError(
            "The table has {samples} samples and {taxa} taxa. The limits are {most} taxa, and {values} values in "
            "all. Check SITE_FIELDS and TAXON_FIELD.",
            samples=shape[0],
            taxa=shape[1],
            most=limits.PREDICTORS,
            values=limits.SAMPLE_VALUES,
        )
    cells = np.ravel_multi_index((samples[listed], taxa.codes[listed]), shape)
    feedback.tally(
        "Rows that repeat a sample and a taxon, and were added to the first: {count}.",
        len(cells) - len(np.unique(cells)),
    )

    def sums(amounts: Floats) -> Floats:
        return np.asarray(np.bincount(cells, amounts[listed, 0], shape[0] * shape[1]), np.float64).reshape(shape)

    feedback.info(
        tr("Rows: {rows}; samples: {samples}; taxa: {taxa}.", rows=len(samples), samples=shape[0], taxa=shape[1])
    )
    # A semicolon would split the name in a list of fields.
    names = [name.replace(";", ",") for name in taxa.names]
    return Community(names, sums(numbers), None if biomass is None else sums(biomass))


def _sample_rows(table: Table, samples: Ints, dropped: set[int], feedback: Feedback) -> tuple[list[Row], set[int]]:
    """With the places of the columns that differ within a sample. A class may be written in just one of its rows."""
    columns, varying = list[Sequence[object]](), set()
    for place, name in enumerate(table.names):
        cells = [None if place in dropped else row[place] for row in table.rows]
        chosen, differing = _representatives(samples, Coded.of(cells).codes)
        columns.append([cells[row] for row in chosen])
        if len(differing):
            varying.add(place)
            feedback.note(
                "The field '{name}' was left out, because it differs within a sample, as in data rows {first} and "
                "{second}. If it tells samples apart, add it to SITE_FIELDS.",
                name=name,
                first=chosen[samples[differing[0]]] + 1,
                second=differing[0] + 1,
            )
    return list(zip(*columns)), varying
