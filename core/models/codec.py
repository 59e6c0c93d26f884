"""Frozen dataclasses to plain data and back, checked against their type annotations.

A field may be a bool, int, float or str, `Floats` or `Ints`, a `tuple[X, ...]`, such a dataclass, or any
`Network`. Nothing in the data chooses a type, except a network's kind from the list below.
"""

from __future__ import annotations

import math
from collections.abc import Callable
from dataclasses import fields, is_dataclass
from importlib import import_module
from typing import Any, get_args, get_origin, get_type_hints

import numpy as np

from .. import limits
from ..arrays import Array, Floats, Ints
from .interface import Network

# Each kind is the name of its module here, which is imported only when a file needs it.
NETWORKS = {
    "pnn": "PNNNetwork",
    "rbf": "RBFNetwork",
    "perceptron": "PerceptronNetwork",
    "portrait": "PortraitNetwork",
    "fuzzy": "FuzzyNetwork",
    "encoder": "EncoderNetwork",
}
ARRAY_TYPES: dict[Any, str] = {Floats: "<f8", Ints: "<i8"}
NO_ARRAY = {"data": "", "shape": [0]}  # an empty array needs no member


def encode(value: Any, hint: Any, store: Callable[[bytes], str]) -> Any:
    """`store` keeps the bytes of an array and returns their name."""
    if hint in ARRAY_TYPES and value.shape == (0,):
        return NO_ARRAY
    if hint in ARRAY_TYPES:
        return {"data": store(np.ascontiguousarray(value, ARRAY_TYPES[hint]).tobytes()), "shape": list(value.shape)}
    if hint is Network:
        kind = next(kind for kind, name in NETWORKS.items() if name == type(value).__name__)
        return {"kind": kind, **encode(value, type(value), store)}
    if is_dataclass(hint):
        return {name: encode(getattr(value, name), own, store) for name, own in _hints(hint).items()}
    if get_origin(hint) is tuple:
        return [encode(item, get_args(hint)[0], store) for item in value]
    return hint(value)


def decode(data: Any, hint: Any, fetch: Callable[[str], bytes]) -> Any:
    """Raises ValueError, TypeError or KeyError if the data are not what `hint` describes."""
    if hint in ARRAY_TYPES:
        array: Array = np.frombuffer(b"" if data == NO_ARRAY else fetch(data["data"]), ARRAY_TYPES[hint]).reshape(
            decode(data["shape"], tuple[int, ...], fetch)
        )
        if not (np.abs(array) < limits.VALUE).all():
            raise ValueError("an array has values that are not finite")
        return array
    if hint is Network:
        name = NETWORKS[data["kind"]]
        return decode(data, getattr(import_module(f".{data['kind']}", __package__), name), fetch)
    if isinstance(hint, type) and is_dataclass(hint):
        return hint(**{name: decode(data[name], own, fetch) for name, own in _hints(hint).items()})
    if get_origin(hint) is tuple and isinstance(data, list):
        return tuple(decode(item, get_args(hint)[0], fetch) for item in data)
    if hint is float and type(data) in (int, float) and math.isfinite(data):
        return float(data)
    if hint is str and type(data) is str:
        return data.encode().decode()  # JSON can spell half a character, which could never be written out
    if type(data) is not hint or hint is float:
        raise TypeError(f"expected {getattr(hint, '__name__', hint)}")
    return data


def _hints(cls: Any) -> dict[str, Any]:
    hints = get_type_hints(cls)
    return {field.name: hints[field.name] for field in fields(cls)}
