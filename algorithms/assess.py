"""pnn:assess"""

from __future__ import annotations

from qgis.core import QgsProcessingOutputNumber

from .. import core
from ..core.runtime import tr
from . import layers, steps
from . import parameters as p
from .algorithm import Algorithm


class Assess(Algorithm):
    GROUP = "understand"
    TITLE = "Assess a map against reference data"
    HELP = """
    Compares any class map with independent points, polygons or a raster, and measures the area of each class.

    Classes are matched by name or by code. Use reference data that were not used for training. Unclassified pixels are
    reported apart.

    With a designed sample, or other points that were placed at random, the accuracy is weighted by area, and the areas
    are corrected for the map's errors and given with 95 % intervals (Olofsson et al. 2014). A designed sample brings
    its own strata, so it also serves for a later version of the map (Stehman 2014).

    A reference that covers the whole map is a census, and its figures need no intervals.
    """

    def definitions(self) -> list[p.Definition]:
        return [
            p.raster("INPUT", tr("Class map")),
            p.layer("REFERENCE", tr("Reference data"), optional=True),
            p.field("CLASS_FIELD", tr("Class field"), "REFERENCE"),
            *p.advanced(
                *p.inputs.label_raster("REFERENCE_RASTER", tr("Reference data as a raster (in place of the layer)")),
                p.explained(
                    p.pairs(
                        "CLASS_MATCHES",
                        tr("Classes that are named differently"),
                        [tr("In the reference"), tr("In the map")],
                    ),
                    "Pairs of a reference label and a map class: bog,open land,meadow,open land.",
                ),
                p.text("OUTSIDE_CLASS", tr("Class of everything outside the reference polygons")),
                *p.inputs.coordinates("REFERENCE"),
                p.inputs.text_encoding(),
            ),
            p.results.report(),
            p.table_output("OUTPUT_AREAS", tr("Class areas"), by_default=True),
            p.raster_output("OUTPUT_DISAGREEMENT", tr("Disagreement")),
            *p.results.accuracy_numbers(),
            QgsProcessingOutputNumber("WEIGHTED_ACCURACY", tr("Accuracy weighted by area")),
        ]

    def execute(self, run: steps.Run) -> None:
        values, feedback = run.values, run.feedback
        name = p.inputs.read_labels_name(values, "REFERENCE", "REFERENCE_RASTER", needs_class=True)
        classmap = steps.open_classmap(run, feedback.part(0, 0.1))
        reference = steps.read_reference(run, name, classmap, feedback.part(0.1, 0.2))
        assessment = core.assess(classmap, reference, run.files.get("OUTPUT_DISAGREEMENT"), feedback.part(0.2, 1))
        steps.set_accuracy(run, assessment.accuracy, assessment.accuracy.total)
        run.results["WEIGHTED_ACCURACY"] = (
            assessment.strict_accuracy if assessment.weighted and assessment.estimate else None
        )
        run.tell(core.assessment_verdict(assessment))
        if "OUTPUT_DISAGREEMENT" in run.files:
            style = layers.class_style(core.disagreement_legend(), bool(assessment.unclassified.any()))
            run.outputs.set_style("OUTPUT_DISAGREEMENT", style)
        if values.given("OUTPUT_AREAS"):
            run.outputs.write_table("OUTPUT_AREAS", core.area_columns(assessment, feedback))
        if "OUTPUT_REPORT" in run.files:
            titles = dict(zip(("mapped", "reference"), run.inputs.titles))
            compared = tr("The map '{mapped}' was compared with the reference data '{reference}'.", **titles)
            methods = [compared, steps.grid_method(classmap.stack.grid), *filter(None, [classmap.legend.finishing])]
            if values.written("CLASS_MATCHES"):
                methods.append(tr("Reference labels were paired with map classes that are named differently."))
            methods += core.assessment_methods(assessment)
            steps.write_report(run, tr("Assessment of a map"), core.assessment_sections(assessment), methods)
