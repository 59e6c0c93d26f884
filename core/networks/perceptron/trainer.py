"""The perceptron's settings, and what it is asked to learn."""

from __future__ import annotations

from dataclasses import dataclass, replace

import numpy as np

from ...data import Samples, Task
from ...model import Bounds, Trainer, in_own_units, with_logarithms
from ...model.priors import known_share, priors_of_samples, scene_shares
from ...model.settings import Priors
from ...numerics import Bools, Scaling
from ...runtime import Feedback, InputError, tr
from .criteria import Entropy, Loss, SquaredError, SquaredProbabilities
from .descent import Objective
from .layers import DenseLayer, DenseLayers, random_layers
from .network import PerceptronNetwork
from .schedule import Descent, Schedule, control_set
from .settings import CONTROL_SHARE, HIDDEN_SIZE, STEPS, WIDE_SIZE, Activation, Architecture, Criterion, Method


@dataclass(frozen=True)
class Trial:
    """The network that learned without the control set, and how it did so."""

    network: PerceptronNetwork
    run: Descent
    control: Bools  # (n,)


@dataclass(frozen=True)
class PerceptronTrainer(Trainer):
    """It classifies, or approximates the targets of samples that have no classes."""

    RANK = 3

    hidden: Architecture | Activation = Activation.RELU  # or one layer of that, as wide as suits the method
    criterion: Criterion = Criterion.ENTROPY  # for classes; numbers always have the squared error
    method: Method = Method.AUTOMATIC
    steps: int = STEPS
    decay: float | None = None  # None to have the control set choose it
    control_share: float = CONTROL_SHARE
    final_fit: bool = True  # in the end, learn from the control set too
    reject: float = 0.5
    accept: float = 0.5
    seed: int = 0
    priors: Priors = Priors.AUTOMATIC
    class_priors: tuple[float, ...] | None = None  # for Priors.GIVEN
    log_target: bool = False

    def __post_init__(self) -> None:
        if not 0 <= self.reject <= self.accept <= 1:
            raise InputError(
                "The refusal band runs from REJECT ({reject}) up to ACCEPT ({accept}). "
                "Give two probabilities, the lower one first.",
                reject=self.reject,
                accept=self.accept,
            )

    @property
    def title(self) -> str:
        return tr("Multilayer perceptron")

    def fit(self, samples: Samples, feedback: Feedback) -> PerceptronNetwork:
        control = control_set(samples, self.control_share, self.seed)
        if self.control_share and not control.any():
            feedback.note("There are too few observations for a control set, so training went without one.")
        if not self.final_fit:
            return self.trial(samples, feedback).network
        return self._network(samples, self._schedule.learn(self._objective(samples), control, feedback))

    def trial(self, samples: Samples, feedback: Feedback) -> Trial:
        control = control_set(samples, self.control_share, self.seed)
        run = self._schedule.trial(self._objective(samples), control, feedback)
        return Trial(self._network(samples, run.layers), run, control)

    def method_for(self, samples: Samples) -> Method:
        return self._schedule.method_for(self._objective(samples))

    @property
    def _schedule(self) -> Schedule:
        return Schedule(self.method, self.steps, self.decay)

    def _as_learned(self, samples: Samples) -> Samples:
        return with_logarithms(samples) if self.log_target else samples

    def _objective(self, samples: Samples) -> Objective:
        samples, count = self._as_learned(samples), len(samples.classes)
        if count != 2 and (self.reject, self.accept) != (0.5, 0.5):
            raise InputError(
                "A refusal band needs exactly two classes. Leave REJECT and ACCEPT at 0.5. "
                "With more classes, set MIN_CONFIDENCE when you apply the model."
            )
        loss: Loss
        if samples.task is Task.CLASSIFY:
            wanted = np.eye(count)[:, samples.labels]
            loss = Entropy() if self.criterion is Criterion.ENTROPY else SquaredProbabilities()
        elif samples.task is Task.REGRESS:
            wanted, loss = Scaling.z_score(samples.targets)(samples.targets).T, SquaredError()
        else:
            raise InputError("A perceptron needs classes or numbers to learn.")
        output = (1 if count == 2 else len(wanted), Activation.LINEAR)
        inputs = Scaling.z_score(samples.values)(samples.values).T.copy()

        def through(*hidden: tuple[int, Activation]) -> Objective:
            return Objective(random_layers(len(inputs), (*hidden, output), self.seed), loss, inputs, wanted.copy())

        if not isinstance(self.hidden, Activation):
            return through(*self.hidden)
        # A wide layer is more accurate, but the work of Levenberg–Marquardt grows with the cube of the weights.
        narrow = through((HIDDEN_SIZE, self.hidden))
        by_marquardt = self._schedule.method_for(narrow) is Method.LEVENBERG_MARQUARDT
        return narrow if by_marquardt else through((WIDE_SIZE, self.hidden))

    def _network(self, samples: Samples, layers: DenseLayers) -> PerceptronNetwork:
        scaling = Scaling.z_score(samples.values)
        if samples.task is Task.CLASSIFY:
            return self._with_priors(PerceptronNetwork(scaling, layers, (), self.reject, self.accept), samples)
        # The targets were learned as z-scores. The last layer undoes that.
        learned = self._as_learned(samples).targets
        targets, last = Scaling.z_score(learned), layers[-1]
        sd = np.divide(1, targets.factor, out=np.zeros(len(last.biases)), where=targets.factor > 0)
        output = DenseLayer(last.weights * sd[:, None], last.biases * sd + targets.offset)
        names = tuple(f"predicted_{name}" for name in samples.target_names)
        network = PerceptronNetwork(scaling, (*layers[:-1], output), names, bounds=Bounds.of(learned))
        return in_own_units(network, samples) if self.log_target else network

    def _with_priors(self, network: PerceptronNetwork, samples: Samples) -> PerceptronNetwork:
        """It has learned the samples' own shares. Other priors move the thresholds of its outputs."""
        sizes = np.maximum(samples.class_sizes, 1)  # a fold may lack a class
        learned, priors = sizes / sizes.sum(), priors_of_samples(self.priors, self.class_priors, sizes)
        if self.priors is Priors.AUTOMATIC and samples.unlabelled is not None:
            own, scene = (np.asarray(network.predict(x).probabilities) for x in (samples.values, samples.unlabelled))
            # Decay gives a rare class a little more than its share. EM would take that for news of the scene, and
            # multiply it in every round.
            shares, learned = learned, np.maximum(learned, own.mean(axis=0))
            priors = scene_shares(scene, learned, shares, known_share(samples))
        shifts, last = np.log(priors / learned), network.layers[-1]
        last = replace(last, biases=last.biases + (np.diff(shifts) if len(shifts) == 2 else shifts))
        return replace(network, layers=(*network.layers[:-1], last))
