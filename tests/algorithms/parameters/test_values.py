"""Parameters with several numbers or pairs mean one thing, or stop the run."""

import numpy as np
import pytest
from qgis.core import QgsApplication, QgsProcessingContext, QgsProperty

from pnn_classifier.algorithms.parameters.values import Values
from pnn_classifier.core.model.file import load_model

from running import read_table, refusal, run
from support import VIPERS, point, write_layer, write_raster, write_table


def test_a_comma_in_the_radius_is_settled_by_the_centres_or_stops_the_run(tmp_path):
    def units(**settings):
        run("trainrbf", **VIPERS, **settings, OUTPUT_UNITS=tmp_path / "units.gpkg")
        table = read_table(tmp_path / "units.gpkg")
        return table["centre_tail_mm"], table["radius"]

    assert units(CENTRES="60,80; 77,81; 70.5 90", RADIUS="1,5") == ([60, 77, 70.5], [1.5] * 3)
    assert units(CENTRES="60,80; 77,81", RADIUS="1; 5") == ([60, 77], [1, 5])
    assert "'1.5' or '1; 5'" in refusal("trainrbf", **VIPERS, CENTRES="60,80; 77,81", RADIUS="1,5")


@pytest.mark.parametrize(
    ("algorithm", "settings"), [("comparesigma", {"SIGMAS": "1,5"}), ("trainfuzzy", {"P3": "0,1"})]
)
def test_other_lists_ask_too(algorithm, settings):
    assert "two ways" in refusal(algorithm, **VIPERS, **settings)


@pytest.fixture
def four(tmp_path):
    table = write_table(tmp_path / "t.csv", kind=np.arange(12) % 4 + 1, size=np.arange(12))
    return {"SAMPLES": table, "CLASS_FIELD": "kind", "FIELDS": ["size"], "SIGMA": 1, "PRIORS": 2}


@pytest.mark.parametrize(
    "written",
    [
        "4,0.4,1,0.1,2,0.2,3,0.3",
        "1=0,1; 2=0,2; 3=0,3; 4=0,4",
        "1: 1, 2: 2, 3: 3, 4: 4",
        [1, "0,1", 2, 0.2, 3, 0.3, 4, 0.4],
        "0.1,0.2,0.3,0.4",
        "0,1;0,2;0,3;0,4",
    ],
)
def test_priors_are_read_in_every_spelling(four, tmp_path, written):
    run("train", **four, CLASS_PRIORS=written, OUTPUT_MODEL=tmp_path / "model.pnn")
    priors = load_model(tmp_path / "model.pnn").network.priors
    assert priors / priors.sum() == pytest.approx([0.1, 0.2, 0.3, 0.4])


@pytest.mark.parametrize(
    ("written", "cause"),
    [
        ("1,0.7,2,0.3", "such as '1=0.25; 2=0.25; 3=0.25; 4=0.25'"),
        ("1,1,2,1,3,1,4,1,1.0,5", "names '1.0' twice"),
        ("1,1,2,1,3,1,4", "needs each class"),
        ("", "needs each class"),
    ],
)
def test_priors_that_miss_or_repeat_a_class_are_refused(four, written, cause):
    assert cause in refusal("train", **four, CLASS_PRIORS=written)


def test_a_reference_label_is_matched_once_and_may_hold_a_comma(scene):
    inputs = {
        "INPUT": write_raster(scene.folder / "map.tif", scene.truth.astype("uint8")),
        "REFERENCE": write_layer(scene.folder / "r.geojson", [point(1, 1), point(1, 30)], truth=["bog, wet", "wood"]),
        "CLASS_FIELD": "truth",
    }
    assert run("assess", **inputs, CLASS_MATCHES="bog, wet=1; wood=2")["ACCURACY"] == 1
    assert "names 'Wood' twice" in refusal("assess", **inputs, CLASS_MATCHES="wood,2,Wood,3")
    assert "needs pairs" in refusal("assess", **inputs, CLASS_MATCHES="wood,2,bog")


@pytest.mark.parametrize("ask", ["given", "integer", "switch", "text", "fields", "written"])
def test_a_parameter_that_the_algorithm_lacks_cannot_be_asked_for(ask):
    algorithm = QgsApplication.processingRegistry().createAlgorithmById("pnn:selectfeatures")
    values = Values(algorithm, {"SCALING": 1}, QgsProcessingContext())
    assert values.integer("FOLDS") == 5
    with pytest.raises(KeyError, match="SCALING"):
        getattr(values, ask)("SCALING")


@pytest.mark.parametrize(
    "given",
    [
        "a;b, c",
        ["a;b, c"],
        ["a", None, "b, c", "a"],
        [["a"], ["b, c"]],
        QgsProperty.fromExpression("array('a', 'b, c')"),
    ],
    ids=["text", "one item", "gaps", "two sources in the modeler", "expression"],
)
def test_a_list_of_fields_is_read_in_every_form(given):
    algorithm = QgsApplication.processingRegistry().createAlgorithmById("pnn:train")
    assert Values(algorithm, {"FIELDS": given}, QgsProcessingContext()).fields("FIELDS") == ["a", "b, c"]
