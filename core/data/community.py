"""How much of each taxon each sample holds, from a table with a column for each taxon."""

from __future__ import annotations

import re
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import compress

import numpy as np

from ..numerics import Floats
from ..runtime import Feedback, InputError, listing
from .absences import lacks_zeros, set_absent
from .cells import label_key, name_key, tidy
from .tables import Table

TOTAL = re.compile(r"(grand |sub)?totals?|sum|итого?|всего|сумма")


@dataclass(frozen=True)
class Community:
    taxa: Sequence[str]
    numbers: Floats  # (samples, taxa), with NaN for missing values
    biomass: Floats | None = None  # alike


def is_total(name: object) -> bool:
    """What sheets put among their taxa. It would halve every share."""
    return bool(TOTAL.fullmatch(label_key(name).rstrip(":")))


def wide_community(
    table: Table, counted: Sequence[str], weighed: Sequence[str], empty_is_absent: bool, feedback: Feedback
) -> Community:
    """From the fields of each taxon's numbers, and those of its biomass if there are any."""
    by_name = paired(counted, weighed) if weighed else None
    numbers, biomass = read_amounts(table, counted, by_name or weighed, empty_is_absent, feedback)
    if biomass is not None and not by_name:
        _require_order(numbers, biomass, list(zip(counted, weighed)), feedback)
    if totals := list(filter(is_total, counted)):
        feedback.note(
            "The fields {names} were taken for taxa. If they are totals, leave them out.", names=listing(totals)
        )
    return Community(list(map(tidy, counted)), numbers, biomass)


def read_amounts(
    table: Table, counted: Sequence[str], weighed: Sequence[str], empty_is_absent: bool, feedback: Feedback
) -> tuple[Floats, Floats | None]:
    """The numbers (rows, counted), and the biomass in the fields that go with them."""
    names = [*counted, *weighed]
    blanks = np.zeros((len(table), len(names)), bool)
    amounts = table.numbers(names, blanks)
    is_assumed = not empty_is_absent and lacks_zeros(amounts, blanks)
    set_absent(amounts, blanks & (empty_is_absent or is_assumed), feedback)
    if negative := list(compress(names, (amounts < 0).any(axis=0))):
        raise InputError(
            "Numbers and biomass cannot be negative, but are for {names}. Leave missing values empty.",
            names=listing(negative),
        )
    numbers, biomass = np.hsplit(amounts, [len(counted)])
    if not weighed:
        return numbers, None
    if is_assumed:  # a taxon that was counted but not weighed was there
        numbers[(numbers == 0) & (biomass > 0)] = biomass[(biomass == 0) & (numbers > 0)] = np.nan
    return numbers, biomass


def paired(numbers: Sequence[str], biomass: Sequence[str]) -> list[str] | None:
    """The biomass field of each field of numbers, as B_Baetis for N_Baetis; None if the names do not tell."""
    if len(numbers) != len(biomass) or {*map(name_key, numbers)} & {*map(name_key, biomass)}:
        raise InputError(
            "Each taxon needs a field of numbers and another of biomass. "
            "The numbers ({count}) are {numbers}; the biomass fields ({others}) are {biomass}.",
            count=len(numbers),
            numbers=listing(numbers),
            others=len(biomass),
            biomass=listing(biomass),
        )
    wanted, offered = _taxa(numbers), dict(zip(_taxa(biomass), biomass))
    if set(wanted) == set(offered) and len(offered) == len(biomass):
        return [offered[taxon] for taxon in wanted]
    return None


def _require_order(numbers: Floats, biomass: Floats, names: Sequence[tuple[str, str]], feedback: Feedback) -> None:
    """For fields that are paired by order. A taxon has biomass in just the rows in which it was counted."""
    counted, weighed = (numbers > 0).astype(np.float64), (biomass > 0).astype(np.float64)
    misses = counted.T @ (biomass == 0) + (numbers == 0).T @ weighed
    for taxon, (count, mass) in enumerate(names):
        other = int(misses[taxon].argmin())
        if misses[taxon, other] == 0 < misses[taxon, taxon] and misses[other, other] > 0:
            raise InputError(
                "By the order of the fields, '{count}' goes with '{mass}', but it is present in the rows of "
                "'{other}'. Choose the numbers and the biomass in the same order, or name them alike.",
                count=count,
                mass=mass,
                other=names[other][1],
            )
    pairs = listing(f"{count} × {mass}" for count, mass in names)
    feedback.note("The names of the fields do not match, so they were paired by order: {pairs}.", pairs=pairs)


def _taxa(names: Sequence[str]) -> list[tuple[str, ...]]:
    """The words of each name, without those that all have."""
    words = [re.findall(r"[^\W_]+", name_key(name)) for name in names]
    shared = set(words[0]).intersection(*words)
    return [tuple(word for word in name_words if word not in shared) for name_words in words]
