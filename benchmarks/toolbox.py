"""Every algorithm at its defaults, on small and large inputs, through `qgis_process` and from Python in QGIS."""

from __future__ import annotations

import time
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import numpy as np
from inside import provider, run

from scenes import GEWATA
from sets import DATA
from timing import print_table, qgis


def runs(raster: Path, count: int, folder: Path) -> dict[str, dict[str, Any]]:
    """In an order in which each finds what it needs."""
    points, rows = GEWATA.points(folder, count), folder / "rows.csv"
    pixels = GEWATA.image()[0].reshape(6, -1).T[: 30 * count].clip(0)
    np.savetxt(rows, pixels, "%d", ",", header="b0,b1,b2,b3,b4,b5", comments="")
    report, table, model = {"OUTPUT_REPORT": folder / "report.html"}, folder / "table.gpkg", folder / "model.pnn"
    classes, fields = folder / "classes.tif", [f"b{band}" for band in range(6)]
    samples = {"INPUT": raster, "SAMPLES": points, "CLASS_FIELD": "code", **report}
    qgis(
        "train", 1, SAMPLES=points, CLASS_FIELD="code", FIELDS=fields, SIGMA_RULE=1, OUTPUT_MODEL=folder / "fields.pnn"
    )
    return {
        "classify": {**samples, "OUTPUT": classes},
        "train": {**samples, "OUTPUT_MODEL": model},
        "validate": samples,
        "predictraster": {"MODEL": model, "INPUT": raster, "OUTPUT": classes},
        "predicttable": {"MODEL": folder / "fields.pnn", "INPUT": rows, "OUTPUT": table},
        "smooth": {"INPUT": classes, "OUTPUT": folder / "smooth.tif"},
        "assess": {"INPUT": classes, "REFERENCE": points, "CLASS_FIELD": "code", **report},
        "designsample": {"INPUT": classes, "OUTPUT": table},
        "change": {"BEFORE": classes, "AFTER": folder / "smooth.tif", "OUTPUT": folder / "change.tif"},
        "comparesigma": samples,
        "explain": {"MODEL": folder / "fields.pnn", "TABLE": rows, **report},
        "suggestsamples": {"MODEL": model, "INPUT": raster, "OUTPUT": table},
        **dict.fromkeys(
            ["trainrbf", "trainperceptron", "trainfuzzy", "selectfeatures", "comparemodels", "reduce"], samples
        ),
        "trainportrait": {**samples, "FAVOURABLE": "1"},
        "abundance": {"INPUT": rows, "NUMBER_FIELDS": fields[:3], "BIOMASS_FIELDS": fields[3:], "OUTPUT": table},
    }


def seconds_in_python(name: str, parameters: dict[str, Any]) -> float:
    start = time.perf_counter()
    run(name, **parameters)
    return time.perf_counter() - start


def rows(folder: Path) -> Iterator[list[object]]:
    times: dict[str, list[float]] = {algorithm.name(): [] for algorithm in provider().algorithms()}
    for raster, count in ((DATA / GEWATA.path, 300), (GEWATA.raster(folder), 3000)):
        for name, parameters in runs(raster, count, folder).items():
            times[name] += [qgis(name, 1, **parameters).seconds, seconds_in_python(name, parameters)]
    return ([f"`pnn:{name}`", *seconds] for name, seconds in times.items())


def main(folder: Path) -> None:
    header = ["Algorithm", "Small, `qgis_process`", "Small, Python", "Large, `qgis_process`", "Large, Python"]
    print_table("Every algorithm, seconds", header, rows(folder))
