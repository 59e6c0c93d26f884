"""Output files that are whole or absent."""

from __future__ import annotations

import os
from collections.abc import Callable, Iterable
from contextlib import ExitStack
from functools import partial
from pathlib import Path
from typing import Union

from .delivery import Delivery, deliver, writing
from .errors import InputError
from .moves import require_free, require_writable
from .sidecars import is_raster, with_sidecars
from .staging import Staging

PathLike = Union[str, "os.PathLike[str]"]


class Outputs:
    """A run's files, written in hidden folders beside their places and moved there together.

    Stage every output before the long work, so that a place which cannot be written fails at once.
    """

    def __init__(self, open_files: Iterable[Path] = ()) -> None:
        """The caller has `open_files` open, and closes them in time. So they are not refused for being busy."""
        self.replaced: list[Path] = []  # the outputs that are not merged
        self._open_files = set(open_files)
        self._inputs: list[Path] = []
        self._staged: dict[Path, Staging] = {}
        self._merges: dict[Path, Callable[[Path, Path], None]] = {}
        self._deferred: list[Callable[[], None]] = []
        self._folders = ExitStack()

    def protect(self, inputs: Iterable[PathLike]) -> None:
        """Refuse any output, staged before or after, that is one of these files."""
        files = [Path(path) for path in inputs if os.path.isfile(path)]  # noqa: PTH113 (it takes any text)
        tables = [file.with_suffix(".dbf") for file in files if file.suffix.lower() == ".shp"]
        self._inputs += [*files, *filter(Path.is_file, tables)]
        for target in self.replaced:
            self._refuse_input(target)

    def _refuse_input(self, target: Path) -> None:
        for file in (target, target.with_suffix(".dbf")) if target.suffix.lower() == ".shp" else (target,):
            if file.exists() and any(map(file.samefile, self._inputs)):
                raise also_an_input(file)

    def stage(self, path: PathLike, merge: Callable[[Path, Path], None] | None = None) -> Path:
        """Where to write the file meant for `path`. Files written beside it move with it.

        With `merge`, a file in that place is not replaced, so it may be open or hold inputs. `merge(staged, target)`
        adds to it, as a deferred step.
        """
        target = Path(path).resolve()
        if target in self._staged:
            raise InputError("Two outputs have the same name, '{path}'.", path=path)
        if merge:
            self._merges[target] = merge
        else:
            self._refuse_input(target)
            self.replaced.append(target)
        if not target.parent.is_dir():
            raise InputError("The folder for the output '{path}' does not exist.", path=path)
        for file in [target] if merge else with_sidecars(target):
            with writing(file):
                require_writable(file)
                if not merge and target not in self._open_files:
                    require_free(file)
        with writing(path):
            self._staged[target] = self._folders.enter_context(Staging(target))
        return self._staged[target].file

    def stage_raster(self, path: PathLike) -> Path:
        if not is_raster(Path(path)):
            raise InputError("Rasters are written as GeoTIFF, so the name '{path}' must end in .tif.", path=path)
        return self.stage(path)

    def defer(self, step: Callable[[], None]) -> None:
        """A change that cannot be undone. It is made once the files are in place, and if it fails they go back."""
        self._deferred.append(step)

    def __enter__(self) -> Outputs:
        return self

    def __exit__(self, _: object, error: BaseException | None, trace: object) -> None:
        steps, self._deferred = self._deferred, []  # they hold whole tables
        with self._folders:
            if error is None:
                merges = {
                    target: partial(merge, staged, target)
                    for target, merge in self._merges.items()
                    if target.exists() and (staged := self._staged[target].file).exists()
                }
                deliveries = [Delivery(staging, target in merges) for target, staging in self._staged.items()]
                deliver(deliveries, [*merges.values(), *steps], self._inputs)


def also_an_input(output: PathLike) -> InputError:
    return InputError("The output '{path}' is also an input. Choose another name.", path=output)
