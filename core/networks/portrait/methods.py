"""What a methods paragraph says of a generalized portrait."""

from __future__ import annotations

import numpy as np

from ...data import Samples
from ...report.methods import SHITIKOV_2003, VAPNIK, cite
from ...report.training_methods import Account
from ...runtime import tr
from . import PortraitNetwork, PortraitTrainer
from .settings import Encoding

WORKS = VAPNIK, SHITIKOV_2003


def account(trainer: PortraitTrainer, network: PortraitNetwork, samples: Samples) -> Account:
    encoding = {
        Encoding.CONTINUOUS: tr("scaled by their least and greatest values"),
        Encoding.INTERVALS: tr(
            "cut into up to {count} intervals with equal numbers of samples", count=trainer.intervals
        ),
        Encoding.PRESENCE: tr("taken as present or absent"),
    }[trainer.encoding]
    kind = tr(
        "The classifier was a generalized portrait ({works}), the plane with the widest gap between two sides, on "
        "predictors {scaling}. Samples dropped to reach a gap of at least {gap:g}: {count}.",
        works=cite(*WORKS),
        scaling=encoding,
        gap=trainer.least_gap,
        count=int(network.dropped(samples).sum()),
    )
    sentences = [kind]
    if network.sided:
        sentences.append(tr("Its index is positive for '{name}'.", name=samples.classes.titles[network.favourable]))
    if trainer.stepwise:
        count = len(np.unique(network.coordinates.predictors[network.plane.portrait != 0]))
        sentences.append(tr("Stepwise selection, which validation repeated, kept {count} predictors.", count=count))
    if network.scales:
        sentences.append(tr("The index was calibrated to the known grades by linear regression."))
    return Account(WORKS, sentences)
