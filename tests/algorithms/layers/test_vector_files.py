"""A vector file that is given by its path is read whole, in the right layer and encoding, or the cause is named."""

import subprocess

import pytest
from osgeo import gdal, ogr
from qgis.core import QgsProcessingFeatureSourceDefinition, QgsProject, QgsVectorLayer
from rasterio.warp import transform

from outcomes import classified, expected, refused, xy
from running import qgis_process, read_table, run
from support import CRS, point, write_layer, write_raster

RUSSIAN = {"field": "вода", "forest": "лес", "water": "поле"}


def degrees(scene):
    return list(zip(*transform(CRS, "EPSG:4326", *zip(*(xy(*cell) for cell in scene.cells)))))


def kml(scene, **folders):
    """Each folder holds the points of these classes."""
    marks = [
        (label, f"<Placemark><name>{label}</name><Point><coordinates>{x},{y}</coordinates></Point></Placemark>")
        for label, (x, y) in zip(scene.labels, degrees(scene))
    ]
    body = "".join(
        f"<Folder><name>{name}</name>{''.join(mark for label, mark in marks if label in classes)}</Folder>"
        for name, classes in folders.items()
    )
    path = scene.folder / "plots.kml"
    path.write_text(f'<kml xmlns="http://www.opengis.net/kml/2.2"><Document>{body}</Document></kml>')
    return path


def workbook(scene, **sheets):
    """Each sheet has these of the columns."""
    path = scene.folder / "plots.xlsx"
    book = ogr.GetDriverByName("XLSX").CreateDataSource(str(path))
    for name, columns in sheets.items():
        sheet = book.CreateLayer(name, geom_type=ogr.wkbNone)
        for column in columns:
            sheet.CreateField(ogr.FieldDefn(column, ogr.OFTString if column == "cover" else ogr.OFTReal))
        for label, cell in zip(scene.labels, scene.cells):
            row, cells = ogr.Feature(sheet.GetLayerDefn()), dict(zip(("cover", "x", "y"), (label, *xy(*cell))))
            for column in columns:
                row.SetField(column, cells[column])
            sheet.CreateFeature(row)
    return path


def test_the_folders_of_a_kml_file_are_named_and_one_can_be_chosen(scene):
    path = kml(scene, May=scene.names, June=["water"])
    message = refused(scene, SAMPLES=path, CLASS_FIELD="Name")
    assert "'May', 'June'" in message and "plots.kml|layername=May" in message
    assert classified(scene, SAMPLES=f"{path}|layername=May", CLASS_FIELD="Name") == expected(scene)


def test_the_only_folder_that_is_not_empty_is_read(scene):
    assert classified(scene, SAMPLES=kml(scene, April=[], May=scene.names), CLASS_FIELD="Name") == expected(scene)


def test_sheets_with_the_same_columns_are_not_read_in_part(scene):
    columns = ["cover", "x", "y"]
    assert "'May', 'June'" in refused(scene, SAMPLES=workbook(scene, May=columns, June=columns))


def test_a_sheet_of_another_kind_is_passed_over_and_named(scene):
    found = classified(scene, SAMPLES=workbook(scene, plots=["cover", "x", "y"], legend=["cover", "x"]))
    assert found == expected(scene)
    assert "The layer 'plots' of 'plots.xlsx' was read, and not 'legend'" in found.log


def test_the_waypoints_of_a_gpx_file_are_read_and_its_tracks_are_named(scene):
    marks = [
        f'<wpt lon="{x}" lat="{y}"><name>{name}</name></wpt>' for name, (x, y) in zip(scene.labels, degrees(scene))
    ]
    track = '<trk><trkseg><trkpt lon="15" lat="54"/><trkpt lon="15" lat="55"/></trkseg></trk>'
    (scene.folder / "walk.gpx").write_text(f'<gpx version="1.1" creator="">{"".join(marks)}{track}</gpx>')
    found = classified(scene, SAMPLES=scene.folder / "walk.gpx", CLASS_FIELD="name")
    assert found == expected(scene)
    assert "'waypoints' of 'walk.gpx' was read, and not 'tracks'" in found.log


def test_a_geopackage_gives_its_first_layer_and_the_log_names_it(scene):
    path = scene.folder / "plots.gpkg"
    gdal.VectorTranslate(str(path), str(scene.points), layerName="plots")
    assert "The layer 'plots' of 'plots.gpkg' was read." in classified(scene, SAMPLES=path).log
    gdal.VectorTranslate(str(path), str(scene.points), layerName="draft", accessMode="update", where="cover = 'water'")
    found = classified(scene, SAMPLES=path)
    assert found == expected(scene)
    assert "The layer 'plots' of 'plots.gpkg' was read, and not 'draft'" in found.log
    assert "was read" not in classified(scene, SAMPLES=f"{path}|layername=plots").log
    assert "Its layers are 'plots', 'draft'" in refused(scene, SAMPLES=f"{path}|layername=plot")


def shapefile(scene, names=RUSSIAN, encoding="CP1251", code_page=0):
    """Without a .cpg file. In a process of its own, since QGIS switches GDAL's recoding off."""
    labels, path = [names[label] for label in scene.labels], scene.folder / "plots.shp"
    layer = write_layer(scene.folder / "named.geojson", [point(*cell) for cell in scene.cells], cover=labels)
    subprocess.run(["ogr2ogr", path, layer, "-lco", f"ENCODING={encoding}"], check=True)
    path.with_suffix(".cpg").unlink()
    table = bytearray(path.with_suffix(".dbf").read_bytes())
    table[29] = code_page
    path.with_suffix(".dbf").write_bytes(table)
    return path


def cp1251_table(scene):
    rows = [f"{RUSSIAN[label]};{x};{y}" for label, (x, y) in zip(scene.labels, degrees(scene))]
    (scene.folder / "plots.csv").write_bytes("\n".join(["покров;долгота;широта", *rows]).encode("cp1251"))
    return scene.folder / "plots.csv"


@pytest.mark.parametrize("code_page", [0, 87])
def test_a_shapefile_is_read_in_the_given_encoding(scene, code_page):
    found = classified(scene, SAMPLES=shapefile(scene, code_page=code_page), TEXT_ENCODING="windows-1251")
    assert found == expected(scene, names=RUSSIAN.values())
    assert "encoding" not in found.log


def test_a_shapefile_that_names_no_encoding_leads_to_the_parameter(scene):
    assert "TEXT_ENCODING" in refused(scene, SAMPLES=shapefile(scene))
    names = {"field": "champ", "forest": "forêt", "water": "lac"}
    found = classified(scene, SAMPLES=shapefile(scene, names, "ISO-8859-1", 87))
    assert found == expected(scene, names=names.values())
    assert "read as ISO-8859-1, as in 'forêt'" in found.log and "TEXT_ENCODING" in found.log


@pytest.mark.parametrize("encoding", ["windows-1251", "CP1251", "1251"])
def test_a_table_is_read_in_the_given_encoding_by_every_algorithm(scene, encoding):
    table, folder = cp1251_table(scene), scene.folder
    options = {"CLASS_FIELD": "покров", "TEXT_ENCODING": encoding}
    assert classified(scene, SAMPLES=table, **options) == expected(scene, names=RUSSIAN.values())
    assert run("assess", INPUT=folder / "map.tif", REFERENCE=table, **options)["SAMPLE_COUNT"] == 36
    inputs = {"MODEL": folder / "model.pnn", "INPUT": table, "RASTER": scene.raster, "TEXT_ENCODING": encoding}
    run("predicttable", **inputs, OUTPUT=folder / "answers.gpkg")
    answers = read_table(folder / "answers.gpkg")
    assert answers["predicted"] == answers["покров"] == [RUSSIAN[label] for label in scene.labels]


def test_the_encoding_serves_headless_and_for_a_part_of_the_file(scene):
    inputs = {"INPUT": scene.raster, "CLASS_FIELD": "покров", "TEXT_ENCODING": "cp1251"}
    assert qgis_process("pnn:train", SAMPLES=cp1251_table(scene), **inputs)["SAMPLE_COUNT"] == 36
    part = QgsProcessingFeatureSourceDefinition(str(cp1251_table(scene)), featureLimit=24)
    assert run("train", SAMPLES=part, **inputs)["SAMPLE_COUNT"] == 24


def test_an_unknown_encoding_is_refused(scene):
    for samples in (cp1251_table(scene), scene.points):
        assert "no encoding 'win-1521'" in refused(scene, SAMPLES=samples, TEXT_ENCODING="win-1521")


def test_a_layer_of_the_project_keeps_its_own_encoding(scene):
    path = shapefile(scene)
    layer = QgsProject.instance().addMapLayer(QgsVectorLayer(str(path), "plots"))
    before = layer.dataProvider().encoding()
    assert classified(scene, SAMPLES=path, TEXT_ENCODING="cp1251") == expected(scene, names=RUSSIAN.values())
    assert layer.dataProvider().encoding() == before
    assert "TEXT_ENCODING was not used" in refused(scene, SAMPLES=layer.id(), TEXT_ENCODING="cp1251")


@pytest.mark.parametrize("share", [0.02, 0.6, 0.99])
@pytest.mark.parametrize("suffix", [".dbf", ".shp", ".shx"])
@pytest.mark.parametrize("exceptions", [False, True])
def test_a_cut_shapefile_is_refused(scene, suffix, share, exceptions, request):
    """Any plugin may have switched GDAL's exceptions on or off."""
    request.addfinalizer(gdal.UseExceptions if gdal.GetUseExceptions() else gdal.DontUseExceptions)
    (gdal.UseExceptions if exceptions else gdal.DontUseExceptions)()
    path = shapefile(scene, encoding="UTF-8")
    whole = path.with_suffix(suffix).read_bytes()
    path.with_suffix(suffix).write_bytes(whole[: int(share * len(whole))])
    assert f"'plots{suffix}' is incomplete" in refused(scene, SAMPLES=path)


def test_a_table_without_its_final_mark_is_whole(scene):
    path = shapefile(scene, encoding="UTF-8")
    path.with_suffix(".dbf").write_bytes(path.with_suffix(".dbf").read_bytes().removesuffix(b"\x1a"))
    assert classified(scene, SAMPLES=path) == expected(scene, names=RUSSIAN.values())


@pytest.mark.parametrize(
    ("parameter", "file", "cause"),
    [
        ("SAMPLES", "scene.tif", "is a raster, and a vector layer or table is needed here. Labels, a reference or"),
        ("SAMPLES", "notes.doc", "cannot be opened as a vector layer"),
        ("MASK", "scene.tif", "is a raster"),
        ("INPUT", "points.geojson", "is a vector layer"),
        ("INPUT", "two.nc", "holds several rasters: 'Band1', 'Band2'"),
        ("INPUT", "envi.hdr", "the data file should be selected"),
        ("EXTRA_RASTERS", "notes.doc", "cannot be opened as a raster"),
    ],
)
def test_a_file_that_is_there_is_not_said_to_be_missing(scene, parameter, file, cause):
    (scene.folder / "notes.doc").write_bytes(bytes(range(256)))
    write_raster(scene.folder / "envi.dat", scene.bands, driver="ENVI")
    gdal.Translate(str(scene.folder / "two.nc"), str(scene.raster), format="netCDF", bandList=[1, 2])
    value = [scene.raster, scene.folder / file] if parameter == "EXTRA_RASTERS" else scene.folder / file
    message = refused(scene, **{parameter: value})
    assert f"{parameter}: '{file}'" in message and cause in message and "not found" not in message


def test_a_missing_file_is_still_not_found(scene):
    assert "not found" in refused(scene, SAMPLES=scene.folder / "nowhere.shp")
