"""What the reports say of an accuracy: the guess to beat, the calibration and the errors of several grades."""

import numpy as np
import pytest

from running import Log, run
from support import write_table


def report_of(algorithm, folder, labels, values, **settings):
    log, table = Log(), write_table(folder / "t.csv", kind=labels, size=values)
    run(algorithm, log, SAMPLES=table, CLASS_FIELD="kind", FIELDS=["size"], OUTPUT_REPORT=folder / "r.html", **settings)
    return log.text, (folder / "r.html").read_text(encoding="utf-8")


@pytest.mark.parametrize(("algorithm", "settings"), [("validate", {}), ("comparemodels", {"FOLDS": 2})])
def test_a_model_that_does_not_beat_the_largest_class_is_told_so(tmp_path, algorithm, settings):
    noise = np.random.default_rng(0).normal(size=100)
    log, page = report_of(algorithm, tmp_path, np.arange(100) < 5, noise, **settings)
    assert all("does not beat always answering the largest class, which gives 0.950" in text for text in (log, page))
    assert "Always the largest class" in page and "reaches the 0.90" not in log


def test_a_good_model_is_shown_beside_the_largest_class(tmp_path):
    log, page = report_of("validate", tmp_path, np.arange(100) < 30, np.arange(100) + 50 * (np.arange(100) >= 30))
    assert "reaches the 0.90" in log and "70.0 %" in page


def test_a_perceptron_that_refuses_its_doubts_is_not_called_too_sure(tmp_path):
    labels = np.arange(400) % 2
    values = np.random.default_rng(0).normal(size=400) + 1.5 * labels
    _, page = report_of("trainperceptron", tmp_path, labels, values, HIDDEN="0", REJECT=0.2, ACCEPT=0.8)
    assert "the confidence agrees" in page and "unclassified are not in this" in page


def test_errors_between_grades_1_and_5_are_gross(tmp_path):
    values = np.r_[np.arange(9), 104, 100 + np.arange(10)]
    _, page = report_of("validate", tmp_path, [1] * 10 + [5] * 10, values, SIGMA=0.5, ORDERED=True)
    assert "Of all samples, 5.0 % are wrong by two or more grades" in page
