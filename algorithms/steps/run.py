"""One run of an algorithm: its values, its inputs and its outputs."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import AbstractContextManager, ExitStack, contextmanager
from typing import Any, TypeVar

from ... import core
from ...core.runtime import Feedback
from ..layers.destinations import Destinations
from ..layers.inputs import Inputs
from ..parameters.values import Values

Opened = TypeVar("Opened")
OpenedStack = TypeVar("OpenedStack", bound="core.Stack")


class Run:
    def __init__(self, algorithm: Any, parameters: dict[str, Any], context: Any, feedback: Any) -> None:
        """On the main thread, which alone may touch the project's layers."""
        self.feedback = Feedback(
            lambda done: feedback.setProgress(max(100 * done, feedback.progress())),
            feedback.isCanceled,
            feedback.pushInfo,
            feedback.pushWarning,
        )
        self.values = Values(algorithm, parameters, context)
        try:
            self.inputs = Inputs(self.values, self.feedback)
            self.outputs = Destinations(self.values, self.inputs, self.feedback)
        except Exception:
            self.values.release()
            raise
        self.results, self.files = self.outputs.results, self.outputs.files
        # A figure that a run has no use for is empty, not absent.
        numbers = (output for output in algorithm.outputDefinitions() if output.type() == "outputNumber")
        self.results.update(dict.fromkeys(output.name() for output in numbers))

    @contextmanager
    def running(self, context: Any) -> Iterator[None]:
        """On the worker thread, which has a context of its own."""
        self.values.context = context
        try:
            with self.outputs.written_aside(), ExitStack() as self._opened:
                yield
                self.feedback.step(1)
        finally:
            self.inputs.vectors.clear()
            self.values.release()

    def keep_open(self, resource: AbstractContextManager[Opened]) -> Opened:
        """Until the run ends."""
        return self._opened.enter_context(resource)

    def open_reader(self, name: str, **settings: Any) -> core.PredictorReader:
        """The raster with the additional ones. The settings are those of the reader."""
        return self.open_stack(core.PredictorReader(self.inputs.sources(name), self.feedback, **settings))

    def open_stack(self, stack: OpenedStack) -> OpenedStack:
        """Until the run ends. No output may replace its files."""
        self.outputs.staged.protect(stack.paths)
        self.keep_open(stack)
        return stack

    def tell(self, verdict: core.Verdict) -> None:
        (self.feedback.warn if verdict.tone == "bad" else self.feedback.info)(verdict.text)
