"""What every trainer does with its samples: train, validate and save."""

from __future__ import annotations

from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from ...core.data import Samples, Task
from ...core.model import Model, Trainer, train
from ...core.model.file import save_model
from ...core.model.kinds import kind_of
from ...core.report.accuracy import class_warnings, verdict
from ...core.report.regression import verdicts
from ...core.runtime import Feedback, tr
from ...core.validation.accuracy import Accuracy
from ...core.validation.independent import Score
from ...core.validation.schemes import Validation, validate
from ...core.validation.selection import SelectingTrainer
from ...core.validation.sensitivity import Sensitivity, sensitivity
from ...core.validation.tables import validated_columns
from .. import parameters as p
from ..layers.styles import category_style
from .run import Run
from .samples import TrainingData, write_samples
from .testing import TestSet, answer_key_of, read_test_set, tell_score


@dataclass(frozen=True)
class Training:
    data: TrainingData
    trainer: Trainer
    model: Model
    validation: Validation | None
    test_set: TestSet | None
    test: Score | None = None
    sensitivity: Sensitivity | None = None

    @property
    def samples(self) -> Samples:
        return self.data.samples

    @property
    def kind(self) -> str:
        return _kind(self.trainer)

    @property
    def network(self) -> Any:
        """Of the trainer's kind."""
        return self.model.network

    def tested(self, run: Run, feedback: Feedback, finished_map: Path | None = None) -> Training:
        if not self.test_set:
            return self
        return replace(
            self, test=tell_score(run, self.test_set.score(self.model, feedback, finished_map), self.validation)
        )


def train_and_validate(
    run: Run, data: TrainingData, trainer: Trainer, feedback: Feedback, validates: bool = True, tests: bool = True
) -> Training:
    """It also writes what `parameters.results` defines, except for the report.

    Unless it `tests`, the test samples are only read, and wait for the map.
    """
    samples, scheme, validation = data.samples, p.validation.read(run.values), None
    split = 0.45 if validates and _wants_sensitivity(run, samples) else 1
    trained = 0.2 * split if validates else 1
    test_set = read_test_set(run, data, feedback.part(0, 0))
    feedback.info(tr("Training…"))
    model = train(trainer, samples, feedback.part(0, trained))
    if validates:
        feedback.info(tr("Validating…"))
        validation = validate(trainer, samples, model.network, scheme, feedback.part(trained, split))
    write_model(run, data, trainer, model, validation)
    if run.values.given("OUTPUT_SAMPLES"):
        _write_validated(run, data, model, validation)
    training = Training(data, trainer, model, validation, test_set)
    if tests:
        training = training.tested(run, feedback.part(split, split))
    if split == 1:
        return training
    feedback.info(tr("Measuring the sensitivity to each predictor…"))
    return replace(training, sensitivity=sensitivity(trainer, samples, model.network, scheme, feedback.part(split, 1)))


def write_model(run: Run, data: TrainingData, trainer: Trainer, model: Model, validation: Validation | None) -> None:
    """With its accuracy."""
    set_accuracy(run, validation.accuracy if validation else None, len(data.samples))
    if validation and validation.accuracy:
        run.tell(verdict(validation.accuracy, _kind(trainer)))
        for warning in class_warnings(validation.accuracy, model.classes.titles):
            run.tell(warning)
    if "OUTPUT_MODEL" in run.files:
        save_model(replace(model, answer_key=answer_key_of(run, data)), run.files["OUTPUT_MODEL"])


def _kind(trainer: Trainer) -> str:
    """Of the network that answers."""
    return kind_of(trainer.classifier if isinstance(trainer, SelectingTrainer) else trainer)


def _wants_sensitivity(run: Run, samples: Samples) -> bool:
    if not run.values.switch("SENSITIVITY"):
        return False
    if "OUTPUT_REPORT" not in run.files:
        run.feedback.note("The sensitivity table is a part of the report. Ask for one (OUTPUT_REPORT) to see it.")
        return False
    if samples.task is Task.CLUSTER:
        run.feedback.note("There is no sensitivity table, because without labels there is no error to measure.")
        return False
    return True


def set_accuracy(run: Run, accuracy: Accuracy | None, sample_count: int) -> None:
    run.results.update(
        ACCURACY=accuracy.overall if accuracy else None,
        KAPPA=accuracy.kappa if accuracy else None,
        SAMPLE_COUNT=sample_count,
    )


def set_errors(run: Run, validation: Validation | None) -> None:
    """The numbers of `parameters.results.error_numbers`. They are empty for classes."""
    if validation and validation.errors:
        run.results.update(validation.errors.of_first)
        for judged in verdicts(validation.errors, validation.samples.target_names):
            run.tell(judged)


def _write_validated(run: Run, data: TrainingData, model: Model, validation: Validation | None) -> None:
    shapes = write_samples(run, "OUTPUT_SAMPLES", data, validated_columns(data.samples, model, validation))
    if shapes and data.samples.task is Task.CLASSIFY:
        categories = [
            ("unchecked", tr("not validated"), "#a0a0a0", 1.4),
            ("right", tr("right"), "#b8d8eb", 1.4),
            ("unclassified", tr("unclassified"), "#202020", 2.2),
            ("wrong", tr("wrong"), "#f2b134", 2.6),
            ("suspect", tr("check the label"), "#e3172b", 4.2),
        ]
        run.outputs.set_style("OUTPUT_SAMPLES", category_style("status", shapes.kind, categories))
