"""The sentences of a methods paragraph on how a map was made and finished."""

from __future__ import annotations

from collections.abc import Sequence

from ..raster.filters import Filter
from ..raster.mapping import MapOptions
from ..raster.settings import FilterKind
from ..runtime import listing, tr


def filter_name(smoothing: Filter) -> str:
    """To stand after "with"."""
    if not smoothing.margin:
        return tr("no filter")
    return {
        FilterKind.MEDIAN: tr("a {size} × {size} median filter of each class's mask", size=smoothing.size),
        FilterKind.MAJORITY: tr("a {size} × {size} majority filter", size=smoothing.size),
        FilterKind.MEDIAN_OF_CODES: tr("a {size} × {size} median filter of the class codes", size=smoothing.size),
    }[smoothing.kind]


def scoring_method(smoothing: Filter | None) -> str:
    """None if the held-out samples were answered without their neighbours."""
    if smoothing is None:
        return tr("The accuracy was measured before any filter.")
    return tr("The PNN's held-out answers were scored as on a map with {filter}.", filter=filter_name(smoothing))


def map_methods(options: MapOptions, thin: Sequence[str] = ()) -> list[str]:
    """In the order of the work. `thin` are the titles of the classes whose lines the median spares."""
    rejection, sentences = options.rejection, []
    if options.mask:
        sentences.append(tr("The map was limited by a mask."))
    if rejection.min_confidence:
        least = rejection.min_confidence
        sentences.append(tr("Pixels with a confidence below {least:g} were left unclassified.", least=least))
    if rejection.novel:
        sentences.append(tr("Pixels unlike all samples (with a novelty above 1) were left unclassified."))
    if rejection.min_confidence or rejection.novel:
        sentences.append(tr("The accuracy is that before this rejection."))
    sentences.append(tr("The map was made with {filter}.", filter=filter_name(options.filter)))
    if thin and options.filter.margin and options.filter.kind is FilterKind.MEDIAN:
        sentences.append(tr("The filter spared the lines of these thin classes: {names}.", names=listing(thin)))
    if options.min_patch > 1:
        sentences += [_least_patch(options.min_patch), tr("The accuracy is that before this step.")]
    return sentences


def finishing_methods(is_merged: bool, smoothing: Filter, min_patch: int) -> list[str]:
    """Of what was done to a map that had been made before."""
    sentences = [tr("The map's classes had been merged or renamed.")] * is_merged
    if smoothing.margin:
        sentences.append(tr("The map had been smoothed with {filter}.", filter=filter_name(smoothing)))
    return [*sentences, _least_patch(min_patch)] if min_patch > 1 else sentences


def _least_patch(count: int) -> str:
    return tr(
        "Patches of under {count} pixels, connected by their sides, were joined to their largest neighbour.",
        count=count,
    )
