"""Takes the pictures of docs/tutorial-live.md: `scripts/run python scripts/pictures.py [LANGUAGE FOLDER]`."""

from __future__ import annotations

import sys
import tempfile
from pathlib import Path

from PIL import Image
from qgis.PyQt.QtCore import Qt
from qgis.PyQt.QtWidgets import QDockWidget

ROOT = Path(__file__).resolve().parents[1]
sys.path += [str(ROOT / "benchmarks"), str(ROOT / "scripts")]

from hands import Hands, in_desktop, pause  # noqa: E402

LAKE = 750_200, -2_815_500


def take(folder: str) -> None:
    desk = Hands()

    def picture(name: str) -> None:
        desk.validate()
        pause(0.5)
        path = f"{folder}/live_{name}.png"
        desk.window.grab().save(path)
        Image.open(path).convert("RGB").quantize(256, Image.Quantize.FASTOCTREE).save(path, optimize=True)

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


if __name__ == "__main__":
    language, target = sys.argv[1:] or ("en", str(ROOT / "docs"))
    with tempfile.TemporaryDirectory(dir=Path.home()) as profile:  # QGIS would mark layers under /tmp as temporary
        done = in_desktop(f"import pictures; pictures.take({target!r})", Path(profile), language, 120)
    sys.exit(done.stderr if done.returncode else None)
