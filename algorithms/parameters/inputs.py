"""How inputs are read: additional rasters and their no-data, and a table's coordinates and encoding."""

from __future__ import annotations

from qgis.core import QgsProcessing, QgsProcessingParameterCrs, QgsProcessingParameterMultipleLayers

from ...core.data.settings import CoordinateFields
from ...core.runtime import tr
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
