"""pnn:predictraster"""

from __future__ import annotations

from dataclasses import replace

from ..core.i18n import tr
from .shared import groups
from .shared import parameters as p
from .shared.algorithm import Algorithm
from .shared.job import Job
from .shared.preselection import PreselectsImage


class PredictRaster(PreselectsImage, Algorithm):
    def displayName(self) -> str:
        return tr("Apply a model to a raster")

    def help(self) -> list[str]:
        return [
            tr("Maps a raster with a saved model of any kind."),
            tr(
                "The raster needs the bands that the model was trained on, in the "
                "same units. Named bands and band files may come in any "
                "order. If the model was trained with further rasters, give those too. "
                "A clear shift against the training scene, as by haze, is corrected and reported."
            ),
            tr(
                "A model knows only what it was shown: in another season, or under "
                "a cloud, it may be confidently wrong. "
                "The novelty raster shows where. A model of numbers rather than classes writes a continuous raster."
            ),
        ]

    def definitions(self) -> list[p.Definition]:
        return [
            groups.model(),
            p.raster("INPUT", tr("Raster")),
            *p.advanced(
                *groups.more_rasters(),
                groups.match_scene(),
                groups.check_scale(),
                p.explained(
                    p.switch("BY_ORDER", tr("Match the bands by their order, not by their names")),
                    tr("For the same bands under other names, such as names with a date."),
                ),
            ),
            *groups.mapping(),
            *groups.uncertainty(),
            *p.advanced(
                p.explained(
                    p.raster_output("OUTPUT_VALUES", tr("Values")),
                    tr("The numbers that some models give beside their classes, such as an index."),
                )
            ),
        ]

    def execute(self, job: Job) -> None:
        from ..core.models.file import load_model
        from .shared.mapping import read_options, write_map
        from .shared.rasters import open_for_model

        model = load_model(job.path("MODEL"))
        if job.switch("BY_ORDER"):
            model = replace(model, features=model.features.by_order())
        stack, _ = open_for_model(job, model)
        write_map(job, model, stack, read_options(job, stack), job.feedback)
