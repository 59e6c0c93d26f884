"""What the Help button opens."""

import html
import sys
from pathlib import Path

import pytest
from qgis.PyQt.QtCore import QUrl

from pnn_classifier.algorithms.provider import algorithms
from pnn_classifier.core.runtime.i18n import use_language

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="it moves the cache by XDG_CACHE_HOME")


@pytest.fixture(autouse=True)
def cache(tmp_path, monkeypatch):
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path / "кэш #1"))
    return tmp_path / "кэш #1"


def page_of(algorithm):
    return Path(QUrl(algorithm.helpUrl()).toLocalFile()).read_text(encoding="utf-8")


@pytest.mark.parametrize("kind", algorithms())
def test_each_algorithm_has_a_page_of_its_own_that_needs_no_network(kind):
    algorithm = kind().create()
    page = html.unescape(page_of(algorithm))
    assert f"<h1>{algorithm.displayName()}</h1>" in page and all(part in page for part in algorithm.help())
    for one in algorithm.parameterDefinitions():
        assert one.description() in page and one.help() in page and f">{one.name()}<" in page
    assert "http" not in page and "src=" not in page


def test_the_page_is_in_the_users_language(plugin):
    use_language("ru")
    try:
        page = page_of(plugin.provider.algorithm("classify").create())
    finally:
        use_language("en")
    assert '<html lang="ru">' in page and "<h1>Классификация растра</h1>" in page and "Поле класса" in page


def test_without_a_place_for_the_page_there_is_no_button(plugin, cache):
    cache.write_text("a file")
    assert plugin.provider.algorithm("classify").helpUrl() == ""
