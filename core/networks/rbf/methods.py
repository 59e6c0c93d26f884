"""What a methods paragraph says of an RBF network."""

from __future__ import annotations

from ...data import Samples, Task
from ...report.logarithm import logarithm_methods
from ...report.methods import DUDAROV, cite
from ...report.page import number
from ...report.training_methods import Account
from ...runtime import tr
from . import RBFNetwork, RBFTrainer
from .settings import CentreRule


def account(trainer: RBFTrainer, network: RBFNetwork, samples: Samples) -> Account:
    centres = {
        CentreRule.K_MEANS: tr("found by k-means"),
        CentreRule.ALL_SAMPLES: tr("at all samples"),
        CentreRule.RANDOM_SAMPLES: tr("at random samples"),
    }[trainer.centre_rule]
    kind = tr(
        "The model was a radial basis function network ({works}) of {count} Gaussian units, on predictors {scaling}. "
        "The centres were {centres}.",
        works=cite(DUDAROV),
        count=len(network.radii),
        scaling=tr("scaled to z-scores") if trainer.standardise else tr("in their own units"),
        centres=centres if trainer.centres is None else tr("given by the user"),
    )
    if samples.task is Task.CLUSTER:
        return Account([DUDAROV], [kind, tr("A sample belongs to the cluster of the unit that it activates most.")])
    fit = tr("The output weights were fitted by least squares, with a ridge of {ridge}.", ridge=number(network.ridge))
    sentences = [kind, _radii(trainer, network), fit, *logarithm_methods(network.logarithm, samples)]
    if trainer.weighs_areas(samples):
        weighed = tr(
            "The output of each class was multiplied by the square root of its share of the map over its share of "
            "the samples."
        )
        sentences.append(weighed)
    return Account([DUDAROV], sentences)


def _radii(trainer: RBFTrainer, network: RBFNetwork) -> str:
    if trainer.radii is not None:
        return tr("The radii were given: {radii}.", radii="; ".join(map(number, trainer.radii)))
    if trainer.searches:
        return tr("Their radius, {radius}, was chosen by cross-validation.", radius=number(network.radii[0]))
    return tr("Each radius was the mean distance to the {count} nearest samples.", count=trainer.neighbours)
