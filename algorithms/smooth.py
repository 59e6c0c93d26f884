"""pnn:smooth"""

from __future__ import annotations

from ..core.i18n import tr
from .shared import groups
from .shared import parameters as p
from .shared.algorithm import Algorithm
from .shared.job import Job


class Smooth(Algorithm):
    def displayName(self) -> str:
        return tr("Smooth a class map")

    def help(self) -> list[str]:
        return [
            tr("Removes stray pixels from a class map with a median or majority filter."),
            tr(
                "The result is always a class that occurs in the window. No-data and "
                "unclassified pixels neither spread nor "
                "get filled, and the border is kept. Class names and colours carry over."
            ),
        ]

    def definitions(self) -> list[p.Definition]:
        return [
            p.raster("INPUT", tr("Class map")),
            *groups.smoothing(),
            p.raster_output("OUTPUT", tr("Smoothed map"), optional=False),
        ]

    def execute(self, job: Job) -> None:
        from .shared.mapping import read_classmap, read_filter
        from .shared.styles import class_style

        smoothing = read_filter(job)
        classmap = read_classmap(job, job.feedback.part(0, 0.3))
        counts = classmap.smooth(job.files["OUTPUT"], smoothing, job.feedback.part(0.3, 1))
        job.set_style("OUTPUT", class_style(classmap.legend, bool(counts[-2])))
