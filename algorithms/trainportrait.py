"""pnn:trainportrait"""

from __future__ import annotations

import math
from dataclasses import replace
from typing import TYPE_CHECKING

from qgis.core import QgsProcessingOutputNumber

from .. import core
from ..core.data.settings import ValidationKind
from ..core.networks import portrait
from ..core.networks.portrait.settings import INTERVALS, LEAST_GAP, MOST_DROPPED, MOST_INTERVALS, Encoding, Margin
from ..core.runtime import InputError, tr
from . import parameters as p
from . import steps
from .algorithm import Algorithm

if TYPE_CHECKING:
    from ..core.data import Samples

OWN_ENCODINGS = {
    Encoding.CONTINUOUS: "CONTINUOUS_FIELDS",
    Encoding.INTERVALS: "INTERVAL_FIELDS",
    Encoding.PRESENCE: "PRESENCE_FIELDS",
}


class TrainPortrait(Algorithm):
    GROUP = "networks"
    TITLE = "Train a generalized portrait"
    HELP = """
    Separates favourable samples from those in crisis by one plane, and gives an index of well-being.

    The index is the distance from the plane: above 0 is favourable. Each predictor gets a weight, which shows what it
    indicates. Where the sides overlap you get the best plane, and how well it finds each of them.

    Leave the class of transitional stations empty. They get the index, and count in the profile and the grades.

    For lists of taxa, try presence or absence. For a predictor with an optimum in the middle of its range, try
    intervals. For the published method, choose the hard margin and leave-one-out validation.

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
                *_encodings(),
                *_plane(),
                p.explained(
                    p.field("STATION_FIELD", tr("Station field, for a profile"), "SAMPLES"),
                    "Positions, such as kilometres along a river, or names in the order in which they first occur.",
                ),
                p.explained(
                    p.field("GRADE_FIELD", tr("Grade field, to calibrate the index"), "SAMPLES"),
                    "Grades of a quality scale, known for some samples: numbers, Roman numerals, or the words of "
                    "GRADE_ORDER. The model then gives grades.",
                ),
            ),
            *_priors(),
            *p.validation.group(ValidationKind.K_FOLD),
            p.results.model_output(),
            *p.results.group(),
            *p.advanced(
                p.table_output("OUTPUT_WEIGHTS", tr("Indicator weights")),
                p.explained(
                    p.table_output("OUTPUT_INDEX", tr("Index of the samples")),
                    "The samples and the rows without a class, with their index and whether they were dropped.",
                ),
                p.table_output("OUTPUT_PROFILE", tr("Profile along the stations")),
            ),
            QgsProcessingOutputNumber("TRAINING_ACCURACY", tr("Training accuracy")),
            QgsProcessingOutputNumber("GAP", tr("Gap between the sides")),
            QgsProcessingOutputNumber("DROPPED_COUNT", tr("Number of dropped samples")),
            QgsProcessingOutputNumber("FAVOURABLE_FOUND", tr("Share of the favourable side found")),
            QgsProcessingOutputNumber("CRISIS_FOUND", tr("Share of the crisis side found")),
        ]

    def execute(self, run: steps.Run) -> None:
        values, feedback = run.values, run.feedback
        station_field, grade_field = values.text("STATION_FIELD"), values.text("GRADE_FIELD")
        if values.given("OUTPUT_PROFILE") and not station_field:
            raise InputError("A profile needs the field that holds the stations (STATION_FIELD).")
        settings = p.samples.read(values, other_roles=(station_field, grade_field))
        order = settings.grades or ()
        if grade_field:  # the order is of its grades then, and not of the classes
            settings = replace(settings, grades=None)
        data = steps.read_samples(run, settings, feedback.part(0, 0.1))
        samples, favourable = portrait.read_sides(values.written("FAVOURABLE"), data.samples, feedback)
        data, table = replace(data, samples=samples), data.layer.table
        wants_index = station_field or grade_field or values.given("OUTPUT_INDEX")
        transitional = _read_transitional(run, data) if wants_index else None
        indexed, stations = portrait.with_transitional(samples, transitional), None
        if station_field:
            stations = portrait.Stations.read(table.column(station_field), station_field).of_rows(
                indexed.rows, feedback
            )
        grades = portrait.read_grades(table, grade_field, order, indexed.rows, feedback) if grade_field else None
        trainer = replace(_read_trainer(run, data, favourable), grades=grades, transitional=transitional)
        training = steps.train_and_validate(run, data, trainer, feedback.part(0.1, 0.9))
        network, accuracy = training.network, training.validation.accuracy if training.validation else None
        if accuracy:
            portrait.note_sides(accuracy, samples, trainer.priors, feedback)
        found = [
            None if math.isnan(rate) else float(rate) for rate in (accuracy.producers if accuracy else [math.nan] * 2)
        ]
        run.results.update(
            TRAINING_ACCURACY=portrait.training_accuracy(network, samples),
            GAP=network.plane.gap,
            DROPPED_COUNT=int(network.dropped(samples).sum()),
            FAVOURABLE_FOUND=found[favourable],
            CRISIS_FOUND=found[1 - favourable],
        )
        run.outputs.write_table("OUTPUT_WEIGHTS", portrait.weight_columns(network, samples))
        if values.given("OUTPUT_INDEX"):
            columns = portrait.index_columns(network, indexed)
            steps.write_samples(run, "OUTPUT_INDEX", replace(data, samples=indexed), columns)
        sections = [portrait.weights_section(network, samples, trainer.stepwise)]
        if not network.plane.soft:
            sections.append(portrait.dropped_section(network, samples, steps.name_sample_rows(run, data)))
        if stations:
            run.outputs.write_table("OUTPUT_PROFILE", portrait.profile_columns(network, indexed, stations))
            sections.append(portrait.profile_section(network, indexed, stations, station_field))
        if grades is not None:
            sections.append(portrait.grades_section(network, indexed, grades, training.validation))
        steps.write_training_report(run, training, sections, [portrait.plane_section(network, samples, accuracy)])


def _encodings() -> list[p.Definition]:
    titles = (
        tr("Predictors to use as continuous values"),
        tr("Predictors to cut into intervals"),
        tr("Predictors to use as presence or absence"),
    )
    return [
        *(
            p.explained(
                p.text(name, title), "Names of fields or bands, separated by semicolons. They override ENCODING."
            )
            for name, title in zip(OWN_ENCODINGS.values(), titles)
        ),
        p.integer("INTERVALS", tr("Number of intervals"), INTERVALS, 2, MOST_INTERVALS),
    ]


def _plane() -> list[p.Definition]:
    return [
        p.explained(
            p.switch("STEPWISE", tr("Select predictors stepwise")),
            "Keeps the shortest list that does about as well as the best on held-out samples.",
        ),
        p.explained(
            p.choice("MARGIN", tr("Margin"), Margin, optional=True),
            "The automatic one is hard if that does as well on held-out samples of each side, and otherwise soft.",
        ),
        p.explained(
            p.number("MIN_GAP", tr("Least gap between the sides"), LEAST_GAP, minValue=0),
            "For a hard margin, in units in which each predictor runs from 0 to 1. Samples are dropped until it is "
            "reached.",
        ),
        p.number("MAX_DROPPED", tr("Largest share of samples to drop (0 to 1)"), MOST_DROPPED, minValue=0, maxValue=1),
    ]


def _priors() -> list[p.Definition]:
    rule, given = p.pnn.priors(optional=True)
    meaning = p.explained(
        rule,
        "How common each side is taken to be. Automatic priors lie between equal and proportional ones, and spare the "
        "smaller side.",
    )
    return [meaning, given]


def _read_trainer(run: steps.Run, data: steps.TrainingData, favourable: int) -> portrait.PortraitTrainer:
    values, given = run.values, p.pnn.read_priors(run.values)
    named = {encoding: values.fields(name) for encoding, name in OWN_ENCODINGS.items()}
    return portrait.PortraitTrainer(
        favourable,
        encoding=values.choice("ENCODING", Encoding),
        encodings=portrait.read_encodings(named, data.offered),
        intervals=values.integer("INTERVALS"),
        margin=values.choice("MARGIN", Margin),
        least_gap=values.number("MIN_GAP"),
        most_dropped=values.number("MAX_DROPPED"),
        priors=given.priors,
        class_priors=core.read_priors(given.priors, given.class_priors, data, run.feedback),
        stepwise=values.switch("STEPWISE"),
        seed=values.integer("SEED"),
    )


def _read_transitional(run: steps.Run, data: steps.TrainingData) -> Samples | None:
    """The rows without a class, as `pnn:predicttable` would read them."""
    table, predictors = data.layer.table, data.samples.predictors
    if len(data.rows) == len(table):
        return None
    quiet, xy = run.feedback.part(0.1, 0.1).quiet(), None  # reading the samples has told of the same table
    if data.reader:
        locator = replace(run.inputs.locator, fields=data.settings.coordinates)
        parts = locator.each_part_on_grid(data.layer, data.reader.grid)
        read, pixels = core.rows_under(predictors, data.reader, table, parts, quiet)
        xy = data.reader.grid.centres(pixels)
    else:
        read = predictors.completed(core.predictor_values(predictors, table, quiet))
    return portrait.transitional_samples(data, read, xy, run.feedback)
