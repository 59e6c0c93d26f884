"""Rasters in every form give the map of the clean raster, in training and when a saved model is applied."""

import numpy as np
import pytest
import rasterio
from osgeo import gdal
from qgis.core import QgsRasterLayer, QgsRasterRange
from rasterio.control import GroundControlPoint
from rasterio.enums import ColorInterp
from rasterio.transform import Affine

from outcomes import cells_of, classified, expected, refused
from running import refusal, run
from support import CRS, TRANSFORM, on_each_library, read_raster, write_layer, write_raster, write_table

pytestmark = on_each_library

HOLE = np.s_[:5, :7]  # over the first sample
NAMES = ["blue", "red", "nir", "swir"]


def applied(scene, raster, **more):
    output = scene.folder / "applied.tif"
    run("predictraster", MODEL=scene.folder / "model.pnn", INPUT=raster, FILTER=2, OUTPUT=output, **more)
    return cells_of(output)


def not_applied(scene, raster):
    return refusal("predictraster", MODEL=scene.folder / "model.pnn", INPUT=raster, OUTPUT=scene.folder / "applied.tif")


def holed(bands, value, dtype="int16", band=-1):
    bands = bands.astype(dtype)
    bands[(band, *HOLE)] = value
    return bands


def translated(source, path, options=""):
    gdal.Translate(str(path), str(source), options=options).FlushCache()
    return path


def stacked(path, files):
    gdal.BuildVRT(str(path), list(map(str, files)), separate=True).FlushCache()
    return path


def by_value(value, dtype, **profile):
    return lambda path, bands, **grid: write_raster(path, holed(bands, value, dtype), **profile, **grid)


def per_band(path, bands, **grid):
    """The first band's tag is a real value of the last band."""
    tags = [int(bands[-1, 20, 30]), *[-1] * (len(bands) - 2), -9999][-len(bands) :]
    files = [
        write_raster(path.with_suffix(f".{number}.tif"), band, nodata=tag, **grid)
        for number, (band, tag) in enumerate(zip(holed(bands, -9999), tags))
    ]
    return stacked(path.with_suffix(".vrt"), files)


def masked(path, bands, **grid):
    with rasterio.open(write_raster(path, bands, **grid), "r+") as dataset:
        dataset.write_mask(holed(np.full_like(bands[:1], 255), 0, "uint8")[0])
    return path


def with_alpha(path, bands, **grid):
    write_raster(path, holed(np.vstack([bands, np.full_like(bands[:1], 65535, "uint16")]), 0, "uint16"), **grid)
    with rasterio.open(path, "r+") as dataset:
        dataset.colorinterp = [*dataset.colorinterp[:-1], ColorInterp.alpha]
    return path


def in_properties(path, bands, **grid):
    layer = QgsRasterLayer(str(write_raster(path, holed(bands, -0.1, "float32"), **grid)))
    layer.dataProvider().setUserNoDataValue(len(bands), [QgsRasterRange(-0.1, -0.1)])
    return layer


NODATA = {
    "tag": by_value(-9999, "int16", nodata=-9999),
    "tag 0": by_value(0, "uint16", nodata=0),
    "rounded tag": by_value(-9999.9, "float32", nodata=-9999.9),
    "NaN tag": by_value(np.nan, "float32", nodata=np.nan),
    "NaN": by_value(np.nan, "float64"),
    "NaN beside a tag": by_value(np.nan, "float32", nodata=-1),
    "infinity": by_value(-np.inf, "float32"),
    "lowest float": by_value(np.finfo("float32").min, "float32"),
    "per band": per_band,
    "mask": masked,
    "alpha": with_alpha,
    "properties": in_properties,
}


@pytest.mark.parametrize("form", sorted(NODATA.keys() - {"mask", "alpha"}))
def test_every_form_of_nodata_in_one_band_is_a_gap(scene, form):
    raster = NODATA[form](scene.folder / "holed.tif", scene.bands)
    found = classified(scene, INPUT=raster)
    assert found.map == applied(scene, raster) == expected(scene).map
    assert "Samples with gaps, by raster: 'holed" in found.log and "35 of 2400" in found.log


@pytest.mark.parametrize("form", ["mask", "alpha"])
def test_what_a_mask_hides_is_nodata_in_every_output(scene, form):
    raster, folder = NODATA[form](scene.folder / "holed.tif", scene.bands), scene.folder
    right = expected(scene, scene.cells[1:], hole=HOLE)
    found = classified(scene, INPUT=raster, OUTPUT_CONFIDENCE=folder / "sure.tif")
    assert found == right
    assert "their pixel is no-data: 1" in found.log
    assert applied(scene, raster) == right.map
    assert (np.isnan(read_raster(folder / "sure.tif")) == np.equal(right.map, None)).all()


@pytest.mark.parametrize("form", NODATA)
def test_every_form_of_nodata_holds_in_a_further_raster_on_another_grid(scene, form):
    larger = np.pad(scene.bands[2:], [(0, 0), (0, 3), (0, 3)], "edge")
    first, further = write_raster(scene.folder / "first.tif", scene.bands[:2]), scene.folder / "further.tif"
    found = classified(scene, INPUT=first, EXTRA_RASTERS=[NODATA[form](further, larger)])
    assert found.map == expected(scene).map and "35 of 2400. By raster: 'further" in found.log


@pytest.mark.parametrize("form", NODATA)
def test_every_form_of_nodata_holds_in_a_class_map(scene, form):
    classmap = NODATA[form](scene.folder / "classes.tif", scene.truth[None].astype("int16"))
    run("smooth", INPUT=classmap, FILTER=1, OUTPUT=scene.folder / "smooth.tif")
    assert cells_of(scene.folder / "smooth.tif") == expected(scene, hole=HOLE).map
    matches = ["field", 1, "forest", 2, "water", 3]
    results = run("assess", INPUT=classmap, REFERENCE=scene.points, CLASS_FIELD="cover", CLASS_MATCHES=matches)
    assert (results["ACCURACY"], results["SAMPLE_COUNT"]) == (1, 35)


def test_a_nodata_tag_that_is_switched_off_in_the_properties_is_data(scene):
    layer = QgsRasterLayer(str(write_raster(scene.folder / "tagged.tif", scene.bands, nodata=scene.bands[0, 3, 4])))
    for band in range(1, 5):
        layer.dataProvider().setUseSourceNoDataValue(band, False)
    assert classified(scene, INPUT=layer) == expected(scene)


def test_the_model_remembers_the_nodata_value_that_was_given(scene):
    raster = write_raster(scene.folder / "holed.tif", holed(scene.bands, -9999, band=slice(None)))
    right = expected(scene, scene.cells[1:], hole=HOLE)
    assert classified(scene, INPUT=raster, NODATA=-9999) == right
    assert applied(scene, raster) == right.map


@pytest.mark.parametrize(("value", "note"), [(np.nan, "no-data under every sample"), (7, "same in every sample")])
def test_an_empty_or_constant_band_is_left_out_and_the_model_remembers(scene, value, note):
    def raster(value):
        bands = np.insert(scene.bands.astype("float32"), 1, value, axis=0)
        return write_raster(scene.folder / f"{value}.tif", bands, ["blue", "dead", *NAMES[1:]])

    found = classified(scene, INPUT=raster(value))
    assert found == expected(scene)
    assert f"{note}: 'dead'" in found.log
    assert applied(scene, raster(12345)) == applied(scene, scene.raster) == found.map


def test_a_constant_band_costs_no_sample_by_its_nodata(scene):
    bands = holed(np.vstack([scene.bands, np.ones_like(scene.bands[:1])]), np.nan, "float32")
    assert classified(scene, INPUT=write_raster(scene.folder / "flagged.tif", bands)) == expected(scene)


def scaled(scene):
    with rasterio.open(write_raster(scene.folder / "scaled.tif", scene.bands * 2 + 1000), "r+") as dataset:
        dataset.scales, dataset.offsets = [0.5] * 4, [-500] * 4
    return scene.folder / "scaled.tif"


def mixed_types(scene):
    kinds = ["uint16", "float32", "int32", "float64"]
    files = [write_raster(scene.folder / f"{kind}.tif", band.astype(kind)) for kind, band in zip(kinds, scene.bands)]
    return stacked(scene.folder / "mixed.vrt", files)


def in_geopackage(scene):
    """A GeoPackage holds one band of 16 bits in each of its tables."""
    path = scene.folder / "scene.gpkg"
    for band in range(1, 5):
        translated(scene.raster, path, f"-b {band} -ot Float32 -co APPEND_SUBDATASET=YES -co RASTER_TABLE=b{band}")
    return [QgsRasterLayer(f"GPKG:{path}:b{band}") for band in range(1, 5)]


def in_netcdf(scene):
    path = translated(scene.raster, scene.folder / "scene.nc", "-of netCDF")
    return [QgsRasterLayer(f'NETCDF:"{path}":Band{band}') for band in range(1, 5)]


def raw_bands(scene):
    scene.bands.astype("<i2").tofile(scene.folder / "bands.raw")
    bands = "".join(
        f'<VRTRasterBand dataType="Int16" band="{band + 1}" subClass="VRTRawRasterBand"><ByteOrder>LSB</ByteOrder>'
        f'<SourceFilename relativeToVRT="1">bands.raw</SourceFilename><ImageOffset>{4800 * band}</ImageOffset>'
        "</VRTRasterBand>"
        for band in range(4)
    )
    grid = f"<SRS>{CRS}</SRS><GeoTransform>{', '.join(map(str, TRANSFORM.to_gdal()))}</GeoTransform>"
    (scene.folder / "raw.vrt").write_text(f'<VRTDataset rasterXSize="60" rasterYSize="40">{grid}{bands}</VRTDataset>')
    return scene.folder / "raw.vrt"


def further(options):
    """The last two bands in a raster of their own, as gdalwarp makes it with these options."""

    def make(scene):
        rest = write_raster(scene.folder / "rest.tif", scene.bands[2:])
        gdal.Warp(str(scene.folder / "warped.tif"), str(rest), options=options).FlushCache()
        return [write_raster(scene.folder / "first.tif", scene.bands[:2]), scene.folder / "warped.tif"]

    return make


SOURCES = {
    "scale and offset": scaled,
    "mixed types": mixed_types,
    "duplicate names": lambda scene: write_raster(scene.folder / "twins.tif", scene.bands, ["b", "b", "B", ""]),
    "VRT": lambda scene: translated(scene.raster, scene.folder / "scene.vrt"),
    "raw VRT": raw_bands,
    "JPEG 2000": lambda scene: translated(scene.raster, scene.folder / "s.jp2", "-co REVERSIBLE=YES -co QUALITY=100"),
    "ENVI": lambda scene: translated(scene.raster, scene.folder / "scene.bsq", "-of ENVI"),
    "NetCDF": in_netcdf,
    "GeoPackage": in_geopackage,
    "finer": further("-tr 2 2"),
    "larger": further("-te 499000 5999000 501000 6001000 -tr 10 10"),
}


@pytest.mark.parametrize("form", SOURCES)
def test_every_kind_of_source_gives_the_clean_result(scene, form):
    made = SOURCES[form](scene)
    first, *others = made if isinstance(made, list) else [made]
    assert classified(scene, INPUT=first, EXTRA_RASTERS=others or None) == expected(scene)
    assert applied(scene, first, EXTRA_RASTERS=others or None) == expected(scene).map


def test_a_finer_raster_in_degrees_is_averaged_onto_the_grid(scene):
    first, rest = further("-t_srs EPSG:4326 -ts 400 300")(scene)
    found, right = classified(scene, INPUT=first, EXTRA_RASTERS=[rest]), expected(scene)
    assert found.map == right.map == applied(scene, first, EXTRA_RASTERS=[rest])
    assert np.array(found.samples) == pytest.approx(np.array(right.samples), abs=40)  # the noise spans 180


def test_a_coarser_raster_that_covers_a_part_leaves_gaps_in_the_rest(scene):
    coarse = scene.bands[3, :36:2, ::2]
    extra = write_raster(scene.folder / "coarse.tif", coarse, transform=Affine(20, 0, TRANSFORM.c, 0, -20, TRANSFORM.f))
    bands = np.vstack([scene.bands[:, :36], coarse.repeat(2, axis=0).repeat(2, axis=1)[None]])
    found, right = classified(scene, EXTRA_RASTERS=[extra]), expected(scene, scene.cells[:-6], bands)
    assert found.map == right.map and all(sample in found.samples for sample in right.samples)
    assert "By raster: 'coarse' 240." in found.log


def test_one_band_is_enough(scene):
    raster = write_raster(scene.folder / "nir.tif", scene.bands[2])
    assert classified(scene, INPUT=raster) == expected(scene, bands=scene.bands[2:3])


@pytest.mark.parametrize("grid", [Affine(8, 6, 5e5, 6, -8, 6e6), Affine(10, 0, 5e5, 0, 10, 6e6)], ids=["turned", "up"])
def test_the_map_keeps_a_rotated_or_south_up_grid(scene, grid):
    raster = write_raster(scene.folder / "turned.tif", scene.bands, transform=grid)
    points = [{"type": "Point", "coordinates": rasterio.transform.xy(grid, *cell)} for cell in scene.cells]
    layer = write_layer(scene.folder / "turned.geojson", points, cover=scene.labels)
    assert classified(scene, INPUT=raster, SAMPLES=layer) == expected(scene)
    with rasterio.open(scene.folder / "map.tif") as dataset:
        assert dataset.transform == grid


@pytest.mark.parametrize("down", [-1, 1], ids=["as QGIS draws it", "row numbers"])
def test_a_picture_without_georeferencing_is_labelled_in_pixels(scene, down):
    raster = write_raster(scene.folder / "photo.tif", scene.bands, crs=None, transform=None)
    cells = [(0, 0), *scene.cells]
    rows, columns = np.array(cells).T
    table = write_table(scene.folder / "pixels.csv", x=columns, y=down * rows, cover=["field", *scene.labels])
    assert classified(scene, INPUT=raster, SAMPLES=table) == expected(scene, cells)
    assert QgsRasterLayer(str(scene.folder / "map.tif")).extent() == QgsRasterLayer(str(raster)).extent()


def test_named_bands_match_in_any_order_and_other_bands_are_refused(scene):
    found = classified(scene)
    assert applied(scene, write_raster(scene.folder / "a.tif", scene.bands[::-1], NAMES[::-1])) == found.map
    assert "needs 'swir'" in not_applied(scene, write_raster(scene.folder / "b.tif", scene.bands, [*NAMES[:3], "dem"]))
    assert "4 bands, and this one has 3" in not_applied(scene, write_raster(scene.folder / "c.tif", scene.bands[:3]))


@pytest.mark.parametrize("factors", [(1, 1e-4), (1e-4, 1), (1, 1 / 16), (1, [[[1]], [[1]], [[1]], [[1e4]]])])
def test_a_scene_on_another_scale_is_refused(scene, factors):
    trained, other = (write_raster(scene.folder / f"{n}.tif", scene.bands * np.array(factors[n])) for n in (0, 1))
    classified(scene, INPUT=trained)
    assert "another scale" in not_applied(scene, other)


def test_a_scene_of_one_dark_class_is_not_on_another_scale(scene):
    classified(scene)
    assert np.unique(applied(scene, write_raster(scene.folder / "lake.tif", scene.bands[:, :, 40:]))).tolist() == [3]


def tile_service(scene):
    """GDAL's description of a web map, whose tiles are local files."""
    (scene.folder / "tiles.xml").write_text(
        f'<GDAL_WMS><Service name="TMS"><ServerUrl>{scene.folder.as_uri()}/${{z}}/${{x}}/${{y}}.png</ServerUrl>'
        "</Service><DataWindow><UpperLeftX>-20037508</UpperLeftX><UpperLeftY>20037508</UpperLeftY>"
        "<LowerRightX>20037508</LowerRightX><LowerRightY>-20037508</LowerRightY><TileLevel>1</TileLevel>"
        "<TileCountX>1</TileCountX><TileCountY>1</TileCountY></DataWindow><Projection>EPSG:3857</Projection></GDAL_WMS>"
    )
    return scene.folder / "tiles.xml"


def xyz_layer(scene):
    return QgsRasterLayer(f"type=xyz&url={scene.folder.as_uri()}/{{z}}/{{x}}/{{y}}.png", "tiles", "wms")


def lost_source(scene):
    layer = QgsRasterLayer(str(mixed_types(scene)), "mixed")
    (scene.folder / "float32.tif").unlink()
    return layer


def control_points(scene):
    corners = [GroundControlPoint(row, column, 5e5 + column, 6e6 - row) for row, column in [(0, 0), (0, 9), (9, 0)]]
    return write_raster(scene.folder / "scan.tif", scene.bands, transform=None, gcps=corners)


@pytest.mark.parametrize(
    ("make", "words"),
    [
        (xyz_layer, ["'tiles' is a web layer", "Export"]),
        (tile_service, ["'tiles' is a web layer", "Export"]),
        (lost_source, ["'mixed' cannot be read", "float32.tif"]),
        (control_points, ["'scan'", "control points"]),
        (
            lambda scene: write_raster(scene.folder / "radar.tif", scene.bands.astype("complex64")),
            ["'radar'", "complex"],
        ),
    ],
)
@pytest.mark.parametrize("parameter", ["INPUT", "EXTRA_RASTERS"])
def test_a_raster_that_cannot_serve_is_named_with_the_cause(scene, make, words, parameter):
    message = refused(scene, **{parameter: make(scene) if parameter == "INPUT" else [make(scene)]})
    assert all(word in message for word in words), message


@pytest.mark.parametrize(
    "place", [{"crs": 'LOCAL_CS["site",UNIT["metre",1]]'}, {"crs": None, "transform": None}, {"crs": "EPSG:32733"}]
)
def test_a_further_raster_that_cannot_be_aligned_is_named(scene, place):
    assert "'dem'" in refused(
        scene, EXTRA_RASTERS=[write_raster(scene.folder / "dem.tif", scene.bands[0, :30], **place)]
    )


@pytest.mark.parametrize("name", ["photo.png", "photo.jpg", "photo.bil"])
def test_a_small_picture_that_is_cut_short_is_refused(scene, name):
    path = translated(scene.raster, scene.folder / name, "-b 1 -b 2 -b 3 -ot Byte -scale 0 4000")
    path.write_bytes(path.read_bytes()[: path.stat().st_size * 9 // 10])
    assert "'photo' cannot be read" in refused(scene, INPUT=path)


@pytest.mark.parametrize(("bands", "cause"), [(np.s_[:], "has 4 bands"), (np.s_[0], "fractions")])
def test_an_image_is_not_taken_for_a_class_map(scene, bands, cause):
    raster = write_raster(scene.folder / "image.tif", scene.bands[bands] / 7)
    assert cause in refusal("smooth", INPUT=raster, OUTPUT=scene.folder / "smooth.tif")


def test_a_raster_without_data_is_refused_alone_or_elsewhere_and_left_out_beside_an_image(scene):
    void = write_raster(scene.folder / "void.tif", scene.bands * np.nan)
    far = write_raster(scene.folder / "far.tif", scene.bands[0], transform=Affine.translation(9000, 0) * TRANSFORM)
    assert "'void' has only no-data" in refused(scene, INPUT=void)
    assert "'far' has only no-data" in refused(scene, EXTRA_RASTERS=[far])
    found = classified(scene, EXTRA_RASTERS=[void])
    assert found == expected(scene) and "'void' has only no-data" in found.log
