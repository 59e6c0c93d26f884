"""Categories among the samples: which bands and fields hold codes, and a predictor for each category."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import replace

import numpy as np

from ..numerics import Array, Floats, Scaling, product, squared_by_product
from ..runtime import Feedback, InputError, listing
from .cells import name_key, tidy
from .holdout import subsample
from .observations import content_keys
from .samples import Samples, Task, require_size
from .settings import SampleSettings
from .terms import NUMBER, CodeNames, Term, encoded

MOST_LEVELS = 100
FEW_LEVELS, MOST_CANDIDATES, FEW_COUNTS = 4, 20, 3
REPEATS = 4  # of a code among the samples, on average
MOST_ASKED = 500
SMOOTH = 0.55  # von Neumann's ratio, which is 1 for values in no order

Terms = Sequence[tuple[Term, float]]  # a category comes with its code among the samples


def is_named(name: str, typed: Sequence[str]) -> bool:
    """Semicolons have separated them. Commas may do that too, or be part of a name."""
    return any(name_key(name) in map(name_key, [text, *text.split(",")]) for text in typed)


def require_named(typed: Sequence[str], offered: Sequence[str], shown: Sequence[str]) -> None:
    """The word "none" says that all numbers are quantities."""
    keys = {*map(name_key, offered), "none", "-", ""}
    parts = (part for text in typed if name_key(text) not in keys for part in text.split(","))
    if unknown := [part.strip() for part in parts if name_key(part) not in keys]:
        raise InputError(
            "CATEGORICAL names {unknown}, which is not among the bands and the chosen fields: {names}.",
            unknown=listing(unknown),
            names=listing(shown, 20),
        )


def with_terms(samples: Samples, terms: Mapping[int, Terms]) -> Samples:
    """These predictors are each replaced by some terms."""
    if not terms:
        return samples
    old = samples.predictors
    new = [(place, *pair) for place, term in enumerate(old.terms) for pair in terms.get(place, [(term, np.nan)])]
    require_size(len(samples), len(new))
    sources, codes = [place for place, *_ in new], [code for *_, code in new]
    pending = [term if place in terms else Term() for place, term, _ in new]

    predictors = replace(old.at(sources), terms=tuple(term for _, term, _ in new))
    unlabelled = None if samples.unlabelled is None else encoded(samples.unlabelled, sources, pending, codes)
    values = encoded(samples.values, sources, pending, codes)
    return replace(samples, values=values, predictors=predictors, unlabelled=unlabelled)


def with_codes(
    samples: Samples,
    known: Mapping[int, CodeNames],
    possible: Sequence[int],
    settings: SampleSettings,
    feedback: Feedback,
) -> Samples:
    """With categories for the predictors `known` to hold codes, and for the `possible` ones that turn out to."""
    if not (settings.as_given or settings.categorical):
        found = preferred_as_codes(samples, [place for place in possible if place not in known], settings.seed)
        known = {**{place: {} for place in found}, **known}
    return with_terms(samples, levels_of(samples, known, feedback, are_codes=True))


def levels_of(
    samples: Samples, names: Mapping[int, CodeNames], feedback: Feedback, are_codes: bool
) -> dict[int, Terms]:
    """Of these predictors. Their values `are_codes` that the user knows, or were made up for texts."""
    if not names:
        return {}
    others = samples.values[:, [place not in names for place in range(len(samples.predictors))]]
    keys = content_keys(others, samples.labels) if others.size else np.zeros(len(samples), np.uint64)
    terms: dict[int, Terms] = {}
    for place, named in names.items():
        column, title = samples.values[:, place], samples.predictors.source_captions[place]
        codes = _in_order(column, keys)
        feedback.tally(
            "The rarest categories of '{name}' were taken as missing, to keep to {limit}: {count}.",
            max(len(codes) - MOST_LEVELS, 0),
            name=title,
            limit=MOST_LEVELS,
        )
        levels = [(named.get(code) or tidy(code), code) for code in codes[:MOST_LEVELS]]
        terms[place] = [(Term.of_level(level, code if are_codes else None), code) for level, code in levels]
    shown = listing((samples.predictors.source_captions[place] for place in sorted(terms)), 20)
    feedback.note("Taken as categories: {names}. CATEGORICAL settles which numbers are codes.", names=shown)
    return terms


def _in_order(column: Floats, keys: Array) -> list[float]:
    """Its codes, the commonest first. Neither their numbers nor, as far as can be, the order of the rows decides."""
    known = ~np.isnan(column)
    codes, first, member, counts = np.unique(column[known], True, True, True)
    sums = np.zeros(len(codes), np.uint64)
    np.add.at(sums, member, keys[known])
    ordered: list[float] = codes[np.lexsort((first, sums, -counts))].tolist()
    return ordered


def preferred_as_codes(samples: Samples, possible: Sequence[int], seed: int) -> list[int]:
    """Those of these predictors that are a few whole numbers, and serve held-out samples better as categories."""
    terms, values = samples.predictors.terms, samples.values
    few = [place for place in possible if terms[place].kind == NUMBER and _are_few(values[:, place])]
    if len(counts := [place for place in few if np.nanmin(values[:, place]) == 0]) > FEW_COUNTS:
        few = [place for place in few if place not in counts]  # as taxa are
    if samples.task is Task.CLUSTER or not 0 < len(few) <= MOST_CANDIDATES:
        return []
    samples = samples.shuffled()
    trial = _CodeTrial(samples[subsample(samples.labels, MOST_ASKED, seed)])
    return [place for place in few if trial.prefers_categories(place, len(few))]


def _are_few(column: Floats) -> bool:
    """Two values are the same as a quantity and as categories."""
    known = column[~np.isnan(column)]
    return not (known % 1).any() and 2 < len(np.unique(known)) <= min(MOST_LEVELS, len(known) // REPEATS)


class _CodeTrial:
    """The leave-one-out errors of a plain kernel, with one predictor taken in either way."""

    def __init__(self, samples: Samples) -> None:
        means = np.nansum(samples.values, axis=0) / np.maximum((~np.isnan(samples.values)).sum(axis=0), 1)
        values = np.where(np.isnan(samples.values), means, samples.values)
        self.points = Scaling.z_score(values)(values).astype(np.float32)
        self.truth = np.eye(len(samples.classes))[samples.labels] if samples.classes else samples.targets
        self.truth = self.truth if samples.classes else Scaling.z_score(self.truth)(self.truth)
        self.excluded, self.groups = samples.holdout.between(samples.holdout), samples.groups

    def prefers_categories(self, place: int, candidates: int) -> bool:
        """By a margin that grows with the candidates, as one of many would win by chance.

        The order of three or four values says next to nothing, so these are categories unless that does harm.
        """
        column, others = self.points[:, place], np.delete(self.points, place, axis=1)
        apart, rest = np.square(column[:, None] - column), squared_by_product(others, others)
        # A kernel so narrow that it keeps the values apart is of use to a quantity only if neighbours are alike.
        weights = (0, 0.5, 2, 8, 32, 128) if self._is_smooth(column) else (0, 0.5, 2)
        as_quantity = self._errors(rest, apart, weights)
        as_categories = self._errors(rest, (apart > 0).astype(np.float32), (0, 1, 3, 10))
        gains = np.bincount(self.groups, as_quantity - as_categories)[np.unique(self.groups)]
        gain = gains.sum() / (np.sqrt(len(gains)) * gains.std() + 0.5)
        return bool(gain > np.log2(candidates) + (1 if len(np.unique(column)) > FEW_LEVELS else -3))

    def _errors(self, rest: Array, own: Array, weights: Sequence[float]) -> Floats:
        """Of each sample, under the best kernel."""
        errors, size = [], np.sqrt(self.points.shape[1])
        for sharpness in (0, 0.5, 2, 8):
            for weight in weights:
                logs = np.where(self.excluded, np.float32(-1e30), rest * np.float32(-sharpness / size) - weight * own)
                kernels = np.exp((logs - logs.max(axis=1, keepdims=True)).clip(-40))
                answers = product(kernels, self.truth.astype(np.float32)) / kernels.sum(axis=1, keepdims=True)
                errors.append(np.square(answers - self.truth).sum(axis=1))
        best: Floats = min(errors, key=np.sum)
        return best

    def _is_smooth(self, column: Array) -> bool:
        member = np.unique(column, return_inverse=True)[1]
        means = np.array([self.truth[member == level].mean(axis=0) for level in range(member.max() + 1)])
        return bool(np.square(np.diff(means, axis=0)).sum() < SMOOTH * 2 * len(means) * means.var(axis=0).sum())
