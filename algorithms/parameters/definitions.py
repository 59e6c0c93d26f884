"""Short ways to define parameters."""

from __future__ import annotations

from typing import Any

from qgis.core import (
    QgsProcessing,
    QgsProcessingParameterBoolean,
    QgsProcessingParameterDefinition,
    QgsProcessingParameterEnum,
    QgsProcessingParameterFeatureSink,
    QgsProcessingParameterFeatureSource,
    QgsProcessingParameterField,
    QgsProcessingParameterFileDestination,
    QgsProcessingParameterMatrix,
    QgsProcessingParameterNumber,
    QgsProcessingParameterRasterDestination,
    QgsProcessingParameterRasterLayer,
    QgsProcessingParameterString,
)

from ...core.runtime.choices import Choice
from ...core.runtime.i18n import tr

Definition = Any
ADVANCED = QgsProcessingParameterDefinition.Flag.FlagAdvanced


def advanced(*definitions: Definition) -> list[Definition]:
    for definition in definitions:
        set_advanced(definition, True)
    return list(definitions)


def is_advanced(definition: Definition) -> bool:
    return bool(definition.flags() & ADVANCED)


def set_advanced(definition: Definition, wanted: bool) -> None:
    if is_advanced(definition) != wanted:
        definition.setFlags(definition.flags() ^ ADVANCED)


def explained(definition: Definition, text: str, **values: object) -> Definition:
    """With a tool tip, which `qgis_process help` and the reference show too. It goes through `tr`."""
    definition.setHelp(tr(text, **values))
    return definition


def raster(name: str, title: str, optional: bool = False) -> Definition:
    return QgsProcessingParameterRasterLayer(name, title, optional=optional)


def layer(name: str, title: str, optional: bool = False) -> Definition:
    """Any vector layer, or a table."""
    return QgsProcessingParameterFeatureSource(name, title, [QgsProcessing.SourceType.TypeVector], optional=optional)


def field(name: str, title: str, parent: str, optional: bool = True, several: bool = False) -> Definition:
    """Of any type, since a CSV file's numbers arrive as text."""
    return QgsProcessingParameterField(
        name, title, parentLayerParameterName=parent, allowMultiple=several, optional=optional
    )


def integer(
    name: str, title: str, default: int | None, low: int = 0, high: int = 2**31 - 1, optional: bool = False
) -> Definition:
    return QgsProcessingParameterNumber(
        name, title, QgsProcessingParameterNumber.Type.Integer, default, optional or default is None, low, high
    )


def number(name: str, title: str, default: float | None = None, **bounds: float) -> Definition:
    """Optional if it has no default. `bounds` are minValue and maxValue."""
    return QgsProcessingParameterNumber(
        name, title, QgsProcessingParameterNumber.Type.Double, default, default is None, **bounds
    )


def switch(name: str, title: str, default: bool = False, optional: bool = False) -> Definition:
    return QgsProcessingParameterBoolean(name, title, default, optional)


def choice(name: str, title: str, among: type[Choice], default: int = 0, optional: bool = False) -> Definition:
    titles = [member.title for member in among]
    return QgsProcessingParameterEnum(name, title, titles, defaultValue=int(default), optional=optional)


def text(name: str, title: str, default: str | None = None) -> Definition:
    return QgsProcessingParameterString(name, title, default, optional=default is None)


def pairs(name: str, title: str, headers: list[str]) -> Definition:
    return QgsProcessingParameterMatrix(name, title, 1, False, headers, optional=True)


def raster_output(name: str, title: str, optional: bool = True, by_default: bool = False) -> Definition:
    return QgsProcessingParameterRasterDestination(
        name, title, optional=optional, createByDefault=by_default or not optional
    )


def table_output(name: str, title: str, optional: bool = True, by_default: bool = False) -> Definition:
    return QgsProcessingParameterFeatureSink(
        name, title, QgsProcessing.SourceType.TypeVector, optional=optional, createByDefault=by_default or not optional
    )


def file_output(name: str, title: str, kinds: str, by_default: bool = True) -> Definition:
    return QgsProcessingParameterFileDestination(name, title, kinds, optional=True, createByDefault=by_default)
