"""pnn:abundance"""

import math

import pytest

from running import Log, read_table, refusal, run
from support import write_table


def transformed(folder, numbers, biomass, **settings):
    table = write_table(folder / "in.csv", site=range(len(next(iter(numbers.values())))), **numbers, **biomass)
    log, fields = Log(), {"NUMBER_FIELDS": list(numbers), "BIOMASS_FIELDS": list(biomass)}
    run("abundance", log, INPUT=table, **fields, OUTPUT=folder / "out.gpkg", **settings)
    return read_table(folder / "out.gpkg"), log.text


def test_the_index_replaces_each_pair_and_is_0_for_an_absent_taxon(tmp_path):
    table, _ = transformed(tmp_path, {"n": [8, 0]}, {"b": [2, 0]})
    assert table == {"fid": [1, 2], "site": ["0", "1"], "ln_n": [pytest.approx(math.log(4)), 0]}


@pytest.mark.parametrize("names", [("N_Baetis", "N_Caenis", "B_caenis", "B_baetis"), ("Ба", "Ка", "Ка mg", "Ба mg")])
def test_fields_are_paired_by_name_in_any_order(tmp_path, names):
    table, log = transformed(tmp_path, {names[0]: [2], names[1]: [3]}, {names[2]: [3], names[3]: [2]})
    assert table[f"ln_{names[0]}"] == pytest.approx([math.log(2)])
    assert "order" not in log


def test_fields_with_unlike_names_are_paired_by_order_and_the_log_shows_how(tmp_path):
    table, log = transformed(tmp_path, {"a": [2], "b": [3]}, {"d": [8], "c": [3]})
    assert table["ln_a"] == pytest.approx([math.log(4)])
    assert "'a × d', 'b × c'" in log


def test_an_order_that_the_rows_belie_is_refused(tmp_path):
    table = write_table(tmp_path / "t.csv", a=[2, 0, 1], b=[0, 3, 1], d=[0, 8, 2], c=[5, 0, 4])
    fields = {"NUMBER_FIELDS": ["a", "b"], "BIOMASS_FIELDS": ["d", "c"]}
    assert "present in the rows of 'c'" in refusal("abundance", INPUT=table, **fields, OUTPUT="memory:")


def test_doubtful_cells_are_counted_in_the_log(tmp_path):
    table, log = transformed(tmp_path, {"n": [5, 1, "", 0]}, {"b": [0, 0.01, 3, ""]})
    assert table["ln_n"] == pytest.approx([0, math.log(0.1), None, 0])
    for count in ("is 0: 1.", "less than 1: 1.", "missing: 1."):
        assert count in log


def test_an_empty_cell_can_mean_absent(tmp_path):
    assert transformed(tmp_path, {"n": ["", 1]}, {"b": ["", 1]}, EMPTY_IS_ABSENT=True)[0]["ln_n"] == [0, 0]


@pytest.mark.parametrize(
    ("biomass", "cause"), [(["bad"], "negative"), (["b", "bad"], "Each taxon needs"), (["n"], "Each taxon needs")]
)
def test_fields_that_cannot_be_biomass_are_refused(tmp_path, biomass, cause):
    table = write_table(tmp_path / "in.csv", n=[1], b=[2], bad=[-9999])
    assert cause in refusal("abundance", INPUT=table, NUMBER_FIELDS=["n"], BIOMASS_FIELDS=biomass, OUTPUT="memory:")


def test_the_output_and_its_fields_feed_a_trainer_and_its_model(tmp_path):
    state = ["clean"] * 3 + ["dirty"] * 3
    amounts = {"n_a": [90, 70, 99, 0, 1, 0], "n_b": [0, 2, 0, 800, 60, 300]}
    table = write_table(tmp_path / "in.csv", state=state, **amounts, b_a=amounts["n_a"], b_b=amounts["n_b"])
    fields = {"NUMBER_FIELDS": "n_a;n_b", "BIOMASS_FIELDS": "b_a;b_b"}
    made, model = run("abundance", INPUT=table, **fields, OUTPUT=tmp_path / "ln.csv"), tmp_path / "model.pnn"
    run("train", SAMPLES=made["OUTPUT"], CLASS_FIELD="state", FIELDS=made["FIELDS"], OUTPUT_MODEL=model)
    run("predicttable", MODEL=model, INPUT=made["OUTPUT"], OUTPUT=tmp_path / "answers.gpkg")
    assert read_table(tmp_path / "answers.gpkg")["predicted"] == state
    assert "ln_n_a" in refusal("predicttable", MODEL=model, INPUT=table, OUTPUT="memory:")
