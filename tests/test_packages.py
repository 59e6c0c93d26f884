"""The plugin's zip and the Python package, each used as its users would."""

import configparser
import os
import subprocess
import sys
import zipfile

import numpy as np
import pytest

from running import new_profile, qgis_process
from support import ROOT, read_raster

# Without the link through which `scripts/run` offers this checkout.
LINK = os.environ["QGIS_PLUGINPATH"]
ELSEWHERE = {"PYTHONPATH": os.environ["PYTHONPATH"].replace(LINK, os.devnull), "QGIS_PLUGINPATH": os.devnull}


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


def test_the_zip_runs_in_a_clean_profile(archive, scene):
    profile = new_profile(scene.folder / "qgis")
    environment = {**os.environ, **ELSEWHERE, "QGIS_CUSTOM_CONFIG_PATH": str(scene.folder / "qgis")}
    outputs = {"OUTPUT": scene.folder / "map.tif", "OUTPUT_REPORT": scene.folder / "report.html"}
    with pytest.raises(AssertionError, match="not found"):
        qgis_process("pnn:classify", environment, **scene.inputs, **outputs)
    archive.extractall(profile / "python" / "plugins")
    assert qgis_process("pnn:classify", environment, **scene.inputs, **outputs)["ACCURACY"] == 1
    assert np.array_equal(read_raster(outputs["OUTPUT"]), scene.truth)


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
