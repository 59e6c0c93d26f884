"""pnn:abundance"""

from __future__ import annotations

from dataclasses import replace

from qgis.core import QgsProcessingOutputString

from .. import core
from ..core.data.settings import AbundanceTransform
from ..core.runtime import InputError, tr
from . import parameters as p
from . import steps
from .algorithm import Algorithm


class Abundance(Algorithm):
    GROUP = "networks"
    TITLE = "Abundances of taxa as predictors"
    HELP = """
    Turns a table of species into predictors: logarithms, Hellinger's transform, presence, or ln √(N·B) with biomass.

    Each keeps a swarm from drowning all other taxa, and gives an absent taxon 0. Richness, total abundance and
    Shannon's index can be added.

    A wide table has a field of numbers for each taxon: choose them all. A long table has a row for each sample and
    taxon: choose the fields of the sample, the taxon and its numbers. It becomes a wide one, and keeps the fields that
    are the same throughout each sample, such as its class and place.

    Train any network on the output, and put new samples through this step before applying the model.
    """

    def definitions(self) -> list[p.Definition]:
        return [
            p.layer("INPUT", tr("Table or layer")),
            p.explained(
                p.field("NUMBER_FIELDS", tr("Numbers of each taxon"), "INPUT", several=True),
                "Counts, densities or cover. A long table has one such field; without it, each row counts as one.",
            ),
            p.explained(
                p.field("BIOMASS_FIELDS", tr("Biomass of each taxon"), "INPUT", several=True),
                "They are paired with the numbers by name, as B_Baetis with N_Baetis, or else by their order.",
            ),
            p.explained(
                p.field("SITE_FIELDS", tr("Long table: fields that name the sample"), "INPUT", several=True),
                "The site, or several fields together, such as the site and the date.",
            ),
            p.field("TAXON_FIELD", tr("Long table: field of the taxon"), "INPUT"),
            p.choice("TRANSFORM", tr("Transform"), AbundanceTransform, optional=True),
            p.switch("DIVERSITY", tr("Add richness, total abundance and Shannon's index"), optional=True),
            p.inputs.empty_is_absent(),
            *p.advanced(
                p.explained(
                    p.models.model(tr("Model that the output is for"), optional=True),
                    "For new samples: the model's taxa that they lack are added as absent.",
                ),
                p.inputs.text_encoding(),
            ),
            p.table_output("OUTPUT", tr("Abundances"), optional=False),
            QgsProcessingOutputString("FIELDS", tr("The new fields")),
        ]

    def execute(self, run: steps.Run) -> None:
        values, feedback = run.values, run.feedback
        counted, weighed, sites = map(values.fields, ("NUMBER_FIELDS", "BIOMASS_FIELDS", "SITE_FIELDS"))
        taxon, empty_is_absent = values.text("TAXON_FIELD"), values.switch("EMPTY_IS_ABSENT")
        transform = values.choice("TRANSFORM", AbundanceTransform)
        if not (counted or sites or taxon):
            raise InputError("Choose the fields with the numbers of each taxon (NUMBER_FIELDS).")
        if bool(sites) != bool(taxon):
            raise InputError("For a long table, choose both SITE_FIELDS and TAXON_FIELD. For a wide one, neither.")
        if weighed and transform is not AbundanceTransform.AUTOMATIC:
            feedback.note("The biomass was not used, because the chosen transform takes the numbers alone.")
            weighed = []
        layer = run.inputs.vectors["INPUT"].read([*sites, *filter(None, [taxon]), *counted, *weighed], feedback)
        if taxon:
            gathered = core.gather(layer.table, sites, taxon, counted, weighed, empty_is_absent, feedback)
            community, dropped, geometries = gathered.community, gathered.dropped, layer.geometries
            if geometries is not None:
                geometries = geometries.at(gathered.located_rows([bytes(one.asWkb()) for one in geometries], feedback))
            layer = replace(layer, table=gathered.table, geometries=geometries)
        else:
            community = core.wide_community(layer.table, counted, weighed, empty_is_absent, feedback)
            dropped = set(map(layer.table.place, [*counted, *weighed]))
        added = core.abundance_columns(community, transform, feedback)
        if values.given("MODEL"):
            needed = core.load_model(values.read("File", "MODEL")).predictors.fields
            others = [name for place, name in enumerate(layer.table.names) if place not in dropped]
            added = core.as_needed(added, needed, others, feedback)
        if values.switch("DIVERSITY"):
            added += core.diversity_columns(community)
        run.outputs.write_copy("OUTPUT", layer, added, without=dropped)
        run.results["FIELDS"] = ";".join(column.name for column in added)
