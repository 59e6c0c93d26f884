"""pnn:classify"""

from __future__ import annotations

from typing import cast

from .. import core
from . import parameters as p
from . import steps
from .algorithm import Algorithm
from .train import train_pnn, write_pnn_report


class Classify(Algorithm):
    TAKES_IMAGE = True
    TITLE = "Classify a raster"
    HELP = """
    Makes a class map from a raster and your labelled points, lines or polygons, and tells you how far to trust it.

    A probabilistic neural network (PNN) gives each pixel the class whose samples it most resembles. It learns by itself
    which bands matter, how close is close, what a pixel's surroundings tell and how common each class is, so there is
    nothing to tune. A median filter then removes stray pixels.

    Label each class in several separate places: some 30 points, or 5 polygons. Validation holds out one point or one
    whole polygon at a time, with its close neighbours. The method's authors ask for an accuracy of 0.90 before a map is
    interpreted; the report says whether you have it, and which classes are confused.
    """

    def definitions(self) -> list[p.Definition]:
        return [
            *p.samples.group(for_map=True),
            *p.pnn.group(),
            *p.validation.group(),
            *p.mapping.group(),
            *p.results.group(),
            *p.advanced(p.results.model_output(by_default=False)),
            *p.mapping.uncertainty(),
            p.pnn.sigma_used(),
        ]

    def execute(self, run: steps.Run) -> None:
        feedback = run.feedback
        data = steps.read_samples(
            run, p.samples.read(run.values, as_given=not p.pnn.read(run.values).learns_shape), feedback.part(0, 0.05)
        )
        reader, options = cast("core.PredictorReader", data.reader), p.mapping.read(run.values, data.mask)
        reading = core.Reading(reader, data.samples.predictors)  # fails before the training if a field cannot be mapped
        # Training takes about as long as mapping this many pixels.
        training_size = 10_000 * min(len(data.samples), 3000)
        trained = 0.05 + 0.85 * training_size / (training_size + reader.grid.cells)
        training = train_pnn(run, data, options.filter, feedback.part(0.05, trained), tests=False)
        core.note_novelty(training.model, core.drawn_pixels(reading), feedback)
        area = steps.write_map(run, training.model, reader, options, feedback.part(trained, 0.92))
        training = training.tested(run, feedback.part(0.92, 0.93), run.files["OUTPUT"])
        if "OUTPUT_REPORT" in run.files:
            view = core.view_map(run.files["OUTPUT"], area, feedback.part(0.93, 0.96))
            write_pnn_report(run, training, feedback.part(0.96, 1), (view, options))
