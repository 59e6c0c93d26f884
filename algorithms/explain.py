"""pnn:explain"""

from __future__ import annotations

from dataclasses import replace

from qgis.core import QgsProcessingOutputNumber, QgsProcessingOutputString, QgsProcessingParameterPoint

from .. import core
from ..core.data.settings import CoordinateFields
from ..core.networks import pnn
from ..core.runtime import InputError, localized, tr
from . import layers, steps
from . import parameters as p
from .algorithm import Algorithm


class Explain(Algorithm):
    GROUP = "understand"
    TITLE = "Explain one answer"
    HELP = """
    Shows, layer by layer, why a PNN gives one pixel or one table row its class.

    Click a point on the raster, or choose a table and a row. The report lists the scaled values, the nearest samples
    with their kernels, the class sums and the probabilities, as in Table 1 of Korosov and Marfitsyna. It also gives the
    verdict of their simpler distance-sum rule, and shows what the pixel's surroundings added.
    """

    def definitions(self) -> list[p.Definition]:
        return [
            p.models.model(),
            p.raster("INPUT", tr("Raster"), optional=True),
            p.explained(
                QgsProcessingParameterPoint("POINT", tr("Point on the raster"), optional=True),
                "Without a CRS, it is taken to be in the raster's.",
            ),
            p.layer("TABLE", tr("Or a table or layer"), optional=True),
            p.integer("ROW", tr("Row of the table, from 1"), 1, 1),
            *p.advanced(
                *p.inputs.additional_rasters(),
                p.models.match_scene(),
                p.inputs.empty_is_absent(),
                p.inputs.text_encoding(),
            ),
            p.results.report(),
            QgsProcessingOutputString("PREDICTED", tr("Predicted class")),
            QgsProcessingOutputNumber("CONFIDENCE", tr("Confidence")),
        ]

    def execute(self, run: steps.Run) -> None:
        values, model = run.values, p.models.read_for_table(run.values)
        network = model.network
        if not isinstance(network, pnn.PNNNetwork):
            raise InputError("Only the answers of a PNN can be explained, and this model is of another kind.")
        if values.given("POINT") == values.given("TABLE") or (values.given("POINT") and not values.given("INPUT")):
            raise InputError("Give either a raster and a point, or a table and a row.")
        if values.given("POINT"):
            reader = steps.open_for_model(run, model)
            model = replace(model, predictors=reader.captioned(model.predictors))
            query, asked = _pixel(run, model, reader)
        else:
            query, asked = _row(run, model)
        explanation = pnn.Explanation.of(network, query)
        for name, probability in zip(model.classes.titles, explanation.probabilities):
            run.feedback.info(f"{name}: {localized(probability, '.6g')}")
        run.results.update(
            PREDICTED=model.classes.names[explanation.label], CONFIDENCE=float(explanation.probabilities.max())
        )
        steps.write_report(run, tr("Why this class?"), pnn.explanation_sections(model, explanation, asked))


def _pixel(run: steps.Run, model: core.Model, reader: core.PredictorReader) -> tuple[core.Queries, str]:
    point = run.values.read("Point", "POINT", layers.grid_crs(reader.grid))
    asked = tr("The query is the pixel at x = {x:.9g}, y = {y:.9g}.", x=point.x(), y=point.y())
    return core.query_at(model, reader, (point.x(), point.y()), run.feedback), asked


def _row(run: steps.Run, model: core.Model) -> tuple[core.Queries, str]:
    row, match = run.values.integer("ROW"), p.models.read_match(run.values)
    layer, queries = steps.read_queries(run, model, "TABLE", "INPUT", CoordinateFields(), run.feedback, match)
    if row > len(layer.table):
        raise InputError(
            "'{name}' has no row {row}: it has {count}.", name=layer.table.title, row=row, count=len(layer.table)
        )
    named = steps.name_rows(run, "TABLE", layer, model.predictors.titles)
    asked = tr(
        "The query is a row of '{table}' ({id}: {name}).",
        table=layer.table.title,
        id=named.title,
        name=named.names[row - 1],
    )
    return queries[row - 1 : row], asked
