"""What a methods paragraph says of an autoassociative network."""

from __future__ import annotations

from ...data import Samples
from ...model.settings import Priors
from ...report.methods import SHITIKOV_2002, cite
from ...report.training_methods import Account, priors_method
from ...runtime import tr
from ..perceptron import layout
from .network import EncoderNetwork
from .trainer import EncoderTrainer


def account(trainer: EncoderTrainer, network: EncoderNetwork, samples: Samples) -> Account:
    count = len(network.value_names)
    linear = tr("The z-scores of the predictors were reduced to {count} principal components.", count=count)
    curved = tr(
        "The z-scores of the predictors were reduced to {count} components by an autoassociative network ({works}), "
        "whose encoder had the layers {layout}.",
        count=count,
        works=cite(SHITIKOV_2002),
        layout=layout(network.encoder.layers),
    )
    sentences = [linear if len(network.encoder.layers) == 1 else curved]
    for head in network.classifier:
        sentences += [
            tr("A perceptron with the layers {layout} learned the classes from them.", layout=layout(head.layers)),
            priors_method(Priors.AUTOMATIC, None, samples),
        ]
    return Account([SHITIKOV_2002], sentences)
