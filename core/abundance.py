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


def paired(numbers: Sequence[str], biomass: Sequence[str], feedback: Feedback) -> list[str]:
    """The biomass field of each field of numbers: by name, as B_Baetis for N_Baetis, or else by order."""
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
    pairs = listing(f"{count} × {mass}" for count, mass in zip(numbers, biomass))
    feedback.note(tr("The names of the fields do not match, so they were paired by order: {pairs}.", pairs=pairs))
    return list(biomass)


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
