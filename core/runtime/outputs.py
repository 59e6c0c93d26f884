"""Output files that are whole or absent."""

from __future__ import annotations

import errno
import os
import secrets
import shutil
import sqlite3
import zlib
from collections.abc import Callable, Iterable, Iterator
from contextlib import ExitStack, closing, contextmanager, suppress
from pathlib import Path
from typing import Union

from .errors import InputError

PathLike = Union[str, "os.PathLike[str]"]
STAGING = ".unfinished"
LOCK, STARTED = ".pnn-lock", ".pnn-started"  # in a staging folder
RASTER_SUFFIXES = (".tif", ".tiff")
# Files that describe an older output of the same name, and would misdescribe the new one.
RASTER_SIDECARS = (".aux.xml", ".ovr", ".msk", ".vat.dbf")
VECTOR_SIDECARS = {
    ".shp": (".qix", ".sbn", ".sbx", ".prj", ".cpg"),
    ".csv": (".csvt",),
    ".gpkg": (".gpkg-wal", ".gpkg-shm"),
}


class Outputs:
    """A run's files, written in hidden folders beside their places and moved there together.

    Stage every output before the long work, so that a place which cannot be written fails at once.
    """

    def __init__(self) -> None:
        self._inputs: list[Path] = []
        self._staged: dict[Path, Path] = {}
        self._replaced: list[Path] = []  # the staged files that are not shared
        self._deferred: list[Callable[[], None]] = []
        self._folders = ExitStack()

    def protect(self, inputs: Iterable[PathLike]) -> None:
        """Refuse any output, staged before or after, that is one of these files."""
        files = [Path(path) for path in inputs if os.path.isfile(path)]  # noqa: PTH113 (it takes any text)
        tables = [file.with_suffix(".dbf") for file in files if file.suffix.lower() == ".shp"]
        self._inputs += [*files, *filter(Path.is_file, tables)]
        for target in self._replaced:
            self._refuse_input(target)

    def _refuse_input(self, target: Path) -> None:
        for file in (target, target.with_suffix(".dbf")) if target.suffix.lower() == ".shp" else (target,):
            if file.exists() and any(map(file.samefile, self._inputs)):
                raise also_an_input(file)

    def stage(self, path: PathLike, shared: bool = False) -> Path:
        """Where to write the file meant for `path`. Files written beside it move with it.

        A `shared` file may be open, or hold inputs: the caller adds to it in a deferred step.
        """
        target = Path(path).resolve()
        if target in self._staged:
            raise InputError("Two outputs have the same name, '{path}'.", path=path)
        if not shared:
            self._refuse_input(target)
            self._replaced.append(target)
        if not target.parent.is_dir():
            raise InputError("The folder for the output '{path}' does not exist.", path=path)
        try:
            (_require_writable if shared else _require_replaceable)(target)
            folder = self._folders.enter_context(_staging_folder(target))
        except OSError as error:
            raise InputError(
                "The output '{path}' cannot be written ({reason}). "
                "Choose another place, or close the file if it is open.",
                path=path,
                reason=error.strerror,
            ) from error
        self._staged[target] = folder / target.name
        return self._staged[target]

    def stage_raster(self, path: PathLike) -> Path:
        if Path(path).suffix.lower() not in RASTER_SUFFIXES:
            raise InputError("Rasters are written as GeoTIFF, so the name '{path}' must end in .tif.", path=path)
        return self.stage(path)

    def defer(self, step: Callable[[], None]) -> None:
        """A change to something of the user's. It is made when the run has succeeded, before any file is moved."""
        self._deferred.append(step)

    def __enter__(self) -> Outputs:
        return self

    def __exit__(self, _: object, error: BaseException | None, trace: object) -> None:
        steps, self._deferred = self._deferred, []  # they hold whole tables
        with self._folders:
            if error is None:
                for target in self._replaced:  # one may have been opened meanwhile, and then none is replaced
                    _require_replaceable(target)
                for step in steps:
                    step()
                for target, staged in self._staged.items():
                    _move(staged, target, self._inputs)
                    _remove_litter(target)


def also_an_input(output: PathLike) -> InputError:
    return InputError("The output '{path}' is also an input. Choose another name.", path=output)


def _require_writable(file: Path) -> None:
    if file.exists() and not (file.is_file() and os.access(file, os.W_OK)):
        raise PermissionError(errno.EACCES, os.strerror(errno.EACCES), str(file))


def _require_replaceable(target: Path) -> None:
    companions = (".dbf", ".shx") if target.suffix.lower() == ".shp" else ()
    for file in filter(Path.exists, (target, *map(target.with_suffix, companions))):
        _require_writable(file)
        file.replace(file)  # on Windows this fails while another program holds the file


def _prefix(target: Path) -> str:
    """Not the name itself, which may be too long, and whose .xlsx would make GDAL take the folder for an archive."""
    return f".pnn-{zlib.crc32(os.fsencode(target.name)):08x}-"


@contextmanager
def _staging_folder(target: Path) -> Iterator[Path]:
    """It is locked while the run lives, which tells it from the litter of a killed one."""
    # Not `mkdtemp`: on Windows, files keep the private access rights that it gives its folder.
    folder = target.with_name(f"{_prefix(target)}{secrets.token_hex(4)}{STAGING}")
    folder.mkdir()
    try:
        with _lock(folder):
            (folder / STARTED).touch()
            yield folder
    finally:
        shutil.rmtree(folder, ignore_errors=True)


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


def _remove_litter(target: Path) -> None:
    for folder in target.parent.glob(f"{_prefix(target)}*{STAGING}"):
        if os.path.exists(folder / STARTED):  # noqa: PTH110 (another user's folder may be unreadable)
            with _lock(folder) as abandoned:
                pass  # Windows removes no open file
            if abandoned:
                shutil.rmtree(folder, ignore_errors=True)


def _move(staged: Path, target: Path, inputs: Iterable[Path]) -> None:
    sidecars = [file for file in staged.parent.iterdir() if file.name not in (staged.name, LOCK, STARTED)]
    is_raster = target.suffix.lower() in RASTER_SUFFIXES
    if staged.exists():
        staged.replace(target)
        for suffix in RASTER_SIDECARS if is_raster else ():
            Path(f"{target}{suffix}").unlink(missing_ok=True)
        for suffix in VECTOR_SIDECARS.get(target.suffix.lower(), ()):
            target.with_suffix(suffix).unlink(missing_ok=True)
    elif not sidecars:
        return
    # `site.qml` serves `site.tif` and `site.gpkg` alike. An input's, or one of the other kind, is not ours to replace.
    style = target.with_suffix(".qml")
    if any(file.resolve().with_suffix(".qml") == style for file in inputs) or (
        style.is_file() and (b"<rasterrenderer" in style.read_bytes()) != is_raster
    ):
        sidecars = [file for file in sidecars if file.suffix != ".qml"]
    elif is_raster:
        style.unlink(missing_ok=True)
    for file in sidecars:
        file.replace(target.with_name(file.name))
