"""pnn:predicttable"""

from __future__ import annotations

from .. import core
from ..core.runtime import tr
from . import parameters as p
from . import steps
from .algorithm import Algorithm


class PredictTable(Algorithm):
    TITLE = "Apply a model to a table"
    HELP = """
    Classifies the rows of a table or layer with a saved model of any kind.

    Columns are matched by name, in any order or letter case. The output is a copy with the predicted class, the
    confidence, and a probability for each class. A row with gaps is classified from what it has, with less
    confidence. One with too little is kept, without a class.

    Give a raster to read the model's bands under each point, and its fields where a band has their name. Without one,
    name the columns as the bands are.
    """

    def definitions(self) -> list[p.Definition]:
        return [
            p.models.model(),
            p.layer("INPUT", tr("Table or layer")),
            *p.advanced(
                p.raster("RASTER", tr("Raster with the model's bands"), optional=True),
                *p.inputs.additional_rasters(),
                p.models.match_scene(),
                *p.inputs.coordinates("INPUT"),
                p.inputs.empty_is_absent(),
                p.inputs.text_encoding(),
                *p.mapping.rejection(),
                p.models.check_scale(),
            ),
            p.table_output("OUTPUT", tr("Classified table"), optional=False),
        ]

    def execute(self, run: steps.Run) -> None:
        values, feedback, model = run.values, run.feedback, p.models.read_for_table(run.values)
        coordinates, match = p.inputs.read_coordinates(values), p.models.read_match(values)
        check_scale, reading = values.switch("CHECK_SCALE"), feedback.part(0, 0.3)
        layer, queries = steps.read_queries(run, model, "INPUT", "RASTER", coordinates, reading, match, check_scale)
        answers = core.answer_columns(
            model, queries, p.mapping.read_rejection(values), check_scale, feedback.part(0.3, 0.5)
        )
        del queries  # the writer needs the memory
        run.outputs.write_copy("OUTPUT", layer, answers, feedback=feedback.part(0.5, 1))
