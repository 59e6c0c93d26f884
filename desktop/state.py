"""What the project remembers of the live panel. The classes are in the style of the label layer."""

from __future__ import annotations

import json
from contextlib import suppress
from dataclasses import asdict, dataclass, field
from typing import Any

from qgis.core import QgsProject

ENTRY = "pnn_classifier", "live"


@dataclass
class LiveState:
    raster: str = ""  # layers go by their ids
    extras: list[str] = field(default_factory=list)
    labels: str = ""
    class_field: str = ""
    is_running: bool = False
    current: str = ""  # the class that new labels get
    shown: int = 0
    opacity: int = 55  # of the preview, in %
    tolerance: int = 50  # of a grown region, in % of its slider

    @classmethod
    def read(cls) -> LiveState:
        with suppress(ValueError, TypeError):
            return cls(**json.loads(QgsProject.instance().readEntry(*ENTRY)[0]))
        return cls()

    def save(self) -> None:
        QgsProject.instance().writeEntry(*ENTRY, json.dumps(asdict(self)))

    def layers(self) -> list[Any]:
        """The labels, the raster and the additional ones; none unless the project has them all."""
        layers = [QgsProject.instance().mapLayer(name) for name in (self.labels, self.raster, *self.extras)]
        return [] if any(layer is None for layer in layers) else layers
