"""The abundance index ln √(N·B) of a taxon, from its numbers and its biomass."""

from __future__ import annotations

import re
from collections.abc import Sequence

import numpy as np

from .arrays import Floats
from .cells import name_key
from .errors import InputError, listing
from .feedback import Feedback
from .i18n import tr


def abundance(numbers: Floats, biomass: Floats) -> Floats:
    """0 for an absent taxon, and NaN if it may be present and either is missing."""
    with np.errstate(divide="ignore"):
        return np.where((numbers == 0) | (biomass == 0), 0.0, (np.log(numbers) + np.log(biomass)) / 2)


def paired(numbers: Sequence[str], biomass: Sequence[str]) -> list[str] | None:
    """The biomass field of each field of numbers, as B_Baetis for N_Baetis; None if the names do not tell."""
    if len(numbers) != len(biomass) or {*map(name_key, numbers)} & {*map(name_key, biomass)}:
        raise InputError(
            tr(
                "Each taxon needs a field of numbers and another of biomass. "
                "The numbers ({count}) are {numbers}; the biomass fields ({others}) are {biomass}.",
                count=len(numbers),
                numbers=listing(numbers),
                others=len(biomass),
                biomass=listing(biomass),
            )
        )
    wanted, offered = _taxa(numbers), dict(zip(_taxa(biomass), biomass))
    if set(wanted) == set(offered) and len(offered) == len(biomass):
        return [offered[taxon] for taxon in wanted]
    return None


def require_order(numbers: Floats, biomass: Floats, names: Sequence[tuple[str, str]], feedback: Feedback) -> None:
    """For fields that are paired by order. A taxon has biomass in just the rows in which it was counted."""
    counted, weighed = (numbers > 0).astype(np.float64), (biomass > 0).astype(np.float64)
    misses = counted.T @ (biomass == 0) + (numbers == 0).T @ weighed
    for taxon, (count, mass) in enumerate(names):
        other = int(misses[taxon].argmin())
        if misses[taxon, other] == 0 < misses[taxon, taxon] and misses[other, other] > 0:
            raise InputError(
                tr(
                    "By the order of the fields, '{count}' goes with '{mass}', but it is present in the rows of "
                    "'{other}'. Choose the numbers and the biomass in the same order, or name them alike.",
                    count=count,
                    mass=mass,
                    other=names[other][1],
                )
            )
    pairs = listing(f"{count} × {mass}" for count, mass in names)
    feedback.note(tr("The names of the fields do not match, so they were paired by order: {pairs}.", pairs=pairs))


def _taxa(names: Sequence[str]) -> list[tuple[str, ...]]:
    """The words of each name, without those that all have."""
    words = [re.findall(r"[^\W_]+", name_key(name)) for name in names]
    shared = set(words[0]).intersection(*words)
    return [tuple(word for word in own if word not in shared) for own in words]


def review(numbers: Floats, biomass: Floats, names: Sequence[str], feedback: Feedback) -> None:
    """Refuse negative amounts, and tell of the cells whose index may surprise. All are (rows, taxa)."""
    negative = [name for name, found in zip(names, ((numbers < 0) | (biomass < 0)).T) if found.any()]
    if negative:
        raise InputError(
            tr(
                "Numbers and biomass cannot be negative, but are for {names}. Leave missing values empty.",
                names=listing(negative),
            )
        )
    index = abundance(numbers, biomass)
    one_sided = np.count_nonzero(((numbers == 0) & (biomass > 0)) | ((numbers > 0) & (biomass == 0)))
    if one_sided:
        feedback.note(
            tr(
                "Cells taken as absent because just one of numbers and biomass is 0: {count}. "
                "If they are many, check that the fields are paired rightly.",
                count=one_sided,
            )
        )
    if (index < 0).any():
        feedback.note(
            tr(
                "Cells that fall below the 0 of an absent taxon, because N·B is less than 1: {count}. "
                "Give the biomass in a smaller unit, such as mg.",
                count=np.count_nonzero(index < 0),
            )
        )
    if np.isnan(index).any():
        feedback.note(
            tr(
                "Cells left empty because a value is missing: {count}. If empty means absent, set EMPTY_IS_ABSENT.",
                count=np.count_nonzero(np.isnan(index)),
            )
        )
