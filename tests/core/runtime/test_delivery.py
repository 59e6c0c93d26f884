"""Outputs arrive all together or not at all, whatever another program holds, and no file is lost."""

import errno
import os
import shutil
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest

from pnn_classifier import PNN, load
from pnn_classifier.core.runtime import InputError, moves
from pnn_classifier.core.runtime.outputs import Outputs

from support import read_raster

SIDECARS = {
    "model.pnn": [],
    "map.tif": ["map.tif.aux.xml", "map.qml"],
    "plots.shp": ["plots.dbf", "plots.shx"],
}
NAMES = [name for output, sidecars in SIDECARS.items() for name in (output, *sidecars)]
NEW = {name: f"new {name} <rasterrenderer>" for name in NAMES}
OLDER = {name: f"older {name} <rasterrenderer>" for name in [*NAMES, "map.tif.ovr", "plots.qix"]}


class Holds:
    """Another program's open files. Where the system does not mind them, what Windows would refuse is refused.

    No time passes in a pause between tries, and a brief hold lasts for two.
    """

    def __init__(self, monkeypatch):
        self._files, self._brief, self._pauses = {}, [], 0
        monkeypatch.setattr(moves, "sleep", self._pause)
        if sys.platform != "win32":
            for name in ("replace", "unlink"):
                monkeypatch.setattr(os, name, self._refusing(getattr(os, name)))

    def hold(self, path, briefly=False):
        self._files[path] = path.open("rb")
        self._brief += [path] * briefly

    def release(self, *paths):
        for path in paths or list(self._files):
            self._files.pop(path).close()

    def _pause(self, seconds):
        self._pauses += 1
        if self._brief and self._pauses % 2 == 0:
            self.release(self._brief.pop(0))

    def _refusing(self, function):
        def checked(*paths, dir_fd=None):
            held = {os.fstat(file.fileno()).st_ino for file in self._files.values()}
            for path in paths:
                if os.access(path, os.F_OK, dir_fd=dir_fd) and os.stat(path, dir_fd=dir_fd).st_ino in held:
                    raise PermissionError(errno.EACCES, "It is used by another process", str(path))
            return function(*paths) if dir_fd is None else function(*paths, dir_fd=dir_fd)

        return checked


@pytest.fixture
def holds(monkeypatch):
    holds = Holds(monkeypatch)
    yield holds
    holds.release()


@pytest.fixture
def folder(tmp_path):
    for name, text in OLDER.items():
        (tmp_path / name).write_text(text)
    return tmp_path.resolve()


def files_in(folder):
    return {path.name: path.is_file() and path.read_text() for path in folder.iterdir()}


def write(outputs, folder):
    """The staged files by name."""
    staged = {}
    for output, sidecars in SIDECARS.items():
        beside = outputs.stage(folder / output).parent
        staged.update({name: beside / name for name in (output, *sidecars)})
    for name, path in staged.items():
        path.write_text(NEW[name])
    return staged


def rerun(folder):
    with Outputs() as outputs:
        write(outputs, folder)


def named(failure, folder, pattern="pnn-finished-*"):
    [found] = folder.glob(pattern)
    assert f"'{found}'" in str(failure.value)
    return found


def fail():
    raise InputError("The server is down.")


HELD = [*(("staged", name) for name in NEW), *(("older", name) for name in OLDER)]


@pytest.mark.parametrize(("which", "name"), HELD)
def test_a_brief_hold_is_waited_out(folder, holds, which, name):
    with Outputs() as outputs:
        staged = write(outputs, folder)
        holds.hold(staged[name] if which == "staged" else folder / name, briefly=True)
    assert files_in(folder) == NEW


@pytest.mark.parametrize(("which", "name"), HELD)
def test_a_long_hold_leaves_the_older_files_and_the_new_ones_are_kept_for_good(folder, holds, which, name):
    with pytest.raises(InputError) as failure, Outputs() as outputs:
        staged = write(outputs, folder)
        holds.hold(staged[name] if which == "staged" else folder / name)
    kept = named(failure, folder)
    assert f"'{folder / name}' cannot be written" in str(failure.value)
    assert {name: text for name, text in files_in(folder).items() if name[0] != "."} == {**OLDER, kept.name: False}
    holds.release()
    rerun(folder)
    assert files_in(folder) == {**NEW, kept.name: False} and files_in(kept) == NEW


@pytest.mark.parametrize("name", ["map.tif", "map.tif.ovr", "plots.dbf"])
def test_before_the_work_only_a_long_hold_is_refused(folder, holds, name):
    holds.hold(folder / name)
    with pytest.raises(InputError, match=f"{name}' cannot be written"), Outputs() as outputs:
        write(outputs, folder)
        pytest.fail("the work was done")
    assert files_in(folder) == OLDER
    holds.release()
    holds.hold(folder / name, briefly=True)
    rerun(folder)
    assert files_in(folder) == NEW


def test_the_caller_may_hold_a_file_until_the_move(folder, holds):
    for name in ("plots.shp", "plots.dbf"):
        holds.hold(folder / name)
    with Outputs(open_files=[folder / "plots.shp"]) as outputs:
        write(outputs, folder)
        holds.release()
    assert files_in(folder) == NEW


@pytest.mark.parametrize("briefly", [True, False])
def test_a_held_file_of_a_failed_run_is_removed_then_or_by_the_next(folder, holds, briefly):
    with pytest.raises(ZeroDivisionError), Outputs() as outputs:
        holds.hold(write(outputs, folder)["map.tif"], briefly)
        raise ZeroDivisionError
    assert (files_in(folder) == OLDER) == briefly
    rerun(folder)  # while it is still held
    holds.release()
    rerun(folder)
    assert files_in(folder) == NEW


def test_a_replaced_file_that_is_held_is_removed_by_the_next_run(folder, holds):
    with Outputs() as outputs:
        write(outputs, folder)
        outputs.defer(lambda: holds.hold(*folder.glob("*.older/map.tif")))
    assert NEW.items() < files_in(folder).items()
    holds.release()
    rerun(folder)
    assert files_in(folder) == NEW


def test_what_cannot_be_undone_waits_until_all_files_are_in_place(folder, holds):
    (folder / "work.gpkg").write_text("layers")
    with pytest.raises(InputError) as failure, Outputs() as outputs:
        outputs.defer(pytest.fail)
        outputs.stage(folder / "work.gpkg", merge=lambda *_: pytest.fail()).write_text("a layer")
        holds.hold(write(outputs, folder)["plots.shp"])
    assert files_in(named(failure, folder)) == {**NEW, "work.gpkg": "a layer"}


@pytest.mark.parametrize("exists", [True, False])
def test_a_file_is_merged_only_into_one_that_is_there_by_then(tmp_path, exists):
    with Outputs() as outputs:
        staged = outputs.stage(tmp_path / "work.gpkg", merge=lambda _, target: target.write_text("merged"))
        staged.write_text("alone")
        staged.with_suffix(".qml").write_text("style")
        if exists:
            (tmp_path / "work.gpkg").touch()
    assert files_in(tmp_path) == {"work.gpkg": "merged" if exists else "alone", "work.qml": "style"}


def test_a_failed_step_takes_the_files_back(folder):
    with pytest.raises(InputError, match="The server is down") as failure, Outputs() as outputs:
        write(outputs, folder)
        outputs.defer(fail)
    kept = named(failure, folder)
    assert files_in(folder) == {**OLDER, kept.name: False} and files_in(kept) == NEW


@pytest.mark.parametrize("name", ["map.tif", "map.tif.aux.xml"])
def test_a_hold_during_the_roll_back_loses_neither_map(folder, holds, name):
    with pytest.raises(InputError) as failure, Outputs() as outputs:
        write(outputs, folder)
        outputs.defer(lambda: holds.hold(folder / name))
        outputs.defer(fail)
    assert (folder / "model.pnn").read_text() == OLDER["model.pnn"] and not (folder / "map.tif.ovr").exists()
    holds.release()
    rerun(folder)
    assert files_in(named(failure, folder)) == NEW
    assert files_in(named(failure, folder, "*.older")) == {name: OLDER[name] for name in OLDER if "map" in name}


def test_without_room_for_a_copy_the_files_are_kept_where_they_were_written(folder, monkeypatch):
    def fill_the_disk(_, copy):
        copy.write_text("a part")
        raise OSError(errno.ENOSPC, "No space left")

    monkeypatch.setattr(shutil, "copyfile", fill_the_disk)
    with pytest.raises(InputError) as failure, Outputs() as outputs:
        staged = write(outputs, folder)
        outputs.defer(fail)
    rerun(folder)
    assert {name: path.read_text() for name, path in staged.items()} == NEW
    assert all(f"'{path.parent}'" in str(failure.value) for path in staged.values())
    assert not any(folder.glob("pnn-finished-*"))


def test_outputs_are_kept_beside_their_own_places(tmp_path):
    with pytest.raises(InputError) as failure, Outputs() as outputs:
        for name in "ab":
            (tmp_path / name).mkdir()
            outputs.stage(tmp_path / name / "map.tif").write_text(name)
        outputs.defer(fail)
    assert [files_in(named(failure, tmp_path.resolve() / name)) for name in "ab"] == [
        {"map.tif": "a"},
        {"map.tif": "b"},
    ]


def test_a_folder_that_took_the_name_meanwhile_is_left_alone(tmp_path):
    with pytest.raises(InputError, match="are kept"), Outputs() as outputs:
        outputs.stage(tmp_path / "map.tif").touch()
        (tmp_path / "map.tif" / "notes").mkdir(parents=True)
    assert (tmp_path / "map.tif" / "notes").is_dir()


def test_of_two_outputs_with_one_style_the_first_has_it(folder):
    with Outputs() as outputs:
        write(outputs, folder)
        second = outputs.stage(folder / "map.tiff")
        for file in (second, second.with_suffix(".qml")):
            file.write_text("second")
    assert files_in(folder) == {**NEW, "map.tiff": "second"}


def stopping(count, stop):
    """`os.replace`, which stops the run after this many moves."""
    made, replace = [], os.replace

    def counted(source, destination):
        replace(source, destination)
        if source != destination:
            made.append(source)
            if len(made) == count:
                stop()

    return counted


def interrupt():
    raise KeyboardInterrupt


@pytest.mark.parametrize("count", range(1, len(OLDER) + len(NEW) + 1))
def test_an_interrupt_after_any_move_leaves_the_older_files(folder, monkeypatch, count):
    monkeypatch.setattr(os, "replace", stopping(count, interrupt))
    with pytest.raises(KeyboardInterrupt):
        rerun(folder)
    assert files_in(folder) == OLDER


def killed_run(folder, count):
    os.replace = stopping(count, lambda: os._exit(9))
    with Outputs() as outputs:
        write(outputs, Path(folder))
        outputs.defer(fail)


@pytest.mark.parametrize("count", [3, 12, 18, 24], ids=["making room", "moving in", "moving out", "putting back"])
def test_a_kill_during_the_moves_mixes_no_sidecars_and_loses_no_older_file(folder, count):
    code = (
        f"import sys; sys.path = {sys.path!r}; import {__name__} as tests; tests.killed_run({str(folder)!r}, {count})"
    )
    assert subprocess.run([sys.executable, "-c", code]).returncode == 9
    in_place = {name: text for name, text in files_in(folder).items() if text}
    for output in SIDECARS:
        assert len({text.split()[0] for name, text in in_place.items() if name[:3] == output[:3]}) < 2
    rerun(folder)
    aside = {path.name: path.read_text() for path in folder.glob("pnn-*.older/*")}
    assert {**in_place, **aside} == OLDER and not any(folder.glob(".*"))


@pytest.fixture
def estimator(scene):
    return PNN(sigma=1).fit([scene.bands[:, row, column] for row, column in scene.cells], scene.labels)


def test_a_model_is_saved_over_one_that_is_held_briefly(estimator, tmp_path, holds):
    (tmp_path / "model.pnn").touch()
    holds.hold(tmp_path / "model.pnn", briefly=True)
    estimator.save(tmp_path / "model.pnn")
    assert list(load(tmp_path / "model.pnn").classes_) == list(estimator.classes_)


def test_a_map_whose_name_became_busy_is_kept(estimator, scene, holds, monkeypatch):
    path, protect = scene.folder / "map.tif", Outputs.protect
    path.write_text("older")
    monkeypatch.setattr(Outputs, "protect", lambda *arguments: (holds.hold(path), protect(*arguments)))
    with pytest.raises(InputError) as failure:
        estimator.map_raster(scene.raster, path, confidence=scene.folder / "sure.tif")
    kept = named(failure, scene.folder.resolve())
    assert np.array_equal(read_raster(kept / "map.tif"), scene.truth) and (kept / "sure.tif").exists()
    assert path.read_text() == "older" and not (scene.folder / "sure.tif").exists()
