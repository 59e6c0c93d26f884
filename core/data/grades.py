"""Classes that are the grades of a scale, such as those of water quality."""

from __future__ import annotations

import math
import re
from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from ..numerics import Floats, Ints
from ..runtime import Feedback, InputError, listing
from .alphabets import look
from .cells import MISSING, is_number, label_key, whole_number
from .classes import NO_CLASS, Classes
from .tables import Table

ONES = ("", "i", "ii", "iii", "iv", "v", "vi", "vii", "viii", "ix")
ROMAN = {"x" * (number // 10) + ONES[number % 10]: number for number in range(1, 40)}


def grade_of(label: str, order: Sequence[str] = ()) -> int | None:
    """Its place in the `order`, from 1. Without one, the only number in it, as in "4", "IV" or "class IV"."""
    if order:
        places = {_key(name): place for place, name in enumerate(order, 1)}
        return places.get(_key(label))
    if is_number(label.strip()):
        return whole_number(label.strip())
    numerals = [word for word in re.findall(r"\w+", _key(label)) if word in ROMAN or word.isdecimal()]
    return ROMAN.get(numerals[0]) or whole_number(numerals[0]) if len(numerals) == 1 else None


def _key(label: str) -> str:
    return look(label_key(label))


def grades_of(classes: Classes, order: Sequence[str] = ()) -> tuple[int, ...]:
    """Of each class, so that I and V are four apart. Empty if the `order` lacks one, or a label has no grade."""
    for labels in (classes.names, classes.captions):
        grades = [grade for label in labels if (grade := grade_of(label, order)) is not None]
        if len(set(grades)) == len(classes) > 0:
            step = math.gcd(*grades)
            in_tens = classes.numeric and not order and step >= 5 and max(map(abs, grades)) >= 10  # as 10, 20, 40
            return tuple(grade // step for grade in grades) if in_tens else tuple(grades)
    return ()


def in_grade_order(classes: Classes, labels: Ints, order: Sequence[str], feedback: Feedback) -> tuple[Classes, Ints]:
    """Text labels get their codes by grade, so that tables and the median of codes keep to the scale."""
    grades = grades_of(classes, order)
    if not (grades or order or classes.numeric):
        feedback.note(
            "The grades are taken in this order: {names}. For another, list them in GRADE_ORDER.",
            names=listing(classes.names, 20),
        )
    if classes.numeric or not grades:
        return classes, labels
    rising = np.argsort(grades)
    ordered = replace(classes, names=tuple(classes.names[label] for label in rising))
    return ordered, np.where(labels == NO_CLASS, NO_CLASS, np.argsort(rising)[labels])


def lacking(labels: Sequence[str], order: Sequence[str]) -> InputError:
    return InputError(
        "These have no grade: {names}. List all grades in GRADE_ORDER, from one end of the scale to the other, with "
        "semicolons between them.",
        names=listing([label for label in labels if grade_of(label, order) is None] or labels),
    )


def grade_column(table: Table, field: str, order: Sequence[str]) -> Floats:
    """For each row, with NaN where it is unknown."""
    [(texts, member)] = table.distinct([field])
    grades = {text: grade_of(text, order) for text in texts if text.casefold() not in MISSING}
    if None in grades.values():
        raise lacking(list(grades), order)
    column: Floats = np.array([grades.get(text, np.nan) for text in texts], float)[member]
    return column
