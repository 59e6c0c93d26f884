"""Work spread over the cores. numpy and GDAL release the interpreter lock, so threads do."""

from __future__ import annotations

import os
import threading
from collections import deque
from collections.abc import Callable, Generator, Sequence
from concurrent.futures import Future, ThreadPoolExecutor, wait
from typing import TypeVar

from .feedback import Feedback

Item = TypeVar("Item")
Result = TypeVar("Result")
MOST_THREADS = 16  # each holds memory, and more would mostly wait for the interpreter


def core_count() -> int:
    """The cores that this process may use, which in a container is fewer than the machine's."""
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
    return min(cores, MOST_THREADS)


def in_parallel(
    work: Callable[[Item, Feedback], Result], items: Sequence[Item], feedback: Feedback, threads: int = 0
) -> Generator[Result, None, None]:
    """The results of `work` on each item, in order, with only a few in memory at a time.

    Progress is reported from the calling thread, as QGIS requires. Closing the generator stops
    the workers and waits for them.
    """
    threads = threads or core_count()
    stopped = threading.Event()
    running: dict[int, float] = {}

    def run(number: int) -> Result:
        part = Feedback(
            lambda done: running.update({number: done}), lambda: stopped.is_set() or feedback.is_cancelled()
        )
        part.check()
        return work(items[number], part)

    with ThreadPoolExecutor(threads) as pool:
        waiting: deque[Future[Result]] = deque()
        try:
            for number in range(len(items)):
                ahead = range(number + len(waiting), min(number + threads + 2, len(items)))
                waiting.extend(pool.submit(run, later) for later in ahead)
                while not wait([waiting[0]], timeout=0.1).done:
                    feedback.step((number + sum(running.copy().values())) / len(items))
                running.pop(number, None)
                feedback.step((number + 1 + sum(running.copy().values())) / len(items))
                yield waiting.popleft().result()
        finally:
            stopped.set()


class Override:
    """A setting of the whole process has another value while any thread is within this context."""

    def __init__(self, read: Callable[[], int], write: Callable[[int], object], value: int) -> None:
        self._read, self._write, self._value = read, write, value
        self._lock, self._users, self._before = threading.Lock(), 0, 0

    def __enter__(self) -> None:
        with self._lock:
            if not self._users:
                self._before = self._read()
                self._write(self._value)
            self._users += 1

    def __exit__(self, *_: object) -> None:
        with self._lock:
            self._users -= 1
            if not self._users:
                self._write(self._before)
