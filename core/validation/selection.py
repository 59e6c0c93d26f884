"""Genetic selection of predictors on the PNN's leave-one-out error (Shitikov, Zinchenko and Golovatyuk 2002).

One search fits its samples' noise: among thousands of combinations some always seem good, and the many predictors that
each tell a little are lost. So by default many short searches vote, and the likely indicators are kept too.
"""

from __future__ import annotations

from dataclasses import dataclass, replace

import numpy as np

from ..data import Column, Predictors, Samples, class_column, subsample
from ..model import Network, Prediction, Trainer
from ..numerics import Bools, Floats, Ints, rank_within
from ..runtime import Feedback, tr
from .accuracy import Accuracy
from .genetic import Search, search
from .indicators import Indicators, observations, originals
from .schemes import Validation, validate
from .settings import SEARCHES, SHORTER, SelectionRule
from .subset_error import HeldOutError

CANDIDATES = 50  # the strongest predictors, among which a short search chooses
MAJORITY = 0.5  # of the searches
CHANCE_GAIN = 0.5  # divided by the samples: about the error that a predictor of noise can take away
SLIGHT_ERROR = 0.02  # no more predictors are needed to lower it
TIE_SAMPLES = 1000  # whose values order predictors of equal merit


@dataclass(frozen=True)
class Support:
    """What speaks for each predictor. All arrays are (m,)."""

    indicators: Indicators
    chosen: Floats  # the share of the short searches that chose it

    @property
    def merits(self) -> Floats:
        """Its worth beside others, and alone."""
        return self.chosen + self.indicators.strengths


@dataclass(frozen=True)
class Selection(Network):
    """A network on the selected predictors that takes queries with all of them. It is validated, and not saved."""

    mask: Bools
    network: Network
    support: Support
    order: Ints  # of the predictors by rank, the selected ones first
    originals: Ints  # for each predictor, the selected one in favour of which it was dropped, or else itself
    search: Search | None = None  # if it is the choice of a single one

    def predict(self, values: Floats) -> Prediction:
        return self.network.predict(values[:, self.mask])

    def names(self, predictors: Predictors) -> list[str]:
        """Of the selected ones, by rank."""
        return [predictors.captions[place] for place in self.order[self.mask[self.order]]]

    def columns(self, samples: Samples) -> list[Column]:
        """A row for each predictor, by rank."""
        order, indicators, names = self.order, self.support.indicators, np.array(samples.predictors.names, object)
        signs, repeated = indicators.signs[order], self.originals[order]
        return [
            Column("predictor", str, names[order]),
            Column("selected", int, self.mask[order].astype(np.int64)),
            Column("rank", int, np.arange(1, len(order) + 1)),
            class_column("class", samples.classes, indicators.labels[order], signs != 0),
            Column("direction", str, [{1: "more", -1: "less", 0: None}[sign] for sign in signs]),
            Column("strength", float, indicators.strengths[order]),
            Column("chosen", float, self.support.chosen[order]),
            Column("p_value", float, indicators.p_values[order]),
            Column("repeats", str, [None if one == own else names[one] for one, own in zip(repeated, order)]),
        ]


@dataclass(frozen=True)
class SelectingTrainer(Trainer):
    """Selects predictors and trains on them. Validation repeats both, so its accuracy is from outside the search."""

    classifier: Trainer
    priors: Floats | None  # (K,) in the search; None for priors in proportion to the classes' sizes
    rule: SelectionRule = SelectionRule.INDICATORS
    penalty: float = 0.001  # for each selected predictor
    population: int = 100
    generations: int = 100
    most_samples: int = 500  # in the search, whose time grows with their square
    seed: int = 0

    @property
    def title(self) -> str:
        return tr("Selection of predictors")

    def fit(self, samples: Samples, feedback: Feedback) -> Selection:
        return self._fit(samples, SEARCHES, feedback)

    def refit(self, samples: Samples, feedback: Feedback) -> Selection:
        """The votes that go with a single search only rank the predictors, which a fold has no use for."""
        return self._fit(samples, 0 if self.rule is SelectionRule.ONE_SEARCH else SEARCHES, feedback)

    def _fit(self, samples: Samples, searches: int, feedback: Feedback) -> Selection:
        support = Support(Indicators.of(samples), self._chosen(samples, searches, feedback.part(0, 0.7)))
        order, best = _falling(support.merits, samples), None
        if self.rule is SelectionRule.ONE_SEARCH:
            best = self._search(self._searched(samples, feedback), feedback.part(0.7, 0.9))
            mask, repeated = best.mask, np.arange(len(order))
        else:
            mask, repeated = self._supported(samples, support, order, feedback)
        network = self.classifier.fit(samples.only_predictors(mask), feedback.part(0.9, 1))
        return Selection(mask, network, support, order[np.argsort(~mask[order], kind="stable")], repeated, best)

    def _supported(self, samples: Samples, support: Support, order: Ints, feedback: Feedback) -> tuple[Bools, Ints]:
        """The choice of most searches, and the likely indicators that repeat no other; and what the rest repeat."""
        everyone = np.arange(len(order))
        needed = support.chosen >= MAJORITY
        wanted = needed | (support.indicators.likely & (support.indicators.gains > self.penalty))
        if not wanted.any():
            feedback.note("No predictor tells the classes apart clearly. Only the first in rank was kept.")
            wanted = everyone == order[0]
        repeated = np.where(needed, everyone, originals(samples.values, order[wanted[order]]))
        mask = self._enough(samples, wanted & (repeated == everyone), order)
        if mask.all():
            feedback.note(
                "Every predictor tells something of the classes, so all were kept. For a shorter list, keep the best "
                "combination of one search (METHOD)."
            )
        return mask, np.where(mask[repeated], repeated, everyone)

    def _enough(self, samples: Samples, kept: Bools, order: Ints) -> Bools:
        """The first few in rank, if they do as well as all that are `kept` and leave next to no error to win back."""
        searched = self._searched(samples, Feedback())
        error, first = HeldOutError(searched, self.priors), np.zeros(len(kept), bool)
        of_all, chance = error(kept[None])[0], CHANCE_GAIN / len(searched)
        for place in order[kept[order]]:
            allowed = min(SLIGHT_ERROR - chance * first.sum(), of_all + self.penalty + chance)
            if allowed < 0:
                break
            first[place] = True
            if error(first[None])[0] <= allowed:
                return first
        return kept

    def _chosen(self, samples: Samples, searches: int, feedback: Feedback) -> Floats:
        """The searches share nothing: each has its own half of the observations, and finds its own candidates there."""
        votes, most = np.zeros(len(samples.predictors)), self.most_samples // SHORTER
        if len(samples) > 2 * most:
            feedback.note(
                "Each of the searches that vote saw about {count} of the {total} samples, a fifth of SEARCH_SAMPLES. "
                "The strengths and validation used them all.",
                count=most,
                total=len(samples),
            )
        for seed, part in feedback.each(np.random.default_rng(self.seed).integers(2**31, size=searches).tolist()):
            half = _half(samples, most, seed)
            short = replace(
                self,
                penalty=self.penalty + CHANCE_GAIN / len(half),
                population=max(self.population // SHORTER, 2),
                generations=max(self.generations // SHORTER, 1),
                seed=seed,
            )
            candidates = _candidates(half)
            votes[candidates] += short._search(half, part, candidates).mask
        return votes / max(searches, 1)

    def _search(self, samples: Samples, feedback: Feedback, among: Ints | slice = slice(None)) -> Search:
        values = samples.values[:, among]
        error = HeldOutError(replace(samples, values=values), self.priors)

        def cost(masks: Bools) -> Floats:
            costs: Floats = error(masks) + self.penalty * masks.sum(axis=1)
            return costs

        return search(cost, values.shape[1], self.population, self.generations, self.seed, feedback, error.batch)

    def _searched(self, samples: Samples, feedback: Feedback) -> Samples:
        rows = subsample(samples.labels, self.most_samples, self.seed)
        if len(rows) < len(samples):
            feedback.note(
                "The search compared predictors on {count} of the {total} samples (SEARCH_SAMPLES). Validation "
                "used them all.",
                count=len(rows),
                total=len(samples),
            )
        return samples[rows]


def _half(samples: Samples, most: int, seed: int) -> Samples:
    """Half of each class's observations, and of their samples about `most`; but of either, two of a class at least."""
    member, labels = observations(samples)
    turns = rank_within(labels, np.random.default_rng(seed).random(len(labels)))
    half = samples[(turns < np.maximum(np.bincount(labels) / 2, 2)[labels])[member]]
    if not half.holdout.validatable(half.labels).any():  # all that were drawn lie within each other's buffers
        half = samples
    return half[subsample(half.labels, max(most, 4 * len(samples.classes)), seed + 1)]


def _candidates(samples: Samples) -> Ints:
    """The strongest predictors. Repeats come last, or the neighbours of one band would fill the list."""
    order = _falling(Indicators.of(samples).strengths, samples)
    repeats = originals(samples.values, order)[order] != order
    return np.concatenate([order[~repeats], order[repeats]])[:CANDIDATES]


def _falling(merits: Floats, samples: Samples) -> Ints:
    """The predictors' order. Ties go by their values, so that the order of the fields decides nothing."""
    order: Ints = np.lexsort((*samples.values[:TIE_SAMPLES], -merits))
    return order


def beside_all_predictors(
    validation: Validation | None, classifier: Trainer, feedback: Feedback
) -> tuple[Accuracy, Accuracy] | None:
    """The validated accuracy, and that of the same validation without selection."""
    if not (validation and validation.accuracy):
        return None
    network = classifier.fit(validation.samples, feedback.part(0, 0.2))
    plain = validate(classifier, validation.samples, network, validation.scheme, feedback.part(0.2, 1))
    return (validation.accuracy, plain.accuracy) if plain and plain.accuracy else None
