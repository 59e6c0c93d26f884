"""pnn:predictraster"""

from __future__ import annotations

from dataclasses import replace

from ..core.runtime import tr
from . import parameters as p
from . import steps
from .algorithm import Algorithm


class PredictRaster(Algorithm):
    TAKES_IMAGE = True
    TITLE = "Apply a model to a raster"
    HELP = """
    Maps a raster with a saved model of any kind.

    The raster needs the bands that the model was trained on, in the same units. Named bands and band files may come in
    any order. If the model was trained with additional rasters, give those too. A clear shift against the training
    scene, as by haze, is corrected and reported.

    A model knows only what it was shown: in another season, or under a cloud, it may be confidently wrong. The novelty
    raster shows where. A model of numbers rather than classes writes a continuous raster.
    """

    def definitions(self) -> list[p.Definition]:
        return [
            p.models.model(),
            p.raster("INPUT", tr("Raster")),
            *p.advanced(
                *p.inputs.additional_rasters(),
                p.models.match_scene(),
                p.models.check_scale(),
                p.explained(
                    p.switch("BY_ORDER", tr("Match the bands by their order, not by their names")),
                    "For the same bands under other names, such as names with a date.",
                ),
            ),
            *p.mapping.group(),
            *p.mapping.uncertainty(),
            *p.advanced(
                p.explained(
                    p.raster_output("OUTPUT_VALUES", tr("Values")),
                    "The numbers that some models give beside their classes, such as an index.",
                )
            ),
        ]

    def execute(self, run: steps.Run) -> None:
        model = p.models.read(run.values)
        if run.values.switch("BY_ORDER"):
            model = replace(model, predictors=model.predictors.by_order())
        reader = steps.open_for_model(run, model, run.values.switch("CHECK_SCALE"))
        options = p.mapping.read(run.values, steps.read_mask(run, reader.grid))
        steps.write_map(run, model, reader, options, run.feedback)
