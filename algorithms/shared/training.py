"""What every trainer does with its samples: train, check, save and report."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass

from ...core.classes import Classes
from ...core.errors import listing
from ...core.feedback import Feedback
from ...core.i18n import tr
from ...core.models.file import save_model
from ...core.models.interface import Trainer
from ...core.models.model import Model, train
from ...core.report import training as sections
from ...core.report.accuracy import verdict
from ...core.report.page import Section, write_report
from ...core.report.sensitivity import sensitivity_section
from ...core.settings import Validation
from ...core.validation.accuracy import Accuracy, grades_of
from ...core.validation.schemes import Check, Scheme, run_check
from ...core.validation.sensitivity import Sensitivity, sensitivity
from .checked_samples import write_checked_samples
from .job import Job
from .samples import TrainingData
from .targets import set_errors


@dataclass(frozen=True)
class Training:
    data: TrainingData
    trainer: Trainer
    model: Model
    check: Check | None
    sensitivity: Sensitivity | None = None


def read_scheme(job: Job) -> Scheme:
    return Scheme(job.choice("VALIDATION", Validation), *map(job.integer, ("FOLDS", "DRAWS", "DRAW_SIZE", "SEED")))


def read_grades(job: Job, classes: Classes) -> tuple[int, ...]:
    """Empty unless the classes are ordered."""
    if job.switch("ORDERED") and not classes.numeric:
        job.feedback.note(
            tr(
                "The grades are taken in this order: {names}. For another, number them.",
                names=listing(classes.names, 20),
            )
        )
    return grades_of(classes.codes) if job.switch("ORDERED") else ()


def train_and_check(job: Job, data: TrainingData, trainer: Trainer, feedback: Feedback) -> Training:
    """It also writes the numbers, the model and the checked samples."""
    split = 0.45 if _wants_sensitivity(job, data) else 1
    feedback.info(tr("Training…"))
    model = train(trainer, data.samples, feedback.part(0, 0.2 * split))
    feedback.info(tr("Checking…"))
    check = run_check(trainer, data.samples, model.network, read_scheme(job), feedback.part(0.2 * split, split))
    write_results(job, data, model, check)
    if split == 1:
        return Training(data, trainer, model, check)
    feedback.info(tr("Measuring the sensitivity to each feature…"))
    found = sensitivity(trainer, data.samples, model.network, read_scheme(job), feedback.part(split, 1))
    return Training(data, trainer, model, check, found)


def _wants_sensitivity(job: Job, data: TrainingData) -> bool:
    if not job.switch("SENSITIVITY"):
        return False
    if "OUTPUT_REPORT" not in job.files:
        job.feedback.note(tr("The sensitivity table is a part of the report. Ask for one (OUTPUT_REPORT) to see it."))
        return False
    if not len(data.samples.classes) and data.samples.targets is None:
        job.feedback.note(tr("There is no sensitivity table, because without labels there is no error to measure."))
        return False
    return True


def write_results(job: Job, data: TrainingData, model: Model, check: Check | None) -> None:
    set_accuracy(job, check.accuracy if check else None, len(data.samples))
    if check and check.accuracy:
        job.tell(verdict(check.accuracy))
    set_errors(job, check)
    if "OUTPUT_MODEL" in job.files:
        save_model(model, job.files["OUTPUT_MODEL"])
    if job.given("OUTPUT_SAMPLES"):
        write_checked_samples(job, data, model, check)


def set_accuracy(job: Job, accuracy: Accuracy | None, sample_count: int) -> None:
    job.results.update(
        ACCURACY=accuracy.overall if accuracy else None,
        KAPPA=accuracy.kappa if accuracy else None,
        SAMPLE_COUNT=sample_count,
    )


def write_training_report(job: Job, training: Training, own: Sequence[Section], first: Sequence[Section] = ()) -> None:
    """`own` are the network's sections. `first` come right after the result."""
    classes = training.data.samples.classes
    parts = [
        sections.result_section(training.check),
        *first,
        *sections.error_sections(training.check, read_grades(job, classes)),
        *own,
        *([sensitivity_section(training.sensitivity, training.data.samples)] if training.sensitivity else []),
        *sections.sample_sections(training.data.samples),
    ]
    write_job_report(job, training.trainer.title, parts)


def write_job_report(job: Job, title: str, parts: Sequence[Section]) -> None:
    """With the names of the inputs above, and the run's notes below."""
    if "OUTPUT_REPORT" in job.files:
        inputs = [
            *(layer.source.title for layers in job.rasters.values() for layer in layers),
            *(layer.title for layer in job.vectors.values()),
        ]
        write_report(
            job.files["OUTPUT_REPORT"],
            title,
            " · ".join(["PNN Classifier", *inputs]),
            [*parts, sections.notes_section(job.feedback.notes)],
        )
