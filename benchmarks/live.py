"""Live labelling in the desktop of QGIS: how soon the drawn map follows the mouse."""

from __future__ import annotations

import json
import os
import re
import time
from collections.abc import Callable
from pathlib import Path

import numpy as np
import rasterio
from qgis.core import QgsPointXY, QgsRasterLayer, QgsRectangle, QgsVectorLayer
from qgis.PyQt.QtCore import Qt, QTimer

from pnn_classifier.desktop.label_files import add_on_top, write_labels

from hands import Hands, in_desktop, pause, wait_for
from scenes import SEED, SENTINEL
from timing import print_table

SIDE, BANDS, SAMPLES, SCREEN = 10_980, 10, 1000, (1920, 1080)
TRIALS, EDITS = int(os.environ.get("PNN_TRIALS", 10)), int(os.environ.get("PNN_EDITS", 500))


def main(folder: Path) -> None:
    raster, points = SENTINEL.raster(folder, SIDE, BANDS), SENTINEL.points(folder, SAMPLES)
    _scatter(points, raster)
    with rasterio.open(raster, "r+") as tile:  # as a published tile has them. Only QGIS reads them
        if not tile.overviews(1):
            tile.build_overviews([4, 8, 16])
    done = in_desktop(f"import live; live.Trial({str(raster)!r}, {str(points)!r}).run()", folder, timeout=1800)
    if done.returncode:
        raise RuntimeError(done.stdout + done.stderr)
    print(done.stdout)


def _scatter(points: Path, raster: Path) -> None:
    """Over all copies of the image that the tile is made of."""
    layer, random = json.loads(points.read_text()), np.random.default_rng(SEED)
    size = np.array([SENTINEL.window.width, SENTINEL.window.height])
    with rasterio.open(raster) as tile:
        step = size * [tile.transform.a, tile.transform.e]
    for feature in layer["features"]:
        feature["geometry"]["coordinates"] = (
            feature["geometry"]["coordinates"] + step * random.integers(SIDE // size)
        ).tolist()
    points.write_text(json.dumps(layer))


class Trial(Hands):
    def __init__(self, raster: str, points: str) -> None:
        super().__init__()
        self.random, self.gaps, self.beat, self.drawn = np.random.default_rng(SEED), [0.0], 0.0, None
        self.raster, path = add_on_top(QgsRasterLayer(raster, "tile")), Path(points).with_suffix(".gpkg")
        path.unlink(missing_ok=True)
        write_labels(path, self.raster, QgsVectorLayer(points), "code")
        self.labels = add_on_top(QgsVectorLayer(str(path), "labels"))
        self.canvas.setFixedSize(SCREEN[0] + 2, SCREEN[1] + 2)  # with its frame
        self.window.resize(2800, 1400)
        self.heart = QTimer(interval=5, timerType=Qt.TimerType.PreciseTimer, timeout=self._beat)
        self.canvas.renderStarting.connect(self._start_drawing)
        self.canvas.mapCanvasRefreshed.connect(self._finish_drawing)

    def run(self) -> None:
        pause(2)
        self._look(1)
        pause(2)
        self.heart.start()
        rows = [self._timed("A pan without the panel", self._pan, is_live=False)]
        self.push("live")
        self.panel.chooser.labels.setLayer(self.labels)
        self.panel.chooser.field.setField("code")
        rows.append(self._timed("Start", lambda: self.push(self.panel.chooser.start), trials=1))
        rows.append(self._timed("A label", self._label))
        rows.append(self._timed("A label, while it learns from the last", self._label, before=self._label_and_pause))
        rows.append(self._timed("A pan by a whole view", self._pan))
        self.push("region")
        rows.append(self._timed("A region", self._label, trials=TRIALS // 2))
        self.push("point")
        rows.append(self._timed("A zoom out to the whole tile", lambda: self._look(SIDE / SCREEN[1]), trials=1))
        rows.append(self._timed("A label there", self._label, trials=TRIALS // 2))
        print_table("Live labelling", ["Action", "Draft, s", "Complete, s", "Settled, s", "Longest stall, ms"], rows)
        self._look(1)
        print_table("Edits", ["Edits", "Resident MB"], self._memory())
        self.quit()

    def _timed(
        self,
        title: str,
        act: Callable[[], None],
        trials: int = TRIALS,
        before: Callable[[], None] = lambda: None,
        is_live: bool = True,
    ) -> list[str]:
        """The median and the greatest of each figure. A time ends when the canvas has drawn the frame."""
        figures = []
        for _ in range(trials):
            before()
            wait_for(lambda: not self.canvas.isDrawing())
            pause(0.02)
            old, self.gaps, start, times = self._source(), [], time.perf_counter(), [0.0] * 3
            act()
            if is_live:
                stages = (
                    lambda old=old: (self.drawn or "") > (old or ""),
                    lambda: (
                        self.workspace.session.studio.is_painted
                        and self.drawn == str(self.workspace.session.studio.frame.path)
                    ),
                    lambda: self.preview.customProperty("pnn/settled") and self.drawn == self._source(),
                )
                for number, stage in enumerate(stages):
                    wait_for(stage)
                    times[number] = time.perf_counter() - start
                self.validate()
            else:
                pause(1)
            figures.append([*times, 1000 * max(self.gaps)])
        middles, worst = np.median(figures, axis=0), np.max(figures, axis=0)
        cells = [
            f"{one:.{digits}f}" + f" ({most:.{digits}f})" * (trials > 1) if most else ""
            for one, most, digits in zip(middles, worst, (2, 2, 1, 0))
        ]
        return [title, *cells]

    def _memory(self) -> list[tuple[int, int]]:
        """Each edit waits for its first frame, and every 50th for the validation too."""
        rows = []
        for number in range(1, EDITS + 1):
            old = self._source()
            self._label() if number % 2 else self.push("undo")
            wait_for(lambda old=old: self._source() != old)
            if number % 50 == 0:
                self.validate()
                rows.append(
                    (number, int(re.findall(r"VmRSS:\s*(\d+)", Path("/proc/self/status").read_text())[0]) // 1024)
                )
        return rows

    def _look(self, pixels_per_dot: float) -> None:
        width, height = (side * pixels_per_dot * self.raster.rasterUnitsPerPixelX() for side in SCREEN)
        self.canvas.setExtent(QgsRectangle.fromCenterAndSize(self.raster.extent().center(), width, height))
        self.canvas.refresh()

    def _pan(self) -> None:
        """To a place that it has not seen."""
        box, view = self.raster.extent().buffered(-self.canvas.extent().width() / 2), self.canvas.extent()
        while True:
            place = QgsPointXY(*self._somewhere(box))
            if not view.buffered(view.width() / 2).contains(place):
                break
        self.canvas.setCenter(place)
        self.canvas.refresh()

    def _label(self) -> None:
        self.key(Qt.Key(Qt.Key.Key_1 + int(self.random.integers(9))))
        box = self.canvas.extent().intersect(self.raster.extent())
        self.click(*self._somewhere(box.buffered(-box.height() / 20)))

    def _label_and_pause(self) -> None:
        self._label()
        pause(self.random.uniform(2, 4))

    def _somewhere(self, box: QgsRectangle) -> list[float]:
        return self.random.uniform([box.xMinimum(), box.yMinimum()], [box.xMaximum(), box.yMaximum()]).tolist()

    def _source(self) -> str | None:
        return self.preview and self.preview.source()

    def _start_drawing(self) -> None:
        self.drawing = self._source()

    def _finish_drawing(self) -> None:
        self.drawn = self.drawing

    def _beat(self) -> None:
        now, before, self.beat = time.perf_counter(), self.beat, time.perf_counter()
        self.gaps.append(now - before if before else 0)
