"""The order of a dialog."""

from collections import Counter

from qgis.core import QgsApplication

from pnn_classifier.algorithms.parameters import is_advanced
from pnn_classifier.algorithms.parameters.order import BY_NEED


def inputs(name, advanced):
    definitions = QgsApplication.processingRegistry().algorithmById(f"pnn:{name}").parameterDefinitions()
    return [one.name() for one in definitions if not one.isDestination() and is_advanced(one) == advanced]


def test_additional_rasters_and_the_mask_are_in_sight_where_a_raster_is_mapped():
    assert inputs("classify", advanced=False) == ["INPUT", "SAMPLES", "CLASS_FIELD", "EXTRA_RASTERS", "MASK"]
    assert inputs("predictraster", advanced=False) == ["MODEL", "INPUT", "EXTRA_RASTERS", "MASK"]
    assert inputs("train", advanced=True)[0] == "EXTRA_RASTERS"


def test_advanced_inputs_go_from_the_often_needed_to_the_rare():
    names = inputs("classify", advanced=True)
    some = ["MASK_RASTER", "BANDS", "FILTER", "VALIDATION", "SIGMA", "X_FIELD", "KEEP_CASE"]
    assert [name for name in names if name in some] == some
    assert inputs("trainperceptron", advanced=True)[:2] == ["HIDDEN", "ACTIVATION"]


def test_every_shared_advanced_input_has_its_place(plugin):
    uses = Counter(name for one in plugin.provider.algorithms() for name in inputs(one.name(), advanced=True))
    assert {name for name, count in uses.items() if count > 3} <= set(BY_NEED)
