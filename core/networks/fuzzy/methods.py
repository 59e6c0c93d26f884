"""What a methods paragraph says of the growing classifier."""

from __future__ import annotations

from ...data import Samples
from ...report.methods import FILATOVA, cite
from ...report.training_methods import Account
from ...runtime import localized, tr
from . import FuzzyNetwork, FuzzyTrainer


def account(trainer: FuzzyTrainer, network: FuzzyNetwork, samples: Samples) -> Account:
    used = trainer.settled(samples)
    by_level = used.deviation, used.similarity, used.neuron_lead, used.least_rows
    thresholds = list(enumerate([*by_level, [used.least_membership], [used.least_lead]], 1))
    kind = tr(
        "The model was a growing hierarchical classifier with fuzzy rules, reconstructed from a published "
        "description ({works}), with {thresholds}. Rules: {count}; levels: {levels}.",
        works=cite(FILATOVA),
        thresholds="; ".join(
            f"P{place} = {'/'.join(map(localized, values))}" for place, values in thresholds[3 if used.scores else 0 :]
        ),
        count=len(network.numbered),
        levels=network.depth,
    )
    sentences = [kind]
    if used.most_features:
        sentences.append(tr("A rule could have at most {count} predictors.", count=used.most_features))
    if used.in_order:
        sentences.append(tr("Of rival rules, the narrowest one that was met applied."))
    if used.scores:
        sentences.append(tr("Each rule added up weighted conditions on all predictors, and had a quorum to reach."))
    if network.named:
        sentences.append(tr("The labels guided the growth.") if used.guided else tr("The labels only named the rules."))
    if used.base:
        count = len(used.base.network.numbered)
        sentences.append(tr("The samples extended an earlier model of {count} rules.", count=count))
    return Account([FILATOVA], sentences)
