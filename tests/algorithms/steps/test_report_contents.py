"""What a paper takes from a report: its methods, its files, its scale bar, and the names of rows and bands."""

import base64
import csv
import html
import io
import re
import zipfile
from xml.etree import ElementTree

import numpy as np
import pytest
from qgis.core import QgsCoordinateReferenceSystem, QgsDistanceArea, QgsPointXY, QgsProject
from rasterio.transform import Affine, xy

from pnn_classifier.core.model.file import load_model

from running import Log, read_table, run
from support import ROOT, VIPERS, point, write_layer, write_raster, write_table

SVG = "{http://www.w3.org/2000/svg}"


class Report:
    def __init__(self, folder, algorithm, **parameters):
        log = Log()
        if algorithm == "classify":
            parameters["OUTPUT"] = folder / "map.tif"
        self.results = run(algorithm, log, **parameters, OUTPUT_REPORT=folder / "report.html")
        self.log, self.page = log.text, (folder / "report.html").read_text(encoding="utf-8")
        links = re.findall(r'download="([^"]*)" href="data:[^,]*,([^"]*)"', self.page)
        self.files = {name: base64.b64decode(content).decode("utf-8-sig") for name, content in links}
        assert len(self.files) == len(links)

    def section(self, title):
        [content] = re.findall(rf"(?s)<h2>{title}</h2>(.*?)(?:<h2>|</body>)", self.page)
        return " ".join(html.unescape(re.sub("<[^>]*>", " ", content)).split())

    def table(self, name, separator=","):
        return list(csv.DictReader(io.StringIO(self.files[name]), delimiter=separator))


@pytest.mark.parametrize(
    ("algorithm", "settings", "author"),
    [
        ("classify", {}, "Specht"),
        ("trainrbf", {}, "Dudarov"),
        ("trainperceptron", {"STEPS": 5}, "Golovatyuk"),
        ("trainportrait", {"FAVOURABLE": "water"}, "Rozenberg"),
        ("trainfuzzy", {}, "Filatova"),
        ("comparemodels", {}, "Dudarov"),
        ("comparesigma", {"SIGMAS": "0.1;1"}, "Korosov"),
        ("selectfeatures", {}, "Specht"),
        ("reduce", {"HIDDEN": 0, "CLASS_FIELD": None}, ""),
    ],
)
def test_every_report_has_its_methods_and_a_file_for_each_table_and_figure(scene, algorithm, settings, author):
    report = Report(scene.folder, algorithm, **{**scene.inputs, **settings}, VALIDATION=2, FOLDS=2, SEED=7)
    methods = report.section("Methods")
    version = re.search("version=(.*)", (ROOT / "metadata.txt").read_text(encoding="utf-8"))[1]
    facts = ["60 × 40 pixels of 10 × 10 m", "EPSG:32633", "36 samples", "seed was 7", f"Classifier {version} in QGIS 3"]
    assert [fact for fact in [*facts, author] if fact not in methods] == [] and "Olofsson" not in methods
    if accuracy := report.results.get("ACCURACY"):
        assert f"accuracy was {100 * accuracy:.1f} %" in methods and "into 2 folds" in methods
    figures = [ElementTree.fromstring(text) for name, text in report.files.items() if name.endswith(".svg")]
    assert len(figures) == report.page.count("<svg") > 0 and {figure.tag for figure in figures} == {f"{SVG}svg"}
    assert len(report.files) - len(figures) == report.page.count('class="below')
    is_pnn = algorithm in ("classify", "comparesigma", "selectfeatures") or report.results.get("BEST_NETWORK") == "pnn"
    assert bool(re.search(r"0\.90 (that|asked)", report.page + report.log)) == is_pnn


def test_the_methods_follow_the_settings(scene):
    given = {"SIGMA": 0.5, "PRIORS": 2, "CLASS_PRIORS": "field=2; forest=1; water=1", "MIN_CONFIDENCE": 0.6}
    report = Report(scene.folder, "classify", **scene.inputs, **given, FILTER=1, FILTER_SIZE=5, VALIDATION=4)
    facts = [
        "σ = 0.5 (given)",
        "'field' 0.5, 'forest' 0.25",
        "below 0.6",
        "5 × 5 majority",
        "plain leave-one-out",
        "before any filter",
    ]
    methods = report.section("Methods")
    assert [fact for fact in facts if fact not in methods] == []
    assert not any(words in methods for words in ("Saerens", "learned", "scored as on a map"))
    methods = Report(scene.folder, "classify", **scene.inputs).section("Methods")
    assert all(words in methods for words in ("Saerens M.", "scored as on a map with a 3 × 3 median"))


def test_the_methods_tell_what_was_done_in_place_of_what_was_asked_for(scene):
    assert "into 6 folds" in Report(scene.folder, "train", **VIPERS, VALIDATION=2, FOLDS=10).section("Methods")
    table = write_table(scene.folder / "two.csv", kind=["a", "b"], size=[1, 2])
    methods = Report(scene.folder, "train", SAMPLES=table, CLASS_FIELD="kind", FIELDS=["size"]).section("Methods")
    assert "Silverman" in methods and "No accuracy" in methods and "CRS" not in methods
    merged = Report(scene.folder, "trainportrait", **scene.inputs, FAVOURABLE="water").section("Methods")
    assert "'crisis' stood for 'field', 'forest'" in merged


def test_a_table_is_saved_with_exact_numbers_in_the_dialect_of_the_input(tmp_path):
    rows = [f"{kind};{size},5" for kind, sizes in (("=a", (1, 2, 21)), ("b", (19, 20, 22, 23))) for size in sizes]
    (tmp_path / "t.csv").write_text("\n".join(["kind;size", *rows]), encoding="utf-8")
    report = Report(tmp_path, "train", SAMPLES=tmp_path / "t.csv", CLASS_FIELD="kind", FIELDS=["size"], SIGMA=0.3)
    first, second = report.table("accuracy-by-class.csv", ";")
    assert (first["Class"], first["Producer's accuracy"], first["F1"]) == ("'=a", "0,666666666666667", "0,8")
    assert float(second["F1"].replace(",", ".")) == pytest.approx(8 / 9)
    assert second["Producer's accuracy: 95 % interval, to"] == first["User's accuracy: 95 % interval, to"] == "1"


def test_lost_and_unchecked_classes_stand_beside_the_headline(scene):
    """Two points of 'marsh' lie in the forest, 'reed' has one point, and 'ice' lies outside."""
    cells = [*scene.cells, (1, 22), (38, 37), (20, 50), (90, 90)]
    labels = [*scene.labels, "marsh", "marsh", "reed", "ice"]
    layer = write_layer(scene.folder / "more.geojson", [point(*cell) for cell in cells], cover=labels)
    report = Report(scene.folder, "classify", **{**scene.inputs, "SAMPLES": layer}, SIGMA=1, PRIORS=1)
    result = report.section("Result")
    for words in ("no usable sample: 'ice'.", "never found: 'marsh'.", "map: 'marsh', 'reed'.", "has them: 'reed'."):
        assert words in result
    assert "never found: 'marsh'" in report.log and "verdict good" not in report.page


def test_the_curve_of_sigma_shows_no_accuracy_of_its_own(scene):
    curve = Report(scene.folder, "train", **scene.inputs).section("The width of the kernel")
    assert "σ used" in curve and "%" not in curve


@pytest.mark.parametrize(
    ("crs", "transform", "label"),
    [
        ("EPSG:32633", Affine(10, 0, 500_000, 0, -40, 6_000_000), "200 m"),
        ("EPSG:4326", Affine(0.001, 0, 30, 0, -0.001, 70), "1 km"),
        ("EPSG:3857", Affine(100, 0, 0, 0, -100, 8_400_000), "500 m"),
        ("EPSG:2264", Affine(100, 0, 2_000_000, 0, -100, 700_000), "500 m"),  # in feet
        ("EPSG:4326", Affine(0.5, 0, 0, 0, -0.5, 60), "500 km at the centre"),
        (None, Affine(10, 0, 0, 0, -10, 0), None),
    ],
)
def test_the_scale_bar_holds_across_and_down(scene, crs, transform, label):
    image = write_raster(scene.folder / "image.tif", scene.bands, crs=crs, transform=transform)
    labels = write_raster(scene.folder / "labels.tif", scene.truth.astype("uint8"), crs=crs, transform=transform)
    report = Report(scene.folder, "classify", INPUT=image, SAMPLES_RASTER=labels, SIGMA=1, MAX_SAMPLES=20)
    drawn = ElementTree.fromstring(report.files["the-class-map.svg"]).find(f"{SVG}svg")
    assert drawn.findtext(f"{SVG}text") == label
    if label:
        ground = QgsDistanceArea()
        ground.setSourceCrs(QgsCoordinateReferenceSystem(crs), QgsProject.instance().transformContext())
        ground.setEllipsoid("WGS84")
        size, unit = label.split()[:2]
        bar = float(re.search(r"h([\d.]+)", drawn.find(f"{SVG}path").get("d"))[1])
        metres = float(size) * {"m": 1, "km": 1000}[unit] / bar
        for side, ends in (("width", [(20, 0), (20, 60)]), ("height", [(0, 30), (40, 30)])):
            true = ground.measureLine(*(QgsPointXY(*xy(transform, *end, offset="ul")) for end in ends))
            assert float(drawn.find(f"{SVG}image").get(side)) * metres == pytest.approx(true, rel=0.015)


def test_bands_go_by_their_files_in_the_report_and_keep_their_names_in_models_and_tables(scene):
    folder = scene.folder
    extras = [
        write_raster(folder / "tree_cover.tif", scene.bands[2], ["lyr.1"]),
        write_raster(folder / "june.tif", scene.bands[:2] + 1, ["red", "nir"]),
        write_raster(folder / "july.tif", scene.bands[3], ["nir"]),
    ]
    rasters = {"INPUT": write_raster(folder / "secret.tif", scene.bands[:2]), "EXTRA_RASTERS": extras}
    outputs = {"OUTPUT_MODEL": folder / "m.pnn", "OUTPUT_UNITS": folder / "units.csv"}
    report = Report(folder, "trainrbf", **{**scene.inputs, **rasters}, **outputs)
    names = ("band_1", "band_2", "lyr.1", "red", "nir_5", "nir_6")
    captions = ("secret band 1", "secret band 2", "tree_cover", "red", "june: nir", "july: nir")
    listed = report.table("samples-2.csv")
    assert [(row["Predictor"], row["Its name in tables"]) for row in listed] == list(zip(captions, names))
    assert all(caption in report.section("Spectral profiles") for caption in captions)
    assert load_model(folder / "m.pnn").predictors.names == names and "centre_band_1" in read_table(
        folder / "units.csv"
    )
    with zipfile.ZipFile(folder / "m.pnn") as model:
        assert b"secret" not in model.read("model.json")


SIZES = [1, 2, 3, 4, 5, 14.5, 11, 12, 13, 14, 15, 16]  # the sixth row lies among the other class
PLOTS = [f"P{number}" for number in range(12)]


@pytest.mark.parametrize(
    ("columns", "expected"),
    [
        ({}, ("Data row", "6")),
        ({"where": PLOTS}, ("where", "P5")),
        ({"humid": range(12), "site": ["a"] * 12, "SampleID": range(100, 112)}, ("SampleID", "105")),
    ],
)
def test_a_row_of_a_table_goes_by_its_id(tmp_path, columns, expected):
    table = write_table(tmp_path / "t.csv", **columns, good=[0] * 6 + [1] * 6, size=SIZES)
    report = Report(tmp_path, "trainportrait", SAMPLES=table, CLASS_FIELD="good", FIELDS=["size"])
    assert [next(iter(row.items())) for row in report.table("dropped-samples.csv")] == [expected]


def test_a_feature_goes_by_its_id_also_if_others_are_filtered_out(tmp_path):
    places = [point(row, 0) for row in range(14)]
    layer = write_layer(tmp_path / "l.geojson", places, good=[0] * 8 + [1] * 6, size=[-1, -2, *SIZES])
    report = Report(tmp_path, "trainportrait", SAMPLES=f"{layer}|subset=size > 0", CLASS_FIELD="good", FIELDS=["size"])
    assert [row["Feature id"] for row in report.table("dropped-samples.csv")] == ["7"]


def test_a_pixel_of_a_raster_of_labels_goes_by_its_place(scene):
    labels = write_raster(scene.folder / "labels.tif", scene.truth.astype("uint8"))
    report = Report(scene.folder, "trainrbf", INPUT=scene.raster, SAMPLES_RASTER=labels, MAX_SAMPLES=10)
    x, y = np.array([row["x y / Unit"].split() for row in report.table("design-matrix.csv")], float).T
    assert (x % 10 == 5).all() and (abs(x - 500_300) < 300).all() and (abs(y - 5_999_800) < 200).all()


def test_the_report_of_an_extended_model_names_the_new_raster(scene):
    unnamed, model = write_raster(scene.folder / "may.tif", scene.bands), scene.folder / "m.pnn"
    run("trainfuzzy", **{**scene.inputs, "INPUT": unnamed}, OUTPUT_MODEL=model)
    later = write_raster(scene.folder / "june.tif", scene.bands)
    report = Report(scene.folder, "trainfuzzy", **{**scene.inputs, "INPUT": later}, MODEL=model)
    assert "june band" in report.section("Rules") and "extended an earlier model" in report.section("Methods")


def test_of_many_taxa_the_profiles_name_those_that_tell_the_classes_apart(tmp_path):
    counts = np.random.default_rng(0).poisson(0.2, (160, 60))
    counts[[17, 140], :30] += 3
    taxa = {f"taxon {number}.": column for number, column in enumerate(counts)}
    table = write_table(tmp_path / "t.csv", kind=["clean"] * 30 + ["dirty"] * 30, **taxa)
    report = Report(tmp_path, "train", SAMPLES=table, CLASS_FIELD="kind", FIELDS=list(taxa), SIGMA=3)
    named = re.findall(r"taxon (\d+)", report.section("Class profiles"))
    assert len(named) == 25 and set(named[:2]) == {"17", "140"} and len(report.table("samples-2.csv")) == 160
