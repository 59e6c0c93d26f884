"""The files in examples/."""

import runpy

import numpy as np
import pytest
from qgis.core import (
    QgsProcessingContext,
    QgsProcessingModelAlgorithm,
    QgsProcessingModelChildParameterSource,
    QgsProcessingUtils,
)

from pnn_classifier.core.model.file import load_model

from running import Log, plain, run
from support import ITAIPU, ITAIPU_PIXELS, ROOT, point, read_raster, write_layer, write_raster, write_table

EXAMPLES = ROOT / "examples"


def test_a_dask_cluster_makes_the_same_map_as_one_machine(tmp_path):
    distributed = pytest.importorskip("distributed")
    image = read_raster(ITAIPU["INPUT"])
    image[1, 120:140, 100:300], image[:, :, :20] = 65_535, 9999  # declared, and a collar that is not
    mosaic = write_raster(tmp_path / "mosaic.tif", image, nodata=65_535, transform=ITAIPU_PIXELS)
    run("train", **ITAIPU, OUTPUT_MODEL=(model := tmp_path / "model.pnn"))
    assert load_model(model).context_for(30)
    run("predictraster", MODEL=model, INPUT=mosaic, OUTPUT=tmp_path / "alone.tif")
    main = runpy.run_path(str(EXAMPLES / "dask_mosaic.py"))["main"]
    with distributed.LocalCluster(
        n_workers=2, threads_per_worker=1, host="127.0.0.1", dashboard_address=None
    ) as cluster:
        main(str(model), str(mosaic), str(tmp_path / "cluster.tif"), cluster.scheduler_address, side=128)
    found, expected = (read_raster(tmp_path / name, masked=True) for name in ("cluster.tif", "alone.tif"))
    assert np.array_equal(found.data, expected.data) and np.array_equal(found.mask, expected.mask)


def run_model(model, scene, **parameters):
    """Outputs are named `<step>:<output>`."""
    inputs = {"raster": scene.raster, "samples": scene.points, "class_field": "cover", **parameters}
    inputs |= {output.name(): "TEMPORARY_OUTPUT" for output in model.destinationParameterDefinitions()}
    context, log = QgsProcessingContext(), Log()
    results, done = model.run(plain(inputs), context, log)
    assert done, log.text
    return results, context


def example(name):
    model = QgsProcessingModelAlgorithm()
    assert model.fromFile(str(EXAMPLES / f"{name}.model3"))
    assert model.validate() == (True, [])
    return model


def test_train_map_smooth_assess(scene):
    truth = ["field", "field", "forest", "forest", "water", "forest"]
    reference = write_layer(scene.folder / "truth.geojson", [point(1, 5 + 10 * step) for step in range(6)], kind=truth)
    results, context = run_model(example("map_smooth_assess"), scene, reference=reference, reference_field="kind")
    assert np.array_equal(read_raster(results["smooth:classes"]), scene.truth)
    areas = QgsProcessingUtils.mapLayerFromString(results["assess:areas"], context)
    assert [row["estimated_ha"] for row in areas.getFeatures()] == pytest.approx([8, 12, 4])


def test_select_train_map(scene):
    results, _ = run_model(example("select_train_map"), scene)
    assert len(load_model(results["train:model"]).predictors) < 4
    assert np.array_equal(read_raster(results["map:classes"]), scene.truth)


def test_labels_to_areas_designs_a_sample_and_then_assesses_by_it(scene):
    model = example("labels_to_areas")
    results, context = run_model(model, scene)
    assert "assess:areas" not in results
    points = list(QgsProcessingUtils.mapLayerFromString(results["design:points"], context).getFeatures())
    fields = {name: [row[name] for row in points] for name in ("x", "y", "stratum", "stratum_ha")}
    fields["class"] = ["water" if x > 500_300 else "field" for x in fields["x"]]
    results, context = run_model(model, scene, reference=write_table(scene.folder / "labelled.csv", **fields))
    assert "design:points" not in results
    areas = QgsProcessingUtils.mapLayerFromString(results["assess:areas"], context)
    assert [row["estimated_ha"] for row in areas.getFeatures()] == pytest.approx([12, 0, 12], abs=1.5)


def test_train_once_and_map_the_change_between_two_dates(scene):
    later = write_raster(scene.folder / "later.tif", scene.bands[:, :, ::-1])
    results, context = run_model(example("two_dates"), scene, later_raster=later)
    table = QgsProcessingUtils.mapLayerFromString(results["change:transitions"], context)
    found = [(row["from"], row["to"], round(row["ha"])) for row in table.getFeatures()]
    assert found == [("field", "water", 8), ("forest", "forest", 8), ("water", "field", 8)]
    assert np.array_equal(read_raster(results["first:classes"]), scene.truth)
    assert np.array_equal(read_raster(results["second:later_classes"]), scene.truth[:, ::-1])


def test_a_number_passes_from_one_step_to_the_next(scene):
    model = example("select_train_map")
    source = QgsProcessingModelChildParameterSource.fromChildOutput("select", "ACCURACY")
    model.childAlgorithm("train").addParameterSources("SIGMA", [source])
    assert load_model(run_model(model, scene)[0]["train:model"]).network.sigma == 1
