"""pnn:abundance"""

from __future__ import annotations

from qgis.core import QgsProcessingOutputString

from .. import core
from ..core.runtime import InputError, tr
from . import parameters as p
from . import steps
from .algorithm import Algorithm


class Abundance(Algorithm):
    GROUP = "networks"
    TITLE = "Abundance from numbers and biomass"
    HELP = """
    Turns the numbers N and the biomass B of each taxon into one predictor, ln √(N·B).

    It gives a few large animals as much weight as many small ones, and keeps a swarm from drowning all other taxa. An
    absent taxon gets 0.

    The output is a copy in which each pair of fields is replaced by one, named ln_ and the field of numbers. Train any
    network on it, and put new samples through this step before applying the model.
    """

    def definitions(self) -> list[p.Definition]:
        return [
            p.layer("INPUT", tr("Table or layer")),
            p.field("NUMBER_FIELDS", tr("Numbers of each taxon"), "INPUT", optional=False, several=True),
            p.explained(
                p.field("BIOMASS_FIELDS", tr("Biomass of each taxon"), "INPUT", optional=False, several=True),
                "They are paired with the numbers by name, as B_Baetis with N_Baetis, or else by their order.",
            ),
            p.switch("EMPTY_IS_ABSENT", tr("An empty cell means that the taxon is absent")),
            *p.advanced(p.inputs.text_encoding()),
            p.table_output("OUTPUT", tr("Abundances"), optional=False),
            QgsProcessingOutputString("FIELDS", tr("The new fields")),
        ]

    def execute(self, run: steps.Run) -> None:
        counted, weighed = run.values.fields("NUMBER_FIELDS"), run.values.fields("BIOMASS_FIELDS")
        if not counted:
            raise InputError("Choose the fields with the numbers of each taxon (NUMBER_FIELDS).")
        layer = run.inputs.vectors["INPUT"].read([*counted, *weighed], run.feedback)
        added = core.abundance_columns(
            layer.table, counted, weighed, run.values.switch("EMPTY_IS_ABSENT"), run.feedback
        )
        run.outputs.write_copy("OUTPUT", layer, added, without=set(map(layer.table.place, [*counted, *weighed])))
        run.results["FIELDS"] = ";".join(column.name for column in added)
