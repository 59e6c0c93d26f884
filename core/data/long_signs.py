"""How a trainer knows a long table, whose rows are the taxa of samples and not samples.

Its structure is not enough: visits to sites have the same. So a column must also be known to hold taxa, and the
chosen fields must tell the rows of a sample apart by nothing but the taxon and its amount.
"""

from __future__ import annotations

import re
from collections.abc import Sequence
from itertools import chain, combinations, islice

import numpy as np

from ..numerics import Ints
from ..runtime import Feedback, InputError, listing, tr, worded
from .cells import is_number, name_words, rough_numbers, tidy
from .long_form import numbered
from .settings import SampleSettings
from .tables import Table

WIDEST = 100  # columns; a table with more is a wide one
KEY_COLUMNS = 12  # among which a sample's key of two fields is looked for
JUDGED_ROWS = 1000  # for the names of taxa
DISTINCT = 0.8  # the least share of rows that do not repeat a sample and a taxon, as life stages do

TAXON_WORDS = re.compile(
    r"((scientific|latin|common|final|valid) ?)?(tax(on|a)|species|spp?|genus|family|otu|asv|organism)"
    r"( ?(name|code|id))?|(scientific|latin|common) ?name|((название|код) )?(вид|таксон|семейство|род)[аы]?"
)
LATIN_NAME = re.compile(r"[A-Z][a-z]+(idae|inae|aceae|ptera|[ _](spp?\.?|[a-z]{2,}(us|um|is|ii|ae|ens|ata|ica|osa)))")
AMOUNT_WORDS = re.compile(
    r"\b(counts?|numbers?|abund\w*|ind|individual ?count|individuals|density|cover|biomass|quantity|reads|value"
    r"|числ\w+|количество|кол во|обилие|плотность|покрытие|биомасса|экз)\b|^n$"
)


def refuse_long_form(table: Table, fields: Sequence[str], settings: SampleSettings, feedback: Feedback) -> None:
    """With a group field the user has said that rows belong together, and is only warned."""
    answers = list(filter(None, [settings.class_field, *settings.targets]))
    found = fields and len(table.names) <= WIDEST and _long_form(table, fields, answers)
    if not found:
        return
    advice = tr(
        "'{table}' looks like a long table, with a row for each sample ({sites}) and taxon ('{taxon}'). A network "
        "needs a row for each sample. Make that with pnn:abundance, giving it SITE_FIELDS and TAXON_FIELD, and "
        "train on its output.",
        table=table.title,
        sites=listing(found[1:]),
        taxon=found[0],
    )
    if not settings.group_field:
        raise InputError(worded(advice, tr("To train on the rows as they are, choose the site as GROUP_FIELD.")))
    feedback.note(worded(advice))


def _long_form(table: Table, fields: Sequence[str], answers: Sequence[str]) -> list[str]:
    """The field of the taxon and those of the sample, if the table is long."""
    chosen, answered = ({table.place(name) for name in names} for names in (fields, answers))
    others = [place for place in range(len(table.names)) if place not in answered]
    taxa = [place for place in others if _holds_taxa(table, place)]
    if not taxa:
        return []
    cells = [[row[place] for row in table.rows] for place in range(len(table.names))]
    codes = list(map(_codes, cells))
    amounts = {place for place in others if place not in taxa and _holds_amounts(table.names[place], cells[place])}
    keys = [place for place in others if place not in taxa and 0 < codes[place].max() <= len(table) / 2]
    for taxon in sorted(taxa, key=lambda place: -codes[place].max()):
        # Families and row numbers say nothing more, and "select all" brings them along.
        telling = {
            place for place in chosen if not (_is_constant(codes[place], codes[taxon]) or _numbers_rows(cells[place]))
        }
        if not (telling & amounts or taxon in chosen):
            continue
        for key in chain(combinations(keys, 1), combinations(keys[:KEY_COLUMNS], 2)):
            samples = _joined(*(codes[place] for place in key))
            if all(_is_constant(codes[place], samples) for place in answered) and _lists_taxa(samples, codes[taxon]):
                varying = {place for place in telling if not _is_constant(codes[place], samples)}
                # An amount and perhaps its biomass, or a bare list of taxa.
                if (varying & amounts and len(varying) <= 2) or (taxon in chosen and not varying):
                    return [table.names[place] for place in (taxon, *key)]
    return []


def _codes(cells: Sequence[object]) -> Ints:
    """0 for an empty cell."""
    return numbered([["", *("" if cell is None else str(cell).strip().casefold() for cell in cells)]])[1:]


def _holds_taxa(table: Table, place: int) -> bool:
    """By its name, unless it holds the number of species; or by Latin names."""
    texts = set(map(tidy, (row[place] for row in islice(table.rows, JUDGED_ROWS)))) - {""}
    if TAXON_WORDS.fullmatch(words := name_words(table.names[place])):
        return words.endswith(("id", "code")) or not all(map(is_number, texts))
    return sum(bool(LATIN_NAME.fullmatch(text)) for text in texts) > len(texts) / 3


def _holds_amounts(name: str, cells: Sequence[object]) -> bool:
    """By its name; or as counts go, which are whole and mostly small, with a few large ones."""
    values = rough_numbers(islice(cells, 0, None, len(cells) // JUDGED_ROWS + 1))
    values = values[np.isfinite(values)]
    if not len(values) or values.min() < 0:
        return False
    is_skewed = values.min() <= 1 and values.max() >= 5 * max(np.median(values), 2)
    return bool(AMOUNT_WORDS.search(name_words(name)) or (is_skewed and not (values % 1).any()))


def _numbers_rows(cells: Sequence[object]) -> bool:
    return bool((np.diff(rough_numbers(cells[:JUDGED_ROWS])) == 1).all())


def _lists_taxa(samples: Ints, taxa: Ints) -> bool:
    """Several samples have several taxa each, which they share, and each of which they name once."""
    rows = len(samples)
    is_crossed = 2 <= _count(samples) <= rows / 2 and 2 <= _count(taxa) <= rows / 1.2
    return is_crossed and _count(_joined(samples, taxa)) >= DISTINCT * rows


def _is_constant(codes: Ints, groups: Ints) -> bool:
    """Within each group, empty cells apart."""
    filled = codes > 0
    return _count(_joined(groups, codes)[filled]) == _count(groups[filled])


def _joined(first: Ints, second: Ints | None = None) -> Ints:
    return first if second is None else first * (second.max() + 1) + second


def _count(codes: Ints) -> int:
    return len(np.unique(codes))
