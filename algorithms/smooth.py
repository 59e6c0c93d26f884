"""pnn:smooth"""

from __future__ import annotations

from dataclasses import replace

from .. import core
from ..core.runtime import tr
from . import layers, steps
from . import parameters as p
from .algorithm import Algorithm


class Smooth(Algorithm):
    TITLE = "Smooth a class map"
    HELP = """
    Removes stray pixels from a class map with a median or majority filter, removes small patches, and merges classes.

    Classes are merged first, and the least patch comes last. To skip the filter between them, choose 'No filter'.

    The filter always gives a class that occurs in its window. No-data and unclassified pixels neither spread nor get
    filled, and the border is kept. Class names and colours carry over.
    """

    def definitions(self) -> list[p.Definition]:
        return [
            p.raster("INPUT", tr("Class map")),
            *p.mapping.smoothing(),
            p.explained(
                p.pairs("MERGE", tr("Classes to merge or rename"), [tr("Class"), tr("New class")]),
                "Pairs of a class and what it becomes, by name or code: pine,forest,oak,forest. The new class may be "
                "one of the map's, a new name, a new code or 'unclassified'. Other classes stay as they are.",
            ),
            p.raster_output("OUTPUT", tr("Smoothed map"), optional=False),
        ]

    def execute(self, run: steps.Run) -> None:
        values, feedback = run.values, run.feedback
        smoothing, min_patch = p.mapping.read_filter(values), values.integer("MIN_PATCH")
        classmap = steps.open_classmap(run, feedback.part(0, 0.2))
        merger = core.read_merger(p.mapping.read_merge(values), classmap.legend, feedback)
        done = core.finishing_methods(merger.relabel is not None, smoothing, min_patch)
        told = " ".join(filter(None, [classmap.legend.finishing, *done]))
        merger, path = replace(merger, legend=replace(merger.legend, finishing=told)), run.files["OUTPUT"]
        unclassified = core.smooth_map(classmap, merger, smoothing, min_patch, path, feedback.part(0.2, 1))
        run.outputs.set_style("OUTPUT", layers.class_style(merger.legend, bool(unclassified)))
