"""What a path leaves open about a vector file, such as which of its layers is meant."""

from __future__ import annotations

from pathlib import Path
from typing import Any

from qgis.core import Qgis, QgsMapLayer, QgsProviderRegistry, QgsVectorLayer

from ...core.runtime import Feedback, InputError, listing, tr
from .text_encodings import encoding_named, takes_encoding

DATABASES = ("GPKG", "SQLite", "OpenFileGDB", "FileGDB")  # each of their tables stands alone
FOLDERED = ("KML", "LIBKML")  # their layers are the folders of one collection


def address(layer: QgsMapLayer) -> dict[str, Any]:
    return dict(QgsProviderRegistry.instance().decodeUri(layer.providerType(), layer.source()))


def title_of(layer: QgsMapLayer) -> str:
    """QGIS names a source that was typed after its last part, which may be a piece of a secret key."""
    source, name = str(layer.source()), str(layer.name())
    return Path(source.partition("|")[0]).name if name in source.partition("|credential:")[2] else name


def is_path_of(given: object, layer: QgsMapLayer) -> bool:
    return isinstance(given, str) and given not in (layer.id(), layer.name())


def layers_in(path: str, provider: str = "ogr", flags: Any = None) -> list[Any]:
    """The QgsProviderSublayerDetails of a file: its vector layers, or with "gdal" its rasters."""
    metadata = QgsProviderRegistry.instance().providerMetadata(provider)
    return list(metadata.querySublayers(path, flags) if flags else metadata.querySublayers(path))


def as_meant(layer: QgsVectorLayer, text_encoding: str, context: Any, feedback: Feedback) -> QgsVectorLayer:
    """The layer that was opened by a path, or another in its place: the one that is meant, in TEXT_ENCODING."""
    uri = _meant_layer(layer, feedback)
    encoding = text_encoding and encoding_named(text_encoding)
    recoded = encoding and takes_encoding(layer)
    if uri == layer.source() and not recoded:
        return layer
    # A layer of the project may have the same path, and must stay as it is.
    meant = context.temporaryLayerStore().addMapLayer(QgsVectorLayer(uri, layer.name(), "ogr"))
    if recoded:
        meant.setProviderEncoding(encoding)
    return meant


def _meant_layer(layer: QgsVectorLayer, feedback: Feedback) -> str:
    """QGIS opens the first of several. That is not enough if it is empty, or if the others may be more of the same."""
    parts = address(layer)
    if parts.get("layerName") or parts.get("layerId") is not None:
        return str(layer.source())
    if layer.dataProvider().subLayerCount() < 2 and layer.storageType() not in DATABASES:
        return str(layer.source())
    layers = layers_in(parts["path"], flags=Qgis.SublayerQueryFlag.CountFeatures)
    filled = [sublayer for sublayer in layers if sublayer.featureCount()]
    if not filled:
        return str(layer.source())
    first, *others = filled
    is_opened = first.name() == layers[0].name()
    if others and (not is_opened or any(_continues(layer, other.uri()) for other in others)):
        raise InputError(
            "'{file}' holds several layers, folders or sheets: {names}. Choose one, as in '{example}', "
            "or join them with Merge vector layers (native:mergevectorlayers).",
            file=Path(parts["path"]).name,
            names=listing((sublayer.name() for sublayer in filled), 20),
            example=first.uri(),
        )
    if not others:
        feedback.info(tr("The layer '{name}' of '{file}' was read.", name=first.name(), file=Path(parts["path"]).name))
    else:
        feedback.note(
            "The layer '{name}' of '{file}' was read, and not {others}. For another, add |layername= to the path.",
            name=first.name(),
            file=Path(parts["path"]).name,
            others=listing(other.name() for other in others),
        )
    return str(layer.source() if is_opened else first.uri())


def _continues(layer: QgsVectorLayer, uri: str) -> bool:
    """Whether another layer of the file may hold more of the same samples, as with a sheet for each year."""
    if layer.storageType() in DATABASES:
        return False
    return layer.storageType() in FOLDERED or {*QgsVectorLayer(uri).fields().names()} == {*layer.fields().names()}


def is_latin_by_default(layer: QgsVectorLayer) -> bool:
    """A Shapefile that says only "the writer's code page", which GDAL takes to be the West European one."""
    return (
        layer.storageType() == "ESRI Shapefile"
        and layer.dataProvider().encoding() == "ISO-8859-1"
        and not has_companion(Path(address(layer)["path"]), "cpg")
    )


def has_companion(path: Path, extension: str) -> bool:
    return any(path.with_suffix(f".{spelled}").is_file() for spelled in (extension, extension.upper()))
