"""A class map measured, and compared with independent reference data."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from rasterio.windows import Window

from ..arrays import Array, Ints
from ..classes import NO_CLASS, Classes
from ..errors import InputError
from ..feedback import Feedback
from ..geometry import Part
from ..i18n import tr
from ..validation.accuracy import Accuracy
from ..validation.assessment import Assessment, Coverage
from .classmap import ClassMap, Legend, count_labels, strips, write_classes
from .sampling import Sampler, note_left_out, once_each
from .stack import Block

UNCLASSIFIED, UNKNOWN = 2, 3  # the labels of the disagreement raster after "agrees" and "disagrees"


@dataclass(frozen=True)
class Reference:
    parts: Sequence[Part]
    labels: Ints  # of each part
    names: tuple[str, ...]  # the map's classes, then those that only the reference has
    outside: int = NO_CLASS  # the class of everything that no part covers


def coverage(classmap: ClassMap, feedback: Feedback) -> Coverage:
    count = len(classmap.legend.codes)

    def measure(block: Block, window: Window, _: Feedback) -> tuple[Ints, Array | None]:
        labels, areas = classmap.labels(block), classmap.stack.grid.pixel_areas(window)
        pixels = count_labels(labels, count)
        if areas is None:
            return pixels, None
        return pixels, (pixels * areas if isinstance(areas, float) else np.bincount(labels, areas.ravel(), count)) / 1e4

    pixels, hectares = zip(*(result for _, result in classmap.stack.scan([0], measure, feedback)))
    return Coverage(classmap.legend.classes, sum(pixels)[:-1], None if hectares[0] is None else sum(hectares)[:-1])


def disagreement_legend() -> Legend:
    captions = (tr("agrees"), tr("disagrees"))
    return Legend.of(Classes(("agrees", "disagrees"), (0, 1), captions, ("#b8d8eb", "#d62f3a")))


def assess(classmap: ClassMap, reference: Reference, disagreement: Path | None, feedback: Feedback) -> Assessment:
    covered = coverage(classmap, feedback.part(0, 0.3))
    sampler = Sampler(classmap.stack, reference.parts)
    points_only = not any(part.rings for part in reference.parts)
    truth, count = np.append(reference.labels, reference.outside), len(classmap.legend.classes)
    width, tally, dropped = classmap.stack.grid.width, Counter[int](), Counter[str]()
    inside = np.zeros(len(truth), bool)

    def compare() -> Iterator[tuple[Window, Array]]:
        for window, labels in classmap.stack.scan([0], classmap.labels, feedback.part(0.3, 1)):
            pixels, parts = sampler.footprints.in_window(window)
            places = (pixels // width - window.row_off) * window.width + pixels % width - window.col_off
            inside[parts] = True
            rest = np.setdiff1d(np.arange(len(labels) * (reference.outside != NO_CLASS)), places)
            if not points_only:  # overlaps must not count twice, whereas every point is one draw
                kept = once_each(pixels, truth[parts], dropped)
                places, parts = places[kept], parts[kept]
            places, parts = np.append(places, rest), np.append(parts, np.full(len(rest), len(truth) - 1))
            mapped = labels[places].astype(np.int64)
            tally.update(
                dict(zip(*(found.tolist() for found in np.unique(parts * (count + 2) + mapped, return_counts=True))))
            )
            verdicts = np.full(len(labels), UNKNOWN, np.uint8)
            verdicts[places] = np.where(mapped >= count, mapped - count + UNCLASSIFIED, mapped != truth[parts])
            yield window, verdicts

    if disagreement:
        write_classes(disagreement, classmap.stack.grid, disagreement_legend(), strips(compare()))
    else:
        for _ in compare():
            pass
    if not inside.any():
        raise sampler.all_outside()

    (parts, mapped), counts = (
        np.divmod(np.array(list(tally), np.int64), count + 2),
        np.array(list(tally.values()), np.int64),
    )
    dropped["missing"] = int(counts[mapped > count].sum())
    note_left_out(dropped, int((~inside[:-1]).sum()), feedback)
    if not (mapped < count).any():
        raise InputError(tr("The map is no-data or unclassified under all of the reference data."))
    classified, refused = mapped < count, mapped == count
    accuracy = Accuracy(
        truth[parts[classified]], mapped[classified], parts[classified], len(reference.names), counts[classified]
    )
    unclassified = np.bincount(truth[parts[refused]], counts[refused], len(reference.names)).astype(np.int64)
    return Assessment(reference.names, accuracy, unclassified, covered, points_only and reference.outside == NO_CLASS)
