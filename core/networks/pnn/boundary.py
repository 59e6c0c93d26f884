"""The report's plot of the samples by class, with the decision boundary."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from ...data import Samples, subsample
from ...numerics import PAIRS, Array, Floats, Ints, chunks, product, serial, squared_by_product
from ...report.accuracy import class_cells
from ...report.figures import FEW_POINTS, MOST_IN_LEGEND, Axis, Dots, Figure, Mark, Regions
from ...report.page import Section, percent
from ...runtime import Feedback, tr
from .neighbours import local_priors
from .network import PNNNetwork
from .planes import Plane, telling_planes, whole_plane

MOST_DRAWN, MOST_JUDGES = 1000, 300  # samples; and those of them by which the plane is chosen
HEIGHT, STEP = 500, 70  # pixels of the plot, and at most for a step
FINE, COARSE = (150, 100), (75, 50)  # nodes across and up, between which the boundary is interpolated
MANY_KERNELS = 1000  # with more, the fine nodes would take too long
WIDTHS = (0.16, 0.08, 0.04)  # of a vote, as shares of the plot's side
PLAINER = 0.02  # the agreement that is given up for a plane in the user's units
POOR = 0.75  # an agreement that needs a warning
JITTER = 0.35  # steps

Scores = Callable[[Floats, Floats], Array]  # (q, K) at the places (q,) across and up; the highest wins


def boundary_section(network: PNNNetwork, samples: Samples, seed: int, feedback: Feedback) -> Section:
    drawn = samples[subsample(samples.labels, MOST_DRAWN, seed)]
    with serial:
        if plane := whole_plane(drawn):
            nodes = FINE if network.few_kernels or len(network.labels) <= MANY_KERNELS else COARSE
            regions = _regions(plane, drawn, _probabilities(network, plane, feedback), nodes)
            reading = _exact_reading(network)
        else:
            placed = network.given(local_priors(network, drawn))
            vote = _best_vote(drawn, np.asarray(placed.predict_pixels(drawn.values, False, feedback).labels), seed)
            plane = vote.plane
            regions = _regions(plane, drawn, vote.scores, COARSE)
            reading = _voted_reading(vote, regions)
    if len(drawn) < len(samples):
        reading.append(tr("Samples drawn: {count} of {total}.", count=len(drawn), total=len(samples)))
    if beyond := np.any([one.snapped(one.places) != one.places for one in plane], axis=0).sum():
        reading.append(tr("Outliers drawn at the edge: {count}.", count=int(beyond)))
    across, up = (Axis(one.title, one.names, grid=False) for one in plane)
    height = min(STEP * len(up.names), HEIGHT) if up.names else HEIGHT
    figure = Figure([regions, *_dots(plane, drawn, seed)], across, up, height)
    return Section(tr("The samples and the decision boundary"), [" ".join(reading), figure])


@dataclass(frozen=True)
class Vote:
    """The model's answers in a plane that hides some of what it sees. Each place goes to those of the near samples.

    A slice through the model would hold all else at its mean, where few samples lie, and contradict the dots.
    """

    plane: Plane
    answers: Ints  # (n,)
    class_count: int
    width: float

    def scores(self, across: Floats, up: Floats) -> Array:
        queries, voters = self._points(across, up), self._points(*(one.places for one in self.plane))
        ballots, sums = np.eye(self.class_count)[self.answers], np.empty((len(queries), self.class_count))
        for part in chunks(len(queries), PAIRS // 4 // len(voters)):
            weights = squared_by_product(queries[part], voters)
            weights += 1
            np.reciprocal(weights, out=weights)
            sums[part] = product(np.square(np.square(weights, out=weights), out=weights), ballots)
        return sums

    def agreement(self, rows: Ints) -> float:
        """The share of these samples that get their own answer from the others."""
        scores, answers = self.scores(*(one.places[rows] for one in self.plane)), self.answers[rows]
        scores[np.arange(len(answers)), answers] -= 1
        return float(np.mean(scores.argmax(axis=1) == answers))

    def _points(self, across: Floats, up: Floats) -> Floats:
        return np.column_stack([self.plane[0].shares(across), self.plane[1].shares(up)]) / self.width


def _best_vote(samples: Samples, answers: Ints, seed: int) -> Vote:
    """Judged by held-out samples, or an island around each dot would win."""
    judges = subsample(samples.labels, MOST_JUDGES, seed)
    votes = [Vote(plane, answers, len(samples.classes), width) for plane in telling_planes(samples) for width in WIDTHS]
    return max(votes, key=lambda vote: vote.agreement(judges) + PLAINER * bool(vote.plane[0].predictors))


def _probabilities(network: PNNNetwork, plane: Plane, feedback: Feedback) -> Scores:
    def scores(across: Floats, up: Floats) -> Array:
        values = np.empty((len(across), network.exemplars.shape[1]))
        for one, places in zip(plane, (across, up)):
            values[:, list(one.predictors)] = one.values_at(places)
        return np.asarray(network.predict_pixels(values, True, feedback).probabilities)

    return scores


def _regions(plane: Plane, samples: Samples, scores: Scores, nodes: tuple[int, int]) -> Regions:
    x, y = (np.linspace(*one.ends, count) for one, count in zip(plane, nodes))
    # Logarithms run nearly straight between the nodes, so the boundary falls where it should.
    logarithms = np.log(scores(np.tile(x, len(y)), y.repeat(len(x))).astype(np.float64).clip(1e-300))
    return Regions(
        x, y, logarithms.T.reshape(-1, len(y), len(x)), [cell.colour for cell in class_cells(samples.classes)]
    )


def _dots(plane: Plane, samples: Samples, seed: int) -> list[Mark]:
    """Those of one step are scattered over it."""
    jitter = np.random.default_rng(seed).uniform(-JITTER, JITTER, (2, len(samples)))
    x, y = (one.snapped(one.places) + (moves if one.names else 0) for one, moves in zip(plane, jitter))
    cells, named = class_cells(samples.classes), len(samples.classes) <= MOST_IN_LEGEND
    members = (samples.labels == label for label in range(len(cells)))
    size = 6 if len(samples) > FEW_POINTS else 10
    return [Dots(x[own], y[own], cell.text * named, cell.colour, size, 0.9) for cell, own in zip(cells, members)]


def _exact_reading(network: PNNNetwork) -> list[str]:
    reading = tr(
        "Each dot is a sample in the colour of its class. The shading is the model's answer at each place, and the "
        "line is its decision boundary."
    )
    alone = tr("These are the answers for a pixel alone, which its surroundings may change.")
    return [reading, alone] if network.context else [reading]


def _voted_reading(vote: Vote, regions: Regions) -> list[str]:
    agreement = float(np.mean(regions.winners_at(*(one.snapped(one.places) for one in vote.plane)) == vote.answers))
    pair = tr("Each dot is a sample in the colour of its class, on the two predictors that part the classes best.")
    axes = tr(
        "Each dot is a sample in the colour of its class, on two discriminant axes. An axis mixes the predictors, and "
        "is named by those that rise (+) or fall (−) most clearly along it. The axes were fitted to these samples, so "
        "new ones will be less well apart."
    )
    boundary = tr(
        "The model sees more than a plane can show, so the shading and the boundary are approximate: they follow its "
        "answers for the nearby dots. They agree with its answer for {share} of the dots, which is not its accuracy.",
        share=percent(agreement),
    )
    poor = tr("Classes that overlap here may well be apart in other directions.")
    return [pair if vote.plane[0].predictors else axes, boundary, *([poor] if agreement < POOR else [])]
