"""The run of pnn:trainfuzzy: its parameters read into a trainer, its test set and its tables."""

from __future__ import annotations

from dataclasses import replace
from typing import cast

import numpy as np

from ...core.arrays import Floats, Ints
from ...core.classes import NO_CLASS
from ...core.errors import InputError
from ...core.i18n import tr
from ...core.models.file import load_model, save_model
from ...core.models.fuzzy import FuzzyNetwork, FuzzyTrainer, wording
from ...core.models.fuzzy.extension import Base
from ...core.models.model import Model
from ...core.report.fuzzy import errors_section, rule_sections
from ...core.samples import ready_to_train
from ...core.validation.accuracy import Accuracy
from .checked_samples import write_samples
from .job import Job
from .queries import read_queries
from .samples import TrainingData, read_samples
from .sinks import class_column, column, write_table
from .training import Training, train_and_check, write_training_report


def train_fuzzy(job: Job) -> None:
    if job.given("TEST_SAMPLES") and not job.given("CLASS_FIELD"):
        raise InputError(tr("Test samples need a class field (CLASS_FIELD) to be judged by."))
    base = Base.of(load_model(job.path("MODEL"))) if job.given("MODEL") else None
    trainer = _read_trainer(job, base)
    if base:
        job.parameters["FIELDS"] = job.fields("FIELDS") or list(base.model.features.fields)
        if base.model.features.nodata and not job.given("NODATA"):
            job.parameters["NODATA"] = base.model.features.nodata[0]
    data = read_samples(job, job.feedback.part(0, 0.1), ready=base.aligned if base else ready_to_train)
    training = train_and_check(job, data, trainer, job.feedback.part(0.1, 0.9))
    if base:
        training = _extended(job, training, base)
    model, network = training.model, cast(FuzzyNetwork, training.model.network)
    sets = _sets(job, training, network)
    refused = int(np.count_nonzero(network.labels(data.samples.values) == NO_CLASS))
    if refused:
        job.feedback.note(tr("Training samples that no rule accepts: {count}.", count=refused))
    job.results.update(RULE_COUNT=len(network.numbered), UNCLASSIFIED_COUNT=refused)
    _write_rules(job, model, network)
    _write_members(job, data, model, network)
    own = [errors_section(sets, model), *rule_sections(network, model, trainer, data.samples)]
    write_training_report(job, training, own)


def _read_trainer(job: Job, base: Base | None) -> FuzzyTrainer:
    deviation, similarity, lead = (
        tuple(job.numbers(name, lambda shares: all(0 <= share <= 1 for share in shares))) for name in ("P1", "P2", "P3")
    )
    rows = tuple(job.numbers("P4", lambda counts: all(count >= 1 and count.is_integer() for count in counts)))
    return FuzzyTrainer(
        deviation,
        similarity,
        lead,
        rows,
        job.number("P5"),
        job.number("P6"),
        job.integer("MAX_CONDITIONS"),
        job.integer("LEVELS") if job.given("LEVELS") else 0,
        job.switch("GUIDED"),
        job.integer("SEED"),
        base,
    )


def _extended(job: Job, training: Training, base: Base) -> Training:
    model = replace(training.model, novelty=base.model.novelty.with_samples(training.data.samples.values))
    if "OUTPUT_MODEL" in job.files:
        save_model(model, job.files["OUTPUT_MODEL"])
    job.feedback.note(
        tr(
            "Rules in the model before: {old}; added: {new}. The figures of accuracy describe the new samples alone, "
            "and flatter if the model has seen them before.",
            old=len(base.network.numbered),
            new=len(cast(FuzzyNetwork, model.network).numbered) - len(base.network.numbered),
        )
    )
    return replace(training, model=model)


def _sets(job: Job, training: Training, network: FuzzyNetwork) -> dict[str, Accuracy]:
    """The training, control and test sets, as far as there are any."""

    def judged(values: Floats, truth: Ints) -> Accuracy:
        return Accuracy(truth, network.labels(values), np.arange(len(truth)), network.class_count)

    job.results["TEST_ACCURACY"] = None
    if not network.named:
        return {}
    sets = {tr("Training"): judged(training.data.samples.values, training.data.samples.labels)}
    if training.check and training.check.accuracy:
        sets[tr("Control")] = training.check.accuracy
    if job.given("TEST_SAMPLES"):
        test = sets[tr("Test")] = judged(*_read_test(job, training.model))
        job.results["TEST_ACCURACY"] = test.overall
    return sets


def _read_test(job: Job, model: Model) -> tuple[Floats, Ints]:
    layer, values = read_queries(job, model, "TEST_SAMPLES", "INPUT", job.feedback.part(0.9, 0.95))
    truth = np.array([model.classes.find(cell) for cell in layer.table.column(job.text("CLASS_FIELD"))], np.int64)
    usable = (truth != NO_CLASS) & ~np.isnan(values.sum(axis=1))
    if not usable.any():
        raise InputError(tr("No test sample has both all its values and one of the model's classes."))
    if not usable.all():
        job.feedback.note(
            tr(
                "Test samples left out because a value is missing or the model lacks their class: {count}.",
                count=int((~usable).sum()),
            )
        )
    return values[usable], truth[usable]


def _write_rules(job: Job, model: Model, network: FuzzyNetwork) -> None:
    if "OUTPUT_RULES" in job.files:
        job.files["OUTPUT_RULES"].write_text(wording.as_text(network, model), encoding="utf-8")
    if job.given("OUTPUT_CONDITIONS"):
        kinds = {"rule": str, "class": str, "rows": int, "feature": str, "terms": str}
        kinds.update(dict.fromkeys(("from", "to", "low", "high", "prototype", "weight"), float))
        rows = [
            (
                *(number, model.classes.names[rule.label], rule.size),
                *(model.features.names[own.feature], wording.terms(own), *own.span, own.low, own.high),
                *(rule.prototype[own.feature], own.weight),
            )
            for number, rule in network.numbered.items()
            for own in rule.conditions
        ]
        write_table(job, "OUTPUT_CONDITIONS", [], list(map(column, kinds, kinds.values(), zip(*rows))))


def _write_members(job: Job, data: TrainingData, model: Model, network: FuzzyNetwork) -> None:
    if job.given("OUTPUT_MEMBERS"):
        reached, membership = network.descend(data.samples.values)
        columns = [
            column("rule", str, np.array([*network.numbered, None], object)[reached]),
            class_column("predicted", model.classes, network.labels(data.samples.values)),
            column("membership", float, membership),
        ]
        write_samples(job, "OUTPUT_MEMBERS", data, columns)
