"""What every trainer does with its samples: train, check, save and report."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass

from ...core.feedback import Feedback
from ...core.i18n import tr
from ...core.models.file import save_model
from ...core.models.interface import Trainer
from ...core.models.model import Model, train
from ...core.report import training as sections
from ...core.report.accuracy import verdict
from ...core.report.page import Section, write_report
from ...core.settings import Validation
from ...core.validation.accuracy import Accuracy
from ...core.validation.schemes import Check, Scheme, run_check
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


def read_scheme(job: Job) -> Scheme:
    return Scheme(job.choice("VALIDATION", Validation), *map(job.integer, ("FOLDS", "DRAWS", "DRAW_SIZE", "SEED")))


def train_and_check(job: Job, data: TrainingData, trainer: Trainer, feedback: Feedback) -> Training:
    """It also writes the numbers, the model and the checked samples."""
    feedback.info(tr("Training…"))
    model = train(trainer, data.samples, feedback.part(0, 0.2))
    feedback.info(tr("Checking…"))
    check = run_check(trainer, data.samples, model.network, read_scheme(job), feedback.part(0.2, 1))
    write_results(job, data, model, check)
    return Training(data, trainer, model, check)


def write_results(job: Job, data: TrainingData, model: Model, check: Check | None) -> None:
    set_accuracy(job, check.accuracy if check else None, len(data.samples))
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
    if accuracy:
        found = verdict(accuracy)
        (job.feedback.warn if found.tone == "bad" else job.feedback.info)(found.text)


def write_training_report(job: Job, training: Training, own: Sequence[Section], first: Sequence[Section] = ()) -> None:
    """`own` are the network's sections. `first` come right after the result."""
    classes = training.data.samples.classes
    parts = [
        sections.result_section(training.check),
        *first,
        *sections.error_sections(training.check, classes.codes if job.switch("ORDERED") else ()),
        *own,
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
