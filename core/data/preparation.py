"""Samples made fit to train on: without what tells nothing, and with their gaps filled."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace
from itertools import compress

import numpy as np

from ..runtime import Feedback, InputError, listing, tr, worded
from .gaps import Filler
from .samples import Samples, Task, require_size

SELDOM = 0.2  # of the samples that have the best-known predictor
FILLER_SAMPLES, FILLER_PIXELS = 1000, 1500


def ready_to_train(samples: Samples, feedback: Feedback) -> Samples:
    """Without empty classes, useless predictors and gaps; or the reason why they cannot serve."""
    samples = with_classes_to_learn(samples, feedback)
    require_size(len(samples), len(samples.predictors))
    names, known = samples.predictors.captions, np.count_nonzero(~np.isnan(samples.values), axis=0)
    varies, is_common = np.fmin.reduce(samples.values) < np.fmax.reduce(samples.values), known >= SELDOM * known.max()
    if not (varies & is_common).any():
        raise InputError("Every predictor has one value in all samples, so there is nothing to learn from.")
    note_constant(list(compress(names, is_common & ~varies)), feedback)
    if not is_common.all():
        seldom = listing(dict.fromkeys(compress(samples.predictors.source_captions, ~is_common)), 20)
        feedback.note("Predictors left out because most samples lack them: {names}.", names=seldom)
    samples = samples.only_predictors(varies & is_common).shuffled()
    return with_classes_to_learn(filled(with_filler(samples), feedback), feedback)


def with_filler(samples: Samples) -> Samples:
    """It learns from the first of the shuffled samples, and never sees a label. It uses up their unfilled scene."""
    scene = samples.values[:0] if samples.unlabelled is None else samples.unlabelled
    rows = np.vstack([samples.values[:FILLER_SAMPLES], scene[:: len(scene) // FILLER_PIXELS + 1]])
    return replace(samples, predictors=replace(samples.predictors, filler=Filler.of(rows)), unlabelled=None)


def filled(samples: Samples, feedback: Feedback) -> Samples:
    """Those that have enough for it."""
    done = samples.predictors.completed(samples.values.copy())
    gaps = done.missing[done.valid]
    feedback.tally("Samples left out because too many of their values are missing: {count}.", (~done.valid).sum())
    feedback.tally(
        "Samples whose missing values were filled from their other values: {count}. The gaps are in {names}.",
        gaps.any(axis=1).sum(),
        names=listing(dict.fromkeys(compress(samples.predictors.source_captions, gaps.any(axis=0)))),
    )
    return replace(samples, values=done.values, lost=done.lost)[done.valid]


def note_constant(names: Sequence[str], feedback: Feedback) -> None:
    if names:
        shown = listing(names, 20)
        feedback.note("Predictors left out because they are the same in every sample: {names}.", names=shown)


def require_some(samples: Samples, feedback: Feedback) -> None:
    if not len(samples):
        raise InputError(worded(tr("No usable sample is left."), *feedback.notes))


def with_classes_to_learn(samples: Samples, feedback: Feedback) -> Samples:
    require_some(samples, feedback)
    if samples.task is not Task.CLASSIFY:
        return samples
    present = samples.class_sizes > 0
    if not present.all():
        lost = listing(samples.classes.only(~present).titles)
        feedback.note("Classes left out because none of their samples is usable: {names}.", names=lost)
    classes = samples.classes.only(present)
    if len(classes) < 2:
        single = tr("All samples are of one class, '{name}'. At least two classes are needed.", name=classes.titles[0])
        raise InputError(worded(single, *feedback.notes))
    return replace(samples, classes=classes, labels=(present.cumsum() - 1)[samples.labels])
