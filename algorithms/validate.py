"""pnn:validate"""

from __future__ import annotations

from . import parameters as p
from .train import Train


class Validate(Train):
    TITLE = "Validate samples (leave one out)"
    HELP = """
    Tells how well your classes can be told apart, before you make a map.

    Each observation (a row, a point, a whole polygon or line, or a whole group) is classified by a PNN built from the
    others. Pixels of one polygon are held out together, and so are rows at one place. With a raster, so are neighbours
    that are nearer than its pixels lie to the samples. Without one, a buffer does that.

    Ask for the validated samples to see on the map which labels may be wrong.
    """

    def definitions(self) -> list[p.Definition]:
        return [definition for definition in super().definitions() if definition.name() != "OUTPUT_MODEL"]
