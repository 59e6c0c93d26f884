"""pnn:reduce"""

from __future__ import annotations

from dataclasses import replace
from typing import TYPE_CHECKING, cast

from ..core.errors import InputError
from ..core.i18n import tr
from ..core.models.perceptron_settings import MOST_NEURONS
from ..core.settings import Validation
from .shared import groups
from .shared import parameters as p
from .shared.algorithm import Algorithm
from .shared.job import Job

if TYPE_CHECKING:
    from ..core.feedback import Feedback
    from ..core.models.encoder import EncoderNetwork, EncoderTrainer
    from ..core.models.model import Model
    from ..core.raster.predictors import Predictors
    from .shared.samples import TrainingData
    from .shared.training import Training


class Reduce(Algorithm):
    GROUP = "networks"

    def displayName(self) -> str:
        return tr("Reduce features to a few components")

    def help(self) -> list[str]:
        return [
            tr("Sums up many bands or fields in a few non-linear principal components, as new columns or bands."),
            tr(
                "An autoassociative network learns to squeeze each sample through a few numbers and to restore it. "
                "The report plots the samples on these components, where gradients and overlapping classes show."
            ),
            tr(
                "With a class field, a perceptron learns the classes from the components, and the two are checked "
                "and saved as one model. Without one, the model gives the components alone."
            ),
        ]

    def definitions(self) -> list[p.Definition]:
        return [
            *groups.samples(class_optional=True),
            p.explained(
                p.integer("COMPONENTS", tr("Number of components"), None, 1, 100),
                tr("If it is not set: 3, or one fewer than the features."),
            ),
            *p.advanced(
                p.explained(
                    p.integer("HIDDEN", tr("Neurons in each non-linear layer"), None, 0, MOST_NEURONS),
                    tr("If it is not set: twice the features, from 8 to 32. With 0 the result is ordinary PCA."),
                )
            ),
            *groups.check(Validation.K_FOLD),
            p.explained(
                p.table_output("OUTPUT_TABLE", tr("Table with the components"), by_default=True),
                tr("Every row of the samples, labelled or not. Bands are read at one point of each line or polygon."),
            ),
            p.explained(
                p.raster_output("OUTPUT_RASTER", tr("Raster of the components")), tr("A band for each component.")
            ),
            groups.model_output(),
            *groups.results(),
        ]

    def execute(self, job: Job) -> None:
        from ..core.classes import Classes
        from ..core.models.encoder import EncoderNetwork, EncoderTrainer
        from .shared.samples import read_samples

        if "OUTPUT_RASTER" in job.files and "INPUT" not in job.rasters:
            raise InputError(tr("A raster of the components (OUTPUT_RASTER) needs a raster of features (INPUT)."))
        data = read_samples(job, job.feedback.part(0, 0.1))
        components, hidden = (job.integer(name) if job.given(name) else None for name in ("COMPONENTS", "HIDDEN"))
        trainer = EncoderTrainer(components, hidden, job.integer("SEED"))
        training = _train(job, data, trainer, job.feedback.part(0.1, 0.7))
        network = cast(EncoderNetwork, training.model.network)
        encoder = replace(training.model, network=EncoderNetwork(network.encoder), classes=Classes())
        if job.given("OUTPUT_TABLE"):
            _write_table(job, encoder, job.feedback.part(0.7, 0.75))
        if data.stack and "OUTPUT_RASTER" in job.files:
            _write_raster(job, encoder, data.stack, job.feedback.part(0.75, 0.9))
        if "OUTPUT_REPORT" in job.files:
            _write_report(job, training, trainer, network, job.feedback.part(0.9, 1))


def _train(job: Job, data: TrainingData, trainer: EncoderTrainer, feedback: Feedback) -> Training:
    from ..core.models.model import train
    from .shared.training import Training, train_and_check, write_results

    if len(data.samples.classes):
        return train_and_check(job, data, trainer, feedback)
    feedback.note(tr("There is no class field, so there is no classifier, no accuracy and no sensitivity table."))
    model = train(trainer, data.samples, feedback)
    write_results(job, data, model, None)
    return Training(data, trainer, model, None)


def _write_report(
    job: Job, training: Training, trainer: EncoderTrainer, network: EncoderNetwork, feedback: Feedback
) -> None:
    from ..core.report.encoder import component_section, meaning_section
    from ..core.report.training import sample_sections
    from .shared.training import write_job_report, write_training_report

    samples = training.data.samples
    plots, meaning = component_section(trainer, network, samples, feedback), meaning_section(network, samples)
    if network.classifier:
        write_training_report(job, training, [meaning], [plots])
    else:
        write_job_report(job, trainer.title, [plots, meaning, *sample_sections(samples)])


def _write_table(job: Job, encoder: Model, feedback: Feedback) -> None:
    from ..core.models.rejection import Rejection
    from .shared.queries import read_queries, write_answers

    layer, values = read_queries(job, encoder, "SAMPLES", "INPUT", feedback.part(0, 0.5))
    write_answers(job, "OUTPUT_TABLE", encoder, layer, values, Rejection(), False, feedback.part(0.5, 1))


def _write_raster(job: Job, encoder: Model, stack: Predictors, feedback: Feedback) -> None:
    """Without a style, so that QGIS shows the first three components as red, green and blue."""
    from ..core.raster.mapping import MapFiles, MapOptions, map_raster

    map_raster(encoder, stack, MapFiles(values=job.files["OUTPUT_RASTER"]), MapOptions(), feedback)
