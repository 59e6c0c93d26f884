"""Who may import what, and what loading the plugin costs."""

import ast
import os
import re
import shutil
import subprocess
import sys
from collections import Counter
from graphlib import TopologicalSorter
from pathlib import Path

import numpy as np

from pnn_classifier.algorithms.provider import algorithms

from running import qgis_process, read_table
from support import ROOT, read_raster

SOURCES = [
    path for pattern in ("*.py", "core/**/*.py", "algorithms/**/*.py", "desktop/*.py") for path in ROOT.glob(pattern)
]
TREES = {
    path.relative_to(ROOT): ast.parse(path.read_text(encoding="utf-8"), feature_version=(3, 9)) for path in SOURCES
}
# A folder imports only those before it. `core` itself is the list through which later ones reach it.
CORE = ["runtime", "numerics", "data", "model", "validation", "raster", "report", "networks", "live"]
ORDER = [*(f"core.{name}" for name in CORE), "core", "core.api"]
ORDER += ["algorithms.parameters", "algorithms.layers", "algorithms.steps", "algorithms", "desktop", "plugin", ""]
# Where each library may be imported.
LIBRARIES = {
    "qgis": ("algorithms", "desktop", "plugin"),
    "processing": ("desktop",),
    "osgeo": ("algorithms.layers", "core.raster.libraries.with_osgeo"),
    "rasterio": ("core.raster.libraries.with_rasterio",),
    "jinja2": ("core.report",),
    "matplotlib": ("core.report",),
    "PIL": ("core.report",),
    **dict.fromkeys(["sklearn", "pandas", "PyQt5", "PyQt6", "pickle"], ()),
}


def module_of(path):
    return ".".join(path.with_suffix("").parts).removesuffix("__init__").rstrip(".")


MODULES = set(map(module_of, TREES))


def imported_by(path):
    """The modules that a file imports anywhere, ours by their names within the package."""
    for node in ast.walk(TREES[path]):
        if isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            module = ".".join(filter(None, [*(path.parts[: -node.level] if node.level else ()), node.module]))
            inner = (f"{module}.{alias.name}".lstrip(".") for alias in node.names)
            yield from (name if name in MODULES else module for name in inner)


IMPORTS = {module_of(path): set(imported_by(path)) for path in TREES}
EDGES = [(module, other) for module, others in IMPORTS.items() for other in others]


def rank(module):
    return ORDER.index(
        max((folder for folder in ORDER if f"{module}.".startswith(f"{folder}.") or not folder), key=len)
    )


def test_imports_point_one_way():
    assert ("core.raster.reader", "core.raster.stack") in EDGES
    assert [(module, other) for module, other in EDGES if other in MODULES and rank(other) > rank(module)] == []


def test_each_library_stays_in_its_folders():
    used = [(module, other.partition(".")[0]) for module, other in EDGES]
    assert [(module, name) for module, name in used if not module.startswith(LIBRARIES.get(name, ""))] == []


def test_no_modules_form_a_cycle():
    """A package's list of late names is left out: each of them stands for the module that it comes from."""
    origins = {
        (module_of(path), alias.name): f"{module_of(path)}.{node.module}"
        for path, tree in TREES.items()
        if path.name == "__init__.py"
        for node in ast.walk(tree)
        if isinstance(node, ast.ImportFrom) and node.level == 1 and node.module
        for alias in node.names
    }
    graph = {}
    for path, tree in TREES.items():
        nodes, module = list(ast.walk(tree)), module_of(path)
        dotted = [node for node in nodes if isinstance(node, ast.Attribute) and isinstance(node.value, ast.Name)]
        names = {node.attr for node in dotted if node.value.id != "np"}
        names |= {node.name for node in nodes if isinstance(node, ast.alias)}
        late = {origins[package, name] for package in IMPORTS[module] for name in names if (package, name) in origins}
        graph[module] = set() if path.name == "__init__.py" else IMPORTS[module] | late
    assert "core.model.interface" in graph["core.networks.rbf.network"]
    TopologicalSorter(graph).prepare()  # raises CycleError


def test_a_network_uses_another_only_through_its_package():
    inner = [(module.split("."), other.split(".")) for module, other in EDGES if other.startswith("core.networks.")]
    assert [
        other for module, other in inner if module[1:2] == ["networks"] and other[2] != module[2] and other[3:]
    ] == []


def test_imports_stand_at_the_top():
    functions = [
        (path, node) for path, tree in TREES.items() for node in ast.walk(tree) if isinstance(node, ast.FunctionDef)
    ]
    late = {
        path.as_posix() for path, function in functions for node in ast.walk(function) if isinstance(node, ast.alias)
    }
    assert late == {"desktop/workspace.py"}  # of QGIS's plugin `processing`


def test_a_class_name_means_one_thing():
    names = Counter(node.name for tree in TREES.values() for node in tree.body if isinstance(node, ast.ClassDef))
    assert [name for name, count in names.items() if count > 1] == []


def test_the_recipe_for_a_network_is_true(scene):
    """A copy of the plugin gets the files of the manual, and no other change."""
    plugins = scene.folder / "plugins"
    for name in ("__init__.py", "plugin.py", "metadata.txt", "algorithms", "core", "desktop"):
        (plugins / "pnn_classifier").mkdir(parents=True, exist_ok=True)
        (shutil.copytree if (ROOT / name).is_dir() else shutil.copy)(ROOT / name, plugins / "pnn_classifier" / name)
    recipe = re.findall(r"```py\n# (\S+)\n(.*?)```", (ROOT / "docs/architecture.md").read_text(encoding="utf-8"), re.S)
    for name, code in recipe:
        (plugins / "pnn_classifier" / name).parent.mkdir(exist_ok=True)
        with (plugins / "pnn_classifier" / name).open("x", encoding="utf-8") as file:
            file.write(code)
    assert {str(Path(name).parent) for name, _ in recipe} == {"core/networks/centroid", "algorithms"}
    env = {
        **os.environ,
        "QGIS_PLUGINPATH": str(plugins),
        "PYTHONPATH": f"{plugins}{os.pathsep}{os.environ['PYTHONPATH']}",
    }
    model, report, classes, table = (scene.folder / name for name in ("m.pnn", "r.html", "map.tif", "all.csv"))
    assert (
        qgis_process("pnn:traincentroid", env, **scene.inputs, OUTPUT_MODEL=model, OUTPUT_REPORT=report)["ACCURACY"]
        == 1
    )
    assert "Nearest class mean" in report.read_text(encoding="utf-8")
    qgis_process("pnn:predictraster", env, MODEL=model, INPUT=scene.raster, OUTPUT=classes)
    assert np.array_equal(read_raster(classes), scene.truth)
    qgis_process("pnn:comparemodels", env, **scene.inputs, FOLDS=2, OUTPUT=table)
    assert "centroid" in read_table(table)["network"]
    code = f"import pnn_classifier; print(*pnn_classifier.load({str(model)!r}).predict([[500, 400, 200, 100]]))"
    assert python(code, env).strip() == "water"


def python(code, env=None):
    return subprocess.run([sys.executable, "-c", code], env=env, capture_output=True, text=True, check=True).stdout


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
    assert not {"numpy", "scipy", "rasterio", "jinja2", "matplotlib", "pnn_classifier.core.numerics.arrays"} & set(
        loaded
    )


def test_the_plugin_comes_back_whole_when_qgis_switches_it_off_and_on():
    counts = python(
        "import os, qgis.core, qgis.utils as utils\n"
        "application = qgis.core.QgsApplication([], False)\n"
        "utils.plugin_paths = [os.environ['QGIS_PLUGINPATH']]\n"
        "utils.updateAvailablePlugins()\n"
        "for _ in range(3):\n"
        "    utils.loadPlugin('pnn_classifier'), utils.startProcessingPlugin('pnn_classifier')\n"
        "    print(len(application.processingRegistry().providerById('pnn').algorithms()), flush=True)\n"
        "    utils.unloadPlugin('pnn_classifier')\n"
        "os._exit(0)"
    )
    assert counts.split() == [str(len(algorithms()))] * 3


def test_every_algorithm_has_an_icon_and_help(plugin):
    for algorithm in plugin.provider.algorithms():
        assert Path(algorithm.svgIconPath()).stem == algorithm.name() and not algorithm.icon().pixmap(16).isNull()
        assert len(algorithm.shortHelpString()) > 100, algorithm.id()
