"""The centres and radii that a user types."""

from __future__ import annotations

import numpy as np

from ...data.table_samples import SampleSet
from ...numerics import Floats
from ...runtime import InputError, listing
from ...runtime.lists import Written, read_numbers, read_words


def given_centres(written: Written, data: SampleSet) -> Floats:
    """They are given for all the predictors that were offered, and some of those may have been left out."""
    names = data.offered.names
    if not all(term.is_plain for term in data.samples.predictors.terms):
        raise InputError("CENTRES cannot be given with categories or dates among the predictors.")

    def fits(values: list[float]) -> bool:
        return bool(values) and len(values) % len(names) == 0

    # A semicolon ends a centre.
    pieces = read_words(written, ";") if isinstance(written, str) else [written]
    rows = [read_numbers(piece, "CENTRES", fits) for piece in pieces]
    if not rows or not all(map(fits, rows)):
        raise InputError(
            "Each centre in CENTRES needs a number for each of {names}. "
            "Put spaces between the numbers of a centre, and semicolons between centres.",
            names=listing(names, 20),
        )
    numbers = np.concatenate(rows)
    return np.reshape(numbers, (-1, len(names)))[:, [names.index(name) for name in data.samples.predictors.names]]


def given_radii(written: Written, alpha: float | None, centres: Floats | None) -> tuple[float, ...] | None:
    if alpha is None:
        count = 1 if centres is None else len(centres)
        radii = read_numbers(written, "RADIUS", lambda values: len(values) in (1, count) and min(values) > 0)
        return tuple(radii) if written else None
    if written or not alpha > 0:
        raise InputError("Give either a radius (RADIUS) or an α above 0 (ALPHA).")
    return ((2 * alpha) ** -0.5,)
