"""pnn:change"""

from __future__ import annotations

from .. import core
from ..core.runtime import localized, tr
from . import layers, steps
from . import parameters as p
from .algorithm import Algorithm


class Change(Algorithm):
    GROUP = "understand"
    TITLE = "Map the change between two maps"
    HELP = """
    Shows what each pixel was and what it became, and measures the area of every transition.

    Classes are matched by name, whatever their codes. What stayed is pale, and a change has the colour of what it
    became. The result lies on the grid of the earlier map.

    Every error of either map shows as a change, so the mapped change is nearly always too large. The result is a class
    map like any other: design a sample on it and assess it, to get the areas of change with their intervals.
    """

    def definitions(self) -> list[p.Definition]:
        matches = p.pairs(
            "CLASS_MATCHES",
            tr("Classes that are named differently"),
            [tr("In the later map"), tr("In the earlier map")],
        )
        return [
            p.raster("BEFORE", tr("Earlier class map")),
            p.raster("AFTER", tr("Later class map")),
            *p.advanced(p.explained(matches, "Pairs of a later class and an earlier one: woodland,forest,lake,water.")),
            p.raster_output("OUTPUT", tr("From-to map"), by_default=True),
            p.table_output("OUTPUT_TABLE", tr("Transitions"), by_default=True),
        ]

    def execute(self, run: steps.Run) -> None:
        feedback, matches = run.feedback, run.values.written("CLASS_MATCHES")
        before = steps.open_classmap(run, feedback.part(0, 0.15), "BEFORE")
        after = steps.open_classmap(run, feedback.part(0.15, 0.3), "AFTER", onto=before.stack.grid)
        transitions = core.map_change(before, after, matches, run.files.get("OUTPUT"), feedback.part(0.3, 1))
        run.outputs.set_style("OUTPUT", layers.class_style(transitions.legend, transitions.has_unclassified))
        run.outputs.write_table("OUTPUT_TABLE", transitions.columns())
        feedback.info(
            tr(
                "The maps differ on {share} % of the area that both classify. That includes the errors of both. For "
                "the true change, design a sample on this map and assess it.",
                share=localized(100 * transitions.changed_share, ".1f"),
            )
        )
