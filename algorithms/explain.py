"""pnn:explain"""

from __future__ import annotations

from typing import TYPE_CHECKING

from qgis.core import QgsProcessingOutputNumber, QgsProcessingOutputString, QgsProcessingParameterPoint

from ..core.errors import InputError
from ..core.i18n import tr
from .shared import groups
from .shared import parameters as p
from .shared.algorithm import Algorithm
from .shared.job import Job

if TYPE_CHECKING:
    from ..core.arrays import Floats
    from ..core.models.model import Model


class Explain(Algorithm):
    GROUP = "understand"

    def displayName(self) -> str:
        return tr("Explain one answer")

    def help(self) -> list[str]:
        return [
            tr("Shows, layer by layer, why a PNN gives one pixel or one table row its class."),
            tr(
                "Click a point on the raster, or choose a table and a row. The "
                "report lists the scaled values, the nearest "
                "samples with their kernels, the class sums and the probabilities, "
                "as in Table 1 of Korosov and Marfitsyna. "
                "It also gives the verdict of their simpler distance-sum rule."
            ),
        ]

    def definitions(self) -> list[p.Definition]:
        return [
            groups.model(),
            p.raster("INPUT", tr("Raster"), optional=True),
            p.explained(
                QgsProcessingParameterPoint("POINT", tr("Point on the raster"), optional=True),
                tr("Without a CRS, it is taken to be in the raster's."),
            ),
            p.layer("TABLE", tr("Or a table or layer"), optional=True),
            p.integer("ROW", tr("Row of the table, from 1"), 1, 1),
            *p.advanced(*groups.more_rasters(), groups.match_scene(), groups.text_encoding()),
            groups.report(),
            QgsProcessingOutputString("PREDICTED", tr("Predicted class")),
            QgsProcessingOutputNumber("CONFIDENCE", tr("Confidence")),
        ]

    def execute(self, job: Job) -> None:
        import numpy as np

        from ..core.models.file import load_model
        from ..core.models.pnn import PNNNetwork
        from ..core.pnn.explanation import Explanation
        from ..core.pnn.network import winners
        from ..core.report.explanation import explanation_sections
        from .shared.training import write_job_report

        model = load_model(job.path("MODEL"))
        network = model.network
        if not isinstance(network, PNNNetwork):
            raise InputError(tr("Only the answers of a PNN can be explained, and this model is of another kind."))
        if job.given("POINT") == job.given("TABLE") or (job.given("POINT") and not job.given("INPUT")):
            raise InputError(tr("Give either a raster and a point, or a table and a row."))
        query = _pixel(job, model) if job.given("POINT") else _row(job, model)
        if np.isnan(query).any():
            raise InputError(tr("There is nothing to explain: the place is outside the raster, or a value is missing."))
        point = network.in_sigmas(query[None])
        probabilities = network.layers.probabilities(point)[0]
        for name, probability in zip(model.classes.titles, probabilities):
            job.feedback.info(f"{name}: {probability:.6g}")
        job.results.update(PREDICTED=model.classes.names[winners(probabilities)], CONFIDENCE=float(probabilities.max()))
        found = Explanation.of(network.layers, point[0], query - network.exemplars)
        write_job_report(job, tr("Why this class?"), explanation_sections(model, network, query, found))


def _pixel(job: Job, model: Model) -> Floats:
    from ..core.geometry import Part
    from ..core.raster.sampling import Sampler
    from .shared.geometry import grid_crs
    from .shared.rasters import open_for_model

    stack, bands = open_for_model(job, model)
    point = job.algorithm.parameterAsPoint(job.parameters, "POINT", job.context, grid_crs(stack.grid))
    sampler = Sampler(stack, [Part(0, (point.x(), point.y()))])
    return sampler.values_at_points(bands, job.feedback).ravel()


def _row(job: Job, model: Model) -> Floats:
    from .shared.queries import read_queries

    layer, values = read_queries(job, model, "TABLE", "INPUT", job.feedback)
    if job.integer("ROW") > len(values):
        raise InputError(
            tr(
                "'{name}' has no row {row}: it has {count}.",
                name=layer.table.title,
                row=job.integer("ROW"),
                count=len(values),
            )
        )
    row: Floats = values[job.integer("ROW") - 1]
    return row
