"""pnn:suggestsamples"""

from __future__ import annotations

from .. import core
from ..core.runtime import tr
from . import layers, steps
from . import parameters as p
from .algorithm import Algorithm


class SuggestSamples(Algorithm):
    TAKES_IMAGE = True
    GROUP = "understand"
    TITLE = "Suggest where to label next"
    HELP = """
    Finds well-spread points where a new label would help the model most.

    Each point stands for many pixels that the model is unsure of, or that are unlike all its samples. The first points
    matter most. Fill in their class, add them to your samples, and train again.

    These points are the hard cases. Do not use them to assess a map.
    """

    def definitions(self) -> list[p.Definition]:
        return [
            p.models.model(),
            p.raster("INPUT", tr("Raster")),
            p.integer("COUNT", tr("Number of points"), 20, 1, 1000),
            *p.advanced(*p.inputs.additional_rasters(), p.models.match_scene(), *p.mapping.mask(), p.samples.seed()),
            p.table_output("OUTPUT", tr("Suggested points"), optional=False),
        ]

    def execute(self, run: steps.Run) -> None:
        model, count, seed = p.models.read(run.values), run.values.integer("COUNT"), run.values.integer("SEED")
        reader = steps.open_for_model(run, model)
        suggestions = core.suggest(model, reader, count, steps.read_mask(run, reader.grid), seed, run.feedback)
        # Without probabilities a model shows no doubt, except by refusing.
        reason = "unsure" if model.has_probabilities else "sparse"
        title = tr("between classes") if model.has_probabilities else tr("few samples like it")
        shapes = layers.Geometries.points(suggestions.xy, layers.grid_crs(reader.grid))
        run.outputs.write_table("OUTPUT", suggestions.columns(model, reason), shapes=shapes)
        categories = [(reason, title, "#f2b134", 3.5), ("novel", tr("unlike all samples"), "#e530c8", 3.5)]
        run.outputs.set_style("OUTPUT", layers.category_style("reason", shapes.kind, categories))
