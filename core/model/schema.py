"""What the model file holds, apart from the classes that hold it in memory (docs/model-format.md).

A form is bool, int, float, str, `Floats`, `Ints`, `[form]` for a tuple, a `Record`, a `Maybe` or `Network`. A class
may gain or rename a field without touching any file. A change to a form needs a step in `migrations`.
"""

from __future__ import annotations

import math
from collections.abc import Callable, Mapping
from typing import Any, NamedTuple

import numpy as np

from ..data import Classes, Predictors, Scene, Surroundings
from ..data.gaps import Filler
from ..data.terms import Term
from ..numerics import Floats, Ints, Scaling
from ..runtime import limits
from .answer_key import AnswerKey
from .context import Context, Voters
from .interface import Bounds, Network
from .kinds import kind_of, schema_of
from .logarithm import Logarithm
from .model import Model, Setting
from .novelty import Novelty

ARRAY_TYPES: dict[Any, str] = {Floats: "<f8", Ints: "<i8"}
NO_ARRAY = {"data": "", "shape": [0]}  # an empty array needs no member


class Record:
    """An object of the file, with a form for each key. The class has a field of that name, unless it is `renamed`."""

    def __init__(self, build: type, renamed: Mapping[str, str] | None = None, /, **forms: Any) -> None:
        self.build, self.forms, self._renamed = build, forms, renamed or {}

    def field(self, key: str) -> str:
        return self._renamed.get(key, key)


class Maybe(NamedTuple):
    """The form, or null for None."""

    form: Any


SCALING = Record(Scaling, offset=Floats, factor=Floats)
BOUNDS = Record(Bounds, low=Floats, high=Floats)
LOGARITHM = Maybe(Record(Logarithm, shift=Floats, factor=Floats))
CONTEXT = Maybe(
    Record(
        Context,
        surroundings=Record(Surroundings, centre=Floats, axes=Floats),
        pixel_size=float,
        voters=Record(Voters, scaling=SCALING, centres=Floats, weights=Floats),
        gain=float,
        priors=Floats,
        widening=float,
    )
)
MODEL = Record(
    Model,
    {"features": "predictors"},
    network=Network,  # its kind, with the SCHEMA of that kind's folder
    classes=Record(Classes, names=[str], codes=[int], captions=[str], colours=[str]),
    features=Record(
        Predictors,
        band_names=[str],
        bands=[int],
        fields=[str],
        nodata=[float],
        file_words=[[str]],
        verbatim=bool,
        terms=[Record(Term, kind=str, level=str, code=Maybe(float))],
        filler=Maybe(Record(Filler, means=Floats, loadings=Floats, noise=Floats, low=Floats, high=Floats)),
    ),
    novelty=Record(Novelty, samples=Floats, threshold=float, shape=Floats, reaches=Floats),
    scene=Record(Scene, bands=[int], pixels=Floats, digest=str),
    settings=[Record(Setting, name=str, value=str)],
    answer_key=Record(AnswerKey, fields=[str], merged=[[str]]),
)


def encode(value: Any, form: Any, store: Callable[[bytes], str]) -> Any:
    """As plain data. `store` keeps the bytes of an array and returns their name."""
    if isinstance(form, Maybe):
        return None if value is None else encode(value, form.form, store)
    if isinstance(form, list):
        return [encode(item, form[0], store) for item in value]
    if isinstance(form, Record):
        return {key: encode(getattr(value, form.field(key)), part, store) for key, part in form.forms.items()}
    if form is Network:
        return {"kind": kind_of(value), **encode(value, schema_of(kind_of(value)), store)}
    if form not in ARRAY_TYPES:
        return form(value)
    if value.shape == (0,):
        return NO_ARRAY
    return {"data": store(np.ascontiguousarray(value, ARRAY_TYPES[form]).tobytes()), "shape": list(value.shape)}


def decode(data: Any, form: Any, fetch: Callable[[str], bytes]) -> Any:
    """Raises ValueError, TypeError or KeyError if the data lack the form. They choose no type but a network's kind."""
    if isinstance(form, Maybe):
        return None if data is None else decode(data, form.form, fetch)
    if isinstance(form, list):
        return tuple(decode(item, form[0], fetch) for item in decode(data, list, fetch))
    if isinstance(form, Record):
        return form.build(**{form.field(key): decode(data[key], part, fetch) for key, part in form.forms.items()})
    if form is Network:
        return decode(data, schema_of(data["kind"]), fetch)
    if form in ARRAY_TYPES:
        array = np.frombuffer(b"" if data == NO_ARRAY else fetch(data["data"]), ARRAY_TYPES[form])
        if not (np.abs(array) < limits.VALUE).all():
            raise ValueError("an array has values that are not finite")
        return array.reshape(decode(data["shape"], [int], fetch))
    if form is float and type(data) in (int, float) and math.isfinite(data):
        return float(data)
    if type(data) is not form or form is float:
        raise TypeError(f"expected {form.__name__}")
    # JSON can spell half a character, which could never be written out.
    return data.encode().decode() if form is str else data
