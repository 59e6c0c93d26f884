"""Run the tests with `scripts/test`, which makes this checkout importable as `pnn_classifier`."""

from importlib.util import find_spec

import pytest
from hypothesis import HealthCheck, settings

from support import Scene, serving_with

# Without QGIS, the tests of core/ are all that run.
pytest_plugins = ["qgis_fixtures"] if find_spec("qgis") else []

settings.register_profile(
    "seeded", derandomize=True, deadline=None, database=None, suppress_health_check=list(HealthCheck)
)
settings.load_profile("seeded")


@pytest.fixture
def scene(tmp_path):
    return Scene(tmp_path)


@pytest.fixture(params=["rasterio", "osgeo"] if find_spec("osgeo") else ["rasterio"])
def each_library(request):
    with serving_with(request.param):
        yield
