"""pnn:train"""

from __future__ import annotations

from ..core.i18n import tr
from .shared import groups
from .shared import parameters as p
from .shared.algorithm import Algorithm
from .shared.job import Job


class Train(Algorithm):
    def displayName(self) -> str:
        return tr("Train a PNN")

    def help(self) -> list[str]:
        return [
            tr(
                "Trains a probabilistic neural network (PNN), checks it, and saves it "
                "as a model for other rasters or tables."
            ),
            tr(
                "The features are the bands under your samples, numeric fields such "
                "as measurements or abundances, or both. "
                "For a plain table, leave the raster empty and choose the fields."
            ),
            tr(
                "The model file holds the samples' values but not their places. Someone who has the same image "
                "could still search it for those values."
            ),
        ]

    def definitions(self) -> list[p.Definition]:
        return [
            *groups.samples(),
            *groups.pnn(),
            *groups.check(),
            groups.model_output(),
            *groups.results(),
            groups.sigma_used(),
        ]

    def execute(self, job: Job) -> None:
        from .shared.pnn import train_pnn, write_pnn_report
        from .shared.samples import read_samples

        training = train_pnn(job, read_samples(job, job.feedback.part(0, 0.1)), job.feedback.part(0.1, 0.9))
        write_pnn_report(job, training, job.feedback.part(0.9, 1))
