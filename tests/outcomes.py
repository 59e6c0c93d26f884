"""All that a run made of its input, so that another form of the input can be compared with the clean one."""

from dataclasses import dataclass, field

import numpy as np
from qgis.core import QgsFeature, QgsGeometry, QgsVectorLayer

from pnn_classifier.core.model.file import load_model

from running import Log, refusal, run
from support import CRS, TRANSFORM, read_raster


@dataclass
class Outcome:
    classes: dict  # the name of each code
    samples: list  # sorted rows of the features and the class code
    map: list  # rows of codes, with None for no-data
    accuracy: float = field(compare=False)
    log: str = field(compare=False)


def classified(scene, **changes):
    """What pnn:classify makes of the scene. It leaves map.tif and model.pnn in the scene's folder."""
    log = Log()
    results = run("classify", log, **_parameters(scene, changes))
    model = load_model(results["OUTPUT_MODEL"])
    codes = np.take(model.classes.codes, model.network.labels)
    return Outcome(
        dict(zip(model.classes.codes, model.classes.names)),
        sorted(np.column_stack([model.network.exemplars.round(6), codes]).tolist()),
        cells_of(results["OUTPUT"]),
        results["ACCURACY"],
        log.text,
    )


def refused(scene, **changes):
    return refusal("classify", **_parameters(scene, changes))


def _parameters(scene, changes):
    outputs = {"OUTPUT": scene.folder / "map.tif", "OUTPUT_MODEL": scene.folder / "model.pnn"}
    return {**scene.inputs, "SIGMA": 0.5, "FILTER": 2, **outputs, **changes}


def expected(scene, cells=None, bands=None, hole=None, codes=(1, 2, 3), names=None):
    """The right outcome for samples in these cells, worked out without the plugin. `hole` indexes the no-data."""
    truth = np.ma.array(np.take(codes, scene.truth - 1))
    bands = scene.bands if bands is None else bands
    samples = [
        [*np.round(bands[:, row, column].astype(float), 6).tolist(), int(truth[row, column])]
        for row, column in cells or scene.cells
    ]
    if hole is not None:
        truth[hole] = np.ma.masked
    return Outcome(dict(zip(codes, names or scene.names)), sorted(samples), truth.tolist(), 1, "")


def cells_of(path):
    return read_raster(path, masked=True).tolist()


def xy(row, column):
    """The centre of a pixel of the scene. Fractions lie in between."""
    return TRANSFORM.c + (column + 0.5) * TRANSFORM.a, TRANSFORM.f + (row + 0.5) * TRANSFORM.e


def wkt(pattern, *cells):
    """The pattern with the coordinates of each cell in place of a {}."""
    return pattern.format(*("{} {}".format(*xy(*cell)) for cell in cells))


def memory_layer(geometries, labels, kind="Point", crs=CRS, label_type="string"):
    """With the field `cover`. The geometries are WKT, or None."""
    layer = QgsVectorLayer(f"{kind}?crs={crs}&field=cover:{label_type}", "plots", "memory")
    assert layer.dataProvider().addFeatures([feature(layer, *row) for row in zip(geometries, labels)])[0]
    return layer


def feature(layer, geometry, label):
    made = QgsFeature(layer.fields())
    made["cover"] = label
    if geometry:
        made.setGeometry(QgsGeometry.fromWkt(geometry))
    return made
