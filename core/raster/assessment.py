"""A class map measured, and compared with independent reference data."""

from __future__ import annotations

import math
import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path

import numpy as np

from ..data import NO_CLASS, Classes
from ..numerics import Array, Bools, Ints
from ..runtime import Feedback, InputError, listing, tr
from ..validation.accuracy import Accuracy
from ..validation.areas import WeightedAccuracy
from ..validation.assessment import Assessment, Coverage, MapView
from .classmap import ClassMap, Legend, write_classes
from .footprints import digest_of_places
from .reference import Reference
from .sampling import Sampler, note_left_out, once_each
from .settings import CLASSES_TAG
from .source import Source
from .stack import Block, Stack, strips
from .window import Window

UNCLASSIFIED, UNKNOWN = 2, 3  # the labels of the disagreement raster after "agrees" and "disagrees"


def coverage(classmap: ClassMap, feedback: Feedback) -> Coverage:
    count, grid = len(classmap.legend.codes), classmap.stack.grid
    nominal = grid.nominal_area()
    uneven = nominal is None and grid.is_on_earth

    def measure(block: Block, window: Window, _: Feedback) -> tuple[Ints, Array | None]:
        labels = classmap.labels(block)
        areas = np.bincount(labels, grid.pixel_areas(window).ravel(), count) if uneven else None
        return _count_labels(labels, count), areas

    counts, areas = zip(*(result for _, result in classmap.stack.scan([0], measure, feedback)))
    classes, pixels = classmap.legend.classes, np.sum(counts, axis=0)[:-1]
    if uneven:
        return Coverage(classes, pixels, np.sum(areas, axis=0)[:-1] / 1e4)
    return Coverage(classes, pixels, pixels * nominal / 1e4 if nominal else None)


def disagreement_legend() -> Legend:
    captions = (tr("agrees"), tr("disagrees"))
    return Legend.of(Classes(("agrees", "disagrees"), (0, 1), captions, ("#b8d8eb", "#d62f3a")))


def assess(classmap: ClassMap, reference: Reference, disagreement: Path | None, feedback: Feedback) -> Assessment:
    is_training_data = classmap.legend.digest == digest_of_places(reference.parts, classmap.stack.grid)
    # Our own maps list their classes, and have a code for "unclassified".
    blank = _blank_codes(classmap, reference) & (CLASSES_TAG not in classmap.file.tags)
    covered, reference, relabel = _set_apart(blank, coverage(classmap, feedback.part(0, 0.3)), reference)
    sampler = Sampler(classmap.stack, reference.parts)
    points_only = not any(part.rings for part in reference.parts)
    truth, count = np.append(reference.labels, reference.outside), len(covered.classes)
    width, dropped = classmap.stack.grid.width, Counter[str]()
    tally = Counter[int]()  # of each pair of a part and a map label, as one number
    inside = np.zeros(len(truth), bool)

    def compare() -> Iterator[tuple[Window, Array]]:
        for window, labels in classmap.stack.scan([0], classmap.labels, feedback.part(0.3, 1)):
            pixels, parts = sampler.footprints.in_window(window, feedback)
            places = (pixels // width - window.row_off) * window.width + pixels % width - window.col_off
            inside[parts] = True
            rest = np.setdiff1d(np.arange(len(labels) * (reference.outside != NO_CLASS)), places)
            if not points_only:  # overlaps must not count twice, whereas every point is one draw
                kept = once_each(pixels, truth[parts], dropped)
                places, parts = places[kept], parts[kept]
            places, parts = np.append(places, rest), np.append(parts, np.full(len(rest), len(truth) - 1))
            mapped = relabel[labels[places]]
            pairs, repeats = np.unique(parts * (count + 2) + mapped, return_counts=True)
            tally.update(dict(zip(pairs.tolist(), repeats.tolist())))
            verdicts = np.full(len(labels), UNKNOWN, np.uint8)
            verdicts[places] = np.where(mapped >= count, mapped - count + UNCLASSIFIED, mapped != truth[parts])
            yield window, verdicts

    if disagreement:
        grid = classmap.stack.grid
        write_classes(disagreement, grid, disagreement_legend(), strips(compare()), grid.window)
    else:
        for _ in compare():
            pass
    if not inside.any():
        raise sampler.all_outside()

    parts, mapped = np.divmod(np.array(list(tally), np.int64), count + 2)
    counts = np.array(list(tally.values()), np.int64)
    dropped["missing"] = int(counts[mapped > count].sum())
    note_left_out(dropped, int((~inside[:-1]).sum()), feedback)
    if not (mapped < count).any():
        raise InputError("The map is no-data or unclassified under all of the reference data.")
    classified, refused = mapped < count, mapped == count
    answers = truth[parts[classified]], mapped[classified], parts[classified], len(reference.names), counts[classified]
    unclassified = np.bincount(truth[parts[refused]], counts[refused], len(reference.names)).astype(np.int64)
    assessment = Assessment(reference.names, Accuracy(*answers), unclassified, covered, is_training_data)
    if points_only and reference.outside == NO_CLASS and not is_training_data:
        assessment = replace(assessment, accuracy=WeightedAccuracy(*answers, assessment.mapped[:-1]))
    _note_gaps(assessment, classmap.legend.classes.only(blank).titles, feedback)
    return assessment


def _blank_codes(classmap: ClassMap, reference: Reference) -> Bools:
    """Which classes of another tool's map stand for "unclassified".

    Only the usual codes for that can, and only if the reference has every reason to name them and does not. To set a
    real class apart would hide the errors in it.
    """
    classes, dtype = classmap.legend.classes, classmap.file.types[1]
    named = {*reference.labels.tolist(), reference.outside} - {NO_CLASS}
    blank = np.zeros(len(classes), bool)
    if len(named) < 2 or len(reference.names) > len(classes):
        return blank
    highest = np.iinfo(dtype).max if dtype.kind in "iu" else None
    for label, (code, title) in enumerate(zip(classes.codes, classes.titles)):
        is_untitled = title == str(code) or bool(re.search("unclassified|no.?data", title, re.IGNORECASE))
        blank[label] = label not in named and (code <= 0 or code == highest) and is_untitled
    return blank


def _set_apart(blank: Bools, covered: Coverage, reference: Reference) -> tuple[Coverage, Reference, Ints]:
    """With the `blank` classes as unclassified, and the new label for each of the map's."""
    count = np.count_nonzero(~blank)
    relabel = np.append(np.where(blank, count, np.cumsum(~blank) - 1), [count, count + 1])
    if not blank.any():
        return covered, reference, relabel
    classes = covered.classes.only(~blank)
    pixels = np.bincount(relabel[:-1], covered.pixels).astype(np.int64)
    hectares = None if covered.hectares is None else np.bincount(relabel[:-1], covered.hectares).astype(np.float64)
    outside = NO_CLASS if reference.outside == NO_CLASS else int(relabel[reference.outside])
    reference = Reference(reference.parts, relabel[reference.labels], classes.titles, outside)
    return Coverage(classes, pixels, hectares), reference, relabel


def _note_gaps(assessment: Assessment, blank: Sequence[str], feedback: Feedback) -> None:
    accuracy, names = assessment.accuracy, np.array(assessment.names, object)
    if blank:
        feedback.note(
            "Map codes that no reference class has were taken to mean unclassified, and are reported apart: "
            "{names}. Reference samples on them: {count}. Counted as errors, they would make the accuracy "
            "{accuracy}.",
            names=listing(blank),
            count=int(assessment.unclassified.sum()),
            accuracy=f"{assessment.strict_accuracy:.3f}",
        )
    unmatched = (accuracy.matrix[:-1].sum(axis=1) > 0) & (accuracy.matrix.sum(axis=0) + assessment.unclassified == 0)
    if unmatched.any():
        feedback.note(
            "Map classes that the reference lacks, on which all samples count as errors: {names}. "
            "If one of them means unclassified, make it the layer's no-data value.",
            names=listing(names[unmatched]),
        )
    if isinstance(accuracy, WeightedAccuracy) and accuracy.unsampled.any():
        feedback.note(
            "No reference point lies in these map classes: {names}. The accuracy says nothing of their {share} % "
            "of the map, and its interval allows for that.",
            names=listing(names[accuracy.unsampled]),
            share=f"{100 * accuracy.unsampled_share:.3g}",
        )


def view_map(path: Path, area: Window, feedback: Feedback, among: int = 1) -> MapView:
    """The pictures of a report share a million pixels, so that it stays small."""
    with Stack([Source(str(path))], area) as stack:
        classmap = ClassMap(stack, feedback.part(0, 0.3))
        return MapView(
            coverage(classmap, feedback.part(0.3, 1)), classmap.preview(min(640, math.isqrt(10**6 // among)))
        )


def _count_labels(labels: Array, count: int) -> Ints:
    if count <= 16:  # comparing bytes is that much faster than `bincount`
        return np.array([np.count_nonzero(labels == label) for label in range(count)])
    return np.bincount(labels.ravel(), minlength=count)
