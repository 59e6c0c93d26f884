"""How common each class is taken to be: as the user says, as among the samples, or as in the scene."""

from __future__ import annotations

import numpy as np

from ..data import NO_CLASS, Classes, Samples
from ..data.table_samples import SampleSet
from ..numerics import Floats, Ints, row_shares
from ..runtime import Feedback, InputError, label_of, listing, localized
from ..runtime.lists import Pairs, Written, number, read_numbers, read_pairs, read_words, require_once
from .settings import Priors

# Priors in proportion to the samples get the most rows right, and equal ones find rare classes. This lies between.
SAMPLE_POWER = 0.5
# The most of a scene that is taken as known, so that no class can vanish; and the observations a class for half of it.
MOST_KNOWN, HALF_KNOWN = 0.95, 1.5
ROUNDS = 30


def priors_of_samples(rule: Priors, given: tuple[float, ...] | None, sizes: Ints) -> Floats:
    """(K,) that add up to 1. The automatic ones are those for samples without a scene."""
    priors = {
        Priors.EQUAL: np.ones(len(sizes)),
        Priors.PROPORTIONAL: sizes,
        Priors.GIVEN: given,
        Priors.AUTOMATIC: np.maximum(sizes, 1) ** SAMPLE_POWER,
    }[rule]
    return row_shares(np.array(priors, np.float64))


def known_share(samples: Samples) -> float:
    """How far the probabilities that were learned from so many observations can be trusted to tell a scene's shares."""
    each = len(np.unique(samples.groups)) / len(samples.classes)
    return MOST_KNOWN * each / (each + HALF_KNOWN)


def scene_shares(probabilities: Floats, assumed: Floats, fallback: Floats, known: float) -> Floats:
    """The classes' shares in a scene, from the probabilities (p, K) of its pixels under the `assumed` shares.

    It is the EM of Saerens, Latinne and Decaestecker (2002), which needs probabilities that are calibrated. The
    pixels stand for the `known` part of the scene. The rest is taken to have the shares `fallback`.
    """
    shares = assumed
    for _ in range(ROUNDS):
        seen = row_shares(probabilities * (shares / assumed)).sum(axis=0)
        shares = known * row_shares(seen) + (1 - known) * fallback
    return shares


def read_priors(rule: Priors, written: Written, data: SampleSet, feedback: Feedback) -> tuple[float, ...] | None:
    """Those that the user gave, if that is the rule."""
    if read_words(written) and rule is not Priors.GIVEN:
        feedback.note(
            "{name} was not used, because the choice that goes with it was not made.", name=label_of("CLASS_PRIORS")
        )
    if rule is Priors.PROPORTIONAL and data.settings.cap in data.samples.class_sizes:
        feedback.note(
            "The priors are proportional to the samples that the cap per class has left. "
            "To follow all labels, set MAX_SAMPLES to 0 or give the priors."
        )
    return _given_priors(written, data.samples.classes, feedback) if rule is Priors.GIVEN else None


def _given_priors(written: Written, classes: Classes, feedback: Feedback) -> tuple[float, ...]:
    """Pairs of a class and its prior. What names no class may be just the priors, in the order of the classes."""

    def fits(pairs: Pairs) -> bool:
        named = {classes.find(name) for name, _ in pairs}
        return named >= set(range(len(classes))) and all((number(word) or 0) > 0 for _, word in pairs)

    def fits_in_order(priors: list[float]) -> bool:
        return len(priors) == len(classes) and min(priors) > 0

    pairs = read_pairs(written, "CLASS_PRIORS", fits)
    labels = [classes.find(name) for name, _ in pairs]
    if fits(pairs):
        meanings = (name if label == NO_CLASS else label for (name, _), label in zip(pairs, labels))
        require_once(pairs, meanings, "CLASS_PRIORS")
        priors = {label: number(word) or 0 for (_, word), label in zip(pairs, labels)}
        for name in (name for (name, _), label in zip(pairs, labels) if label == NO_CLASS):
            feedback.note("A prior was given for '{name}', which is not among the classes.", name=name)
        return tuple(priors[label] for label in range(len(classes)))
    if set(labels) <= {NO_CLASS} and None not in map(number, read_words(written, r",;\s")):
        in_order = read_numbers(written, "CLASS_PRIORS", fits_in_order)
        if fits_in_order(in_order):
            return tuple(in_order)
    raise InputError(
        "CLASS_PRIORS needs each class with a prior above 0, such as '{example}'. The classes are {classes}.",
        example="; ".join(f"{name}={localized(1 / len(classes), '.2g')}" for name in classes.values[:20]),
        classes=listing(classes.values, 20),
    )
