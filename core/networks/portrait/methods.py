"""What a methods paragraph says of a generalized portrait."""

from __future__ import annotations

import numpy as np

from ...data import Samples
from ...model.priors import priors_of_samples
from ...model.settings import Priors
from ...report.methods import SHITIKOV_2003, VAPNIK, cite
from ...report.page import percent
from ...report.training_methods import Account
from ...runtime import tr
from . import PortraitNetwork, PortraitTrainer
from .settings import Encoding
from .trainer import LEAST_FOUND

WORKS = VAPNIK, SHITIKOV_2003


def account(trainer: PortraitTrainer, network: PortraitNetwork, samples: Samples) -> Account:
    ways = {
        Encoding.CONTINUOUS: tr("scaled by their least and greatest values"),
        Encoding.INTERVALS: tr(
            "cut into up to {count} intervals with equal numbers of samples", count=trainer.intervals
        ),
        Encoding.PRESENCE: tr("taken as present or absent"),
    }
    counts = {way: network.coordinates.encodings.count(kind) for kind, way in ways.items()}
    sentences = [
        tr(
            "The classifier was a generalized portrait ({works}), the plane with the widest gap between two sides, on "
            "predictors {scaling}.",
            works=cite(*WORKS),
            scaling=", ".join(f"{way} ({count})" for way, count in counts.items() if count),
        )
    ]
    if network.plane.soft:
        priors = priors_of_samples(trainer.priors, trainer.class_priors, samples.class_sizes)
        sentences.append(
            tr(
                "Its margin was soft, with a squared hinge loss in which both sides weighed the same. Cross-validation "
                "within the training samples set the penalty, and the shift of the plane for priors of {first:.2f} "
                "('{name}') and {second:.2f}.",
                name=samples.classes.titles[0],
                first=priors[0],
                second=priors[1],
            )
        )
        if trainer.priors is Priors.AUTOMATIC:
            limit = tr("The shift was limited so as to keep {share} of the smaller side.", share=percent(LEAST_FOUND))
            sentences.append(limit)
    else:
        dropped = int(network.dropped(samples).sum())
        sentences.append(
            tr("Samples dropped to reach a gap of at least {gap:g}: {count}.", gap=trainer.least_gap, count=dropped)
        )
    if network.sided:
        sentences.append(tr("Its index is positive for '{name}'.", name=samples.classes.titles[network.favourable]))
    if trainer.stepwise:
        count = len(np.unique(network.coordinates.predictors[network.plane.portrait != 0]))
        sentences.append(tr("Stepwise selection, which validation repeated, kept {count} predictors.", count=count))
    if network.scales:
        sentences.append(tr("The index was calibrated to the known grades by linear regression."))
    return Account(WORKS, sentences)
