"""The parameters of trainers that can approximate numbers instead of classifying."""

from __future__ import annotations

import math
from typing import TYPE_CHECKING

from qgis.core import QgsProcessingOutputNumber

from ...core.errors import InputError
from ...core.i18n import tr
from . import parameters as p
from .job import Job

if TYPE_CHECKING:
    from ...core.validation.schemes import Check


def target_fields() -> p.Definition:
    """It goes with `groups.samples(class_optional=True)`."""
    return p.explained(
        p.field("TARGET_FIELDS", tr("Numbers to predict, instead of a class"), "SAMPLES", several=True),
        tr("Numeric columns, such as cover or a concentration. The model then writes a continuous raster or column."),
    )


def error_numbers() -> list[p.Definition]:
    return [
        QgsProcessingOutputNumber("RMSE", tr("Root mean square error of the first target")),
        QgsProcessingOutputNumber("R2", tr("R² of the first target")),
    ]


def read_targets(job: Job, required: bool = True) -> list[str]:
    """For `read_samples`. `required`: the trainer needs either these or a class field."""
    targets = job.fields("TARGET_FIELDS")
    if targets and job.given("CLASS_FIELD"):
        raise InputError(
            tr("Choose either a class field (CLASS_FIELD) or numbers to predict (TARGET_FIELDS), not both.")
        )
    if required and not targets and not job.given("CLASS_FIELD"):
        raise InputError(tr("Choose a class field (CLASS_FIELD) or numbers to predict (TARGET_FIELDS)."))
    return targets


def set_errors(job: Job, check: Check | None) -> None:
    """The numbers of `error_numbers`, if the algorithm has them. They are empty for classes."""
    from ...core.report.regression import verdicts

    if not job.algorithm.outputDefinition("RMSE"):
        return
    job.results.update(RMSE=None, R2=None)
    if check and check.errors:
        r2 = float(check.errors.r2[0])
        job.results.update(RMSE=float(check.errors.rmse[0]), R2=None if math.isnan(r2) else r2)
        for found in verdicts(check.errors, check.samples.target_names):
            job.tell(found)
