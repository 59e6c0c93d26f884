"""pnn:explain"""

from __future__ import annotations

from dataclasses import replace

from qgis.core import QgsProcessingOutputNumber, QgsProcessingOutputString, QgsProcessingParameterPoint

from .. import core
from ..core.data.settings import CoordinateFields
from ..core.networks import pnn
from ..core.raster.settings import SceneMatch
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

    The nearest samples are shown with their own values beside the query's. A model holds no ids or places, so to learn
    which features they are, give the layer that it was trained on.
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
            p.explained(
                p.layer("SAMPLES", tr("Samples that the model was trained on"), optional=True),
                "To name the nearest samples. Its features are matched to them by their values.",
            ),
            *p.advanced(
                p.explained(
                    p.raster("TRAINING_RASTER", tr("Raster that the model was trained on"), optional=True),
                    "The samples' values are read from it. Give it if the query lies on another raster.",
                ),
                *p.inputs.coordinates("SAMPLES"),
                *p.inputs.additional_rasters(),
                p.models.match_scene(),
                p.inputs.empty_is_absent(),
                p.inputs.text_encoding(),
            ),
            p.results.report(),
            p.explained(
                p.table_output("OUTPUT", tr("Nearest samples")),
                "The query (rank 0) and its nearest samples, with their features, classes, distances and values.",
            ),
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
        model = _captioned(run, model)
        query, asked = _pixel(run, model) if values.given("POINT") else _row(run, model)
        explanation = pnn.Explanation.of(network, query)
        for name, probability in zip(model.classes.titles, explanation.probabilities):
            run.feedback.info(f"{name}: {localized(probability, '.6g')}")
        run.results.update(
            PREDICTED=model.classes.names[explanation.label], CONFIDENCE=float(explanation.probabilities.max())
        )
        layer = _sample_layer(run, model, explanation) if values.given("SAMPLES") else None
        nearest = pnn.NearestSamples(model, explanation, layer)
        run.outputs.write_table("OUTPUT", nearest.columns())
        sections = pnn.explanation_sections(model, explanation, asked, nearest.section())
        steps.write_report(run, tr("Why this class?"), sections, pnn.explanation_methods(model, explanation, asked))


def _captioned(run: steps.Run, model: core.Model) -> core.Model:
    """With what the raster calls its bands."""
    bands = model.predictors.at(range(len(model.predictors.bands)))
    if not (len(bands) and run.values.given("INPUT")):
        return model
    captions = run.open_reader("INPUT", trained=bands).captioned(bands).band_captions
    return replace(model, predictors=replace(model.predictors, band_captions=captions))


def _sample_layer(run: steps.Run, model: core.Model, explanation: pnn.Explanation) -> pnn.SampleLayer:
    predictors, coordinates, quiet = model.predictors, p.inputs.read_coordinates(run.values), run.feedback.quiet()
    raster = next(filter(run.values.given, ("TRAINING_RASTER", "INPUT")), None) if predictors.bands else None
    wanted = predictors.fields if raster else predictors.titles
    layer = run.inputs.vectors["SAMPLES"].read_labelled([*wanted, *coordinates.names], quiet)
    if raster:
        reader = run.open_reader(raster, trained=predictors)
        # Its values as training read them, without a correction.
        core.match_scene(model, reader, SceneMatch.NEVER, False, quiet, predictors.given_by(reader.names, layer.table))
        parts = replace(run.inputs.locator, fields=coordinates).parts_on_grid(layer, reader.grid)
        batches = pnn.pixels_as_samples(predictors, layer.table, reader, parts, quiet)
    elif predictors.bands and not layer.table.matches(predictors.titles[:1]):
        raise InputError("The model was trained on a raster. To find its samples, give that too (TRAINING_RASTER).")
    else:
        batches = pnn.rows_as_samples(predictors, layer.table, quiet)
    provenance = pnn.Provenance.of(model, explanation.network, explanation.nearest, layer.table, batches)
    names = steps.name_rows(run, "SAMPLES", layer, [*predictors.titles, *coordinates.names])
    samples = pnn.SampleLayer(layer.table.title, names, provenance)
    if samples.doubt:
        run.tell(samples.doubt)
        if raster:
            run.feedback.note(
                "The samples were looked for on '{name}'. If the model was trained on another raster, give that one "
                "(TRAINING_RASTER).",
                name=reader.files[0].title,
            )
    return samples


def _pixel(run: steps.Run, model: core.Model) -> tuple[core.Queries, str]:
    reader = steps.open_for_model(run, model)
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
