"""Model files, taken apart and put together."""

import io
import json
import zipfile

import numpy as np

from pnn_classifier.core.data import Classes, Predictors, Scene
from pnn_classifier.core.model import Model
from pnn_classifier.core.model.file import save_model
from pnn_classifier.core.model.novelty import Novelty

from support import ROOT

VIPERS_MODEL = ROOT / "tests/models/v1/pnn.pnn"


def unpacked(path):
    with zipfile.ZipFile(path) as archive:
        members = {name: archive.read(name) for name in archive.namelist()}
    return json.loads(members.pop("model.json")), members


def packed(path, document, arrays):
    with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in {"model.json": json.dumps(document), **arrays}.items():
            archive.writestr(name, content)
    return path


def saved(network):
    """A model file in memory, around a bare PNN."""
    codes, count = tuple(range(len(network.priors))), network.exemplars.shape[1]
    classes, predictors = Classes(tuple(map(str, codes)), codes), Predictors(("",) * count, tuple(range(count)))
    novelty, file = Novelty(network.exemplars, 1.0, np.empty(0), np.empty(0)), io.BytesIO()
    save_model(Model(network, classes, predictors, novelty, Scene(), ()), file)
    return file
