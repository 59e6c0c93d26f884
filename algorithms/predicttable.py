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

    If the table has the true answers, in fields that are named as in training, the log and the results give
    the accuracy.
    """

    def definitions(self) -> list[p.Definition]:
        return [
            p.models.model(),
            p.layer("INPUT", tr("Table or layer")),
            *p.advanced(
                p.explained(
                    p.field("CLASS_FIELD", tr("Field with the true class"), "INPUT"),
                    "Only if it has another name than in the training samples.",
                ),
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
            p.results.report(by_default=False),
            *p.results.accuracy_numbers(),
            *p.results.error_numbers(of_test=False),
        ]

    def execute(self, run: steps.Run) -> None:
        values, feedback, model = run.values, run.feedback, p.models.read_for_table(run.values)
        coordinates, match = p.inputs.read_coordinates(values), p.models.read_match(values)
        check_scale, reading = values.switch("CHECK_SCALE"), feedback.part(0, 0.3)
        layer, queries = steps.read_queries(run, model, "INPUT", "RASTER", coordinates, reading, match, check_scale)
        rejection = p.mapping.read_rejection(values)
        rows = core.AnsweredRows.of(model, queries, rejection, check_scale, feedback.part(0.3, 0.5))
        score = steps.score_table(run, model, layer.table, queries, rows)
        del queries  # the writer needs the memory
        run.outputs.write_copy("OUTPUT", layer, rows.columns(model), feedback=feedback.part(0.5, 1))
        if score:
            steps.set_accuracy(run, score.accuracy, score.count)
        if "OUTPUT_REPORT" in run.files:
            steps.write_report(run, self.displayName(), core.table_sections(score, model.classes))
