"""The columns of an output table, as plain values."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from ..numerics import Array
from .cells import name_key
from .classes import NO_CLASS, Classes


@dataclass(frozen=True)
class Column:
    name: str
    kind: type  # int, float or str
    cells: Sequence[Any] | Array  # None and NaN are empty


def float_columns(names: Iterable[str], values: Array, prefix: str = "") -> list[Column]:
    """Of the values (rows, names)."""
    return [Column(prefix + name, float, cells) for name, cells in zip(names, values.T)]


def refusal_name(classes: Classes) -> str:
    return "(unclassified)" if "unclassified" in map(name_key, classes.names) else "unclassified"


def class_column(name: str, classes: Classes, labels: Array, answered: Array | None = None) -> Column:
    """The classes as the user wrote them. A refusal is "unclassified"; a row without an answer is empty."""
    answered = np.ones(len(labels), bool) if answered is None else answered
    has_refusals = ((labels == NO_CLASS) & answered).any()
    values = np.array([*classes.values, refusal_name(classes)], object)[labels]
    values[~answered] = None
    return Column(name, int if classes.numeric and not has_refusals else str, values)
