"""What trainers give: the model, the report, the validated samples and the figures."""

from __future__ import annotations

from qgis.core import QgsProcessingOutputNumber

from ...core.runtime import tr
from . import definitions as p


def report(by_default: bool = True) -> p.Definition:
    return p.file_output("OUTPUT_REPORT", tr("Report"), tr("HTML files (*.html)"), by_default)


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
        *test_samples(),
    ]


def test_samples() -> list[p.Definition]:
    return [
        *p.advanced(
            p.explained(
                p.layer("TEST_SAMPLES", tr("Test samples"), optional=True),
                "An independent set with the same fields, which the model is scored on and never trained on.",
            ),
            p.explained(
                p.field("TEST_CLASS_FIELD", tr("Class field of the test samples"), "TEST_SAMPLES"),
                "Only if it has another name than in the training samples.",
            ),
        ),
        QgsProcessingOutputNumber("TEST_ACCURACY", tr("Accuracy on the test samples")),
    ]


def accuracy_numbers() -> list[p.Definition]:
    return [
        QgsProcessingOutputNumber("ACCURACY", tr("Accuracy")),
        QgsProcessingOutputNumber("KAPPA", tr("Kappa")),
        QgsProcessingOutputNumber("SAMPLE_COUNT", tr("Number of samples")),
    ]


def error_numbers(of_test: bool = True) -> list[p.Definition]:
    titles = {"RMSE": tr("Root mean square error of the first target"), "R2": tr("R² of the first target")}
    if of_test:
        titles.update(TEST_RMSE=tr("RMSE on the test samples"), TEST_R2=tr("R² on the test samples"))
    return [QgsProcessingOutputNumber(name, title) for name, title in titles.items()]
