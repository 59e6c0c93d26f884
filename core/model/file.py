"""The `.pnn` file: a zip archive of one JSON document and raw arrays (docs/model-format.md)."""

from __future__ import annotations

import json
import zipfile
import zlib
from pathlib import Path

import numpy as np

from ..runtime import InputError, limits, tr
from ..runtime.outputs import PathLike
from .migrations import VERSION, migrate
from .model import Model
from .schema import MODEL, decode, encode

FORMAT = "pnn-classifier"
DOCUMENT = "model.json"
DOCUMENT_BYTES = 2**24
# What a damaged archive, or data of the wrong form, can raise on the way to a Model.
_BAD_ARCHIVE = (EOFError, OSError, MemoryError, RuntimeError, zipfile.BadZipFile, zlib.error)
_BAD_FORM = (ValueError, TypeError, LookupError, AttributeError, ArithmeticError)


def save_model(model: Model, path: PathLike) -> None:
    names: dict[bytes, str] = {}
    data = encode(model, MODEL, lambda array: names.setdefault(array, f"arrays/{len(names)}"))
    document = json.dumps({"format": FORMAT, "version": VERSION, **data}, ensure_ascii=False, indent=1, allow_nan=False)
    with zipfile.ZipFile(path, "w") as archive:
        for content, name in {document.encode(): DOCUMENT, **names}.items():
            # A bare ZipInfo has a fixed date, so the same model gives the same bytes.
            archive.writestr(zipfile.ZipInfo(name), content, zipfile.ZIP_DEFLATED, 1)


def load_model(path: PathLike) -> Model:
    if not Path(path).is_file():
        raise InputError("The model file '{path}' does not exist.", path=path)
    try:
        with zipfile.ZipFile(path) as archive, np.errstate(all="ignore"):
            return _read(archive, path)
    except InputError:
        raise
    except _BAD_ARCHIVE + _BAD_FORM as error:
        raise InputError(
            "'{path}' is not a PNN Classifier model, or it is damaged ({reason}).",
            path=path,
            reason=str(error)[:200] or type(error).__name__,
        ) from error


def _read(archive: zipfile.ZipFile, path: PathLike) -> Model:
    budget = limits.MODEL_BYTES

    def fetch(name: str, most: int = limits.MODEL_BYTES) -> bytes:
        nonlocal budget
        entry = archive.getinfo(name)
        budget -= entry.file_size  # counted at every use, as one entry can be named many times
        is_bounded = entry.compress_type in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED)
        if budget < 0 or entry.file_size > most or not is_bounded:
            raise ValueError(tr("it unpacks to more than a model can hold"))
        with archive.open(entry) as member:
            return member.read(entry.file_size)

    if sum(entry.file_size for entry in archive.infolist()) > budget:
        raise ValueError(tr("it unpacks to more than a model can hold"))
    data = json.loads(fetch(DOCUMENT, DOCUMENT_BYTES))
    if data["format"] != FORMAT or type(data["version"]) is not int or data["version"] < 1:
        raise ValueError(tr("it has another format"))
    if data["version"] > VERSION:
        raise InputError(
            "The model '{path}' was saved by a newer version of PNN Classifier (format {version}). Update the plugin.",
            path=path,
            version=data["version"],
        )
    migrate(data)
    model: Model = decode(data, MODEL, fetch)
    # Parts can agree in their shapes and still overflow, which would paint everything as the first class.
    answer = model.network.predict(model.novelty.samples[:: len(model.novelty.samples) // 8 + 1])
    if answer.probabilities is not None and not np.isfinite(answer.probabilities).all():
        raise ValueError(tr("it has no answer for its own samples"))
    return model
