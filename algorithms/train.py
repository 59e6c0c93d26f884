"""pnn:train"""

from __future__ import annotations

from dataclasses import replace
from typing import cast

from .. import core
from ..core.model.settings import ScalingRule
from ..core.networks import pnn
from ..core.runtime import Feedback
from . import parameters as p
from . import steps
from .algorithm import Algorithm


class Train(Algorithm):
    TITLE = "Train a PNN"
    HELP = """
    Trains a probabilistic neural network (PNN), validates it, and saves it as a model for other rasters or tables.

    The predictors are the bands under your samples, fields such as measurements, abundances or habitats, or both. For a
    plain table, leave the raster empty and choose the fields.

    The model file holds the samples' values but not their places. Someone who has the same image could still search it
    for those values.
    """

    def definitions(self) -> list[p.Definition]:
        return [
            *p.samples.group(),
            *p.pnn.group(),
            *p.validation.group(),
            p.results.model_output(),
            *p.results.group(),
            p.pnn.sigma_used(),
        ]

    def execute(self, run: steps.Run) -> None:
        data = steps.read_samples(
            run, p.samples.read(run.values, as_given=not p.pnn.read(run.values).learns_shape), run.feedback.part(0, 0.1)
        )
        training = train_pnn(run, data, core.Filter(), run.feedback.part(0.1, 0.9))
        write_pnn_report(run, training, run.feedback.part(0.9, 1))


def train_pnn(
    run: steps.Run, data: steps.TrainingData, filter: core.Filter, feedback: Feedback, tests: bool = True
) -> steps.Training:
    """Validation passes its answers through the map's `filter`."""
    settings = p.pnn.read(run.values)
    start = 0.2 if settings.scaling is ScalingRule.MIN_MAX else 0  # it reads the whole raster
    trainer = pnn.trainer_for(settings, data, data.reader, feedback.part(0, start))
    if trainer.learns_shape and data.reader:
        looking, start = feedback.part(start, start + 0.2), start + 0.2
        samples = core.with_vicinity(data.samples, data.reader, filter, p.pnn.looks_around(run.values), looking)
        data = replace(data, samples=samples)
    training = steps.train_and_validate(run, data, trainer, feedback.part(start, 1), tests=tests)
    for line in pnn.scene_findings(training.network, training.samples):
        feedback.info(line)
    run.results["SIGMA_USED"] = float(training.network.sigma)
    return training


def write_pnn_report(
    run: steps.Run,
    training: steps.Training,
    feedback: Feedback,
    mapped: tuple[core.MapView, core.MapOptions] | None = None,
) -> None:
    if "OUTPUT_REPORT" in run.files:
        trainer, network, samples = cast("pnn.PNNTrainer", training.trainer), training.network, training.samples
        sections = [
            pnn.boundary_section(network, samples, trainer.seed, feedback.part(0, 0.2)),
            pnn.scene_section(network, samples),
            *pnn.kernel_sections(trainer, network, samples, feedback.part(0.2, 1)),
        ]
        steps.write_training_report(run, training, sections, mapped=mapped)
