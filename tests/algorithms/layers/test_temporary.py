"""The names under which outputs are loaded."""

import processing
import pytest
from qgis.core import (
    QgsProcessingContext,
    QgsProcessingModelAlgorithm,
    QgsProcessingModelChildAlgorithm,
    QgsProcessingModelChildParameterSource,
    QgsProcessingModelOutput,
    QgsProcessingOutputLayerDefinition,
    QgsProcessingUtils,
    QgsProject,
    QgsRasterLayer,
)

from running import Log, plain


def to_load(sink="TEMPORARY_OUTPUT", name=""):
    output = QgsProcessingOutputLayerDefinition(str(sink), QgsProject.instance())
    output.destinationName = name
    return output


def loaded_names(algorithm, **parameters):
    context = QgsProcessingContext()
    context.setProject(QgsProject.instance())
    processing.run(algorithm, plain(parameters), lambda *_: None, Log(), context)
    names = set()
    for source, details in context.layersToLoadOnCompletion().items():
        layer = QgsProcessingUtils.mapLayerFromString(source, context)
        details.setOutputLayerName(layer)
        names.add(layer.name())
    return names


@pytest.fixture
def inputs(scene):
    raster = QgsProject.instance().addMapLayer(QgsRasterLayer(str(scene.raster), "Itaipu"))
    return {**scene.inputs, "INPUT": raster.id(), "SIGMA": 1}


def test_temporary_layers_are_named_after_the_input(inputs):
    output = to_load()
    names = loaded_names("pnn:classify", **inputs, OUTPUT=output, OUTPUT_SAMPLES=to_load("memory:"))
    assert names == {"Itaipu – class map", "Itaipu – validated samples"} and not output.destinationName


def test_the_input_that_comes_first_in_the_dialog_gives_the_name(scene, inputs):
    model = processing.run("pnn:train", plain({**inputs, "OUTPUT_MODEL": scene.folder / "a.pnn"}))["OUTPUT_MODEL"]
    names = loaded_names("pnn:predicttable", MODEL=model, INPUT=scene.points, RASTER=scene.raster, OUTPUT=to_load())
    assert names == {"points – classified table"}


def test_a_name_or_a_file_of_the_users_stays(scene, inputs):
    outputs = {"OUTPUT": to_load(name="Mine"), "OUTPUT_CONFIDENCE": to_load(scene.folder / "sure.tif")}
    # QGIS takes the file's name, unless that lies in the system's temporary folder.
    assert loaded_names("pnn:classify", **inputs, **outputs) in ({"Mine", "sure"}, {"Mine", "Confidence"})


def test_a_models_name_for_its_output_stays(inputs):
    model, step, output = QgsProcessingModelAlgorithm(), QgsProcessingModelChildAlgorithm("pnn:classify"), "Land cover"
    step.setChildId("map")
    for name, value in plain(inputs).items():
        step.addParameterSources(name, [QgsProcessingModelChildParameterSource.fromStaticValue(value)])
    final = QgsProcessingModelOutput(output, output)
    final.setChildId("map")
    final.setChildOutputName("OUTPUT")
    step.setModelOutputs({output: final})
    model.addChildAlgorithm(step)
    model.updateDestinationParameters()
    assert loaded_names(model, **{model.destinationParameterDefinitions()[0].name(): to_load()}) == {output}
