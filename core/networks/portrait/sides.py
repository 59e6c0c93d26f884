"""The classes of the samples as the two sides of a portrait."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from ...data import Classes, Samples
from ...data.cells import label_key
from ...runtime import Feedback, InputError, listing, tr
from ...runtime.lists import Written

CRISIS, FAVOURABLE = "#d62f3a", "#2e9e4f"  # their colours
SIDES = Classes(("crisis", "favourable"), (1, 2), colours=(CRISIS, FAVOURABLE))
EVIDENT_SIDES = (("0", "1"), ("false", "true"), ("ложь", "истина"))  # the last, as a Russian spreadsheet saves them


def two_sides(samples: Samples, favourable: Sequence[int]) -> Samples:
    """The samples in two classes: "crisis", and "favourable" for the classes with these labels."""
    sides = replace(SIDES, captions=(tr("crisis"), tr("favourable")))
    return replace(samples, classes=sides, labels=np.isin(samples.labels, favourable).astype(np.int64))


def _favourable_labels(written: Written, classes: Classes) -> list[int]:
    labels = classes.require_all(written)
    if len(labels) == len(classes):
        raise InputError("All classes are named as favourable (FAVOURABLE). Leave out those that mean crisis.")
    return labels


def evident_side(classes: Classes) -> int | None:
    """The favourable label where it goes without saying: 1 against 0, or true against false."""
    keys = [label_key(name) for name in classes.names]
    return next((keys.index(yes) for no, yes in EVIDENT_SIDES if sorted(keys) == sorted((no, yes))), None)


def read_sides(written: Written, samples: Samples, feedback: Feedback) -> tuple[Samples, int]:
    """Two classes keep their names, and more are merged. With the favourable label."""
    labels, titles = _favourable_labels(written, samples.classes), samples.classes.titles
    if not labels:
        side = evident_side(samples.classes)
        if side is None:
            raise InputError(
                "Which side is favourable? The classes are {classes}. Name the favourable ones (FAVOURABLE).",
                classes=listing(titles, 20),
            )
        feedback.note("No favourable class was named, so the index is positive for '{name}'.", name=titles[side])
        return samples, side
    if len(titles) == 2:
        return samples, labels[0]
    feedback.note(
        "The classes were merged into 'favourable' ({favourable}) and 'crisis' ({crisis}).",
        favourable=listing(titles[label] for label in labels),
        crisis=listing(title for label, title in enumerate(titles) if label not in labels),
    )
    return two_sides(samples, labels), 1
