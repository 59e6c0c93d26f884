"""pnn:classify"""

from __future__ import annotations

from typing import TYPE_CHECKING, cast

from ..core.i18n import tr
from .shared import groups
from .shared import parameters as p
from .shared.algorithm import Algorithm
from .shared.job import Job
from .shared.preselection import PreselectsImage

if TYPE_CHECKING:
    from ..core.raster.predictors import Predictors


class Classify(PreselectsImage, Algorithm):
    def displayName(self) -> str:
        return tr("Classify a raster")

    def help(self) -> list[str]:
        return [
            tr(
                "Makes a class map from a raster and your labelled points, lines or "
                "polygons, and tells you how far to trust it."
            ),
            tr(
                "A probabilistic neural network (PNN) gives each pixel the class whose samples it most resembles. "
                "It learns by itself which bands matter and how close is close, so there is nothing to tune. "
                "A median filter then removes stray pixels."
            ),
            tr(
                "Label each class in several separate places: some 30 points, or 5 "
                "polygons. The check holds out one point or "
                "one whole polygon at a time, with its close neighbours. The method's authors ask for an "
                "accuracy of 0.90 before a map is interpreted; "
                "the report says whether you have it, and which classes are confused."
            ),
        ]

    def definitions(self) -> list[p.Definition]:
        return [
            *groups.samples(for_map=True),
            *groups.pnn(),
            *groups.check(),
            *groups.mapping(),
            *groups.results(),
            *p.advanced(groups.model_output(by_default=False)),
            *groups.uncertainty(),
            groups.sigma_used(),
        ]

    def execute(self, job: Job) -> None:
        from ..core.raster.scenes import drawn_pixels, note_novelty
        from ..core.raster.views import view_map
        from ..core.report.maps import map_section
        from .shared.mapping import read_options, write_map
        from .shared.pnn import train_pnn, write_pnn_report
        from .shared.samples import read_samples

        feedback = job.feedback
        data = read_samples(job, feedback.part(0, 0.05))
        stack = cast("Predictors", data.stack)
        stack.find(data.samples.features)  # fails before the training if a field cannot be mapped
        options = read_options(job, stack)
        # Training takes about as long as mapping this many pixels.
        training_size = 10_000 * min(len(data.samples), 3000)
        trained = 0.05 + 0.85 * training_size / (training_size + stack.grid.cells)
        training = train_pnn(job, data, feedback.part(0.05, trained))
        note_novelty(training.model, drawn_pixels(stack, stack.find(training.model.features)), feedback)
        write_map(job, training.model, stack, options, feedback.part(trained, 0.93))
        if "OUTPUT_REPORT" in job.files:
            view = view_map(job.files["OUTPUT"], feedback.part(0.93, 0.96))
            write_pnn_report(job, training, feedback.part(0.96, 1), [map_section(view)])
