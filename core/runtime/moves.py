"""Moving files that another program may hold, as virus scanners and sync clients do on Windows."""

from __future__ import annotations

import errno
import os
from collections.abc import Callable, Sequence
from pathlib import Path
from time import sleep
from typing import NamedTuple, TypeVar

Result = TypeVar("Result")
PAUSES = (0.02, 0.04, 0.08, 0.16, 0.2, *[0.5] * 9)  # 5 seconds in all
# On Windows, a folder is not empty until whoever holds a deleted file has let go of it.
BUSY = (errno.EACCES, errno.EBUSY, errno.ENOTEMPTY)


def patiently(action: Callable[..., Result], *paths: Path) -> Result:
    """Try again while a file is busy, and fail if it stays so."""
    for pause in PAUSES:
        try:
            return action(*paths)
        except OSError as error:
            if error.errno not in BUSY:
                raise
        sleep(pause)
    return action(*paths)


class Move(NamedTuple):
    source: Path
    destination: Path

    def make(self) -> None:
        patiently(os.replace, self.source, self.destination)

    @property
    def is_made(self) -> bool:
        """Asked of the disk, since an interrupt could come between a move and any note of it."""
        return os.path.lexists(self.destination) and not os.path.lexists(self.source)


def undo(moves: Sequence[Move]) -> None:
    """Those that were made, from the last to the first. No file is overwritten."""
    for move in reversed(moves):
        if move.is_made:
            Move(move.destination, move.source).make()


def require_writable(file: Path) -> None:
    if file.exists() and not (file.is_file() and os.access(file, os.W_OK)):
        raise PermissionError(errno.EACCES, os.strerror(errno.EACCES), str(file))


def require_free(file: Path) -> None:
    """Windows refuses even this move while a program has the file open."""
    Move(file, file).make()
