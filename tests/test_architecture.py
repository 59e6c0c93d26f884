"""Who may import what, and what loading the plugin costs."""

import ast
import os
import re
import subprocess
import sys

import pytest

from pnn_classifier.algorithms.algorithm import installation_advice

from support import ROOT, plain

# Where each library, or part of ours, may be imported.
ALLOWED = {
    "qgis": ("algorithms/", "plugin.py"),
    "processing": ("algorithms/sample_data.py",),
    "algorithms": ("algorithms/", "plugin.py"),
    "rasterio": ("core/raster/",),
    "jinja2": ("core/report/",),
    "plotly": ("core/report/",),
    "sklearn": ("core/estimator.py",),
    "core.raster": ("core/raster/", "core/estimator.py", "algorithms/"),
    "core.report": ("core/report/", "algorithms/"),
    "core.validation": ("core/validation/", "core/raster/", "core/report/", "core/estimator.py", "algorithms/"),
    "core.models": (
        "core/models/",
        "core/validation/",
        "core/raster/",
        "core/report/",
        "core/estimator.py",
        "algorithms/",
    ),
    "PyQt5": (),
    "PyQt6": (),
    "osgeo": ("algorithms/shared/packages.py",),
    "pickle": (),
}


def imports(path):
    for node in ast.walk(ast.parse(path.read_text(encoding="utf-8"), feature_version=(3, 9))):
        if isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            package = path.relative_to(ROOT).parts[: -node.level] if node.level else ()
            yield from (".".join(filter(None, [*package, node.module, alias.name])) for alias in node.names)


def test_imports_point_one_way():
    sources = [*ROOT.glob("*.py"), *ROOT.glob("core/**/*.py"), *ROOT.glob("algorithms/**/*.py")]
    found = [(path.relative_to(ROOT).as_posix(), name) for path in sources for name in imports(path)]
    assert ("core/raster/stack.py", "core.runtime.Feedback") in found
    assert [
        (path, name)
        for path, name in found
        for library, places in ALLOWED.items()
        if f"{name}.".startswith(f"{library}.") and not path.startswith(places)
    ] == []


def python(code):
    return subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, check=True).stdout


def test_loading_the_plugin_imports_nothing_heavy():
    loaded = python(
        "import sys, qgis.core, pnn_classifier\n"
        "application = qgis.core.QgsApplication([], False)\n"
        "before = set(sys.modules)\n"
        "plugin = pnn_classifier.classFactory(None)\n"
        "plugin.initProcessing()\n"
        "print(*set(sys.modules) - before, flush=True)\n"
        "import os; os._exit(0)"
    ).split()
    assert "pnn_classifier.algorithms.classify" in loaded
    assert not {"numpy", "scipy", "rasterio", "jinja2", "plotly", "pnn_classifier.core.arrays"} & set(loaded)


@pytest.mark.parametrize("package", ["rasterio", "scipy"])
def test_without_a_package_the_plugin_loads_and_a_run_says_how_to_install_it(scene, package):
    (scene.folder / f"{package}.py").write_text(f"raise ModuleNotFoundError(\"No module named '{package}'\")")
    parameters = plain({**scene.inputs, "OUTPUT": scene.folder / "map.tif"})
    done = subprocess.run(
        ["qgis_process", "run", "pnn:classify", "--", *map("=".join, parameters.items())],
        env={**os.environ, "PYTHONPATH": f"{scene.folder}{os.pathsep}{os.environ['PYTHONPATH']}"},
        capture_output=True,
        text=True,
    )
    assert done.returncode and not (scene.folder / "map.tif").exists()
    assert re.search(rf"No module named '{package}'.*(conda|apt) install", done.stdout + done.stderr)


def test_windows_users_are_sent_to_osgeo4w_and_not_to_pip(monkeypatch, tmp_path):
    monkeypatch.setattr(sys, "prefix", str(tmp_path))
    assert "OSGeo4W" in installation_advice(ImportError("rasterio"), "win32")


def test_every_algorithm_has_an_icon_and_help(plugin):
    for algorithm in plugin.provider.algorithms():
        assert not algorithm.icon().pixmap(16).isNull(), algorithm.id()
        assert len(algorithm.shortHelpString()) > 100, algorithm.id()
