"""The run of pnn:trainportrait: its parameters read into a trainer, and its tables."""

from __future__ import annotations

from dataclasses import replace
from typing import cast

import numpy as np

from ...core.arrays import Floats
from ...core.cells import label_key
from ...core.classes import NO_CLASS, Classes
from ...core.errors import InputError, listing
from ...core.i18n import tr
from ...core.models.portrait import PortraitNetwork, PortraitTrainer, two_sides
from ...core.models.portrait.profile import Profile, Stations
from ...core.report import portrait as sections
from ...core.samples import Samples
from ...core.settings import Encoding
from .checked_samples import write_samples
from .job import Job
from .samples import TrainingData, read_samples
from .sinks import column, write_table
from .training import train_and_check, write_training_report

EVIDENT_SIDES = (("0", "1"), ("false", "true"), ("ложь", "истина"))  # the last, as a Russian spreadsheet saves them


def train_portrait(job: Job) -> None:
    data = read_samples(job, job.feedback.part(0, 0.1))
    samples, favourable = read_sides(job, data.samples)
    data = replace(data, samples=samples)
    stations, grades = _stations(job, data), _grades(job, data)
    trainer = PortraitTrainer(
        favourable,
        job.choice("ENCODING", Encoding),
        job.integer("INTERVALS"),
        job.number("MIN_GAP"),
        job.number("MAX_DROPPED"),
        job.switch("STEPWISE"),
        job.integer("SEED"),
        grades,
    )
    training = train_and_check(job, data, trainer, job.feedback.part(0.1, 0.9))
    network = cast(PortraitNetwork, training.model.network)
    job.results.update(
        TRAINING_ACCURACY=sections.training_accuracy(network, samples),
        GAP=network.plane.gap,
        DROPPED_COUNT=int(network.dropped(samples).sum()),
    )
    _write_tables(job, data, network, stations)
    own = [sections.weights_section(network, samples, trainer.stepwise), sections.dropped_section(network, samples)]
    if stations:
        own.append(sections.profile_section(stations, network.index(samples.values), job.text("STATION_FIELD")))
    if grades is not None:
        own.append(sections.grades_section(network, samples, grades[samples.rows], training.check))
    write_training_report(job, training, own, [sections.plane_section(network, samples)])


def _favourable_labels(job: Job, classes: Classes) -> list[int]:
    """The classes named in FAVOURABLE. A comma separates too, unless it is part of a name."""
    words = job.words("FAVOURABLE", ";")
    if any(classes.find(word) == NO_CLASS for word in words):
        words = job.words("FAVOURABLE")
    labels = sorted({classes.require(word) for word in words})
    if len(labels) == len(classes):
        raise InputError(tr("All classes are named as favourable (FAVOURABLE). Leave out those that mean crisis."))
    return labels


def evident_side(classes: Classes) -> int | None:
    """The favourable label where it goes without saying: 1 against 0, or true against false."""
    keys = [label_key(name) for name in classes.names]
    return next((keys.index(yes) for no, yes in EVIDENT_SIDES if sorted(keys) == sorted((no, yes))), None)


def read_sides(job: Job, samples: Samples) -> tuple[Samples, int]:
    """Two classes keep their names, and more are merged. With the favourable label."""
    labels, titles = _favourable_labels(job, samples.classes), samples.classes.titles
    if not labels:
        side = evident_side(samples.classes)
        if side is None:
            raise InputError(
                tr(
                    "Which side is favourable? The classes are {classes}. Name the favourable ones (FAVOURABLE).",
                    classes=listing(titles, 20),
                )
            )
        job.feedback.note(
            tr("No favourable class was named, so the index is positive for '{name}'.", name=titles[side])
        )
        return samples, side
    if len(titles) == 2:
        return samples, labels[0]
    job.feedback.note(
        tr(
            "The classes were merged into 'favourable' ({favourable}) and 'crisis' ({crisis}).",
            favourable=listing(titles[label] for label in labels),
            crisis=listing(title for label, title in enumerate(titles) if label not in labels),
        )
    )
    return two_sides(samples, labels), 1


def _stations(job: Job, data: TrainingData) -> Stations | None:
    if job.given("STATION_FIELD"):
        field = job.text("STATION_FIELD")
        return Stations.read(data.layer.table.column(field), field).of_rows(data.samples.rows, job.feedback)
    if job.given("OUTPUT_PROFILE"):
        raise InputError(tr("A profile needs the field that holds the stations (STATION_FIELD)."))
    return None


def _grades(job: Job, data: TrainingData) -> Floats | None:
    if not job.given("GRADE_FIELD"):
        return None
    grades = data.layer.table.numbers([job.text("GRADE_FIELD")])[:, 0]
    own = grades[data.samples.rows]
    known = own[~np.isnan(own)]
    if len(np.unique(known)) < 2 or (known != np.rint(known)).any():
        raise InputError(tr("The grades (GRADE_FIELD) must be whole numbers, and at least two different ones."))
    if len(known) < len(own):
        job.feedback.note(
            tr("Samples left out of the calibration for want of a grade: {count}.", count=len(own) - len(known))
        )
    return grades


def _write_tables(job: Job, data: TrainingData, network: PortraitNetwork, stations: Stations | None) -> None:
    values = data.samples.values
    if job.given("OUTPUT_WEIGHTS"):
        names, (low, high) = data.samples.features.names, network.coordinates.bounds().T
        columns = [
            column("feature", str, [*(names[feature] for feature in network.coordinates.features), "(intercept)"]),
            column("low", float, [*low, None]),
            column("high", float, [*high, None]),
            column("weight", float, [*network.plane.portrait, -network.plane.threshold]),
        ]
        write_table(job, "OUTPUT_WEIGHTS", [], columns)
    if job.given("OUTPUT_INDEX"):
        answers = cast(Floats, network.predict(values).values)
        columns = [column(name, float, own) for name, own in zip(network.value_names, answers.T)]
        write_samples(job, "OUTPUT_INDEX", data, [*columns, column("dropped", int, network.dropped(data.samples))])
    if stations and job.given("OUTPUT_PROFILE"):
        profile = Profile.of(stations, network.index(values))
        columns = [
            column("station", str, [stations.names[int(place)] for place in profile.positions])
            if stations.names
            else column("station", float, profile.positions),
            column("samples", int, profile.counts),
            column("wellbeing", float, profile.index),
            column("trend", float, profile.trend(profile.positions)),
        ]
        write_table(job, "OUTPUT_PROFILE", [], columns)
