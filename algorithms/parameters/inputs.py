"""How inputs are read: additional rasters and their no-data, and a table's coordinates and encoding."""

from __future__ import annotations

from qgis.core import QgsProcessing, QgsProcessingParameterCrs, QgsProcessingParameterMultipleLayers

from ...core.data.settings import CoordinateFields
from ...core.runtime import InputError, label_of, tr
from . import definitions as p
from .values import Values


def additional_rasters() -> list[p.Definition]:
    return [
        p.explained(
            QgsProcessingParameterMultipleLayers(
                "EXTRA_RASTERS", tr("Additional rasters"), QgsProcessing.SourceType.TypeRaster, optional=True
            ),
            "Another season, a DEM, or one file per band. They are brought onto the first raster's grid: "
            "finer measurements as means, all else by nearest neighbour.",
        ),
        p.explained(
            p.number("NODATA", tr("No-data value")),
            "A value that means no data, besides those that the rasters declare. If it is not set, fill is found "
            "from what lies along each raster's edge. A model remembers it.",
        ),
    ]


def read_nodata(values: Values) -> tuple[float, ...]:
    return (values.number("NODATA"),) if values.given("NODATA") else ()


def label_raster(name: str, title: str) -> list[p.Definition]:
    return [
        p.explained(
            p.raster(name, title, optional=True),
            "A raster of classes on any grid, such as an older map, in place of the layer and its class field. "
            "A connected patch is one observation.",
        ),
        p.explained(
            p.number("NO_LABEL", tr("Value for no label (in that raster)")),
            "If it is not set and the raster declares no no-data, 0 is no label, unless it has a name or is one of "
            "only two values. To keep 0 as a class, give a value that does not occur.",
        ),
    ]


def read_labels_name(values: Values, layer: str, raster: str, needs_class: bool) -> str:
    """Which of the two parameters holds the labels."""
    name = values.either(layer, raster)
    if not name:
        raise InputError(
            "Choose a layer ({layer}) or a raster of classes ({raster}).",
            layer=label_of(layer),
            raster=label_of(raster),
        )
    if name == layer and needs_class and not values.given("CLASS_FIELD"):
        raise InputError("Choose the field that holds the class (CLASS_FIELD).")
    return name


def coordinates(parent: str) -> list[p.Definition]:
    return [
        p.explained(
            p.field("X_FIELD", tr("X field"), parent),
            "For a table of coordinates. Columns that are named as coordinates are found without it.",
        ),
        p.field("Y_FIELD", tr("Y field"), parent),
        p.explained(
            QgsProcessingParameterCrs("XY_CRS", tr("CRS of the X and Y fields"), optional=True),
            "If it is not set, longitude and latitude are WGS 84, and other coordinates are in the raster's CRS.",
        ),
    ]


def read_coordinates(values: Values) -> CoordinateFields:
    crs = values.read("Crs", "XY_CRS") if values.given("XY_CRS") else None
    return CoordinateFields(values.text("X_FIELD"), values.text("Y_FIELD"), crs)


def empty_is_absent() -> p.Definition:
    return p.explained(
        p.switch("EMPTY_IS_ABSENT", tr("An empty cell means that the taxon is absent"), optional=True),
        "So does a dash. A species table with blanks and no zeros is read so anyway, and a model remembers it.",
    )


def text_encoding() -> p.Definition:
    return p.explained(
        p.text("TEXT_ENCODING", tr("Encoding of the table's text")),
        "Such as windows-1251, for a file that is given by its path. A layer of the project has its own.",
    )
