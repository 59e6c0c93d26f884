"""The names of temporary layers. QGIS would call the map of every raster "Class map"."""

from __future__ import annotations

from qgis.core import QgsProcessing, QgsProcessingOutputLayerDefinition

from ..parameters.values import Values

TEMPORARY = (QgsProcessing.TEMPORARY_OUTPUT, "memory:")


def name_temporary_layers(values: Values, source: str) -> None:
    """After their source, as in "itaipu – class map", unless the user or a model has named them."""
    for name, definition in values.definitions.items():
        asked = values.parameters.get(name)
        is_unnamed = isinstance(asked, QgsProcessingOutputLayerDefinition) and not asked.destinationName
        if source and is_unnamed and values.raw(name) in TEMPORARY:
            # A copy, since the caller may use its own again with another input.
            values.parameters[name] = named = QgsProcessingOutputLayerDefinition(asked)
            title = definition.description()
            named.destinationName = f"{source} – {title[0].lower() + title[1:] if title[1:2].islower() else title}"
