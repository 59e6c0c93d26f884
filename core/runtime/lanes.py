"""Jobs in the background, which may be overtaken by what the user does next."""

from __future__ import annotations

import os
import sys
import threading
from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor, wait

from .errors import Cancelled
from .feedback import Feedback

NICENESS = 7
Job = Callable[[Feedback], object]


class Lane:
    """One thread, which does its jobs in turn. They stand still while the lane that it `yields_to` is busy."""

    def __init__(self, failed: Callable[[Exception], None], yields_to: Lane | None = None) -> None:
        self._failed, self._yields_to = failed, yields_to
        self._thread, self._lock = ThreadPoolExecutor(1, "pnn_lane", _give_way), threading.RLock()
        self._stale, self._is_closed = threading.Event(), False
        self._last: list[Future[None]] = []

    def submit(self, job: Job) -> None:
        with self._lock:
            if not self._is_closed:
                self._last = [self._thread.submit(self._run, job, self._stale)]

    def cancel(self) -> None:
        """All jobs so far."""
        with self._lock:
            self._stale.set()
            self._stale = threading.Event()

    def overtake(self, job: Job) -> None:
        with self._lock:
            self.cancel()
            self.submit(job)

    def close(self) -> None:
        """It waits for the job at work to see that it is cancelled."""
        with self._lock:
            self._is_closed = True
            self.cancel()
        self._thread.shutdown()

    def _run(self, job: Job, stale: threading.Event) -> None:
        def is_cancelled() -> bool:
            while self._yields_to and not stale.is_set() and wait(self._yields_to._last, 0).not_done:
                stale.wait(0.02)
            return stale.is_set()

        feedback = Feedback(is_cancelled=is_cancelled)
        try:
            feedback.check()
            job(feedback)
        except Cancelled:
            pass
        except Exception as error:
            if not stale.is_set():
                self._failed(error)


def _give_way() -> None:
    """To the interface. Only on Linux is this a matter of the thread, and of those that it starts."""
    if sys.platform == "linux":
        os.nice(NICENESS)
