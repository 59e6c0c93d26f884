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
from ..runtime.lists import Pairs, Written, read_pairs, read_words, require_once


@dataclass(frozen=True)
class Reference:
    parts: Sequence[Part]
    labels: Ints  # of each part
    names: tuple[str, ...]  # the map's classes, then those that only the reference has
    outside: int = NO_CLASS  # the class of everything that no part covers


def read_reference(
    table: Table,
    parts: Sequence[Part],
    class_field: str,
    classes: Classes,
    matches: Written,
    outside: str,
    feedback: Feedback,
) -> Reference:
    """`matches` are pairs of a reference label and a map class, and `outside` is a map class or empty."""
    keep_case = len(set(map(name_key, classes.names))) < len(classes)
    reference, labels = labels_of(table, class_field, np.ones(len(table), bool), keep_case, feedback)
    given = _given_matches(matches, reference, classes)
    matched = np.array([given.get(label, classes.find(name)) for label, name in enumerate(reference.names)], np.int64)
    unknown = reference.only(matched == NO_CLASS).names
    if unknown and len(unknown) == len(reference):
        raise InputError(
            "No reference label ({labels}) is the name or code of a map class ({classes}). "
            "Choose another field, or pair them in CLASS_MATCHES.",
            labels=listing(reference.names),
            classes=listing(classes.titles),
        )
    if unknown:
        strangers = np.flatnonzero(np.isin(labels, np.flatnonzero(matched == NO_CLASS)))
        refuse_ids(labels[strangers], strangers, class_field)
        feedback.note(
            "Reference classes that the map lacks, whose samples all count as errors: {names}.", names=listing(unknown)
        )
        matched[matched == NO_CLASS] = len(classes) + np.arange(len(unknown))
    parts = [part for part in parts if labels[part.row] != NO_CLASS]
    if not parts:
        raise InputError("No feature of '{name}' has both a class and a geometry.", name=table.title)
    rest = classes.require(outside) if outside else NO_CLASS
    return Reference(parts, matched[labels[[part.row for part in parts]]], (*classes.titles, *unknown), rest)


def _given_matches(matches: Written, reference: Classes, mapped: Classes) -> dict[int, int]:
    """The map's label for each label of the reference that CLASS_MATCHES names."""

    def fits(pairs: Pairs) -> bool:
        return all(NO_CLASS not in (reference.find(label), mapped.find(name)) for label, name in pairs)

    pairs = read_pairs(matches, "CLASS_MATCHES", fits)
    if read_words(matches) and not pairs:
        raise InputError("CLASS_MATCHES needs pairs of a reference label and a map class.")
    labels = [reference.require(label) for label, _ in pairs]
    require_once(pairs, labels, "CLASS_MATCHES")
    return {label: mapped.require(name) for label, (_, name) in zip(labels, pairs)}
