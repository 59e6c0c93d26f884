"""The folders that a run makes beside an output, and their removal.

`.pnn-….unfinished` is where the output is written, and `pnn-….older` holds what it replaces during the move.
A later run removes only a folder that is marked as disposable and is not locked.
"""

from __future__ import annotations

import os
import secrets
import shutil
import sqlite3
import zlib
from collections.abc import Iterator
from contextlib import ExitStack, closing, contextmanager, suppress
from pathlib import Path

from .moves import patiently

LOCK, DISPOSABLE = ".pnn-lock", ".pnn-started"


class Staging:
    """It is locked while the run lives, which tells it from the litter of a killed one."""

    def __init__(self, target: Path) -> None:
        name = f"{_prefix(target)}{secrets.token_hex(4)}"
        self.target = target
        self.folder, self.older = target.with_name(f".{name}.unfinished"), target.with_name(f"{name}.older")
        self.file = self.folder / target.name
        self._lock, self._is_spared = ExitStack(), False

    def __enter__(self) -> Staging:
        self.folder.mkdir()  # not `mkdtemp`: on Windows, files keep the private access rights that it gives its folder
        self._lock.enter_context(_lock(self.folder))
        _mark_disposable(self.folder)
        return self

    def __exit__(self, *_: object) -> None:
        self._lock.close()
        if not self._is_spared:
            discard(self.folder)

    def written(self) -> list[Path]:
        """The sidecars, and then the output itself."""
        files = (file for file in self.folder.iterdir() if file.name not in (LOCK, DISPOSABLE))
        return sorted(files, key=lambda file: (file == self.file, file))

    def spare(self) -> None:
        """Neither this run nor a later one will remove the folder."""
        self._is_spared = True
        with suppress(OSError):
            patiently(os.unlink, self.folder / DISPOSABLE)


def discard(folder: Path) -> None:
    """It never fails: what stays held is left to a later run."""
    try:
        if folder.exists():
            patiently(shutil.rmtree, folder)
    except OSError:
        _sweep(folder)


def remove_litter(target: Path) -> None:
    """What earlier runs to this name have left."""
    for folder in target.parent.glob(f"*{_prefix(target)}*"):
        if os.path.exists(folder / DISPOSABLE):  # noqa: PTH110 (another user's folder may be unreadable)
            with _lock(folder) as abandoned:
                pass  # Windows removes no open file
            if abandoned:
                _sweep(folder)


def _sweep(folder: Path) -> None:
    shutil.rmtree(folder, ignore_errors=True)
    _mark_disposable(folder)  # if it is still there


def _mark_disposable(folder: Path) -> None:
    with suppress(OSError):
        (folder / DISPOSABLE).touch()


def _prefix(target: Path) -> str:
    """Not the name itself, which may be too long, and whose .xlsx would make GDAL take the folder for an archive."""
    return f"pnn-{zlib.crc32(os.fsencode(os.path.normcase(target.name))):08x}-"


@contextmanager
def _lock(folder: Path) -> Iterator[bool]:
    """Whether it was free. SQLite's lock holds among threads and processes on every system, and dies with its owner."""
    with ExitStack() as held:
        taken = False
        with suppress(sqlite3.Error):
            connection = held.enter_context(closing(sqlite3.connect(folder / LOCK, timeout=0)))
            connection.executescript("PRAGMA journal_mode = OFF; BEGIN EXCLUSIVE")
            taken = True
        yield taken
