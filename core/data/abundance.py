"""The abundance index ln √(N·B) of a taxon, from its numbers and its biomass."""

from __future__ import annotations

import re
from collections.abc import Sequence

import numpy as np

from ..numerics import Floats
from ..runtime import Feedback, InputError, listing
from .cells import name_key, tidy
from .columns import Column, float_columns
from .tables import Table


def abundance(numbers: Floats, biomass: Floats) -> Floats:
    """0 for an absent taxon, and NaN if it may be present and either is missing."""
    with np.errstate(divide="ignore"):
        return np.where((numbers == 0) | (biomass == 0), 0.0, (np.log(numbers) + np.log(biomass)) / 2)


def abundance_columns(
    table: Table, counted: Sequence[str], weighed: Sequence[str], empty_is_absent: bool, feedback: Feedback
) -> list[Column]:
    """A column for each taxon, from the fields of its numbers and its biomass."""
    by_name = paired(counted, weighed)
    numbers, biomass = table.numbers(counted), table.numbers(by_name or weighed)
    if empty_is_absent:
        numbers, biomass = np.nan_to_num(numbers), np.nan_to_num(biomass)
    if not by_name:
        _require_order(numbers, biomass, list(zip(counted, weighed)), feedback)
    _review(numbers, biomass, counted, feedback)
    return float_columns(map(tidy, counted), abundance(numbers, biomass), "ln_")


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


def _review(numbers: Floats, biomass: Floats, names: Sequence[str], feedback: Feedback) -> None:
    """Refuse negative amounts, and tell of the cells whose index may surprise. All are (rows, taxa)."""
    negative = [name for name, below_zero in zip(names, ((numbers < 0) | (biomass < 0)).T) if below_zero.any()]
    if negative:
        raise InputError(
            "Numbers and biomass cannot be negative, but are for {names}. Leave missing values empty.",
            names=listing(negative),
        )
    index = abundance(numbers, biomass)
    one_sided = np.count_nonzero(((numbers == 0) & (biomass > 0)) | ((numbers > 0) & (biomass == 0)))
    feedback.tally(
        "Cells taken as absent because just one of numbers and biomass is 0: {count}. "
        "If they are many, check that the fields are paired rightly.",
        one_sided,
    )
    feedback.tally(
        "Cells that fall below the 0 of an absent taxon, because N·B is less than 1: {count}. "
        "Give the biomass in a smaller unit, such as mg.",
        np.count_nonzero(index < 0),
    )
    feedback.tally(
        "Cells left empty because a value is missing: {count}. If empty means absent, set EMPTY_IS_ABSENT.",
        np.count_nonzero(np.isnan(index)),
    )
