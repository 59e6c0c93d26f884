"""pnn:assess"""

from __future__ import annotations

from qgis.core import QgsProcessingOutputNumber

from ..core.i18n import tr
from .shared import groups
from .shared import parameters as p
from .shared.algorithm import Algorithm
from .shared.job import Job


class Assess(Algorithm):
    GROUP = "understand"

    def displayName(self) -> str:
        return tr("Assess a map against reference data")

    def help(self) -> list[str]:
        return [
            tr("Compares any class map with independent points or polygons, and measures the area of each class."),
            tr(
                "Classes are matched by name or by code. Use reference data that were not used for training. "
                "Unclassified pixels are reported apart."
            ),
            tr(
                "With points that were placed at random, over the map or within "
                "each class, the accuracy is weighted by area, and the areas are corrected "
                "for the map's errors and given with 95 % intervals (Olofsson et al. 2014)."
            ),
        ]

    def definitions(self) -> list[p.Definition]:
        return [
            p.raster("INPUT", tr("Class map")),
            p.layer("REFERENCE", tr("Reference data")),
            p.field("CLASS_FIELD", tr("Class field"), "REFERENCE", optional=False),
            *p.advanced(
                p.explained(
                    p.pairs(
                        "CLASS_MATCHES",
                        tr("Classes that are named differently"),
                        [tr("In the reference"), tr("In the map")],
                    ),
                    tr("Pairs of a reference label and a map class: bog,open land,meadow,open land."),
                ),
                p.text("OUTSIDE_CLASS", tr("Class of everything outside the reference polygons")),
                *groups.coordinates("REFERENCE"),
                groups.text_encoding(),
            ),
            groups.report(),
            p.table_output("OUTPUT_AREAS", tr("Class areas"), by_default=True),
            p.raster_output("OUTPUT_DISAGREEMENT", tr("Disagreement")),
            *groups.accuracy_numbers(),
            QgsProcessingOutputNumber("WEIGHTED_ACCURACY", tr("Accuracy weighted by area")),
        ]

    def execute(self, job: Job) -> None:
        from ..core.raster.assessment import assess, disagreement_legend
        from ..core.report.maps import assessment_sections, assessment_verdict
        from .shared.mapping import read_classmap
        from .shared.reference import read_reference, write_areas
        from .shared.styles import class_style
        from .shared.training import set_accuracy, write_job_report

        classmap = read_classmap(job, job.feedback.part(0, 0.2))
        found = assess(
            classmap, read_reference(job, classmap), job.files.get("OUTPUT_DISAGREEMENT"), job.feedback.part(0.2, 1)
        )
        set_accuracy(job, found.accuracy, found.accuracy.total)
        job.results["WEIGHTED_ACCURACY"] = found.strict_accuracy if found.estimate else None
        job.tell(assessment_verdict(found))
        if "OUTPUT_DISAGREEMENT" in job.files:
            job.set_style("OUTPUT_DISAGREEMENT", class_style(disagreement_legend(), bool(found.unclassified.any())))
        if job.given("OUTPUT_AREAS"):
            write_areas(job, found)
        write_job_report(job, tr("Assessment of a map"), assessment_sections(found))
