"""The usual numpy beside one without BLAS, as QGIS for Windows has it."""

from __future__ import annotations

import os
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path
from typing import Any
from unittest.mock import patch

import numpy as np
import scipy

from scenes import ENMAP, SENTINEL, Scene
from timing import print_table, qgis

Run = tuple[str, str, dict[str, Any]]  # its title, algorithm and parameters
SIDE, HYPERSPECTRAL_SIDE = 3072, 1024
NO_BLAS = [f"-Csetup-args=-D{option}" for option in ("blas=none", "lapack=none", "allow-noblas=true")]


def windows_packages() -> Path:
    """A folder with this numpy's version built without BLAS, and scipy's wheel. PNN_NO_BLAS may name one."""
    cache = Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache")
    home = Path(os.environ.get("PNN_HOME") or cache / "pnn_classifier")
    name = f"no-blas-{sys.implementation.cache_tag}-{np.__version__}-{scipy.__version__}"
    folder = Path(os.environ.get("PNN_NO_BLAS") or home / name).resolve()
    if not folder.exists():
        print(f"Building numpy in {folder}. This happens once, and takes several minutes.", file=sys.stderr)
        with tempfile.TemporaryDirectory(dir=folder.parent) as scratch:
            # pip's cache of wheels does not tell builds with other options apart.
            install = [sys.executable, "-m", "pip", "install", "-q", "--no-deps", "--no-cache-dir", "-t", name]
            for arguments in (
                ["--only-binary=scipy", f"scipy=={scipy.__version__}"],
                ["--no-binary=numpy", f"numpy=={np.__version__}", *NO_BLAS],
            ):
                subprocess.run([*install, *arguments], cwd=scratch, stdout=sys.stderr, check=True)
            Path(scratch, name).rename(folder)
    return folder


def runs(folder: Path) -> Iterator[Run]:
    """Each model is trained before it maps."""

    def training(scene: Scene, count: int) -> dict[str, Any]:
        raster = scene.raster(folder, HYPERSPECTRAL_SIDE if scene is ENMAP else SIDE)
        return {"INPUT": raster, "SAMPLES": scene.points(folder, count), "CLASS_FIELD": "code", "OUTPUT_MODEL": model}

    def mapping(trained: dict[str, Any]) -> dict[str, Any]:
        return {"MODEL": model, "INPUT": trained["INPUT"], "OUTPUT": folder / "map.tif"}

    model, confidence = folder / "blas.pnn", {"OUTPUT_CONFIDENCE": folder / "confidence.tif"}
    for scene, bands, count in ((SENTINEL, 12, 3000), (ENMAP, 218, 300)):
        samples, size = training(scene, count), f"{bands} bands, {count} samples"
        yield f"PNN training; {size}", "train", samples
        yield f"PNN map and confidence; {size}", "predictraster", mapping(samples) | confidence
    samples = training(SENTINEL, 3000)
    qgis("train", 1, **samples, SIGMA_RULE=1)
    yield "PNN map with one width; 12 bands, 3000 samples", "predictraster", mapping(samples)
    for title, algorithm, count, own in (
        ("RBF", "trainrbf", 3000, {}),
        ("Perceptron", "trainperceptron", 300, {}),
        ("Portrait", "trainportrait", 3000, {"FAVOURABLE": 1}),
        ("Encoder", "reduce", 300, {}),
    ):
        samples = training(SENTINEL, count) | own
        yield f"{title} training; 12 bands, {count} samples", algorithm, samples
        yield f"{title} map; 12 bands", "predictraster", mapping(samples)


def rows(folder: Path, packages: Path) -> Iterator[list[object]]:
    """The better of two runs on each build, in an order that is fair to both if the machine's speed drifts."""
    paths = {"usual": os.environ["PYTHONPATH"], "bare": f"{packages}{os.pathsep}{os.environ['PYTHONPATH']}"}
    for title, algorithm, parameters in runs(folder):
        best = dict.fromkeys(paths, np.inf)
        for build in ("usual", "bare", "bare", "usual"):
            with patch.dict(os.environ, PYTHONPATH=paths[build]):
                best[build] = min(best[build], qgis(algorithm, 1, **parameters).seconds)
        yield [title, *best.values(), f"{best['bare'] / best['usual']:.2f}"]


def main(folder: Path) -> None:
    packages = windows_packages()
    check = "from pnn_classifier.core.numerics.blas import numpy_has_blas as has; raise SystemExit(has())"
    path = f"{packages}{os.pathsep}{os.environ['PYTHONPATH']}"
    if subprocess.run([sys.executable, "-c", check], env={**os.environ, "PYTHONPATH": path}).returncode:
        sys.exit(f"{packages} holds no numpy without BLAS for this Python.")
    print_table("Without numpy's BLAS, seconds", ["Run", "Usual", "Without BLAS", "Ratio"], rows(folder, packages))
