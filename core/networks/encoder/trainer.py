"""Training a network to give back its input through a few components."""

from __future__ import annotations

from dataclasses import dataclass, replace

import numpy as np

from ...data import Samples, Task, subsample
from ...model import Trainer
from ...numerics import Floats, Scaling, matmul, serial, svd
from ...runtime import Feedback, InputError, tr
from .. import perceptron
from ..perceptron import (
    CONTROL_SHARE,
    HIDDEN_SIZE,
    Activation,
    DenseLayer,
    DenseLayers,
    Method,
    Objective,
    Schedule,
    control_set,
    forward,
)
from .network import EncoderNetwork

COMPONENTS = 3
FEWEST_HIDDEN, MOST_HIDDEN = 8, 32  # unless the user says otherwise
MOST_SAMPLES = 2000  # ample for a few components, and training time grows with them
GENTLE = 0.3  # the sd of a sum at which tanh is still nearly straight
# Validation repeats the training. Longer descents, or Levenberg–Marquardt's, keep hardly more held-out variation.
TRIAL = Schedule(Method.QUASI_NEWTON, steps=30, warm=True)
FINAL_STEPS = 50  # on all samples, from where the trial ended
CLASSIFIER = perceptron.PerceptronTrainer(((HIDDEN_SIZE, Activation.RELU),), method=Method.QUASI_NEWTON, steps=100)


@dataclass(frozen=True)
class EncoderTrainer(Trainer):
    RANK = 0

    components: int | None = None  # None for 3, or one fewer than the predictors
    hidden: int | None = None  # on each side of the bottleneck; 0 for ordinary principal components
    seed: int = 0

    @property
    def title(self) -> str:
        return tr("Autoassociative network")

    def fit(self, samples: Samples, feedback: Feedback) -> EncoderNetwork:
        scaling = Scaling.z_score(samples.values)
        layers = self._autoassociator(samples, scaling, feedback.part(0, 0.6))
        half = _decorrelated(layers[: len(layers) // 2], scaling(samples.values).T)
        names = tuple(f"component_{number + 1}" for number in range(len(half[-1].biases)))
        encoder = perceptron.PerceptronNetwork(scaling, half, names)
        if samples.task is not Task.CLASSIFY:
            return EncoderNetwork(encoder)
        scene = None if samples.unlabelled is None else encoder.predict(samples.unlabelled).values
        encoded = replace(samples, values=np.asarray(encoder.predict(samples.values).values), unlabelled=scene)
        classifier = replace(CLASSIFIER, seed=self.seed)
        return EncoderNetwork(encoder, (classifier.fit(encoded, feedback.part(0.6, 1)),))

    def variation_kept(self, samples: Samples, feedback: Feedback) -> float | None:
        """The share of held-out samples' variation that comes back from the components; None if none are spare."""
        control = control_set(samples, CONTROL_SHARE, self.seed)
        training = samples[~control]
        scaling = Scaling.z_score(training.values)
        inputs = scaling(samples.values[control]).T
        if not inputs.any():
            return None
        with serial:
            restored = forward(self._autoassociator(training, scaling, feedback.quiet()), inputs)[-1]
        return float(1 - np.square(restored - inputs).sum() / np.square(inputs).sum())

    def _autoassociator(self, samples: Samples, scaling: Scaling, feedback: Feedback) -> DenseLayers:
        """m → H → p → H → m, trained to give back its input; or m → p → m, if bending gains nothing."""
        inputs = scaling(samples.values).T.copy()
        count, hidden = self._sizes(len(inputs))
        linear = _linear(inputs, count)
        if not hidden:
            return linear
        rows = subsample(samples.labels, MOST_SAMPLES, self.seed)
        if len(rows) < len(samples):
            feedback.note(
                "The components were learned from {count} of the {total} samples.", count=len(rows), total=len(samples)
            )
        objective = Objective(linear, perceptron.SquaredError(), inputs, inputs)[rows]
        control = control_set(samples[rows], CONTROL_SHARE, self.seed)
        # The trial is a contest with PCA, so that must not see the control set either.
        seen = objective.inputs[:, ~control]
        rival = replace(objective, start=_linear(seen, count))[np.flatnonzero(control)]
        start = _nearly_linear(rival.start[0].weights, seen, hidden, self.seed)
        run = TRIAL.trial(replace(objective, start=start), control, feedback.part(0, 0.75))
        if control.any() and run.control_loss[-1] >= rival.mean_loss(perceptron.flattened(rival.start)):
            feedback.note(
                "A non-linear network did no better on the control set, so these are ordinary principal components."
            )
            return linear
        final = replace(TRIAL, steps=FINAL_STEPS, decay=run.decay)
        return final.learn(replace(objective, start=run.layers), np.zeros_like(control), feedback.part(0.75, 1))

    def _sizes(self, predictors: int) -> tuple[int, int]:
        if self.components is not None and not 0 < self.components < predictors:
            raise InputError(
                "There must be fewer components ({count}) than usable predictors ({predictors}). Lower COMPONENTS, "
                "or add predictors.",
                count=self.components,
                predictors=predictors,
            )
        count = self.components or max(min(COMPONENTS, predictors - 1), 1)
        if self.hidden is None:
            return count, max(min(2 * predictors, MOST_HIDDEN), FEWEST_HIDDEN, 2 * count)
        if self.hidden and self.hidden < count:
            raise InputError(
                "The hidden layers (HIDDEN) need at least as many neurons as there are components: {count}.",
                count=count,
            )
        return count, self.hidden


def _principal_axes(centred: Floats, count: int) -> Floats:
    """(count, m) for points (m, n), each with its largest loading positive. Those that n cannot give are 0."""
    axes = svd(centred)[0].T[:count]
    axes = axes * np.sign(axes[np.arange(len(axes)), np.abs(axes).argmax(axis=1)])[:, None]
    return np.pad(axes, ((0, count - len(axes)), (0, 0)))


def _linear(centred: Floats, count: int) -> DenseLayers:
    """Ordinary principal components, as the network m → p → m."""
    axes = _principal_axes(centred, count)
    return DenseLayer(axes, np.zeros(count)), DenseLayer(axes.T, np.zeros(len(centred)))


def _nearly_linear(axes: Floats, inputs: Floats, hidden: int, seed: int) -> DenseLayers:
    """A start at ordinary principal components. From a random one, descent often ends at a worse fit than theirs.

    The first neurons of both hidden layers carry the components. The others start random, and unheard.
    """
    count, predictors = axes.shape
    side = (hidden, Activation.TANH)
    architecture = side, (count, Activation.LINEAR), side, (predictors, Activation.LINEAR)
    layers = perceptron.random_layers(predictors, architecture, seed)
    sd = np.maximum(matmul(axes, inputs).std(axis=1), 1e-3)
    first, bottleneck, third, last = layers
    first.weights[:count], third.weights[:count] = GENTLE * axes / sd[:, None], GENTLE * np.eye(count)
    first.biases[:count] = third.biases[:count] = bottleneck.biases[:] = last.biases[:] = 0
    bottleneck.weights[:] = np.eye(count, hidden) / GENTLE
    last.weights[:] = axes.T * sd @ np.eye(count, hidden) / GENTLE
    return layers


def _decorrelated(layers: DenseLayers, inputs: Floats) -> DenseLayers:
    """The linear bottleneck, with outputs that are centred, uncorrelated, and in the units of the scaled inputs.

    Training leaves their axes and sizes arbitrary. Here they become the principal components of the inputs' linear
    fit to them, so the first is the one that accounts for most.
    """
    codes, last = forward(layers, inputs)[-1], layers[-1]
    mean = codes.mean(axis=1)
    centred = codes - mean[:, None]
    fit = np.linalg.lstsq(centred.T, inputs.T, rcond=1e-9)[0].T
    turn = _principal_axes(matmul(fit, centred), len(codes)) @ fit
    return (*layers[:-1], DenseLayer(turn @ last.weights, turn @ (last.biases - mean)))
