"""pnn:abundance"""

import math

import numpy as np
import pandas as pd
import pytest
from qgis.core import QgsFeature, QgsGeometry, QgsVectorLayer
from qgis.PyQt.QtCore import QDate
from scipy.stats import entropy

from running import Log, read_table, refusal, run
from sets import DATA
from support import needs_data, write_table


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


LONG = """\
site,state,taxon,count,mg
a,clean,Baetis sp.,6,2
a,,Caenis,2,8
b,dirty,Tubifex,9,4
a,Clean,baetis  sp,2,6
b,dirty,Baetis sp.,1,1
c,dirty,,0,0
"""
ROLES = {"SITE_FIELDS": "site", "TAXON_FIELD": "taxon", "NUMBER_FIELDS": "count"}


def saved(folder, text, name="in.csv"):
    (folder / name).write_text(text, encoding="utf-8")
    return folder / name


def made(folder, table, **parameters):
    """The output without its row numbers, and the log."""
    log, table = Log(), saved(folder, table) if isinstance(table, str) else table
    found = read_table(run("abundance", log, INPUT=table, OUTPUT=folder / "out.gpkg", **parameters)["OUTPUT"])
    del found["fid"]
    return found, log.text


@pytest.mark.parametrize(
    ("transform", "name", "expected"),
    [
        (None, "log_a", [math.log(2), 0, None]),
        (1, "log_b", [math.log(4), 0, math.log(3)]),
        (2, "hel_a", [0.5, 0, None]),
        (2, "hel_b", [math.sqrt(0.75), 0, None]),
        (3, "has_a", [1, 0, None]),
        (4, "n_b", [3, 0, 2]),
    ],
)
def test_numbers_alone_are_transformed(tmp_path, transform, name, expected):
    table, _ = made(tmp_path, "a,b\n1,3\n0,0\nNA,2\n", NUMBER_FIELDS="a;b", TRANSFORM=transform)
    assert table[name] == pytest.approx(expected)


def test_the_indices_are_added_to_the_output_and_to_its_fields(tmp_path):
    table = saved(tmp_path, "a,b,c\n5,5,0\n0,7,0\n0,0,0\n1,?,1\n")
    results = run("abundance", INPUT=table, NUMBER_FIELDS="a;b;c", DIVERSITY=True, OUTPUT=tmp_path / "out.gpkg")
    found = read_table(results["OUTPUT"])
    assert results["FIELDS"] == "log_a;log_b;log_c;richness;total_abundance;shannon"
    assert (found["richness"], found["total_abundance"]) == ([2, 1, 0, None], [10, 7, 0, None])
    assert found["shannon"] == pytest.approx([math.log(2), 0, 0, None])


@pytest.mark.parametrize(
    ("last", "switch", "blank"), [("1", False, 0), ("0", False, None), ("0", True, 0)], ids=["no 0", "a 0", "set"]
)
def test_blanks_are_absences_if_that_is_set_or_no_cell_is_0_but_words_stay_missing(tmp_path, last, switch, blank):
    text = f"site,a\np,\nq,-\nr,NA\ns,{last}\n"
    table, log = made(tmp_path, text, NUMBER_FIELDS="a", TRANSFORM=4, EMPTY_IS_ABSENT=switch)
    assert table["n_a"][:3] == [blank, blank, None]
    assert ("as absences (0): 2." in log) == (blank == 0)


def test_a_taxon_that_was_counted_but_not_weighed_is_not_assumed_to_be_absent(tmp_path):
    assert transformed(tmp_path, {"n": ["", 5, "", 1]}, {"b": ["", "", 3, 1]})[0]["ln_n"] == [0, None, None, 0]


def test_biomass_that_the_transform_does_not_take_is_told(tmp_path):
    table, log = transformed(tmp_path, {"n": [8]}, {"b": [2]}, TRANSFORM=3)
    assert (table["has_n"], table["b"]) == ([1], ["2"]) and "biomass was not used" in log


def test_a_long_table_becomes_a_wide_one(tmp_path):
    table, log = made(tmp_path, LONG, **ROLES, TRANSFORM=4)
    taxa = {"n_Baetis sp.": [8, 1, 0], "n_Caenis": [2, 0, 0], "n_Tubifex": [0, 9, 0]}
    assert table == {"site": ["a", "b", "c"], "state": ["clean", "dirty", "dirty"], **taxa}
    for told in (
        "added to the first: 1.",
        "Baetis sp. = baetis  sp",
        "'mg' was left out",
        "rows 1 and 2",
        "absent: 1.",
    ):
        assert told in log


def test_biomass_is_summed_like_the_numbers(tmp_path):
    table, _ = made(tmp_path, LONG, **ROLES, BIOMASS_FIELDS="mg")
    assert table["ln_Baetis sp."] == pytest.approx([math.log(8), 0, 0])
    assert table["ln_Tubifex"] == pytest.approx([0, math.log(6), 0])


def test_without_numbers_each_row_counts_as_one(tmp_path):
    table, _ = made(tmp_path, "site,taxon\na,x\na,x\nb,y\n", SITE_FIELDS="site", TAXON_FIELD="taxon", TRANSFORM=4)
    assert table == {"site": ["a", "b"], "n_x": [2, 0], "n_y": [0, 1]}


def test_totals_and_rows_without_a_taxon_are_counted_and_are_no_taxa(tmp_path):
    table, log = made(tmp_path, "site,taxon,count\na,x,2\na,Итого:,2\nb,NA,3\nb,x,1\n", **ROLES, TRANSFORM=2)
    assert table == {"site": ["a", "b"], "hel_x": [1, 1]} and "totals: 2." in log


def test_a_sample_of_site_and_date_keeps_its_typed_fields_and_its_place(tmp_path):
    fields = "field=site:integer&field=day:date&field=taxon:string&field=count:double"
    layer, (may, june) = QgsVectorLayer(f"Point?crs=EPSG:4326&{fields}", "finds", "memory"), (5, 6)
    for site, month, taxon, x in [(1, may, "x", None), (1, june, "x", 3), (1, may, "y", 2), (1, june, "y", 4)]:
        feature = QgsFeature(layer.fields())
        feature.setAttributes([site, QDate(2024, month, 1), taxon, float(month)])
        feature.setGeometry(QgsGeometry.fromWkt(f"Point ({x} 50)") if x else QgsGeometry())
        layer.dataProvider().addFeatures([feature])
    table, log = made(tmp_path, layer, **{**ROLES, "SITE_FIELDS": "site;day"}, TRANSFORM=4)
    days = [QDate(2024, may, 1), QDate(2024, june, 1)]
    assert table == {"site": [1, 1], "day": days, "n_x": [may, june], "n_y": [may, june]}
    places = [feature.geometry().asPoint().x() for feature in QgsVectorLayer(str(tmp_path / "out.gpkg")).getFeatures()]
    assert places == [2, 3] and "place of the first: 1." in log


def test_awkward_taxa_make_fields_that_are_text_and_can_be_listed(tmp_path):
    text = "site,taxon,count\n" + "".join(f'{site},=1+2,{site}\n{site},"а; б",3{site}\n' for site in range(4))
    results = run("abundance", INPUT=saved(tmp_path, text), **ROLES, OUTPUT=tmp_path / "out.csv")
    assert list(read_table(results["OUTPUT"]))[1:] == results["FIELDS"].split(";") == ["log_=1+2", "log_а, б"]


@pytest.mark.parametrize(
    ("text", "changes", "cause"),
    [
        (LONG, {"SITE_FIELDS": None}, "both SITE_FIELDS and TAXON_FIELD"),
        (LONG, {"NUMBER_FIELDS": "count;mg"}, "different fields"),
        (LONG, {"SITE_FIELDS": "taxon"}, "different fields"),
        (LONG, {"SITE_FIELDS": "state"}, "empty in data row 2"),
        (LONG + "a,clean,Caenis,-2,1\n", {}, "negative"),
        ("site,taxon,count\n", {}, "names no taxon"),
        ("site,taxon,count\n" + "".join(f"a,t{number},1\n" for number in range(5001)), {}, "5001 taxa"),
    ],
    ids=lambda value: str(value)[:30],
)
def test_a_long_table_that_cannot_be_gathered_is_refused(tmp_path, text, changes, cause):
    assert cause in refusal("abundance", INPUT=saved(tmp_path, text), **{**ROLES, **changes}, OUTPUT="memory:")


def test_new_samples_get_the_taxa_of_the_model(tmp_path):
    rows = [f"{site},clean,Baetis sp.,{site + 50}\n{site + 5},dirty,Tubifex,{site + 70}\n" for site in range(3)]
    table, model = saved(tmp_path, "site,state,taxon,count\n" + "".join(rows)), tmp_path / "model.pnn"
    wide = run("abundance", INPUT=table, **ROLES, OUTPUT=tmp_path / "wide.csv")
    run("train", SAMPLES=wide["OUTPUT"], CLASS_FIELD="state", FIELDS=wide["FIELDS"], OUTPUT_MODEL=model)
    new = saved(tmp_path, "site,taxon,count\nz,baetis sp,51\nz,Caenis,1\n", "new.csv")
    found, log = made(tmp_path, new, **ROLES, MODEL=model)
    assert found["log_Tubifex"] == [0] and "absent: 1 ('Tubifex')" in log and "not use: 1 ('Caenis')" in log
    run("predicttable", MODEL=model, INPUT=tmp_path / "out.gpkg", OUTPUT=tmp_path / "answers.gpkg")
    assert read_table(tmp_path / "answers.gpkg")["predicted"] == ["clean"]
    assert "transform" in refusal("abundance", INPUT=new, **ROLES, MODEL=model, TRANSFORM=2, OUTPUT="memory:")
    unchosen, _ = made(tmp_path, "Baetis sp.,Tubifex\n1,2\n", NUMBER_FIELDS="Tubifex", MODEL=model)
    assert "log_Baetis sp." not in unchosen


@needs_data
def test_melted_benthos_gives_the_textbook_values_and_is_known_by_a_trainer(tmp_path):
    wide = pd.read_csv(DATA / "benthos_ref_stressed" / "families.csv")
    counts, table = wide.iloc[:, 7:], tmp_path / "long.csv"
    long = wide.melt(list(wide)[:7], var_name="taxon", value_name="count").query("count > 0")
    long.sample(frac=1, random_state=0).to_csv(table, index=False)
    found, _ = made(tmp_path, table, **{**ROLES, "SITE_FIELDS": "BenSampID"}, TRANSFORM=2, DIVERSITY=True)
    found = pd.DataFrame(found).set_index("BenSampID").loc[wide["BenSampID"].astype(str)]
    assert list(found["Ref_v1"]) == list(wide["Ref_v1"])
    assert np.allclose(found[[f"hel_{name}" for name in counts]] ** 2, counts.div(counts.sum(axis=1), axis=0))
    assert np.allclose(found["shannon"], entropy(counts, axis=1))
    assert list(found["richness"]) == list((counts > 0).sum(axis=1))
    assert "pnn:abundance" in refusal("train", SAMPLES=table, CLASS_FIELD="Ref_v1", FIELDS="taxon;count")
