"""What a methods paragraph says of a perceptron."""

from __future__ import annotations

from ...data import Samples
from ...report.logarithm import logarithm_methods
from ...report.methods import SHITIKOV_2002, cite
from ...report.page import number
from ...report.training_methods import Account, priors_method
from ...runtime import tr
from .network import PerceptronNetwork
from .report import activations, layout, refusal_band
from .schedule import control_set
from .settings import Criterion
from .trainer import PerceptronTrainer


def account(trainer: PerceptronTrainer, network: PerceptronNetwork, samples: Samples) -> Account:
    kind = tr(
        "The model was a multilayer perceptron ({works}) with the layers {layout}, on predictors scaled to z-scores. "
        "Hidden activations: {activations}; criterion: {criterion}; method: {method}; most steps: {steps}.",
        works=cite(SHITIKOV_2002),
        layout=layout(network.layers),
        activations=activations(network.layers),
        criterion=(trainer.criterion if samples.classes else Criterion.SQUARED_ERROR).title,
        method=trainer.method_for(samples).title,
        steps=trainer.steps,
    )
    sentences = [kind, *logarithm_methods(network.logarithm, samples)]
    if trainer.decay is not None:
        sentences.append(tr("The weight decay was {decay}.", decay=number(trainer.decay)))
    if count := int(control_set(samples, trainer.control_share, trainer.seed).sum()):
        chose = tr("A control set of {count} samples chose the weight decay.", count=count)
        stopped = tr("A control set of {count} samples chose the step at which to stop.", count=count)
        sentences.append(chose if trainer.decay is None else stopped)
        if trainer.final_fit:
            sentences.append(tr("The network was then trained on all samples."))
    if samples.classes:
        sentences += [priors_method(trainer.priors, trainer.class_priors, samples), *refusal_band(trainer, samples)]
    return Account([SHITIKOV_2002], sentences)
