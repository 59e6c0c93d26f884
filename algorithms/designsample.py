"""pnn:designsample"""

from __future__ import annotations

from .. import core
from ..core.runtime import InputError, limits, localized, tr
from . import layers, steps
from . import parameters as p
from .algorithm import Algorithm


class DesignSample(Algorithm):
    GROUP = "understand"
    TITLE = "Design a sample to assess a map"
    HELP = """
    Draws random points within each class of a map, from which its accuracy and the true areas can be estimated.

    The points follow the areas of the classes, and rare classes get more (Olofsson et al. 2014). Choose the true class
    of each from the drop-down, in the field or on better imagery, with the map switched off. Do not move a point, and
    do not skip the hard ones. Then assess the map with them.

    The points keep their strata in two hidden fields, so they stay valid for a later version of the map (Stehman 2014).
    Never train on them.
    """

    def definitions(self) -> list[p.Definition]:
        accuracy = p.number("EXPECTED_ACCURACY", tr("Expected accuracy, %"), 80, minValue=50, maxValue=99)
        return [
            p.raster("INPUT", tr("Class map")),
            p.integer("COUNT", tr("Number of points"), 500, 1, limits.SAMPLES),
            p.explained(
                p.number("PRECISION", tr("Or the wanted precision of the accuracy, ± %"), minValue=0.2, maxValue=50),
                "Half of the 95 % interval of the overall accuracy, such as 3. It replaces the number of points.",
            ),
            *p.advanced(
                p.explained(
                    p.integer("MIN_PER_CLASS", tr("Least number of points in a class"), None, 2, limits.SAMPLES),
                    "If it is not set: 50, or fewer if rare classes would then take more than half of the points.",
                ),
                p.explained(accuracy, "A guess, from which the precision follows. A lower one takes more points."),
                p.samples.seed(),
            ),
            p.table_output("OUTPUT", tr("Points to label"), optional=False),
        ]

    def execute(self, run: steps.Run) -> None:
        values, feedback = run.values, run.feedback
        least, accuracy = values.optional_integer("MIN_PER_CLASS"), values.number("EXPECTED_ACCURACY") / 100
        classmap = steps.open_classmap(run, feedback.part(0, 0.2))
        covered = core.coverage(classmap, feedback.part(0.2, 0.4))
        sizes, pixels = covered.sizes, covered.pixels
        if not pixels[:-1].any():
            raise InputError("'{name}' has no classified pixel.", name=classmap.file.title)
        if values.given("PRECISION"):
            points = core.allocate_precision(values.number("PRECISION") / 100, accuracy, least, sizes, pixels)
        else:
            points = core.allocate_count(values.integer("COUNT"), least, sizes, pixels, feedback)
        sample = core.draw_sample(classmap, covered, points, values.integer("SEED"), feedback.part(0.4, 1))
        shapes = layers.Geometries.points(sample.xy, layers.grid_crs(classmap.stack.grid))
        run.outputs.write_table("OUTPUT", sample.columns(), shapes=shapes)
        run.outputs.set_style("OUTPUT", layers.form_style(sample))
        titles = [*covered.classes.titles, tr("unclassified")]
        feedback.info(
            tr(
                "{count} points: {strata}. An accuracy near {accuracy} % will be known to about ± {margin} %.",
                count=points.sum(),
                strata=", ".join(f"{title} ({count})" for title, count in zip(titles, points) if count),
                accuracy=localized(100 * accuracy),
                margin=localized(100 * core.expected_margin(points, sizes, accuracy), ".1f"),
            )
        )
