"""A layer of labels as plain values: all that the samples are made from, besides a raster."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np

from ..numerics import Bools, Floats, Ints
from ..runtime import Feedback
from .cells import tidy
from .classes import NO_CLASS, Classes, read_labels
from .colours import filled_colours
from .geometry import Part
from .places import Places
from .tables import Table


@dataclass(frozen=True)
class FieldLegend:
    """The names and colours in which a layer shows the values of its class field."""

    entries: Sequence[tuple[Any, str, str]] = ()  # a value, its caption, and its colour or ""; later ones win

    def applied_to(self, classes: Classes) -> Classes:
        captions, colours = list(classes.names), list(classes.colours or [""] * len(classes))
        for value, caption, colour in self.entries:
            label = classes.find(value)
            if label != NO_CLASS:
                # A style's caption that only repeats the code must not hide the name from a value map.
                if caption.strip() and (caption.strip() != tidy(value) or captions[label] == classes.names[label]):
                    captions[label] = caption.strip()
                colours[label] = colour or colours[label]
        if not self.entries:
            return classes
        # By their captions, since a code names no cover.
        return replace(classes, captions=tuple(captions), colours=filled_colours(captions, colours))


@dataclass(frozen=True)
class KnownPlaces:
    """Where the rows lie, by their geometry or by columns. They are known so that no model gives them away."""

    xy: Floats  # (rows, 2), with NaN for none
    probed: Places | None  # of the `probed_rows`, if there are any


@dataclass(frozen=True)
class Labels:
    table: Table
    has_geometry: bool = False
    key_fields: Sequence[str] = ()  # numbers that the format gives to rows
    legend: FieldLegend = field(default_factory=FieldLegend)
    places: Sequence[KnownPlaces] = ()  # needed if fields are predictors
    parts: Sequence[Part] = ()  # needed with a raster, and then on its grid; or with a buffer
    in_metres: Callable[[Floats], Floats] = np.asarray  # their coordinates as places on the ground, for the buffer
    digest: str = ""  # of all the labelled places, if the parts are only some of them


def labels_of(
    table: Table, class_field: str, usable: Bools, keep_case: bool, feedback: Feedback
) -> tuple[Classes, Ints]:
    """The classes among the usable rows, and each row's label."""
    cells = [cell if kept else None for cell, kept in zip(table.column(class_field), usable)]
    classes, labels = read_labels(cells, class_field, feedback, keep_case)
    blank = int(np.count_nonzero(usable & (labels == NO_CLASS)))
    feedback.tally("Rows left out because the field '{name}' is empty: {count}.", blank, name=class_field)
    return classes, labels
