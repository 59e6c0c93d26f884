"""pnn:reduce"""

from __future__ import annotations

from dataclasses import replace

from .. import core
from ..core.data.settings import ValidationKind
from ..core.networks import encoder
from ..core.networks.perceptron.settings import MOST_NEURONS
from ..core.runtime import InputError, tr
from . import parameters as p
from . import steps
from .algorithm import Algorithm


class Reduce(Algorithm):
    GROUP = "networks"
    TITLE = "Reduce predictors to a few components"
    HELP = """
    Sums up many bands or fields in a few non-linear principal components, as new columns or bands.

    An autoassociative network learns to squeeze each sample through a few numbers and to restore it. The report plots
    the samples on these components, where gradients and overlapping classes show.

    With a class field, a perceptron learns the classes from the components, and the two are validated and saved as one
    model. Without one, the model gives the components alone.
    """

    def definitions(self) -> list[p.Definition]:
        return [
            *p.samples.group(),
            p.explained(
                p.integer("COMPONENTS", tr("Number of components"), None, 1, 100),
                "If it is not set: 3, or one fewer than the predictors.",
            ),
            *p.advanced(
                p.explained(
                    p.integer("HIDDEN", tr("Neurons in each non-linear layer"), None, 0, MOST_NEURONS),
                    "If it is not set: twice the predictors, from 8 to 32. With 0 the result is ordinary PCA.",
                )
            ),
            *p.validation.group(ValidationKind.K_FOLD),
            p.explained(
                p.table_output("OUTPUT_TABLE", tr("Table with the components"), by_default=True),
                "Every row of the samples, labelled or not. Bands are read at one point of each line or polygon.",
            ),
            p.explained(p.raster_output("OUTPUT_RASTER", tr("Raster of the components")), "A band for each component."),
            p.results.model_output(),
            *p.results.group(),
        ]

    def execute(self, run: steps.Run) -> None:
        values, feedback = run.values, run.feedback
        if values.given("OUTPUT_RASTER") and not values.given("INPUT"):
            raise InputError("A raster of the components (OUTPUT_RASTER) needs a raster of predictors (INPUT).")
        data = steps.read_samples(run, p.samples.read(values, needs_class=False), feedback.part(0, 0.1))
        trainer = encoder.EncoderTrainer(
            values.optional_integer("COMPONENTS"), values.optional_integer("HIDDEN"), values.integer("SEED")
        )
        classifies = data.samples.task is core.Task.CLASSIFY
        if not classifies:
            feedback.note("There is no class field, so there is no classifier, no accuracy and no sensitivity table.")
        training = steps.train_and_validate(run, data, trainer, feedback.part(0.1, 0.7), validates=classifies)
        if training.validation and (accuracy := training.validation.accuracy) and accuracy.overall <= accuracy.baseline:
            feedback.note(
                "The components keep the variation of the predictors, and here little of it tells the classes apart. "
                "Ask for more of them (COMPONENTS), or classify by all predictors with pnn:trainperceptron."
            )
        model = replace(training.model, network=replace(training.network, classifier=()), classes=core.Classes())
        if values.given("OUTPUT_TABLE") and values.given("SAMPLES_RASTER"):
            rows = core.Queries.of(model.predictors.completed(data.samples.values))
            components = core.answer_columns(model, rows, core.Rejection(), False, feedback.part(0.7, 0.75))
            steps.write_samples(run, "OUTPUT_TABLE", data, components)
        elif values.given("OUTPUT_TABLE"):
            coordinates, part = data.settings.coordinates, feedback.part(0.7, 0.75)
            layer, rows = steps.read_queries(run, model, "SAMPLES", "INPUT", coordinates, part.part(0, 0.5))
            components = core.answer_columns(model, rows, core.Rejection(), False, part.part(0.5, 1))
            run.outputs.write_copy("OUTPUT_TABLE", layer, components)
        if data.reader and "OUTPUT_RASTER" in run.files:
            # Without a style, so that QGIS shows the first three components as red, green and blue.
            floats = {core.VALUES: run.files["OUTPUT_RASTER"]}
            core.map_raster(model, data.reader, None, floats, core.MapOptions(), feedback.part(0.75, 0.9))
        if "OUTPUT_REPORT" in run.files:
            plots = encoder.component_section(trainer, training.network, data.samples, feedback.part(0.9, 1))
            meaning = encoder.meaning_section(training.network, data.samples)
            diagram = encoder.encoder_diagram(training.network, data.samples)
            if classifies:
                steps.write_training_report(run, training, [meaning, diagram], [plots])
            else:
                sections = [plots, meaning, diagram, *core.sample_sections(data.samples)]
                steps.write_report(run, trainer.title, sections, steps.training_methods(run, training))
