"""How the samples are held out."""

from __future__ import annotations

from ... import core
from ...core.data.settings import ValidationKind
from ...core.runtime import limits, tr
from . import definitions as p
from .values import Values


def group(default: ValidationKind = ValidationKind.LEAVE_ONE_OUT) -> list[p.Definition]:
    return p.advanced(
        p.explained(
            p.choice("VALIDATION", tr("Validation"), ValidationKind, default),
            "Where samples lie in clusters, leave-one-out and k-fold keep the held-out ones as far from the "
            "rest as the raster's pixels are.",
        ),
        p.explained(
            p.number("BUFFER", tr("Buffer, in metres"), 0, minValue=0),
            "For validation with a buffer: samples this near to a held-out one are held out with it.",
        ),
        p.integer("FOLDS", tr("Folds of k-fold validation"), 5, 2, 1000),
        p.integer("DRAWS", tr("Draws of repeated resampling"), 30, 1, 1000),
        p.integer("DRAW_SIZE", tr("Observations in each draw"), 50, 3, limits.SAMPLES),
        p.explained(
            p.switch("ORDERED", tr("The classes are ordered grades")),
            "Also report the errors of two or more grades. The order is that of the class codes.",
        ),
    )


def read(values: Values) -> core.Scheme:
    return core.Scheme(
        kind=values.choice("VALIDATION", ValidationKind),
        folds=values.integer("FOLDS"),
        draws=values.integer("DRAWS"),
        draw_size=values.integer("DRAW_SIZE"),
        seed=values.integer("SEED"),
        ordered=values.switch("ORDERED"),
    )
