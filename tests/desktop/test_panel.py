"""The live panel in the desktop of QGIS. The checks of `at_the_desk/` run inside it, all in one start."""

import re
import shutil
from pathlib import Path

import pytest

from hands import NEEDS_X, in_desktop

pytestmark = pytest.mark.skipif(NEEDS_X and not shutil.which("xvfb-run"), reason="this QGIS needs Xvfb")

DESK = Path(__file__).with_name("at_the_desk")
CHECKS = [
    f"{path.name}::{name}"
    for path in sorted(DESK.glob("check_*.py"))
    for name in re.findall(r"^def (test_\w+)", path.read_text(encoding="utf-8"), re.MULTILINE)
]


@pytest.fixture(scope="module")
def desktop(tmp_path_factory):
    folder = tmp_path_factory.mktemp("desktop")
    options = ["-v", "-p", "no:pytest_qgis", "-p", "no:cacheprovider", "--noconftest", "-p", "desk", "--capture=sys"]
    options += [f"--basetemp={folder / 'checks'}", *map(str, sorted(DESK.glob("check_*.py")))]
    code = (
        f"import sys, pytest; sys.path.append({str(DESK)!r}); pytest.main({options!r}); import desk; desk.Desk().quit()"
    )
    return in_desktop(code, folder)


@pytest.mark.parametrize("check", CHECKS)
def test_at_the_desk(desktop, check):
    outcomes = set(re.findall(rf"{check}\b\S* ([A-Z]+)", desktop.stdout))
    assert outcomes == {"PASSED"}, desktop.stdout + desktop.stderr


def test_qgis_ends_well_after_them(desktop):
    assert desktop.returncode == 0, desktop.stderr


def test_qgis_in_russian_can_be_quit_in_the_middle_of_an_update(tmp_path):
    code = """
import hands
desk = hands.Hands()
desk.action("live_sample").trigger()
desk.settle()
print(ascii([desk.panel.windowTitle(), desk.preview.name()]))
desk.click(*desk.canvas.center())
hands.wait_for(lambda: not desk.workspace.session.studio.lesson.is_final)
hands.pause(0.5)
desk.quit()
"""
    done = in_desktop(code, tmp_path, "ru", timeout=120)
    assert done.returncode == 0 and "Traceback" not in done.stderr, done.stderr
    assert ascii(["Интерактивная разметка", "Предпросмотр"]) in done.stdout
