"""Training under the eye of a control set, which chooses the weight decay and says when to stop."""

from __future__ import annotations

from contextlib import suppress
from dataclasses import dataclass, replace

import numpy as np

from ...data import Samples
from ...numerics import Bools, Floats, Ints, rank_within
from ...runtime import Feedback, InputError
from .descent import Objective, levenberg_marquardt
from .layers import DenseLayers, flattened, refilled
from .quasi_newton import quasi_newton
from .settings import STEPS, Method

DECAYS = (30.0, 10.0, 3.0, 1.0, 0.3, 0.1, 0.03, 0.01)  # tried in turn, until one is clearly worse or two no better
CLEARLY_WORSE = 1.05
UNTRIED_DECAY = 1.0  # without a control set; less for under 100 samples, which it would silence
PATIENCE = {Method.LEVENBERG_MARQUARDT: 10, Method.QUASI_NEWTON: 50}  # steps without a better control loss
MARQUARDT_WORK = 2e8  # multiplications in a step, beyond which the automatic choice is the quasi-Newton method
MARQUARDT_WEIGHTS = 3000
MOST_WEIGHTS = 1_000_000


class _NoBetter(Exception):
    """The control loss has stopped falling."""


@dataclass(frozen=True)
class Descent:
    """One descent. The losses are means over the samples, at the start and after each step."""

    layers: DenseLayers  # at the best step
    method: Method
    decay: float
    step: int
    training_loss: Floats
    control_loss: Floats  # empty without a control set


@dataclass(frozen=True)
class Schedule:
    """How weights are learned, whatever the layers are for."""

    method: Method = Method.AUTOMATIC
    steps: int = STEPS
    decay: float | None = None  # None to have the control set choose it
    warm: bool = False  # each decay goes on from the weights of the one before, and so needs fewer steps

    def trial(self, objective: Objective, control: Bools, feedback: Feedback) -> Descent:
        """The best run on the samples that are not in `control`, as judged on those that are."""
        method = self.method_for(objective)
        if not control.any():
            decay = UNTRIED_DECAY * min(len(objective) / 100, 1) if self.decay is None else self.decay
            return _descend(replace(objective, decay=decay), None, method, self.steps, feedback)
        training, judge = objective[np.flatnonzero(~control)], objective[np.flatnonzero(control)]
        runs: list[Descent] = []
        # A decay that is large beside the number of samples would leave every weight at 0.
        ladder = [decay for decay in DECAYS if decay <= len(training) / 20]
        for decay, part in feedback.each(ladder if self.decay is None else [self.decay]):
            start = runs[-1].layers if self.warm and runs else training.start
            runs.append(_descend(replace(training, start=start, decay=decay), judge, method, self.steps, part))
            # By where a run ends and not by its luckiest step, since `learn` will go to the end.
            ends = [run.control_loss[-1] for run in runs]
            best = int(np.argmin(ends))
            if ends[-1] > CLEARLY_WORSE * ends[best] or best < len(runs) - 2:
                break
        return runs[best]

    def learn(self, objective: Objective, control: Bools, feedback: Feedback) -> DenseLayers:
        """From all the samples, with the decay that the trial chose. With a given decay, for as many steps."""
        if not control.any():
            return self.trial(objective, control, feedback).layers
        run = self.trial(objective, control, feedback.part(0, 0.75))
        steps = self.steps if self.decay is None else max(run.step, 1)
        return _descend(replace(objective, decay=run.decay), None, run.method, steps, feedback.part(0.75, 1)).layers

    def method_for(self, objective: Objective) -> Method:
        weights = len(flattened(objective.start))
        if weights > MOST_WEIGHTS:
            raise InputError(
                "The network has {count} weights, and the limit is {limit}. Use fewer neurons or predictors.",
                count=weights,
                limit=MOST_WEIGHTS,
            )
        if self.method is Method.LEVENBERG_MARQUARDT and weights > MARQUARDT_WEIGHTS:
            raise InputError(
                "The network has {count} weights, and Levenberg–Marquardt can take {limit}. Choose the automatic "
                "method (METHOD), or fewer neurons or predictors.",
                count=weights,
                limit=MARQUARDT_WEIGHTS,
            )
        if self.method is not Method.AUTOMATIC:
            return self.method
        work = (len(objective) * len(objective.start[-1].biases) + weights) * weights**2
        return Method.LEVENBERG_MARQUARDT if work <= MARQUARDT_WORK else Method.QUASI_NEWTON


def _descend(
    objective: Objective, control: Objective | None, method: Method, steps: int, feedback: Feedback
) -> Descent:
    training_loss: list[float] = []
    control_loss: list[float] = []
    best, best_step = flattened(objective.start), 0

    def watch(weights: Floats, value: float) -> None:
        nonlocal best, best_step
        step = len(training_loss)
        feedback.step(step / steps)
        training_loss.append((value - objective.penalty(weights)) / len(objective))
        if control is not None:
            control_loss.append(control.mean_loss(weights))
        if control is None or step <= 1 or control_loss[step] < control_loss[best_step]:
            best, best_step = weights.copy(), step
        elif step - best_step >= PATIENCE[method]:
            raise _NoBetter

    watch(best, objective(best)[0])
    optimiser = levenberg_marquardt if method is Method.LEVENBERG_MARQUARDT else quasi_newton
    with suppress(_NoBetter):
        optimiser(objective, steps, watch, feedback)
    layers = refilled(objective.start, best)
    return Descent(layers, method, objective.decay, best_step, np.array(training_loss), np.array(control_loss))


def control_set(samples: Samples, share: float, seed: int) -> Bools:
    """Whole observations: `share` of each class's, but never all of them."""
    _, first, member = np.unique(samples.groups, return_index=True, return_inverse=True)
    labels: Ints = samples.labels[first]
    counts = np.bincount(labels)
    quota = np.minimum(np.floor(counts * share + 0.5), counts - 1)
    chosen = rank_within(labels, np.random.default_rng(seed).random(len(first))) < quota[labels]
    # A group can hold several classes, and so take away all there is of one.
    lost = ~np.isin(samples.labels, samples.labels[~chosen[member]])
    chosen[member[lost]] = False
    control: Bools = chosen[member]
    return control
