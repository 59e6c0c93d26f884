"""Calls from a worker to the main thread, which alone may touch the project's layers."""

from __future__ import annotations

from collections.abc import Callable

from qgis.PyQt.QtCore import QCoreApplication, QObject, pyqtSignal, pyqtSlot


class _Caller(QObject):  # type: ignore[misc]
    asked = pyqtSignal(object)

    def __init__(self) -> None:
        super().__init__()
        self.moveToThread(QCoreApplication.instance().thread())
        self.asked.connect(self._call)

    @pyqtSlot(object)  # type: ignore[untyped-decorator]
    def _call(self, job: Callable[[], None]) -> None:
        job()


_caller = _Caller()


def on_main_thread(job: Callable[[], None]) -> None:
    """At once if this is the main thread. Otherwise the job is queued, and nothing waits for it."""
    _caller.asked.emit(job)
