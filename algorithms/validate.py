"""pnn:validate"""

from __future__ import annotations

from ..core.i18n import tr
from .shared import parameters as p
from .train import Train


class Validate(Train):
    def displayName(self) -> str:
        return tr("Check samples (leave one out)")

    def help(self) -> list[str]:
        return [
            tr("Tells how well your classes can be told apart, before you make a map."),
            tr(
                "Each observation (a row, a point, a whole polygon or line, or a whole "
                "group) is classified by a PNN built from "
                "the others. Pixels of one polygon never vouch for each other, nor do rows at one place. "
                "With a raster, neither do neighbours that are nearer than its pixels lie to the samples. Without one, "
                "a buffer does that."
            ),
            tr("Ask for the checked samples to see on the map which labels may be wrong."),
        ]

    def definitions(self) -> list[p.Definition]:
        return [definition for definition in super().definitions() if definition.name() != "OUTPUT_MODEL"]
