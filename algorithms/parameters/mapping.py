"""What is mapped, what is left unclassified, and how the map is filtered."""

from __future__ import annotations

from qgis.core import QgsProcessing, QgsProcessingParameterFeatureSource

from ... import core
from ...core.raster.settings import FilterKind
from ...core.runtime import InputError, limits, tr
from ...core.runtime.lists import Written
from . import definitions as p
from .values import Values


def smoothing() -> list[p.Definition]:
    return [
        p.explained(
            p.choice("FILTER", tr("Filter"), FilterKind),
            "The median gives a pixel the class that holds more than half of its window, if one does. "
            "The median of the codes is the published filter, and depends on how the classes are numbered.",
        ),
        p.integer("FILTER_SIZE", tr("Filter size, in pixels (odd)"), 3, 1, limits.FILTER_SIZE),
        p.explained(
            p.integer("MIN_PATCH", tr("Least patch, in pixels"), 0, optional=True),
            "After the filter, smaller patches join their largest neighbour. A patch is the pixels of a class that "
            "touch by their sides. 0 keeps all patches.",
        ),
    ]


def read_filter(values: Values) -> core.Filter:
    return core.Filter(values.choice("FILTER", FilterKind), values.integer("FILTER_SIZE"))


def read_merge(values: Values) -> Written:
    """Empty cells are dropped, so two rows that lack their new class would pass for one pair."""
    cells = [(cell or "").strip() for cell in values.cells("MERGE")]
    if len(cells) == 1 and not {";", "="} & set(cells[0]):
        cells = [cell.strip() for cell in cells[0].split(",")]
    for one, other in zip(cells[::2], cells[1::2]):
        if bool(one) != bool(other):
            raise InputError(
                "In MERGE, the row of '{name}' has an empty cell. Fill it, or remove the row.", name=one or other
            )
    return values.written("MERGE")


def mask() -> list[p.Definition]:
    return [
        QgsProcessingParameterFeatureSource(
            "MASK", tr("Mask (only inside these polygons)"), [QgsProcessing.SourceType.TypeVectorPolygon], optional=True
        ),
        p.explained(
            p.raster("MASK_RASTER", tr("Mask as a raster (only where it is not 0)"), optional=True),
            "On any grid. A quality band such as SCL, QA_PIXEL or Fmask is known by its name, and hides its clouds.",
        ),
        p.explained(
            p.switch("INVERT_MASK", tr("The mask marks what to leave out, such as clouds"), optional=True),
            "Everything else is mapped. Samples under the mask are left out too.",
        ),
    ]


def crop() -> p.Definition:
    return p.explained(
        p.switch("CROP_TO_MASK", tr("Crop the output to the mask"), optional=True),
        "All output rasters then cover just the extent of what is mapped, with the same pixels.",
    )


def rejection() -> list[p.Definition]:
    return [
        p.number("MIN_CONFIDENCE", tr("Leave unclassified below this confidence (0 to 1)"), 0, minValue=0, maxValue=1),
        p.explained(
            p.switch("REJECT_NOVEL", tr("Leave unclassified what is unlike all samples")),
            "That is a novelty above 1, as of a cloud that was never labelled.",
        ),
    ]


def read_rejection(values: Values) -> core.Rejection:
    return core.Rejection(values.number("MIN_CONFIDENCE"), values.switch("REJECT_NOVEL"))


def group() -> list[p.Definition]:
    return [
        *p.advanced(*smoothing(), *mask(), crop(), *rejection()),
        p.raster_output("OUTPUT", tr("Class map"), optional=False),
    ]


def read(values: Values, inside: core.Mask | None) -> core.MapOptions:
    cropped, min_patch = values.switch("CROP_TO_MASK"), values.integer("MIN_PATCH")
    return core.MapOptions(read_filter(values), read_rejection(values), inside, cropped, min_patch)


def uncertainty() -> list[p.Definition]:
    """A dialog shows every output, advanced or not, so these come last."""
    return p.advanced(
        p.explained(
            p.raster_output("OUTPUT_CONFIDENCE", tr("Confidence")),
            "The probability of the winning class, before the filter.",
        ),
        p.explained(
            p.raster_output("OUTPUT_PROBABILITIES", tr("Probabilities")), "A band for each class, before the filter."
        ),
        p.explained(
            p.raster_output("OUTPUT_NOVELTY", tr("Novelty")),
            "How unlike all samples a pixel is. Of the held-out samples, 99 % are at or below 1.",
        ),
    )
