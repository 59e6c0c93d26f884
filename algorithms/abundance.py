"""pnn:abundance"""

from __future__ import annotations

from qgis.core import QgsProcessingOutputString

from ..core.errors import InputError
from ..core.i18n import tr
from .shared import groups
from .shared import parameters as p
from .shared.algorithm import Algorithm
from .shared.job import Job


class Abundance(Algorithm):
    GROUP = "networks"

    def displayName(self) -> str:
        return tr("Abundance from numbers and biomass")

    def help(self) -> list[str]:
        return [
            tr("Turns the numbers N and the biomass B of each taxon into one feature, ln √(N·B)."),
            tr(
                "It gives a few large animals as much weight as many small ones, and keeps a swarm from drowning all "
                "other taxa. An absent taxon gets 0."
            ),
            tr(
                "The output is a copy in which each pair of fields is replaced by one, named ln_ and the field of "
                "numbers. Train any network on it, and put new samples through this step before applying the model."
            ),
        ]

    def definitions(self) -> list[p.Definition]:
        return [
            p.layer("INPUT", tr("Table or layer")),
            p.field("NUMBER_FIELDS", tr("Numbers of each taxon"), "INPUT", optional=False, several=True),
            p.explained(
                p.field("BIOMASS_FIELDS", tr("Biomass of each taxon"), "INPUT", optional=False, several=True),
                tr("They are paired with the numbers by name, as B_Baetis with N_Baetis, or else by their order."),
            ),
            p.switch("EMPTY_IS_ABSENT", tr("An empty cell means that the taxon is absent")),
            *p.advanced(groups.text_encoding()),
            p.table_output("OUTPUT", tr("Abundances"), optional=False),
            QgsProcessingOutputString("FIELDS", tr("The new fields")),
        ]

    def execute(self, job: Job) -> None:
        import numpy as np

        from ..core.abundance import abundance, paired, require_order, review
        from ..core.cells import tidy
        from .shared.sinks import Shapes, column, copied_columns, write_table

        counted, weighed = job.fields("NUMBER_FIELDS"), job.fields("BIOMASS_FIELDS")
        if not counted:
            raise InputError(tr("Choose the fields with the numbers of each taxon (NUMBER_FIELDS)."))
        by_name = paired(counted, weighed)
        weighed = by_name or weighed
        layer = job.vectors["INPUT"].read([*counted, *weighed], job.feedback)
        numbers, biomass = layer.table.numbers(counted), layer.table.numbers(weighed)
        if job.switch("EMPTY_IS_ABSENT"):
            numbers, biomass = np.nan_to_num(numbers), np.nan_to_num(biomass)
        if not by_name:
            require_order(numbers, biomass, list(zip(counted, weighed)), job.feedback)
        review(numbers, biomass, counted, job.feedback)

        rows, replaced = range(len(layer.table)), set(map(layer.table.place, [*counted, *weighed]))
        kept = [own for place, own in enumerate(copied_columns(layer, rows)) if place not in replaced]
        names = [f"ln_{tidy(name)}" for name in counted]
        added = [column(name, float, cells) for name, cells in zip(names, abundance(numbers, biomass).T)]
        write_table(job, "OUTPUT", kept, added, Shapes.of(layer, rows))
        job.results["FIELDS"] = ";".join(names)
