"""The plugin's zip and the Python package, each used as its users would."""

import configparser
import json
import os
import subprocess
import sys
import zipfile
from pathlib import Path

import numpy as np
import pytest
from qgis.core import QgsProcessingModelAlgorithm
from qgis.PyQt.QtCore import QUrl

from pnn_classifier.algorithms.algorithm import installation_advice
from pnn_classifier.core.runtime.packages import OLDEST

from running import new_profile, qgis_process, read_table
from support import ITAIPU, ROOT, VIPERS, point, read_raster, write_layer

LINK = os.environ["QGIS_PLUGINPATH"]  # through which `scripts/run` offers this checkout


@pytest.fixture(scope="module")
def archive(tmp_path_factory):
    path = tmp_path_factory.mktemp("dist") / "pnn_classifier.zip"
    subprocess.run([sys.executable, ROOT / "scripts" / "package", path], check=True)
    with zipfile.ZipFile(path) as opened:
        yield opened


def test_the_zip_meets_the_plugin_repositorys_rules(archive):
    names = archive.namelist()
    assert all(name.startswith("pnn_classifier/") and "/." not in name and "__pycache__" not in name for name in names)
    assert not any(archive.read(name).startswith((b"#!", b"\x7fELF", b"MZ")) for name in names)
    assert sum(entry.compress_size for entry in archive.infolist()) < 25e6
    metadata = configparser.ConfigParser()
    metadata.read_string(archive.read("pnn_classifier/metadata.txt").decode())
    general = metadata["general"]
    assert {"pnn_classifier/LICENSE", f"pnn_classifier/{general['icon']}"} <= set(names)
    assert (general["qgisMaximumVersion"], general["hasProcessingProvider"]) == ("4.99", "yes")
    assert f'version = "{general["version"]}"' in (ROOT / "pyproject.toml").read_text(encoding="utf-8")


def test_bandit_finds_nothing_in_the_zip(archive, tmp_path):
    pytest.importorskip("bandit")
    archive.extractall(tmp_path)
    done = subprocess.run([sys.executable, "-m", "bandit", "-qr", tmp_path], capture_output=True, text=True)
    assert done.returncode == 0, done.stdout


def with_packages(folder, **contents):
    """An environment in which these files stand in the way of the installed packages."""
    for name, content in contents.items():
        (folder / name).mkdir()
        (folder / name / "__init__.py").write_text(
            content or f"raise ModuleNotFoundError(\"No module named '{name}'\")"
        )
    return {**os.environ, "PYTHONPATH": f"{folder}{os.pathsep}{os.environ['PYTHONPATH']}"}


@pytest.fixture(scope="module")
def installed(archive, tmp_path_factory):
    """The unpacked zip, and the environment of a clean profile in a QGIS that has neither rasterio nor Plotly."""
    folder = tmp_path_factory.mktemp("bare")
    environment = with_packages(folder, rasterio=None, plotly=None, sklearn=None, pandas=None, threadpoolctl=None)
    environment["PYTHONPATH"] = environment["PYTHONPATH"].replace(LINK, os.devnull)
    environment |= {"QGIS_PLUGINPATH": os.devnull, "QGIS_CUSTOM_CONFIG_PATH": str(folder / "qgis")}
    plugins = new_profile(folder / "qgis") / "python" / "plugins"
    with pytest.raises(AssertionError, match="not found"):
        qgis_process("pnn:classify", environment)
    archive.extractall(plugins)
    return plugins / "pnn_classifier", environment


def figures_in(report):
    page = report.read_text(encoding="utf-8")
    assert "<script" not in page and report.stat().st_size < 1e6
    return page.count("<svg")


def test_the_zip_alone_maps_the_sample_data_as_a_qgis_with_rasterio_does(installed, tmp_path):
    plugin, environment = installed
    inputs = {**ITAIPU, **{name: plugin / ITAIPU[name].relative_to(ROOT) for name in ("INPUT", "SAMPLES")}}
    results = qgis_process(
        "pnn:classify", environment, **inputs, OUTPUT=tmp_path / "a.tif", OUTPUT_REPORT=tmp_path / "a.html"
    )
    assert results["ACCURACY"] == qgis_process("pnn:classify", **inputs, OUTPUT=tmp_path / "b.tif")["ACCURACY"]
    assert np.array_equal(read_raster(tmp_path / "a.tif"), read_raster(tmp_path / "b.tif"))
    assert figures_in(tmp_path / "a.html")


def test_the_zip_alone_has_help(installed):
    plugin, environment = installed
    described = subprocess.check_output(["qgis_process", "--json", "help", "pnn:smooth"], env=environment)
    page = Path(QUrl(json.loads(described)["algorithm_details"]["help_url"]).toLocalFile()).read_text(encoding="utf-8")
    assert "<h1>Smooth a class map</h1>" in page and str(plugin / "docs") in page


def test_the_zip_alone_classifies_a_table(installed, tmp_path):
    (plugin, environment), model, report = installed, tmp_path / "vipers.pnn", tmp_path / "vipers.html"
    inputs = {**VIPERS, "SAMPLES": plugin / "sample_data" / "vipers.csv", "SCALING": 1, "SIGMA": 0.3}
    qgis_process("pnn:train", environment, **inputs, OUTPUT_MODEL=model, OUTPUT_REPORT=report)
    query = plugin / "sample_data" / "vipers_query.csv"
    answer = qgis_process("pnn:predicttable", environment, MODEL=model, INPUT=query, OUTPUT=tmp_path / "answer.csv")
    assert read_table(answer["OUTPUT"])["predicted"] == ["m"]
    assert figures_in(report)


@pytest.mark.parametrize("name", sorted(path.name for path in (ROOT / "examples").glob("*.model3")))
def test_the_zip_alone_runs_the_example_models(installed, scene, name):
    (plugin, environment), model = installed, QgsProcessingModelAlgorithm()
    assert model.fromFile(str(plugin / "examples" / name))
    inputs = {"raster": scene.raster, "samples": scene.points, "class_field": "cover"}
    points = [point(*cell) for cell in scene.cells]
    reference = write_layer(scene.folder / "reference.geojson", points, **{"class": scene.labels})
    inputs |= {"later_raster": scene.raster, "reference": reference, "reference_field": "class"}
    outputs = {
        output.name(): scene.folder / f"{output.name().replace(':', '_')}.{output.defaultFileExtension()}"
        for output in model.destinationParameterDefinitions()
    }
    if "design:points" in outputs:  # which only a run without the reference gives
        unlabelled = {key: value for key, value in inputs.items() if key != "reference"}
        qgis_process(plugin / "examples" / name, environment, **unlabelled, **outputs)
    qgis_process(plugin / "examples" / name, environment, **inputs, **outputs)
    [classes], [report] = (
        [path for name, path in outputs.items() if name.endswith(end)] for end in (":classes", ":report")
    )
    assert np.array_equal(read_raster(classes), scene.truth)
    figures_in(report)
    assert all(path.exists() for path in outputs.values())


@pytest.mark.parametrize(
    ("package", "content", "reason"),
    [
        ("scipy", None, "No module named 'scipy'"),
        ("matplotlib", None, "No module named 'matplotlib'"),
        ("scipy", "__version__ = '1.4.1'", "scipy is 1.4.1, and must be 1.5 or later"),
    ],
)
def test_a_missing_or_old_package_is_named_before_the_work_starts(scene, package, content, reason):
    environment, outputs = with_packages(scene.folder, **{package: content}), scene.folder / "outputs"
    outputs.mkdir()
    inputs = {**scene.inputs, "BANDS": 9}  # the work would stop at once, with another message
    with pytest.raises(AssertionError, match=rf"{reason}.*(conda|apt) install"):
        qgis_process("pnn:classify", environment, **inputs, OUTPUT=outputs / "a.tif", OUTPUT_REPORT=outputs / "a.html")
    assert not list(outputs.iterdir())


def test_a_run_without_a_report_needs_no_matplotlib(scene):
    environment = with_packages(scene.folder, matplotlib=None, PIL=None)
    assert qgis_process("pnn:classify", environment, **scene.inputs, OUTPUT=scene.folder / "a.tif")["ACCURACY"] == 1


def test_a_rasterio_from_pip_is_not_even_imported(scene):
    environment = with_packages(scene.folder, rasterio="import os; os._exit(1)")
    (scene.folder / "rasterio" / "gdal_data").mkdir()
    assert qgis_process("pnn:classify", environment, **scene.inputs, OUTPUT=scene.folder / "a.tif")["ACCURACY"] == 1


@pytest.mark.parametrize("platform", ["win32", "darwin"])
def test_windows_and_macos_users_are_sent_to_the_installer_and_not_to_pip(monkeypatch, tmp_path, platform):
    monkeypatch.setattr(sys, "prefix", str(tmp_path))
    assert "standard installer" in installation_advice(ImportError("scipy"), platform)


def test_the_package_and_the_manual_name_the_oldest_releases_that_are_required():
    declared, manual = ((ROOT / name).read_text(encoding="utf-8") for name in ("pyproject.toml", "docs/install.md"))
    assert all(f'"{name}>={OLDEST[name]}"' in declared for name in ("numpy", "scipy", "rasterio"))
    assert all(f"{name.replace('osgeo', 'gdal')} {release}" in manual.lower() for name, release in OLDEST.items())


@pytest.mark.skipif(not (ROOT / ".git").exists(), reason="this is not a git checkout")
def test_the_last_commit_installs_with_pip_and_maps_without_qgis(scene):
    site = scene.folder / "site"
    subprocess.run(
        [sys.executable, "-m", "pip", "install", "-q", "--no-deps", "-t", site, f"git+{ROOT.as_uri()}"], check=True
    )
    committed = subprocess.run(
        ["git", "ls-tree", "-r", "--name-only", "HEAD", "core"], cwd=ROOT, capture_output=True, text=True
    )
    assert [name for name in committed.stdout.split() if not (site / "pnn_classifier" / name).is_file()] == []
    np.savez(
        scene.folder / "samples.npz", X=[scene.bands[:, row, column] for row, column in scene.cells], y=scene.labels
    )
    code = (
        "import sys; sys.modules['qgis'] = sys.modules['sklearn'] = None\n"
        "import numpy; from pnn_classifier import PNN\n"
        "PNN().fit(**numpy.load('samples.npz')).save('model.pnn')\n"
        "PNN.load('model.pnn').map_raster('scene.tif', 'map.tif')"
    )
    subprocess.run(
        [sys.executable, "-c", code], cwd=scene.folder, env={**os.environ, "PYTHONPATH": str(site)}, check=True
    )
    assert np.array_equal(read_raster(scene.folder / "map.tif"), scene.truth)
