"""A class map measured, and compared with independent reference data."""

from __future__ import annotations

import re
from collections import Counter, deque
from collections.abc import Sequence
from dataclasses import replace
from itertools import compress
from pathlib import Path

import numpy as np

from ..data import NO_CLASS, Classes
from ..numerics import Bools, Ints
from ..runtime import Feedback, InputError, listing, localized, tr
from ..validation.accuracy import Accuracy, Census
from ..validation.areas import AreaEstimate, Strata, WeightedAccuracy
from ..validation.assessment import Assessment
from ..validation.coverage import Coverage
from ..validation.design import Design
from .classmap import ClassMap, Legend, write_classes
from .coverage import coverage
from .reference import Reference
from .sampling import blocks_under, note_left_out
from .settings import CLASSES_TAG
from .stack import strips
from .tallies import Tally, tallier_of

CENSUS_GAPS = 0.1  # the share of the map that a reference may lack, and still be one of all of it


def disagreement_legend() -> Legend:
    captions = (tr("agrees"), tr("disagrees"))
    return Legend.of(Classes(("agrees", "disagrees"), (0, 1), captions, ("#b8d8eb", "#d62f3a")))


def assess(classmap: ClassMap, reference: Reference, disagreement: Path | None, feedback: Feedback) -> Assessment:
    # Our own maps list their classes, and have a code for "unclassified".
    blank = _blank_codes(classmap, reference) & (CLASSES_TAG not in classmap.file.tags)
    covered, reference, relabel = _set_apart(blank, coverage(classmap, feedback.part(0, 0.3)), reference)
    tallier, grid = tallier_of(classmap, reference, relabel), classmap.stack.grid
    verdicts = tallier.verdicts(feedback.part(0.3, 0.9))
    if disagreement:
        write_classes(disagreement, grid, disagreement_legend(), strips(verdicts), grid.window)
    else:
        deque(verdicts, 0)

    tally, count, names = tallier.tally(feedback), len(covered.classes), reference.names
    classified, refused = tally.mapped < count, tally.mapped == count
    note_left_out(Counter(missing=int(tally.counts[tally.mapped > count].sum())), 0, feedback)
    if not classified.any():
        raise InputError("The map is no-data or unclassified under all of the reference data.")
    truth, mapped, groups, counts = (
        part[classified] for part in (tally.truth, tally.mapped, tally.groups, tally.counts)
    )
    answers, is_training_data = (truth, mapped, groups, len(names), counts), classmap.legend.digest == tally.digest
    unclassified = np.bincount(tally.truth[refused], tally.counts[refused], len(names)).astype(np.int64)
    assessment = Assessment(names, Accuracy(*answers), unclassified, covered, is_training_data, classmap.legend.network)
    unknown = covered.pixels.sum() - counts.sum() - unclassified.sum()
    if tally.of_points and reference.outside == NO_CLASS:
        if not is_training_data:
            strata, members = _strata(classmap, assessment, tally, reference.design, feedback.part(0.9, 1))
            found = _by_stratum(tally, members, strata, count, len(names))
            assessment = replace(
                assessment,
                accuracy=WeightedAccuracy(*answers, members[classified], strata),
                is_designed=reference.design is not None,
                estimate=None if strata.unsampled.any() else AreaEstimate.sampled(found, strata),
            )
    elif unknown <= CENSUS_GAPS * covered.pixels.sum():
        assessment = replace(assessment, accuracy=Census(*answers), estimate=assessment.counted())
        feedback.tally(
            "Pixels of the map that are in no figure, as the reference has no class there: {count}.", unknown
        )
    _note_gaps(assessment, classmap.legend.classes.only(blank).titles, feedback)
    return assessment


def _strata(
    classmap: ClassMap, assessment: Assessment, tally: Tally, design: Design | None, feedback: Feedback
) -> tuple[Strata, Ints]:
    """With that of each entry of the tally. Without a design they are the map's classes.

    Its unclassified part is then a stratum like any other if it has points, and is left out if not.
    """
    sizes = assessment.coverage.sizes.copy()
    if design:
        stack, on_map = classmap.stack, np.zeros(len(design.xy), bool)
        for points, block in blocks_under(stack, [0], stack.grid.pixel_numbers(design.xy), feedback):
            on_map[points] = ~block.missing[:, 0]
        return design.strata_on(on_map, sizes.sum()), design.members[design.labelled][tally.groups]
    sizes[-1] *= assessment.unclassified.any()
    points = np.bincount(tally.mapped, tally.counts, len(sizes))[: len(sizes)].astype(np.int64)
    return Strata((*assessment.coverage.classes.titles, tr("unclassified")), sizes, points), tally.mapped


def _by_stratum(tally: Tally, members: Ints, strata: Strata, classes: int, true_classes: int) -> Ints:
    """(strata, true classes): the points on which the map has data."""
    counts, kept = np.zeros((len(strata.sizes), true_classes), np.int64), tally.mapped <= classes
    np.add.at(counts, (members[kept], tally.truth[kept]), tally.counts[kept])
    return counts


def _blank_codes(classmap: ClassMap, reference: Reference) -> Bools:
    """Which classes of another tool's map stand for "unclassified".

    Only the usual codes for that can, and only if the reference has every reason to name them and does not. To set a
    real class apart would hide the errors in it.
    """
    classes, dtype = classmap.legend.classes, classmap.file.types[1]
    named = set(reference.truth.tolist()) - {NO_CLASS}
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
    reference = replace(reference, labels=relabel[reference.labels], names=classes.titles, outside=outside)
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
            accuracy=localized(assessment.strict_accuracy, ".3f"),
        )
    unmatched = (accuracy.matrix[:-1].sum(axis=1) > 0) & (accuracy.matrix.sum(axis=0) + assessment.unclassified == 0)
    if unmatched.any() and not assessment.is_designed:
        feedback.note(
            "Map classes that the reference lacks, on which all samples count as errors: {names}. "
            "If one of them means unclassified, make it the layer's no-data value.",
            names=listing(names[unmatched]),
        )
    if isinstance(accuracy, WeightedAccuracy):
        _note_unseen(accuracy.strata, assessment.is_designed, feedback)


def _note_unseen(strata: Strata, is_designed: bool, feedback: Feedback) -> None:
    names, share = listing(compress(strata.names, strata.unsampled)), localized(100 * strata.unseen_share, ".3g")
    if names and is_designed:
        feedback.note(
            "No point has a class yet where the hidden field 'stratum' is {names}. Areas need some in each stratum.",
            names=names,
        )
    if is_designed and strata.unseen_share:
        feedback.note(
            "The labelled points say nothing of {share} % of this map. It is in no estimate, and the intervals of "
            "the areas and of the overall accuracy allow for that.",
            share=share,
        )
    elif names:
        feedback.note(
            "No reference point lies in these map classes: {names}. The accuracy says nothing of their {share} % "
            "of the map, and its interval allows for that.",
            names=names,
            share=share,
        )
