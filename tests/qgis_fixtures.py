"""The plugin, loaded into real QGIS."""

import gc
import os

import pytest
from qgis.core import QgsMapLayer, QgsProject
from qgis.PyQt import sip

import pnn_classifier
from pnn_classifier.core.runtime.i18n import use_language

from running import new_profile


@pytest.fixture(scope="session", autouse=True)
def plugin(qgis_app, qgis_processing, tmp_path_factory):
    # For `qgis_process`: the profile that pytest-qgis has set has no plugin enabled.
    os.environ["QGIS_CUSTOM_CONFIG_PATH"] = str(new_profile(tmp_path_factory.mktemp("qgis")).parents[1])
    plugin = pnn_classifier.classFactory(None)
    use_language("en")  # whatever the machine's language is
    plugin.initProcessing()
    yield plugin
    plugin.unload()
    # QGIS keeps the frames of a failed call for good. A layer in them that outlived QGIS would crash the exit.
    gc.collect()
    for found in gc.get_objects():
        if issubclass(type(found), QgsMapLayer) and not sip.isdeleted(found) and sip.ispyowned(found):
            sip.delete(found)


@pytest.fixture(autouse=True)
def empty_project():
    yield
    QgsProject.instance().clear()
