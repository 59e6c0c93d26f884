"""pnn:trainportrait"""

from __future__ import annotations

from dataclasses import replace

from qgis.core import QgsProcessingOutputNumber

from ..core.data.settings import ValidationKind
from ..core.networks import portrait
from ..core.networks.portrait.settings import INTERVALS, LEAST_GAP, MOST_DROPPED, MOST_INTERVALS, Encoding
from ..core.runtime import InputError, tr
from . import parameters as p
from . import steps
from .algorithm import Algorithm


class TrainPortrait(Algorithm):
    GROUP = "networks"
    TITLE = "Train a generalized portrait"
    HELP = """
    Separates favourable samples from those in crisis by one plane, and gives an index of well-being.

    The index is the distance from the plane: above 0 is favourable. Each predictor gets a weight, which shows what it
    indicates. Samples that obstruct the separation are dropped and listed.

    For lists of taxa, try presence or absence. For a predictor with an optimum in the middle of its range, try
    intervals. For the published sliding control, choose leave-one-out validation.

    Apply the model to a table to get the index as a column, or to a raster to get it under Values.
    """

    def definitions(self) -> list[p.Definition]:
        return [
            *p.samples.group(),
            p.explained(
                p.text("FAVOURABLE", tr("Favourable classes")),
                "Separated by semicolons. All others mean crisis. "
                "It may be empty only if the classes are 0 and 1, or false and true.",
            ),
            p.choice("ENCODING", tr("Use the predictors as"), Encoding),
            *p.advanced(
                p.integer("INTERVALS", tr("Number of intervals"), INTERVALS, 2, MOST_INTERVALS),
                p.explained(
                    p.switch("STEPWISE", tr("Select predictors stepwise")),
                    "Keeps only the predictors that lower the cross-validated error. It takes longer.",
                ),
                p.explained(
                    p.number("MIN_GAP", tr("Least gap between the sides"), LEAST_GAP, minValue=0),
                    "In units in which each predictor runs from 0 to 1. Samples are dropped until it is reached.",
                ),
                p.number(
                    "MAX_DROPPED", tr("Largest share of samples to drop (0 to 1)"), MOST_DROPPED, minValue=0, maxValue=1
                ),
                p.explained(
                    p.field("STATION_FIELD", tr("Station field, for a profile"), "SAMPLES"),
                    "Positions, such as kilometres along a river, or names in the order in which they first occur.",
                ),
                p.explained(
                    p.field("GRADE_FIELD", tr("Grade field, to calibrate the index"), "SAMPLES"),
                    "Whole-number grades of a quality scale, known for some samples. The model then gives grades.",
                ),
            ),
            *p.validation.group(ValidationKind.K_FOLD),
            p.results.model_output(),
            *p.results.group(),
            *p.advanced(
                p.table_output("OUTPUT_WEIGHTS", tr("Indicator weights")),
                p.explained(
                    p.table_output("OUTPUT_INDEX", tr("Index of the samples")),
                    "The samples with their index from the trained model, and whether they were dropped.",
                ),
                p.table_output("OUTPUT_PROFILE", tr("Profile along the stations")),
            ),
            QgsProcessingOutputNumber("TRAINING_ACCURACY", tr("Training accuracy")),
            QgsProcessingOutputNumber("GAP", tr("Gap between the sides")),
            QgsProcessingOutputNumber("DROPPED_COUNT", tr("Number of dropped samples")),
        ]

    def execute(self, run: steps.Run) -> None:
        values, feedback = run.values, run.feedback
        station_field, grade_field = values.text("STATION_FIELD"), values.text("GRADE_FIELD")
        if values.given("OUTPUT_PROFILE") and not station_field:
            raise InputError("A profile needs the field that holds the stations (STATION_FIELD).")
        data = steps.read_samples(
            run, p.samples.read(values, other_roles=(station_field, grade_field)), feedback.part(0, 0.1)
        )
        samples, favourable = portrait.read_sides(values.written("FAVOURABLE"), data.samples, feedback)
        data, table, stations = replace(data, samples=samples), data.layer.table, None
        if station_field:
            stations = portrait.Stations.read(table.column(station_field), station_field).of_rows(
                samples.rows, feedback
            )
        trainer = portrait.PortraitTrainer(
            favourable,
            encoding=values.choice("ENCODING", Encoding),
            intervals=values.integer("INTERVALS"),
            least_gap=values.number("MIN_GAP"),
            most_dropped=values.number("MAX_DROPPED"),
            stepwise=values.switch("STEPWISE"),
            seed=values.integer("SEED"),
            grades=portrait.read_grades(table, grade_field, samples.rows, feedback) if grade_field else None,
        )
        training = steps.train_and_validate(run, data, trainer, feedback.part(0.1, 0.9))
        network = training.network
        run.results.update(
            TRAINING_ACCURACY=portrait.training_accuracy(network, samples),
            GAP=network.plane.gap,
            DROPPED_COUNT=int(network.dropped(samples).sum()),
        )
        run.outputs.write_table("OUTPUT_WEIGHTS", portrait.weight_columns(network, samples))
        if values.given("OUTPUT_INDEX"):
            steps.write_samples(run, "OUTPUT_INDEX", data, portrait.index_columns(network, samples))
        sections = [
            portrait.weights_section(network, samples, trainer.stepwise),
            portrait.dropped_section(network, samples, steps.name_sample_rows(run, data)),
        ]
        if stations:
            run.outputs.write_table("OUTPUT_PROFILE", portrait.profile_columns(network, samples, stations))
            sections.append(portrait.profile_section(stations, network.index(samples.values), station_field))
        if trainer.grades is not None:
            sections.append(
                portrait.grades_section(network, samples, trainer.grades[samples.rows], training.validation)
            )
        steps.write_training_report(run, training, sections, [portrait.plane_section(network, samples)])
