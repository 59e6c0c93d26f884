"""The predictors that a community gives: a transformed abundance for each taxon, and indices of diversity."""

from __future__ import annotations

from collections.abc import Callable, Sequence

import numpy as np

from ..numerics import Floats
from ..runtime import Feedback, InputError, listing
from .cells import label_key
from .columns import Column, float_columns
from .community import Community
from .settings import AbundanceTransform


def abundance(numbers: Floats, biomass: Floats) -> Floats:
    """ln √(N·B): 0 for an absent taxon, and NaN if it may be present and either is missing."""
    with np.errstate(divide="ignore", invalid="ignore"):
        return np.where((numbers == 0) | (biomass == 0), 0.0, (np.log(numbers) + np.log(biomass)) / 2)


def shares(numbers: Floats) -> Floats:
    """Of each taxon in its sample. An absent one has none, even if the total is 0 or unknown."""
    with np.errstate(invalid="ignore"):
        return np.where(numbers == 0, 0.0, numbers / numbers.sum(axis=1, keepdims=True))


def hellinger(numbers: Floats) -> Floats:
    return np.sqrt(shares(numbers))


def shannon(numbers: Floats) -> Floats:
    """H′ = Σ p·ln(1/p) of each sample, over the taxa that are present."""
    share = shares(numbers)
    index: Floats = (share * np.log(1 / np.where(share > 0, share, 1))).sum(axis=1)
    return index


# Each has its own prefix, so that a model refuses the columns of another transform.
BIOMASS_PREFIX = "ln_"
TRANSFORMS: dict[AbundanceTransform, tuple[str, Callable[[Floats], Floats]]] = {
    AbundanceTransform.AUTOMATIC: ("log_", np.log1p),
    AbundanceTransform.LOG: ("log_", np.log1p),
    AbundanceTransform.HELLINGER: ("hel_", hellinger),
    AbundanceTransform.PRESENCE: ("has_", np.sign),
    AbundanceTransform.NONE: ("n_", np.asarray),
}


def abundance_columns(community: Community, transform: AbundanceTransform, feedback: Feedback) -> list[Column]:
    """A column for each taxon."""
    if community.biomass is None:
        prefix, formula = TRANSFORMS[transform]
        values = formula(community.numbers)
    else:
        prefix, values = BIOMASS_PREFIX, abundance(community.numbers, community.biomass)
        _review(community.numbers, community.biomass, values, feedback)
    feedback.tally(
        "Cells left empty because a value is missing: {count}. If empty means absent, set EMPTY_IS_ABSENT.",
        np.count_nonzero(np.isnan(values)),
    )
    feedback.tally("Samples in which every taxon is absent: {count}.", (community.numbers == 0).all(axis=1).sum())
    return float_columns(community.taxa, values, prefix)


def diversity_columns(community: Community) -> list[Column]:
    """From the numbers. They are empty for a sample in which one is missing."""
    numbers = community.numbers
    indices = np.column_stack([np.sign(numbers).sum(axis=1), numbers.sum(axis=1), shannon(numbers)])
    return float_columns(["richness", "total_abundance", "shannon"], indices)


def as_needed(
    columns: Sequence[Column], needed: Sequence[str], others: Sequence[str], feedback: Feedback
) -> list[Column]:
    """The taxa as a model's fields spell them, with those that the samples lack. The table also has `others`."""
    prefix = "".join(columns[0].name.partition("_")[:2])

    def taxon(name: str) -> str:
        return label_key(name.removeprefix(prefix))

    known = {taxon(name): name for name in needed if name.startswith(prefix)}
    if not known:
        raise InputError(
            "The model has no field that begins with '{prefix}'. Choose the transform that it was trained on. "
            "It needs {names}.",
            prefix=prefix,
            names=listing(needed),
        )
    spelled = [Column(known.pop(taxon(column.name), column.name), float, column.cells) for column in columns]
    offered = set(map(label_key, others))  # a field that is there, but was not chosen, is not absent
    absent = [name for key, name in known.items() if offered.isdisjoint([key, label_key(name)])]
    feedback.tally(
        "Taxa of the model that the table does not list, and that were added as absent: {count} ({names}).",
        len(absent),
        names=listing(name.removeprefix(prefix) for name in absent),
    )
    strangers = [column.name.removeprefix(prefix) for column in spelled if column.name not in needed]
    feedback.tally("Taxa that the model does not use: {count} ({names}).", len(strangers), names=listing(strangers))
    return spelled + [Column(name, float, np.zeros(len(columns[0].cells))) for name in absent]


def _review(numbers: Floats, biomass: Floats, index: Floats, feedback: Feedback) -> None:
    """Tell of the cells whose index may surprise. All are (samples, taxa)."""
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
