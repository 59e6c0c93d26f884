"""pnn:predicttable"""

from __future__ import annotations

from ..core.i18n import tr
from .shared import groups
from .shared import parameters as p
from .shared.algorithm import Algorithm
from .shared.job import Job


class PredictTable(Algorithm):
    def displayName(self) -> str:
        return tr("Apply a model to a table")

    def help(self) -> list[str]:
        return [
            tr("Classifies the rows of a table or layer with a saved model of any kind."),
            tr(
                "Columns are matched by name, in any order or letter case. The "
                "output is a copy with the predicted class, "
                "the confidence, and a probability for each class. A row with a missing value is kept, without a class."
            ),
            tr(
                "If the model was trained on bands, give the raster to read them under each "
                "point, or have columns named as the bands are."
            ),
        ]

    def definitions(self) -> list[p.Definition]:
        return [
            groups.model(),
            p.layer("INPUT", tr("Table or layer")),
            *p.advanced(
                p.raster("RASTER", tr("Raster with the model's bands"), optional=True),
                *groups.more_rasters(),
                groups.match_scene(),
                *groups.coordinates("INPUT"),
                groups.text_encoding(),
                *groups.rejection(),
                groups.check_scale(),
            ),
            p.table_output("OUTPUT", tr("Classified table"), optional=False),
        ]

    def execute(self, job: Job) -> None:
        from ..core.models.file import load_model
        from ..core.models.rejection import Rejection
        from .shared.queries import read_queries, write_answers

        model = load_model(job.path("MODEL"))
        layer, values = read_queries(job, model, "INPUT", "RASTER", job.feedback.part(0, 0.3))
        rejection, feedback = (
            Rejection(job.number("MIN_CONFIDENCE"), job.switch("REJECT_NOVEL")),
            job.feedback.part(0.3, 0.8),
        )
        write_answers(job, "OUTPUT", model, layer, values, rejection, job.switch("CHECK_SCALE"), feedback)
