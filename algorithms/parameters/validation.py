"""How the samples are held out."""

from __future__ import annotations

from ... import core
from ...core.data.settings import ValidationKind
from ...core.runtime import limits, tr
from ...core.runtime.lists import read_words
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
            "Also report the errors of two or more grades. Numbers and Roman numerals tell their own order.",
        ),
        p.explained(
            p.text("GRADE_ORDER", tr("Order of the grades")),
            "For grades in words, from one end of the scale to the other: clean; moderate; dirty.",
        ),
    )


def read(values: Values) -> core.Scheme:
    return core.Scheme(
        kind=values.choice("VALIDATION", ValidationKind),
        folds=values.integer("FOLDS"),
        draws=values.integer("DRAWS"),
        draw_size=values.integer("DRAW_SIZE"),
        seed=values.integer("SEED"),
    )


def read_grades(values: Values) -> list[str] | None:
    """Their order, which is empty if the labels tell it; None if the classes are not grades."""
    written = values.written("GRADE_ORDER")
    order = read_words(written, ";" if ";" in written else ",")
    return [grade.strip() for grade in order] if order or values.switch("ORDERED") else None
