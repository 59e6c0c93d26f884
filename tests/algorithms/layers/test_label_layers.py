"""Label layers in every form give the samples that they mean, to training and to assessment alike."""

import numpy as np
import pytest
from qgis.core import (
    QgsCoordinateReferenceSystem,
    QgsProcessingFeatureSourceDefinition,
    QgsProject,
    QgsRasterLayer,
    QgsVectorFileWriter,
    QgsVectorLayer,
)
from rasterio.warp import transform

from outcomes import classified, expected, feature, memory_layer, refused, wkt, xy
from running import read_table, refusal, run
from support import CRS, box, point, write_layer, write_raster

LOCAL = "+proj=laea +lat_0=54 +lon_0=14 +ellps=WGS84 +units=us-ft"
WRONG = wkt("Point ({})", (1, 1)), "water"


def points(scene, extra=(), **options):
    rows = [*((wkt("Point ({})", cell), label) for cell, label in zip(scene.cells, scene.labels)), *extra]
    return memory_layer(*zip(*rows), **options)


def projected(scene, crs, declared=None):
    moved = zip(*transform(CRS, crs, *np.array([xy(*cell) for cell in scene.cells]).T))
    layer = memory_layer([f"Point ({x} {y})" for x, y in moved], scene.labels)
    layer.setCrs(QgsCoordinateReferenceSystem(crs if declared is None else declared))
    return layer


def saved(layer, path, name="plots"):
    options = QgsVectorFileWriter.SaveVectorOptions()
    options.layerName, options.driverName = name, QgsVectorFileWriter.driverForExtension(path.suffix)
    if path.exists():
        options.actionOnExistingFile = QgsVectorFileWriter.ActionOnExistingFile.CreateOrOverwriteLayer
    assert not QgsVectorFileWriter.writeAsVectorFormatV3(layer, str(path), layer.transformContext(), options)[0]
    return f"{path}|layername={name}" if path.suffix == ".gpkg" else str(path)


def crs_in_properties(scene):
    layer = QgsVectorLayer(saved(projected(scene, "EPSG:3857", "EPSG:32632"), scene.folder / "plots.shp"))
    layer.setCrs(QgsCoordinateReferenceSystem("EPSG:3857"))
    return layer


def selection(scene):
    layer = QgsProject.instance().addMapLayer(points(scene, [WRONG]))
    layer.selectByIds(list(range(1, len(scene.cells) + 1)))
    return QgsProcessingFeatureSourceDefinition(layer.id(), selectedFeaturesOnly=True)


def filtered(scene):
    layer = QgsVectorLayer(saved(points(scene, [WRONG]), scene.folder / "plots.gpkg"))
    layer.setSubsetString(f"fid <= {len(scene.cells)}")
    return layer


def second_layer(scene):
    saved(points(scene, [WRONG]), scene.folder / "plots.gpkg", "draft")
    return saved(points(scene), scene.folder / "plots.gpkg")


def unsaved_edits(scene):
    layer = QgsVectorLayer(saved(points(scene, [WRONG]), scene.folder / "plots.gpkg"))
    layer.startEditing()
    layer.deleteFeatures([1, len(scene.cells) + 1])
    layer.addFeature(feature(layer, wkt("Point ({})", scene.cells[0]), scene.labels[0]))
    return layer


def shaped(kind, pattern, *offsets):
    """Each point as a geometry with vertices at these offsets from it, in pixels."""
    return lambda scene: memory_layer(
        [wkt(pattern, *np.add(cell, offsets)) for cell in scene.cells], scene.labels, kind
    )


def multipoints(scene):
    own = [[cell for cell, label in zip(scene.cells, scene.labels) if label == name] for name in scene.names]
    pattern = f"MultiPoint ({', '.join(['({})'] * 12)})"
    return memory_layer([wkt(pattern, *cells) for cells in own], scene.names, "MultiPoint")


SQUARE = (-0.4, -0.4), (-0.4, 0.4), (0.4, 0.4), (0.4, -0.4), (-0.4, -0.4)
FORMS = {
    "memory": points,
    "degrees": lambda scene: projected(scene, "EPSG:4326"),
    "no EPSG code": lambda scene: projected(scene, LOCAL, f"PROJ:{LOCAL}"),
    "no CRS": lambda scene: projected(scene, CRS, ""),
    "CRS in the properties": crs_in_properties,
    "selection": selection,
    "filter": filtered,
    "second layer": second_layer,
    "unsaved edits": unsaved_edits,
    "KML": lambda scene: saved(points(scene), scene.folder / "plots.kml"),
    "multipart": multipoints,
    "Z and M": shaped("PointZM", "PointZM ({} 120 3)", (0, 0)),
    "top left corner": shaped("Point", "Point ({})", (-0.5, -0.5)),
    "polygon Z": shaped("PolygonZ", "PolygonZ (({} 1, {} 2, {} 3, {} 4, {} 1))", *SQUARE),
    "circle": shaped("CurvePolygon", "CurvePolygon (CircularString ({}, {}, {}))", (0, -0.9), (0, 0.9), (0, -0.9)),
    "arc": shaped("CircularString", "CircularString ({}, {}, {})", (0, -0.3), (0.3, 0), (0, 0.3)),
    "off the centre": shaped("Polygon", "Polygon (({}, {}, {}, {}, {}))", *(np.array(SQUARE) / 4 + 0.3)),
    "bow tie": shaped("Polygon", "Polygon (({}, {}, {}, {}, {}))", *(SQUARE[corner] for corner in (0, 2, 1, 3, 0))),
    "no area": shaped("Polygon", "Polygon (({}, {}, {}, {}))", *[(0.2, 0.2)] * 4),
    "collection": shaped("GeometryCollection", "GeometryCollection (MultiPoint (({})))", (0, 0)),
    "null and empty": lambda scene: points(scene, [(None, "water"), ("Point EMPTY", "water")]),
}


@pytest.mark.parametrize("form", FORMS)
def test_every_form_of_layer_gives_the_clean_result(scene, form):
    layer = FORMS[form](scene)
    found = classified(scene, SAMPLES=layer)
    assert found == expected(scene)
    assessed = run("assess", INPUT=scene.folder / "map.tif", REFERENCE=layer, CLASS_FIELD="cover")
    assert (found.accuracy, assessed["ACCURACY"], assessed["SAMPLE_COUNT"]) == (1, 1, len(scene.cells))
    model, table = scene.folder / "model.pnn", scene.folder / "answers.gpkg"
    run("predicttable", MODEL=model, INPUT=layer, RASTER=scene.raster, OUTPUT=table)
    answers = read_table(table)
    lost = 2 * (form == "null and empty")
    assert answers["predicted"] == answers["cover"][: len(answers["cover"]) - lost] + [None] * lost


@pytest.mark.parametrize("layer_crs", [CRS, ""])
def test_a_raster_without_a_crs_shares_the_coordinates_of_the_layer(scene, layer_crs):
    raster = write_raster(scene.folder / "bare.tif", scene.bands, crs=None)
    found = classified(scene, INPUT=raster, SAMPLES=projected(scene, CRS, layer_crs))
    assert found == expected(scene)
    assert ("Only one of the raster and 'plots' has a CRS" in found.log) == bool(layer_crs)


@pytest.mark.parametrize("in_file", [None, "EPSG:32632"])
def test_a_crs_in_the_properties_of_the_raster_wins_and_goes_to_the_map(scene, in_file):
    raster = QgsRasterLayer(str(write_raster(scene.folder / "bare.tif", scene.bands, crs=in_file)))
    raster.setCrs(QgsCoordinateReferenceSystem(CRS))
    assert classified(scene, INPUT=raster, SAMPLES=projected(scene, "EPSG:4326")) == expected(scene)
    assert QgsRasterLayer(str(scene.folder / "map.tif")).crs().authid() == CRS


@pytest.mark.parametrize(("crs", "declared"), [("EPSG:4326", ""), (CRS, "EPSG:32632"), (CRS, "EPSG:4326")])
def test_a_wrong_crs_is_named_with_the_layer(scene, crs, declared):
    layer = projected(scene, crs, declared)
    classified(scene)
    assessed = refusal("assess", INPUT=scene.folder / "map.tif", REFERENCE=layer, CLASS_FIELD="cover")
    for message in (refused(scene, SAMPLES=layer), assessed):
        assert "Check the CRS" in message


def test_an_empty_selection_is_named(scene):
    source = selection(scene)
    QgsProject.instance().mapLayersByName("plots")[0].removeSelection()
    classified(scene)
    assessed = refusal("assess", INPUT=scene.folder / "map.tif", REFERENCE=source, CLASS_FIELD="cover")
    for message in (refused(scene, SAMPLES=source), assessed):
        assert "'plots' has no features" in message


def block(top, left, height, width):
    return {(row, column) for row in range(top, top + height) for column in range(left, left + width)}


RING = {"type": "Polygon", "coordinates": box(0, 0, 3, 3)["coordinates"] + box(1, 1, 1, 1)["coordinates"]}
TWICE = {"type": "MultiPolygon", "coordinates": [box(0, 0, 2, 2)["coordinates"], box(0, 1, 2, 2)["coordinates"]]}
LINE = {"type": "LineString", "coordinates": [xy(1, -5), xy(1, 3)]}


@pytest.mark.parametrize(
    ("geometries", "labels", "cells", "note"),
    [
        ([RING], ["field"], block(0, 0, 3, 3) - {(1, 1)}, None),
        ([LINE], ["field"], block(1, 0, 1, 4), None),
        ([TWICE], ["field"], block(0, 0, 2, 3), "already a sample of the same class: 2"),
        ([box(-9, -9, 11, 11), box(38, 58, 9, 9)], ["field", "water"], block(0, 0, 2, 2) | block(38, 58, 2, 2), None),
        ([point(-1, 0), point(0, 60), box(50, 0, 5, 5)], ["water"] * 3, set(), "outside the raster: 3"),
        ([point(0, 0), point(39, 59)], ["field", "water"], {(0, 0), (39, 59)}, None),
        ([point(0, 0), point(0.3, 0.3)], ["field", "water"], set(), "conflicting classes: 2"),
        ([box(0, 17, 1, 4), box(0, 19, 1, 3)], ["field", "forest"], {(0, 17), (0, 18), (0, 21)}, "classes: 4"),
        ([None], ["water"], set(), "no usable geometry or coordinates: 1"),
    ],
    ids=["hole", "line", "overlap", "over the edge", "outside", "corners", "conflict", "polygon conflict", "null"],
)
def test_shapes_give_the_pixels_that_they_cover(scene, geometries, labels, cells, note):
    shapes = [*geometries, *(point(*cell) for cell in scene.cells)]
    found = classified(scene, SAMPLES=write_layer(scene.folder / "more.geojson", shapes, cover=labels + scene.labels))
    assert found == expected(scene, [*scene.cells, *cells])
    assert note in found.log if note else "left out" not in found.log and "no usable" not in found.log


def test_a_mask_in_another_crs_limits_the_map(scene):
    corners = transform(CRS, "EPSG:4326", *np.array(box(0, 0, 40, 30)["coordinates"][0]).T)
    polygon = {"type": "Polygon", "coordinates": [list(zip(*corners))]}
    mask = write_layer(scene.folder / "mask.geojson", [polygon], "EPSG:4326")
    assert classified(scene, MASK=mask) == expected(scene, hole=np.s_[:, 30:])
