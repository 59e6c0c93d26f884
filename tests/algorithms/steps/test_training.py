"""The sensitivity table in the report of any trainer."""

import re

import numpy as np
import pytest

from running import Log, run
from support import VIPERS, write_table

VALUES = np.random.default_rng(0).normal(5, 1, (80, 3))
LABELS = (VALUES[:, 1] > 5).astype(int)


@pytest.mark.parametrize(
    "algorithm", ["train", "validate", "trainperceptron", "trainrbf", "trainportrait", "trainfuzzy"]
)
def test_every_trainer_ranks_the_one_feature_that_matters_first(algorithm, tmp_path):
    table = write_table(tmp_path / "t.csv", a=VALUES[:, 0], key=VALUES[:, 1] + LABELS, c=VALUES[:, 2], state=LABELS)
    inputs = {"SAMPLES": table, "CLASS_FIELD": "state", "FIELDS": ["a", "key", "c"], "FOLDS": 2}
    run(algorithm, **inputs, SENSITIVITY=True, OUTPUT_REPORT=tmp_path / "r.html")
    section = (tmp_path / "r.html").read_text(encoding="utf-8").split("<h2>Sensitivity</h2>")[1]
    assert re.findall("<th>(.+?)</th>", section)[:2] == ["With all predictors", "key"]
    assert "η, control" in section


def test_the_table_is_made_only_on_request_and_its_absence_is_explained(tmp_path):
    log, report = Log(), tmp_path / "r.html"
    run("train", **VIPERS, OUTPUT_REPORT=report)
    assert "<h2>Sensitivity" not in report.read_text(encoding="utf-8")
    run("train", log, **VIPERS, SENSITIVITY=True)
    assert "Ask for one (OUTPUT_REPORT)" in log.text
    run("trainrbf", log, SAMPLES=VIPERS["SAMPLES"], FIELDS=VIPERS["FIELDS"], SENSITIVITY=True, OUTPUT_REPORT=report)
    assert "no error to measure" in log.text


def test_samples_that_cannot_be_held_out_give_the_training_columns_alone(tmp_path):
    run("train", **VIPERS, GROUP_FIELD="sex", SENSITIVITY=True, OUTPUT_REPORT=tmp_path / "r.html")
    page = (tmp_path / "r.html").read_text(encoding="utf-8")
    assert "η, training" in page
    assert "η, control" not in page
