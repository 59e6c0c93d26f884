"""Finished outputs on their way into place: all of them arrive or none, and no file is lost."""

from __future__ import annotations

import os
import secrets
import shutil
import time
from collections.abc import Callable, Container, Iterable, Iterator, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path

from .errors import InputError, listing
from .i18n import tr, worded
from .moves import Move, patiently, require_writable, undo
from .sidecars import has_foreign_style, is_raster, style_of, with_sidecars
from .staging import Staging, discard, remove_litter


class Delivery:
    """The moves of one output. Of one that is `merged` into the file in its place, only the sidecars move."""

    def __init__(self, staging: Staging, merged: bool) -> None:
        self.staging, self._merged, self._written = staging, merged, staging.written()
        self._leaving: list[Move] = []
        self._arriving: list[Move] = []

    def plan(self, taken_styles: Container[Path]) -> list[Path]:
        """Gives the places that will change."""
        staging, target, style = self.staging, self.staging.target, style_of(self.staging.target)
        new = {target.with_name(file.name): file for file in self._written}
        if self._merged:
            del new[target]
        older = with_sidecars(target) if target in new else []
        if style in new or (target in new and is_raster(target)):
            with writing(style):
                if style in taken_styles or has_foreign_style(target):
                    new.pop(style, None)
                else:
                    older.append(style)
        places = list(dict.fromkeys([*older, *new]))
        self._leaving = [Move(place, staging.older / place.name) for place in places if os.path.lexists(place)]
        self._arriving = [Move(file, place) for place, file in new.items()]
        return places

    def make_room(self) -> None:
        for move in self._leaving:
            with writing(move.source):
                require_writable(move.source)
                self.staging.older.mkdir(exist_ok=True)
                move.make()

    def move_in(self) -> None:
        for move in self._arriving:
            with writing(move.destination):
                move.make()

    def roll_back(self) -> None:
        """It stops at a file that stays held, so that older sidecars never come to lie beside a new file."""
        with suppress(OSError):
            undo([*self._leaving, *self._arriving])
            if self.staging.older.exists():
                patiently(os.rmdir, self.staging.older)

    @property
    def has_displaced(self) -> bool:
        return any(os.path.lexists(move.destination) for move in self._leaving)

    def finished(self) -> list[Path]:
        """The new files, wherever they are now."""
        moved = {move.source: move.destination for move in self._arriving if move.is_made}
        return [moved.get(file, file) for file in self._written]


def deliver(deliveries: Sequence[Delivery], steps: Iterable[Callable[[], None]], inputs: Iterable[Path]) -> None:
    """The `steps` cannot be undone, so they come last. The style of an input is not ours to replace."""
    taken = {style_of(file.resolve()) for file in inputs}
    try:
        for delivery in deliveries:
            taken.update(delivery.plan(taken))
        # All older files leave before a new one comes, so that a busy name is found before anything new is seen.
        for delivery in deliveries:
            delivery.make_room()
        for delivery in deliveries:
            delivery.move_in()
        for step in steps:
            step()
    except BaseException as error:
        for delivery in reversed(deliveries):
            delivery.roll_back()
        if not isinstance(error, (InputError, OSError)):
            raise
        raise InputError(worded(str(error), *_whereabouts(deliveries))) from error
    for delivery in deliveries:
        discard(delivery.staging.older)
        remove_litter(delivery.staging.target)


@contextmanager
def writing(path: object) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise InputError(
            "The output '{path}' cannot be written ({reason}). Choose another place, or close the file if it is open.",
            path=path,
            reason=error.strerror,
        ) from error


def _whereabouts(deliveries: Sequence[Delivery]) -> Iterator[str]:
    name = f"pnn-finished-{time.strftime('%Y%m%d-%H%M')}-{secrets.token_hex(2)}"
    if kept := dict.fromkeys(_keep(delivery, name) for delivery in deliveries if delivery.finished()):
        yield tr("The finished files are kept in {folders}.", folders=listing(kept, len(kept)))
    if older := [delivery.staging.older for delivery in deliveries if delivery.has_displaced]:
        yield tr("Older files that could not be put back are in {folders}.", folders=listing(older, len(older)))


def _keep(delivery: Delivery, name: str) -> Path:
    """In a folder of this name beside the output, or failing that where it was written."""
    folder = delivery.staging.target.with_name(name)
    copies = {file: folder / file.name for file in delivery.finished() if not (folder / file.name).exists()}
    try:
        folder.mkdir(exist_ok=True)
        for file, copy in copies.items():  # a held file cannot be moved, but it can mostly be read
            patiently(shutil.copytree if file.is_dir() else shutil.copyfile, file, copy)
    except OSError:
        delivery.staging.spare()
        with suppress(OSError):
            for copy in copies.values():
                copy.unlink(missing_ok=True)
            folder.rmdir()  # unless it holds other outputs
        return delivery.staging.folder
    return folder
