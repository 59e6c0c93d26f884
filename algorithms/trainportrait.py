"""pnn:trainportrait"""

from __future__ import annotations

from qgis.core import QgsProcessingOutputNumber

from ..core.i18n import tr
from ..core.settings import Encoding, Validation
from .shared import groups
from .shared import parameters as p
from .shared.algorithm import Algorithm
from .shared.job import Job


class TrainPortrait(Algorithm):
    GROUP = "networks"

    def displayName(self) -> str:
        return tr("Train a generalized portrait")

    def help(self) -> list[str]:
        return [
            tr("Separates favourable samples from those in crisis by one plane, and gives an index of well-being."),
            tr(
                "The index is the distance from the plane: above 0 is favourable. Each feature gets a weight, which "
                "shows what it indicates. Samples that obstruct the separation are dropped and listed."
            ),
            tr(
                "For lists of taxa, try presence or absence. For a feature with an optimum in the middle of its "
                "range, try intervals. For the published sliding control, choose the leave-one-out check."
            ),
            tr("Apply the model to a table to get the index as a column, or to a raster to get it under Values."),
        ]

    def definitions(self) -> list[p.Definition]:
        return [
            *groups.samples(),
            p.explained(
                p.text("FAVOURABLE", tr("Favourable classes")),
                tr(
                    "Separated by semicolons. All others mean crisis. "
                    "It may be empty only if the classes are 0 and 1, or false and true."
                ),
            ),
            p.choice("ENCODING", tr("Use the features as"), Encoding),
            *p.advanced(
                p.integer("INTERVALS", tr("Number of intervals"), 5, 2, 9),
                p.explained(
                    p.switch("STEPWISE", tr("Select features stepwise")),
                    tr("Keeps only the features that lower the cross-validated error. It takes longer."),
                ),
                p.explained(
                    p.number("MIN_GAP", tr("Least gap between the sides"), 0.01, minValue=0),
                    tr("In units in which each feature runs from 0 to 1. Samples are dropped until it is reached."),
                ),
                p.number("MAX_DROPPED", tr("Largest share of samples to drop (0 to 1)"), 0.2, minValue=0, maxValue=1),
                p.explained(
                    p.field("STATION_FIELD", tr("Station field, for a profile"), "SAMPLES"),
                    tr("Positions, such as kilometres along a river, or names in the order in which they first occur."),
                ),
                p.explained(
                    p.field("GRADE_FIELD", tr("Grade field, to calibrate the index"), "SAMPLES"),
                    tr("Whole-number grades of a quality scale, known for some samples. The model then gives grades."),
                ),
            ),
            *groups.check(Validation.K_FOLD),
            groups.model_output(),
            *groups.results(),
            *p.advanced(
                p.table_output("OUTPUT_WEIGHTS", tr("Indicator weights")),
                p.explained(
                    p.table_output("OUTPUT_INDEX", tr("Index of the samples")),
                    tr("The samples with their index from the trained model, and whether they were dropped."),
                ),
                p.table_output("OUTPUT_PROFILE", tr("Profile along the stations")),
            ),
            QgsProcessingOutputNumber("TRAINING_ACCURACY", tr("Training accuracy")),
            QgsProcessingOutputNumber("GAP", tr("Gap between the sides")),
            QgsProcessingOutputNumber("DROPPED_COUNT", tr("Number of dropped samples")),
        ]

    def execute(self, job: Job) -> None:
        from .shared.portrait import train_portrait

        train_portrait(job)
