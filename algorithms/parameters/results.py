"""What trainers give: the model, the report, the validated samples and the figures."""

from __future__ import annotations

from qgis.core import QgsProcessingOutputNumber

from ...core.runtime import tr
from . import definitions as p


def report() -> p.Definition:
    return p.file_output("OUTPUT_REPORT", tr("Report"), tr("HTML files (*.html)"))


def model_output(by_default: bool = True) -> p.Definition:
    return p.file_output("OUTPUT_MODEL", tr("Model"), tr("PNN Classifier models (*.pnn)"), by_default)


def group() -> list[p.Definition]:
    """Of every trainer. `model_output` is apart, since validation alone has none."""
    return [
        report(),
        *p.advanced(
            p.explained(
                p.switch("SENSITIVITY", tr("Rank the predictors in the report (sensitivity table)")),
                "How much the error rises without each predictor. The network is trained again for each fold.",
            ),
            p.explained(
                p.table_output("OUTPUT_SAMPLES", tr("Validated samples")),
                "The samples with their held-out class and probability, styled so "
                "that likely labelling mistakes stand out.",
            ),
        ),
        *accuracy_numbers(),
    ]


def accuracy_numbers() -> list[p.Definition]:
    return [
        QgsProcessingOutputNumber("ACCURACY", tr("Accuracy")),
        QgsProcessingOutputNumber("KAPPA", tr("Kappa")),
        QgsProcessingOutputNumber("SAMPLE_COUNT", tr("Number of samples")),
    ]


def error_numbers() -> list[p.Definition]:
    return [
        QgsProcessingOutputNumber("RMSE", tr("Root mean square error of the first target")),
        QgsProcessingOutputNumber("R2", tr("R² of the first target")),
    ]
