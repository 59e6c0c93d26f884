"""pnn:smooth"""

from __future__ import annotations

from ..core.runtime import tr
from . import layers, steps
from . import parameters as p
from .algorithm import Algorithm


class Smooth(Algorithm):
    TITLE = "Smooth a class map"
    HELP = """
    Removes stray pixels from a class map with a median or majority filter.

    The result is always a class that occurs in the window. No-data and unclassified pixels neither spread nor get
    filled, and the border is kept. Class names and colours carry over.
    """

    def definitions(self) -> list[p.Definition]:
        return [
            p.raster("INPUT", tr("Class map")),
            *p.mapping.smoothing(),
            p.raster_output("OUTPUT", tr("Smoothed map"), optional=False),
        ]

    def execute(self, run: steps.Run) -> None:
        smoothing = p.mapping.read_filter(run.values)
        classmap = steps.open_classmap(run, run.feedback.part(0, 0.3))
        unclassified = classmap.smooth(run.files["OUTPUT"], smoothing, run.feedback.part(0.3, 1))
        run.outputs.set_style("OUTPUT", layers.class_style(classmap.legend, bool(unclassified)))
