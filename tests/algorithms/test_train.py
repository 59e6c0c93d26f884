"""The formula, against the published examples and the R package `pnn`."""

import numpy as np
import pytest

from running import read_table, refusal, run
from support import QUERY, SAMPLE_DATA, SNAKES, VIPERS, r_file, r_table, write_table


def ask(folder, query=SAMPLE_DATA / "vipers_query.csv", **settings):
    trained = run("train", **{**VIPERS, **settings}, OUTPUT_MODEL=folder / "model.pnn")
    run("predicttable", MODEL=folder / "model.pnn", INPUT=query, OUTPUT=folder / "answers.gpkg")
    return trained, read_table(folder / "answers.gpkg")


@pytest.mark.parametrize(
    ("settings", "sigma", "female"),
    [
        ({"SIGMA_RULE": 5}, 0.175192, 0.00786152),
        ({"SIGMA_RULE": 3}, 0.288389, 0.116171),
        ({"SIGMA": 0.3}, 0.3, 0.131002),
    ],
)
def test_the_viper_is_a_male_under_each_published_rule(tmp_path, settings, sigma, female):
    trained, answer = ask(tmp_path, SCALING=1, **settings)
    assert trained["SIGMA_USED"] == pytest.approx(sigma, rel=1e-5)
    assert answer["predicted"] == ["m"]
    assert [*answer["p_f"], *answer["p_m"], *answer["confidence"]] == pytest.approx(
        [female, 1 - female, 1 - female], rel=1e-5
    )


def test_tail_length_alone_gives_the_one_dimensional_example(tmp_path):
    _, answer = ask(tmp_path, FIELDS=["tail_mm"], SCALING=3, SIGMA=4.3)
    assert answer["p_f"] == pytest.approx([0.0210887], rel=1e-5)


@pytest.mark.parametrize(
    ("settings", "spread"),
    [
        ({"SCALING": 0}, SNAKES.std(axis=0, ddof=1)),
        ({"SCALING": 2, "LIMITS": [50, 90]}, [40, 40]),
        ({"SCALING": 2, "LIMITS": "50,90,0,200"}, [40, 200]),
        ({"SCALING": 3}, [1, 1]),
    ],
)
def test_each_scaling_divides_by_its_own_spread(tmp_path, settings, spread):
    sigma = 10 / np.mean(spread)
    kernels = np.exp(-(((SNAKES - QUERY) / spread) ** 2).sum(axis=1) / (2 * sigma**2))
    _, answer = ask(tmp_path, SIGMA=float(sigma), **settings)
    assert answer["p_f"] == pytest.approx([kernels[:3].sum() / kernels.sum()], abs=1e-12)


@pytest.mark.parametrize(
    ("settings", "share"), [({}, 0.5), ({"PRIORS": 1}, 0.75), ({"PRIORS": 2, "CLASS_PRIORS": ["b", 9, "A", 1]}, 0.1)]
)
def test_halfway_between_two_classes_the_priors_decide(tmp_path, settings, share):
    samples = write_table(tmp_path / "samples.csv", v=[0, 0, 0, 2], kind=list("aaab"))
    query = write_table(tmp_path / "query.csv", v=[1], note=["halfway"])
    _, answer = ask(tmp_path, query, SAMPLES=samples, CLASS_FIELD="kind", FIELDS=["v"], SIGMA=1, **settings)
    assert answer["p_a"] == pytest.approx([share])
    assert answer["predicted"] == ["a" if share >= 0.5 else "b"]


@pytest.mark.parametrize(
    ("settings", "cause"),
    [
        ({"SIGMA": 0}, "σ must be above 0"),
        ({"SIGMA_RULE": 4}, "needs a raster"),
        ({"SCALING": 2}, "LIMITS needs"),
        ({"PRIORS": 2, "CLASS_PRIORS": ["f", 1]}, "CLASS_PRIORS needs"),
        ({"VALIDATION": 1, "BUFFER": 5}, "vipers"),
    ],
)
def test_settings_that_cannot_work_are_named(settings, cause):
    assert cause in refusal("train", **VIPERS, **settings)


@pytest.mark.parametrize("name", ["norms", "bands"])
def test_every_leave_one_out_label_equals_r(tmp_path, name):
    path, guesses = r_file(f"{name}_train"), r_table(f"{name}_loo")
    label, *fields = read_table(path)
    for sigma in np.unique(guesses[:, 0]):
        expected, checked = guesses[guesses[:, 0] == sigma], tmp_path / f"{sigma}.gpkg"
        settings = {"CLASS_FIELD": label, "FIELDS": fields, "SCALING": 3, "SIGMA": float(sigma)}
        results = run("validate", SAMPLES=path, **settings, OUTPUT_SAMPLES=checked)
        assert list(map(str, read_table(checked)["predicted"])) == expected[:, 3].tolist()
        assert results["ACCURACY"] == np.mean(expected[:, 2] == expected[:, 3])


def test_silverman_can_count_the_cells_of_the_raster(scene):
    by_samples, by_cells = (run("train", **scene.inputs, SIGMA_RULE=rule)["SIGMA_USED"] for rule in (3, 4))
    assert by_samples / by_cells == pytest.approx((40 * 60 / 36) ** 0.2)


def test_the_report_plots_the_samples_with_the_boundary(tmp_path):
    run("train", **VIPERS, OUTPUT_REPORT=tmp_path / "report.html")
    page = (tmp_path / "report.html").read_text(encoding="utf-8")
    assert 'aria-label="The samples and the decision boundary · mass_g · tail_mm"' in page
