"""pnn:suggestsamples"""

from __future__ import annotations

from ..core.i18n import tr
from .shared import groups
from .shared import parameters as p
from .shared.algorithm import Algorithm
from .shared.job import Job
from .shared.preselection import PreselectsImage


class SuggestSamples(PreselectsImage, Algorithm):
    GROUP = "understand"

    def displayName(self) -> str:
        return tr("Suggest where to label next")

    def help(self) -> list[str]:
        return [
            tr("Finds well-spread points where a new label would help the model most."),
            tr(
                "Each point stands for many pixels that the model is unsure of, or "
                "that are unlike all its samples. The first "
                "points matter most. Fill in their class, add them to your samples, and train again."
            ),
            tr("These points are the hard cases. Do not use them to assess a map."),
        ]

    def definitions(self) -> list[p.Definition]:
        return [
            groups.model(),
            p.raster("INPUT", tr("Raster")),
            p.integer("COUNT", tr("Number of points"), 20, 1, 1000),
            *p.advanced(*groups.more_rasters(), groups.match_scene(), groups.mask(), groups.seed()),
            p.table_output("OUTPUT", tr("Suggested points"), optional=False),
        ]

    def execute(self, job: Job) -> None:
        from ..core.models.file import load_model
        from ..core.raster.suggestions import suggest
        from .shared.geometry import grid_crs, mask_parts
        from .shared.rasters import open_for_model
        from .shared.sinks import Shapes, class_column, column, write_table
        from .shared.styles import category_style

        model = load_model(job.path("MODEL"))
        stack, _ = open_for_model(job, model)
        found = suggest(
            model, stack, job.integer("COUNT"), mask_parts(job, stack.grid), job.integer("SEED"), job.feedback
        )
        count, answer = len(found.xy), found.answer
        # Without probabilities a model shows no doubt, except by refusing.
        other, title = (
            ("unsure", tr("between classes")) if model.has_probabilities else ("sparse", tr("few samples like it"))
        )
        columns = [
            column("rank", int, range(1, count + 1)),
            column("class", str, [None] * count),
            *([] if answer.labels is None else [class_column("predicted", model.classes, answer.labels)]),
            *([] if answer.confidence is None else [column("confidence", float, answer.confidence)]),
            column("novelty", float, found.novelty),
            column("reason", str, ["novel" if novelty > 1 else other for novelty in found.novelty]),
        ]
        shapes = Shapes.points(found.xy, grid_crs(stack.grid))
        write_table(job, "OUTPUT", [], columns, shapes)
        categories = [
            (other, title, "#f2b134", 3.5),
            ("novel", tr("unlike all samples"), "#e530c8", 3.5),
        ]
        job.set_style("OUTPUT", category_style("reason", shapes.kind, categories))
