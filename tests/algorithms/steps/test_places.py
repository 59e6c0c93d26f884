"""Coordinates locate rows and stay out of models, under any name. Predictors that only resemble them stay in."""

import json

import numpy as np
import pytest
from qgis.core import QgsApplication, QgsProcessingContext, QgsProcessingFeedback
from rasterio.transform import Affine
from rasterio.warp import transform

from pnn_classifier.algorithms.layers.geometry import Locator
from pnn_classifier.algorithms.parameters.samples import read
from pnn_classifier.algorithms.steps.run import Run
from pnn_classifier.core.data.fields import plain_predictors
from pnn_classifier.core.data.labels import Labels
from pnn_classifier.core.model.file import load_model

from outcomes import classified, expected, refused, xy
from running import Log, plain, run
from support import CRS, write_layer, write_raster, write_table

RANDOM = np.random.default_rng(0)
X, Y = RANDOM.uniform((430_000, 5_950_000), (450_000, 5_970_000), (40, 2)).T
NOISE = RANDOM.normal(size=40)
BASE = {"kind": ["a", "b"] * 20, "depth": np.arange(40) % 2 + RANDOM.normal(size=40)}


def projected(crs, x=X, y=Y):
    return np.array(transform(CRS, crs, x, y))


LON, LAT = projected("EPSG:4326")


def predictors(samples, columns, **more):
    """Which of the columns reach the model."""
    model, log = samples.with_suffix(".pnn"), Log()
    inputs = {"SAMPLES": samples, "CLASS_FIELD": "kind", "FIELDS": ["depth", *columns], **more}
    run("train", log, **inputs, SIGMA=1, OUTPUT_MODEL=model)
    kept = [name for name in load_model(model).predictors.fields if name != "depth"]
    assert all(f"'{name}'" in log.text for name in columns if name not in kept)
    return kept


def table(folder, columns):
    return write_table(folder / "plots.csv", **BASE, **columns)


def points(folder, columns, crs=CRS):
    places = [{"type": "Point", "coordinates": place} for place in projected(crs).T.tolist()]
    return write_layer(folder / "plots.geojson", places, crs, **BASE, **columns)


@pytest.mark.parametrize(
    ("names", "values"),
    [
        (["gps_lat", "Latitude_DD", "Lat (°N)", "decimalLatitude", "GPSLAT", "site_lat", "Latitude of nest"], LAT),
        (["Широта, °", "широта (с.ш.)", "с. ш.", "Широта_точки", "LAT_WGS84", "lat2", "Y_DD"], LAT),
        (["Long", "lng", "Lon (W)", "Долгота", "xcoord", "Longitud", "Долг."], LON),
        (
            [
                "X_UTM",
                "East",
                "POINT_X",
                "utm33_e",
                "Easting (m)",
                "nest_utm_x",
                "Координата Х",
                "UTMX",
                "x",
                "Rechtswert",
                "XKOORD",
            ],
            X,
        ),
    ],
)
def test_a_coordinate_is_known_by_its_name_even_without_its_partner(tmp_path, names, values):
    columns = dict.fromkeys(names, values)
    assert predictors(table(tmp_path, columns), columns) == []


@pytest.mark.parametrize(
    "columns",
    [{"nest_lat": LAT, "nest_long": LON}, {"burrow_x": X, "burrow_y": Y}, {"E": X, "N": Y}, {"E": LON, "N": LAT}],
    ids="".join,
)
def test_a_doubtful_pair_of_names_is_settled_by_its_values(tmp_path, columns):
    assert predictors(table(tmp_path, columns), columns) == []
    measured = {name: (20 + NOISE * number).round(1) for number, name in enumerate(columns, 1)}
    assert predictors(table(tmp_path, measured), measured) == list(measured)


def test_predictors_with_a_word_for_an_axis_stay(tmp_path):
    names = ["lateral_line", "long_bone", "eastness", "north_slope", "x_ray", "lat_fin", "N", "n_points", "x1", "y1"]
    names += ["latency", "Longevity", "total_N", "DDE", "wind_east", "wind_north", "долгота дня", "широта ниши"]
    columns = {**dict.fromkeys(names, 20 + NOISE), "East": np.sin(NOISE), "North": np.cos(NOISE)}
    assert predictors(table(tmp_path, columns), columns) == list(columns)


@pytest.mark.parametrize("name", ["long", "North", "east"])
def test_an_everyday_word_without_a_partner_is_settled_by_its_values(tmp_path, name):
    assert predictors(table(tmp_path, {name: (20 + NOISE).round(1)}), [name]) == [name]
    assert predictors(table(tmp_path, {name: LAT}), [name]) == []


def test_a_plain_x_and_y_are_features_unless_they_hold_places_beside_other_features(tmp_path):
    measured, places = {"x": 5 + NOISE, "y": 9 + NOISE**2}, {"x": LON, "y": LAT}
    assert predictors(table(tmp_path, measured), measured) == ["x", "y"]
    assert predictors(table(tmp_path, places), places) == []
    assert predictors(table(tmp_path, places), places, FIELDS=["x", "y"]) == ["x", "y"]
    assert predictors(points(tmp_path, {"x": LON.round(2)}), ["x"]) == []


COPIES = {
    "own": X,
    "degrees": LAT,
    "unsigned or negated": -LON,
    "rounded": LON.round(2),
    "rounded coarsely": LAT.round(1),
    "to a kilometre": Y.round(-3),
    "in kilometres": (X / 1000).round(1),
    "measured again": Y + 8 * NOISE,
    "with unknown places": np.where(np.arange(40) % 3, LAT, -9999),
    "Mercator": projected("EPSG:3857")[1],
    "the next zone": projected("EPSG:32632")[0],
    "Gauss-Krüger": projected("EPSG:28403")[0].round(),
    "equal areas": projected("EPSG:3035")[1].round(-2),
    "feet": projected("+proj=tmerc +lon_0=12 +units=us-ft")[0],
}
TRENDS = {
    "elevation": 300 + 0.05 * (X - X.min()),
    "steep": 100 + (Y - Y.min()) / 10 + NOISE,
    "temperature": LON.mean() - (Y - Y.mean()) / 5000 + NOISE / 10,
    "of the same size": (LON.mean() + NOISE / 2).round(),
    "pressure": 101_000 - 0.1 * (X - X.min()),
    "to the coast": X - 400_000 + 1500 * np.sin(Y / 2000),
    "to the town": np.hypot(X - 400_000, Y - 5_920_000),
    "eastern half": (X.mean() < X) + 0,
}


@pytest.mark.parametrize("form", [CRS, "EPSG:4326", "polygons", "lon and lat", "named fields", "no CRS"])
def test_a_coordinate_is_known_by_its_values_and_a_trend_is_not_one(tmp_path, form):
    columns, more = {**COPIES, **TRENDS}, {}
    if form == "polygons":
        corners = np.array([(-30, -20), (60, -20), (-30, 40), (-30, -20)])
        shapes = [{"type": "Polygon", "coordinates": [(corners + place).tolist()]} for place in zip(X, Y)]
        samples = write_layer(tmp_path / "plots.geojson", shapes, **BASE, **columns)
    elif form == "lon and lat":
        samples = table(tmp_path, {**columns, "lon": LON, "lat": LAT})
    elif form == "named fields":
        samples, more = table(tmp_path, {**columns, "a": X, "b": Y}), {"X_FIELD": "a", "Y_FIELD": "b", "XY_CRS": CRS}
    elif form == "no CRS":
        columns = {name: columns[name] for name in ("own", "degrees", "Mercator", "the next zone", *TRENDS)}
        samples = table(tmp_path, {**columns, "X_UTM": X, "Y_UTM": Y})
    else:
        samples = points(tmp_path, columns, form)
    assert predictors(samples, columns, **more) == list(TRENDS)


def located(folder, columns, **more):
    algorithm = QgsApplication.processingRegistry().createAlgorithmById("pnn:train")
    parameters = plain({"SAMPLES": write_table(folder / "plots.csv", **columns), "CLASS_FIELD": "kind", **more})
    context, feedback = QgsProcessingContext(), QgsProcessingFeedback()
    job = Run(algorithm, parameters, context, feedback)
    with job.running(context):
        settings, layer = read(job.values), job.inputs.vectors["SAMPLES"].read([], job.feedback)
        locator = Locator(context.transformContext(), job.feedback, settings.coordinates)
        found = locator.known_places(layer, plain_predictors(Labels(layer.table), settings))
    return np.nan_to_num(found[0].xy, nan=-1).tolist() if found else None


def test_a_table_tells_its_places_if_it_has_any(tmp_path):
    columns, places = {"kind": "abc", "depth": [1, 2, 3]}, [[1, 4], [2, 5], [-1, -1]]
    assert located(tmp_path, columns) is None
    assert located(tmp_path, {**columns, "gps_lon": [1, 2, 3], "gps_lat": [4, 5, "lost"]}) == places
    assert located(tmp_path, {**columns, "a": [1, 2, 3], "b": [4, 5, ""]}, X_FIELD="a", Y_FIELD="b") == places
    columns.update(x=[1, 2, ""], y=[4, 5, 6])
    assert located(tmp_path, columns, FIELDS=["depth"]) == places
    assert located(tmp_path, columns, FIELDS=["depth", "x", "y"]) is None


def scene_table(scene, crs, columns):
    """`columns` makes the coordinate columns of one row from its x and y."""
    rows = [columns(*place) for place in projected(crs, *zip(*(xy(*cell) for cell in scene.cells))).T.tolist()]
    cells = {name: [row[name] for row in rows] for name in rows[0]}
    return write_table(scene.folder / "plots.csv", cover=scene.labels, **cells)


def angles(pattern, sides="EN"):
    def written(angle, side):
        return pattern.format(d=int(angle), m=int(angle * 60 % 60), mm=angle * 60 % 60, s=angle * 3600 % 60, side=side)

    return lambda x, y: {"x": written(x, sides[0]), "y": written(y, sides[1])}


@pytest.mark.parametrize(
    ("crs", "columns"),
    [
        ("EPSG:4326", lambda x, y: {"Lat (°N)": y, "Lon (°E)": x}),
        ("EPSG:4326", lambda x, y: {"gps_lat": y, "Longitude_DD": x}),
        ("EPSG:4326", lambda x, y: {"Широта, с.ш.": y, "Долгота, в.д.": x}),
        ("EPSG:4326", lambda x, y: {"X_UTM": 3e5, "Y_UTM": 6e6, "lon": x, "lat": y}),
        ("EPSG:4326", lambda x, y: {"lon": f"{x}°E", "lat": f"N {y}"}),
        ("EPSG:4326", angles("{d}°{m:02}′{s:05.2f}″{side}")),
        ("EPSG:4326", angles("{d}° {m}' {s:.2f}\" {side}", ["в.д.", "с. ш."])),
        ("EPSG:4326", angles("{side}{d} {mm:.4f}")),
        ("EPSG:4326", angles("{d}:{m}:{s:.2f}")),
        ("EPSG:4326", lambda x, y: {".geo": json.dumps({"geodesic": False, "type": "Point", "coordinates": [x, y]})}),
        (CRS, lambda x, y: {"geometry": f"POINT ({x} {y})"}),
        (CRS, lambda x, y: {"East": x, "North": y}),
        (CRS, lambda x, y: {"X_UTM": x, "Y_UTM": y, "accel_x": 1, "accel_y": 2}),
    ],
)
def test_coordinates_as_people_write_them_locate_the_rows(scene, crs, columns):
    assert classified(scene, SAMPLES=scene_table(scene, crs, columns)) == expected(scene)


@pytest.mark.parametrize(
    ("columns", "cause"),
    [
        (lambda x, y: {"start_lon": x, "start_lat": y, "end_lon": x, "end_lat": y}, "several pairs"),
        (lambda x, y: {"lon_deg": 15, "lon_min": 0.1, "lat_deg": 54, "lat_min": 8.8}, "several pairs"),
        (angles("{d}°{mm:.4f}′{side}", "NE"), "not a number"),
        (angles("{d}°75′{side}"), "not a number"),
    ],
)
def test_doubtful_coordinates_are_refused(scene, columns, cause):
    assert cause in refused(scene, SAMPLES=scene_table(scene, "EPSG:4326", columns))


def world(scene, west, step):
    """The scene in degrees, and its points' longitudes from −180° and latitudes."""
    grid = Affine(step, 0, west, 0, -1, -10)
    raster = write_raster(scene.folder / "world.tif", scene.bands, crs="EPSG:4326", transform=grid)
    rows, columns = np.array(scene.cells).T + 0.5
    return raster, (west + step * columns + 180) % 360 - 180, -10 - rows


@pytest.mark.parametrize(("west", "step", "turn"), [(0, 6, 0), (240, 1, 0), (150, 1, 0), (-200, 1, 0), (-90, 1, 360)])
def test_longitudes_meet_the_grid_whichever_way_both_count_them(scene, west, step, turn):
    raster, lon, lat = world(scene, west, step)
    samples = write_table(scene.folder / "plots.csv", cover=scene.labels, lon=lon + turn, lat=lat)
    assert classified(scene, INPUT=raster, SAMPLES=samples) == expected(scene)


@pytest.mark.parametrize(("names", "pattern"), [(("Lon (°W)", "Lat (°S)"), "{0}"), (("lon", "lat"), "{0}°{1}")])
def test_west_and_south_are_negative(scene, names, pattern):
    raster, *axes = world(scene, -90, 1)
    columns = {name: [pattern.format(-own, side) for own in axis] for name, axis, side in zip(names, axes, "WS")}
    samples = write_table(scene.folder / "plots.csv", cover=scene.labels, **columns)
    assert classified(scene, INPUT=raster, SAMPLES=samples) == expected(scene)


def test_a_mask_across_the_seam_of_a_world_map_covers_both_sides(scene):
    raster, lon, lat = world(scene, 0, 6)
    samples = write_table(scene.folder / "plots.csv", cover=scene.labels, lon=lon, lat=lat)
    ring = [[-60, 0], [30, 0], [30, -60], [-60, -60], [-60, 0]]
    mask = write_layer(scene.folder / "mask.geojson", [{"type": "Polygon", "coordinates": [ring]}], "EPSG:4326")
    assert classified(scene, INPUT=raster, SAMPLES=samples, MASK=mask) == expected(scene, hole=np.s_[:, 5:50])
