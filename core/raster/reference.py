"""Reference data, with their labels matched to the classes of a map."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from ..data import NO_CLASS, Classes, Part, Table, refuse_ids
from ..data.cells import name_key
from ..data.labels import labels_of
from ..numerics import Ints
from ..runtime import Feedback, InputError, listing
from ..runtime.lists import Written
from ..validation.design import Design, read_design
from .label_raster import LabelRaster
from .legends import given_matches, namesakes, titled


@dataclass(frozen=True)
class Reference:
    parts: Sequence[Part]
    labels: Ints  # of each part, or of each class of the raster
    names: tuple[str, ...]  # the map's classes, then those that only the reference has
    outside: int = NO_CLASS  # the class of everything that it does not label
    raster: LabelRaster | None = None  # in place of the parts
    design: Design | None = None  # if the parts are a designed sample

    @property
    def truth(self) -> Ints:
        """The labels, and last that of the outside."""
        return np.append(self.labels, self.outside)


def layer_reference(
    table: Table,
    parts: Sequence[Part],
    class_field: str,
    classes: Classes,
    matches: Written,
    outside: str,
    in_hectares: bool,
    feedback: Feedback,
) -> Reference:
    """`matches` are pairs of a reference label and a map class, and `outside` is a map class or empty."""
    keep_case = len(set(map(name_key, classes.names))) < len(classes)
    reference, labels = labels_of(table, class_field, np.ones(len(table), bool), keep_case, feedback)
    matched, names = _matched(reference, list(map(classes.find, reference.names)), classes, matches, feedback)
    if len(strangers := np.flatnonzero(np.isin(labels, np.flatnonzero(matched >= len(classes))))):
        refuse_ids(labels[strangers], strangers, class_field)
    design, parts = read_design(table, parts, labels != NO_CLASS, in_hectares, feedback) or (None, parts)
    parts = [part for part in parts if labels[part.row] != NO_CLASS]
    if not parts:
        raise InputError(
            "No feature of '{name}' has both a geometry and a class in '{field}'.", name=table.title, field=class_field
        )
    rows, rest = [part.row for part in parts], classes.require(outside) if outside else NO_CLASS
    return Reference(parts, matched[labels[rows]], names, rest, design=design)


def raster_reference(
    raster: LabelRaster, classes: Classes, matches: Written, outside: str, feedback: Feedback
) -> Reference:
    """Two legends may give one code to different classes, so codes count only where names are of no use."""
    reference = raster.classes
    by_code, by_name = list(map(classes.find, reference.codes)), namesakes(reference, classes)
    found = by_name if (np.not_equal(by_name, NO_CLASS) & titled(reference)).any() else by_code
    if found != by_name and (titled(classes).any() or not reference.numeric):
        feedback.note(
            "No class of '{name}' is named as one of the map's, so they were matched by their codes. If that is "
            "wrong, pair them in CLASS_MATCHES.",
            name=raster.file.title,
        )
    matched, names = _matched(reference, found, classes, matches, feedback)
    return Reference((), matched, names, classes.require(outside) if outside else NO_CLASS, raster)


def _matched(
    reference: Classes, found: Sequence[int], classes: Classes, matches: Written, feedback: Feedback
) -> tuple[Ints, tuple[str, ...]]:
    """The label of each reference class among the `names` of a Reference, and those. `matches` win over the `found`."""
    given = given_matches(matches, reference, classes, feedback)
    matched = np.array([given.get(label, mapped) for label, mapped in enumerate(found)], np.int64)
    unknown = reference.only(matched == NO_CLASS).titles
    if unknown and len(unknown) == len(reference):
        raise InputError(
            "No reference label ({labels}) is the name or code of a map class ({classes}). "
            "Choose another field, or pair them in CLASS_MATCHES.",
            labels=listing(reference.titles),
            classes=listing(classes.titles),
        )
    if unknown:
        feedback.note(
            "Reference classes that the map lacks, whose samples all count as errors: {names}. If it has merged or "
            "renamed them, pair them in CLASS_MATCHES.",
            names=listing(unknown),
        )
        matched[matched == NO_CLASS] = len(classes) + np.arange(len(unknown))
    return matched, (*classes.titles, *unknown)
