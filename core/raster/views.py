"""A finished class map as a report shows it."""

from __future__ import annotations

from pathlib import Path

from ..feedback import Feedback
from ..validation.assessment import MapView
from .assessment import coverage
from .classmap import ClassMap
from .source import Source
from .stack import Stack


def view_map(path: Path, feedback: Feedback) -> MapView:
    with Stack([Source(str(path))]) as stack:
        classmap = ClassMap(stack, feedback.part(0, 0.3))
        return MapView(coverage(classmap, feedback.part(0.3, 1)), classmap.preview())
