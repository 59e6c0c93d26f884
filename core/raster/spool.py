"""Arrays that wait on the disk for a later pass."""

from __future__ import annotations

import math
import os
from collections.abc import Iterator, Sequence
from contextlib import suppress
from tempfile import SpooledTemporaryFile, gettempdir
from typing import Any

import numpy as np

from ..numerics import Array
from ..runtime import InputError

IN_MEMORY = 2**20  # bytes, so that a small map makes no files


class Spool:
    """A list of records, each of several arrays, in a temporary file that is gone once it is closed."""

    def __init__(self) -> None:
        self._file = SpooledTemporaryFile(IN_MEMORY)  # noqa: SIM115 (see `close`)
        self._records: list[tuple[int, list[tuple[Any, ...]]]] = []  # where each begins, and its shapes and types

    def __len__(self) -> int:
        return len(self._records)

    def __iter__(self) -> Iterator[list[Array]]:
        return map(self.__getitem__, range(len(self)))

    def __getitem__(self, number: int) -> list[Array]:
        """The arrays cannot be changed."""
        start, layouts = self._records[number]
        self._file.seek(start)
        return [
            np.frombuffer(self._file.read(math.prod(shape) * dtype.itemsize), dtype).reshape(shape)
            for shape, dtype in layouts
        ]

    def append(self, arrays: Sequence[Array]) -> None:
        try:
            self._file.seek(0, os.SEEK_END)
            self._records.append((self._file.tell(), [(array.shape, array.dtype) for array in arrays]))
            for array in arrays:
                self._file.write(array.ravel().data)
            self._file.flush()
        except OSError as error:
            raise InputError(
                "A temporary file could not be written in '{folder}'. Is the disk full? ({reason})",
                folder=gettempdir(),
                reason=error.strerror,
            ) from error

    def close(self) -> None:
        with suppress(OSError):  # what a full disk has refused is tried once more
            self._file.close()
