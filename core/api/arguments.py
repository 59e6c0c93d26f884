"""What a Python caller passes, as arrays, classes and choices. Errors use the words that scikit-learn expects."""

from __future__ import annotations

import math
import re
import sys
import warnings
from collections.abc import Sequence
from contextlib import suppress
from typing import Any

import numpy as np

from ..data import LARGEST_CODE, Classes, Stream, Table
from ..data.cells import label_key
from ..numerics import Array, Ints
from ..runtime import Feedback, InputError, limits
from ..runtime.choices import Chosen

MEASUREMENTS = 12  # more different fractions than this, and than half the rows, are no classes


def of_sklearn(name: str, *bases: type) -> Any:
    """Its exception or warning of this name if the program has imported it, and otherwise one like it."""
    return getattr(sys.modules.get("sklearn.exceptions"), name, None) or type(name, bases, {})


def number_rows(X: Any, columns: Sequence[int] | None = None) -> Array:
    """With NaN for what is missing or masked."""
    X = np.ma.filled(X.astype(np.float64), np.nan) if np.ma.is_masked(X) else X
    if hasattr(X, "tocsr"):
        raise InputError("X is sparse. Give X.toarray()")
    values = np.asarray(X) if columns is None else np.asarray(X)[:, columns]
    if values.dtype.kind == "c":
        raise InputError("Complex data not supported")
    if values.ndim != 2:
        raise InputError(f"X has the shape {values.shape}. Reshape your data to (rows, features)")
    if not values.size:
        what = "feature(s)" if len(values) else "sample(s)"
        raise InputError(f"X has 0 {what} (shape={values.shape}) while a minimum of 1 is required.")
    values = np.ascontiguousarray(values, None if values.dtype.kind in "iuf" else np.float64)
    if np.isinf(values).any():
        raise InputError("X has infinity. Give NaN for a value that is missing")
    return values


def as_table(X: Any, names: Sequence[str]) -> Table:
    """With texts and dates, as well as numbers. A data frame brings names of its own."""
    if hasattr(X, "notna"):
        names, X = list(map(str, X.columns)), X.astype(object).where(X.notna(), None)
    rows = np.asarray(X, object)
    if rows.shape[1:] != (len(names),):
        raise InputError(f"X has the shape {rows.shape}, and needs a column for each of {list(names)}")
    return Table("X", list(names), Stream.over(rows.tolist(), Feedback()))


def one_for_each_row(name: str, given: Any, rows: int) -> Array:
    if given is None:
        raise InputError(f"The estimator requires {name} to be passed, but the target {name} is None")
    column = np.asarray(given)
    if column.shape == (rows, 1):
        text = f"A column-vector {name} was passed when a 1d array was expected"
        warnings.warn(text, of_sklearn("DataConversionWarning", UserWarning), stacklevel=3)
    elif column.shape != (rows,):
        raise InputError(f"{name} should be a 1d array with one value for each of the {rows} rows of X")
    return column.ravel()


def distinct_labels(y: Array) -> tuple[Array, Ints]:
    """Sorted, and the place of each row's among them."""
    with suppress(TypeError):  # what cannot be compared
        if not any(label is None or label != label or label in (math.inf, -math.inf) for label in set(y.tolist())):
            return np.unique(y, return_inverse=True)
    raise InputError("y has missing values (None or NaN), infinity, or labels of several kinds")


def classes_of(distinct: Array, rows: int) -> tuple[Classes, Ints]:
    """With the position of each of the distinct labels among them. Labels are taken as they are: "NA" is a class."""
    labels = [int(label) if isinstance(label, float) and label.is_integer() else label for label in distinct.tolist()]
    if any(isinstance(label, float) for label in labels) and len(labels) > max(MEASUREMENTS, rows / 2):
        raise InputError("Unknown label type: y is continuous, and the estimator needs classes")
    if not 2 <= len(labels) <= limits.CLASSES:
        raise InputError(f"y needs two classes or more, up to {limits.CLASSES}, and has {len(labels)} class(es)")
    names = list(map(str, labels))
    # The order and the codes are those that QGIS would give.
    if all(re.fullmatch(r"0|-?[1-9]\d*", name, re.ASCII) and abs(int(name)) <= LARGEST_CODE for name in names):
        ordered, codes = sorted(names, key=int), sorted(map(int, names))
    else:
        ordered = sorted(names, key=lambda name: (label_key(name), label_key(name, keep_case=True), name))
        codes = list(range(1, len(names) + 1))
    return Classes(tuple(ordered), tuple(codes)), np.array(list(map(ordered.index, names)))


def labels_of_classes(classes: Classes, kind: str) -> Array:
    """The classes as the labels that they were made of. `kind` is that of their numpy type, if it is known."""
    if kind == "b":
        return np.array([name == "True" for name in classes.names])
    types = {"U": str, "f": float, "i": int, "u": int}
    return np.array(classes.names, types[kind]) if kind in types else np.array(classes.values)


def named(choices: type[Chosen], name: str) -> Chosen:
    if str(name).upper() not in choices.__members__:
        raise InputError(f"{name!r} is not one of {[choice.name.lower() for choice in choices]}")
    return choices[name.upper()]
