"""pnn:trainfuzzy"""

from __future__ import annotations

from qgis.core import QgsProcessingOutputNumber, QgsProcessingParameterFile

from ..core.i18n import tr
from ..core.settings import Validation
from .shared import groups
from .shared import parameters as p
from .shared.algorithm import Algorithm
from .shared.job import Job


class TrainFuzzy(Algorithm):
    GROUP = "networks"

    def displayName(self) -> str:
        return tr("Grow fuzzy rules")

    def help(self) -> list[str]:
        return [
            tr("Grows a hierarchy of classes, and describes each by a rule that a person can read."),
            tr(
                'A rule is like "IF tail is high AND mass is medium THEN male". What fits no rule stays unclassified. '
                "Choose this network to understand a classification; a PNN is usually more accurate."
            ),
            tr(
                "Without a class field it finds groups of similar samples by itself, and numbers them 1, 1.1, 1.2, 2, …"
            ),
            tr("To teach a saved model new rows or a new class, give it as the model to extend. Its rules are kept."),
        ]

    def definitions(self) -> list[p.Definition]:
        by_level = tr("One number, or one for each level: 0.3;0.2. The last one serves all deeper levels.")
        return [
            *groups.samples(class_optional=True),
            *p.advanced(
                p.explained(
                    QgsProcessingParameterFile(
                        "MODEL", tr("Model to extend"), optional=True, fileFilter=tr("PNN Classifier models (*.pnn)")
                    ),
                    tr("The samples are then the new rows alone, with the model's features."),
                ),
                p.explained(
                    p.layer("TEST_SAMPLES", tr("Test samples"), optional=True),
                    tr("Further rows with the same class field, never trained on. A polygon counts as one point."),
                ),
                p.explained(p.text("P1", tr("P1: allowed deviation, as a share of the range"), "0.2"), by_level),
                p.explained(p.text("P2", tr("P2: least similarity for joining a class"), "0.7"), by_level),
                p.explained(p.text("P3", tr("P3: least lead of the winning neuron"), "0"), by_level),
                p.explained(
                    p.text("P4", tr("P4: least number of rows in a class")),
                    tr("One number, or one for each level. If empty: usually 3, and without labels 2 % of the rows."),
                ),
                p.number("P5", tr("P5: least membership of the winning rule"), 0.5, minValue=0, maxValue=1),
                p.number("P6", tr("P6: least lead of the winning rule"), 0, minValue=0, maxValue=1),
                p.integer("MAX_CONDITIONS", tr("Most features in a rule (0 for all)"), 4),
                p.explained(
                    p.integer("LEVELS", tr("Most levels"), None, 1, 30), tr("If empty: 10 with labels, and 2 without.")
                ),
                p.explained(
                    p.switch("GUIDED", tr("Labels guide the growth"), True),
                    tr("They choose each level's features and where to stop. Otherwise they only name the classes."),
                ),
            ),
            *groups.check(Validation.K_FOLD),
            groups.model_output(),
            *groups.results(),
            *p.advanced(
                p.file_output("OUTPUT_RULES", tr("Rules as text"), tr("Text files (*.txt)"), by_default=False),
                p.table_output("OUTPUT_CONDITIONS", tr("Rules as a table")),
                p.explained(
                    p.table_output("OUTPUT_MEMBERS", tr("Samples with their rules")),
                    tr("The rule that takes each sample in the trained model, its class and its membership."),
                ),
            ),
            QgsProcessingOutputNumber("RULE_COUNT", tr("Number of rules")),
            QgsProcessingOutputNumber("UNCLASSIFIED_COUNT", tr("Number of unclassified training samples")),
            QgsProcessingOutputNumber("TEST_ACCURACY", tr("Accuracy on the test samples")),
        ]

    def execute(self, job: Job) -> None:
        from .shared.fuzzy import train_fuzzy

        train_fuzzy(job)
