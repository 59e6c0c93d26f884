"""Takes the pictures of the tutorials: `scripts/run python scripts/pictures.py [LANGUAGE FOLDER]`.

Those of reports need Chromium.
"""

from __future__ import annotations

import subprocess
import sys
import tempfile
from pathlib import Path
from typing import Any

from PIL import Image
from qgis.core import QgsProject, QgsRasterLayer, QgsVectorLayer
from qgis.PyQt.QtCore import QPoint, QRect, QSize, Qt
from qgis.PyQt.QtGui import QPainter
from qgis.PyQt.QtWidgets import QApplication, QComboBox, QDockWidget

ROOT = Path(__file__).resolve().parents[1]
sys.path += [str(ROOT / "benchmarks"), str(ROOT / "scripts")]

from hands import Hands, in_desktop, pause, wait_for  # noqa: E402

LAKE = 750_200, -2_815_500


def save(path: str, window: Any, *over: Any) -> None:
    """With other windows that lie over it."""
    pause(0.5)
    picture = window.grab()
    with QPainter(picture) as painter:
        for other in over:
            painter.drawPixmap(window.mapFromGlobal(other.mapToGlobal(QPoint())), other.grab())
    picture.save(path)
    shrink(path)


def shrink(path: str) -> None:
    Image.open(path).convert("RGB").quantize(256, Image.Quantize.FASTOCTREE).save(path, optimize=True)


def live(folder: str) -> None:
    desk = Hands()

    def picture(name: str) -> None:
        desk.validate()
        save(f"{folder}/live_{name}.png", desk.window)

    desk.window.findChild(QDockWidget, "Browser").hide()
    desk.window.resize(1400, 800)
    desk.action("live_sample").trigger()
    desk.settle()
    desk.iface.messageBar().clearWidgets()
    desk.move(*desk.canvas.center())
    picture("start")
    desk.key(Qt.Key.Key_3)
    desk.click(*LAKE)
    desk.validate()
    desk.push(desk.workspace.guide.next_suspect)
    picture("suspect")
    desk.push(desk.workspace.guide.relabel)
    desk.validate()
    desk.push(desk.workspace.preview.shown.button(1))
    desk.push(desk.workspace.guide.next_place)
    pause(2)
    picture("next")
    desk.quit()


def load(name: str) -> Any:
    path = ROOT / "sample_data" / name
    kind = QgsRasterLayer if path.suffix == ".tif" else QgsVectorLayer
    return QgsProject.instance().addMapLayer(kind(str(path), path.stem))


def run(picture: str, name: str, height: int, **parameters: Any) -> dict[str, Any]:
    """Through its dialog, whose picture is taken first."""
    import processing  # which only the desktop has

    dialog = processing.createAlgorithmDialog(f"pnn:{name}", parameters)
    dialog.show()
    dialog.resize(900, height)
    save(picture, dialog)
    dialog.runButton().click()
    results = wait_for(dialog.results)
    dialog.close()
    return results


def report(picture: str, results: dict[str, Any], height: int) -> None:
    page = Path(results["OUTPUT_REPORT"]).as_uri()
    options = ["--headless", "--no-sandbox", "--hide-scrollbars", f"--window-size=1000,{height}"]
    subprocess.run(["chromium", *options, f"--screenshot={picture}", page], check=True, capture_output=True)
    shrink(picture)


def russian(folder: str) -> None:
    desk, image, points = Hands(), load("itaipu.tif"), load("itaipu_points.geojson")
    mapped = run(f"{folder}/ru_dialog.png", "classify", 640, INPUT=image, SAMPLES=points, CLASS_FIELD="class")
    report(f"{folder}/ru_report.png", mapped, 440)
    desk.quit()


def toolbox(folder: str) -> None:
    import processing

    desk, project = Hands(), QgsProject.instance()

    def shown(name: str, height: int, **parameters: Any) -> dict[str, Any]:
        return run(f"{folder}/dialog_{name}.png", name, height, **parameters)

    desk.window.resize(1100, 600)
    image, points = load("itaipu.tif"), load("itaipu_points.geojson")
    mapped = shown("classify", 640, INPUT=image, SAMPLES=points, CLASS_FIELD="class")
    report(f"{folder}/report_classify.png", mapped, 1060)
    classmap = project.mapLayer(mapped["OUTPUT"]) or desk.iface.activeLayer()
    sample = project.mapLayer(shown("designsample", 480, INPUT=classmap, COUNT=200)["OUTPUT"])
    for layer in (points, classmap):
        project.layerTreeRoot().findLayer(layer).setItemVisibilityChecked(False)
    sample.startEditing()
    point = sample.getFeature(2)
    for dock in desk.window.findChildren(QDockWidget):
        dock.setVisible(dock.objectName() == "Layers")
    desk.canvas.zoomByFactor(0.3, point.geometry().asPoint())
    form = desk.iface.getFeatureForm(sample, point)
    form.setGeometry(QRect(desk.window.mapToGlobal(QPoint(290, 140)), QSize(320, 200)))
    form.show()
    pause(2)
    form.findChild(QComboBox, "class").showPopup()
    save(f"{folder}/labelling.png", desk.window, form, QApplication.activePopupWidget())
    form.reject()
    sample.rollBack()
    shown("smooth", 560, INPUT=classmap, FILTER=2, MIN_PATCH=11)
    final, reference = desk.iface.activeLayer(), load("itaipu_reference.geojson")
    assessed = shown("assess", 560, INPUT=final, REFERENCE=reference, CLASS_FIELD="class")
    report(f"{folder}/report_assess.png", assessed, 1200)
    vipers = {"SAMPLES": load("vipers.csv"), "CLASS_FIELD": "sex", "FIELDS": ["tail_mm", "mass_g"]}
    model = shown("train", 640, INPUT="", **vipers, SCALING=1, SIGMA=0.3)["OUTPUT_MODEL"]
    why = {"MODEL": model, "TABLE": load("vipers_query.csv"), "OUTPUT_REPORT": "TEMPORARY_OUTPUT"}
    explained = processing.run("pnn:explain", {**why, "SAMPLES": vipers["SAMPLES"]})
    report(f"{folder}/report_explain.png", explained, 1100)
    desk.quit()


if __name__ == "__main__":
    language, target = sys.argv[1:] or ("en", str(ROOT / "docs"))
    for part, spoken in (("toolbox", language), ("live", language), ("russian", "ru")):
        with tempfile.TemporaryDirectory(dir=Path.home()) as profile:  # QGIS would mark layers under /tmp as temporary
            done = in_desktop(f"import pictures; pictures.{part}({target!r})", Path(profile), spoken, 180)
        if done.returncode:
            sys.exit(done.stderr)
