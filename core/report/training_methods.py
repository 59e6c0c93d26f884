"""The sentences on training and validation that all networks share. Each says what was done, not what was asked for."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, replace
from importlib import import_module
from importlib.util import find_spec
from itertools import compress
from typing import cast

import numpy as np

from ..data import Samples, Task
from ..data.settings import ValidationKind
from ..data.table_samples import SampleSet
from ..data.terms import CATEGORY
from ..model import Network, Trainer
from ..model.kinds import kind_of
from ..model.settings import Priors
from ..runtime import listing, tr
from ..validation.accuracy import Accuracy
from ..validation.indicators import ALIKE, FALSE_DISCOVERIES
from ..validation.schemes import Validation
from ..validation.selection import SelectingTrainer, Selection
from ..validation.settings import SEARCHES
from .methods import MILA, SAERENS, SHITIKOV_2002, Work, cite
from .page import number, percent, span


@dataclass(frozen=True)
class Account:
    """Of a trained network. The `methods.py` of its folder gives it, as `account(trainer, network, samples)`."""

    works: Sequence[Work]  # that describe this kind of network
    training: Sequence[str]
    leave_out: Sequence[str] = ()  # if its leave-one-out does not simply train it again


def account_of(trainer: Trainer, network: Network, samples: Samples) -> Account:
    if isinstance(trainer, SelectingTrainer) and isinstance(network, Selection):
        inner = account_of(trainer.classifier, network.network, samples.only_predictors(network.mask))
        return replace(inner, training=[*_selection(trainer, network), *inner.training], leave_out=())
    module = f"..networks.{kind_of(trainer)}.methods"
    if not find_spec(module, __package__):
        return Account((), [tr("The network was: {title}.", title=trainer.title)])
    account: Account = import_module(module, __package__).account(trainer, network, samples)
    return account


def _selection(trainer: SelectingTrainer, selection: Selection) -> list[str]:
    search = selection.search
    if search is None:
        voted = tr(
            "Of {total} predictors, {count} were selected. {searches} searches ({works}), each on a random half of the "
            "observations, sought the least leave-one-out error of a PNN. Kept were the predictors that half of "
            "them or more chose, and those whose rank correlation with a class passed Bonferroni's test or, if the "
            "rest were jointly significant, a false discovery rate of {rate:g}, unless they repeated a better one "
            "(rank correlation above {alike:g}) or lowered the error by less than {penalty:g}. If the best few made "
            "next to no error, only they were kept. The selection was repeated without the held-out samples in "
            "validation.",
            total=len(selection.mask),
            count=selection.mask.sum(),
            searches=SEARCHES,
            works=cite(SHITIKOV_2002),
            rate=FALSE_DISCOVERIES,
            alike=ALIKE,
            penalty=trainer.penalty,
        )
        return [voted]
    method = tr("by trying every combination")
    if len(search.best):
        method = tr(
            "by a genetic search ({works}; population: {size}; generations: {count})",
            works=cite(SHITIKOV_2002),
            size=trainer.population,
            count=len(search.best),
        )
    selected = tr(
        "Of {total} predictors, {count} were selected {method}, for the least leave-one-out error of a PNN plus "
        "{penalty:g} for each predictor. The selection was repeated without the held-out samples in validation.",
        total=len(search.mask),
        count=search.mask.sum(),
        method=method,
        penalty=trainer.penalty,
    )
    return [selected]


def sample_methods(data: SampleSet) -> list[str]:
    samples, cap, predictors = data.samples, data.settings.cap, data.samples.predictors
    groups = len(np.unique(samples.groups))
    sentences = [tr("There were {count} samples in {groups} observations.", count=len(samples), groups=groups)]
    if samples.task is Task.CLASSIFY:
        classes = samples.classes.titles
        sentences.append(tr("The classes ({count}) were {names}.", count=len(classes), names=listing(classes, 12)))
        for title, labels in zip(classes, data.merged):
            members = listing(data.rows.classes.titles[label] for label in labels)
            sentences.append(tr("'{name}' stood for {names}.", name=title, names=members))
    if samples.left_out:
        sentences.append(tr("Classes without a usable sample were left out: {names}.", names=listing(samples.left_out)))
    if cap and cap in np.bincount(data.given_labels):
        capped = tr("At most {count} samples of a class were used, spread over its observations.", count=cap)
        sentences.append(capped if samples.classes else tr("At most {count} samples were used.", count=cap))
    if samples.lost is not None and samples.lost.any():
        sentences.append(tr("Missing values were filled from a factor model of the predictors."))
    if coded := dict.fromkeys(compress(predictors.source_captions, (kind == CATEGORY for kind in predictors.kinds))):
        sentences.append(tr("These predictors were taken as categories: {names}.", names=listing(coded)))
    return sentences


def priors_method(rule: Priors, given: Sequence[float] | None, samples: Samples) -> str:
    if rule is Priors.EQUAL:
        return tr("The priors of the classes were equal.")
    if rule is Priors.PROPORTIONAL:
        return tr("The priors of the classes were proportional to their samples.")
    if rule is Priors.GIVEN and given:
        shares = (f"'{title}' {number(prior / sum(given), 3)}" for title, prior in zip(samples.classes.titles, given))
        return tr("The priors of the classes were given: {priors}.", priors=", ".join(shares))
    if samples.unlabelled is None:
        return tr("The priors of the classes were proportional to the square roots of their numbers of samples.")
    return tr(
        "The priors of the classes were estimated from the raster by expectation maximisation ({works}).",
        works=cite(SAERENS),
    )


def validation_methods(validation: Validation) -> list[str]:
    sentences = [_scheme(validation)]
    if validation.samples.matched:
        matched = tr(
            "The samples lay in clusters, so near ones were held out together, to keep them as far from the rest as "
            "the raster's pixels are ({works}). The intervals count each cluster as one observation.",
            works=cite(MILA),
        )
        sentences.append(matched)
    if validation.samples.areas is not None:
        weighted = tr(
            "The labels were a whole map, so each sample counts in the accuracy as much as the area that it stands "
            "for. The confusion matrix counts samples."
        )
        sentences.append(weighted)
    return sentences


def _scheme(validation: Validation) -> str:
    scheme, samples = validation.scheme, validation.samples
    holdout = samples.validation_holdout
    if scheme.kind is ValidationKind.BUFFERED:
        return tr(
            "Validation was by leave-one-out with a buffer: each sample was predicted without its own observation and "
            "without any sample within {metres} m.",
            metres=number(None if holdout.radii is None else holdout.radii.max()),
        )
    if scheme.kind is ValidationKind.K_FOLD:
        return tr(
            "For validation the observations were dealt into {count} folds, and each fold was predicted by a model "
            "trained on the others.",
            count=len(holdout.folds(samples.labels, scheme.folds, scheme.seed)),
        )
    if scheme.kind is ValidationKind.RESAMPLING:
        return tr(
            "Validation was by repeated resampling: {size} observations were drawn at random with replacement, "
            "{count} times, and leave-one-out was run among the different ones of each draw.",
            size=scheme.draw_size,
            count=scheme.draws,
        )
    if scheme.kind is ValidationKind.PLAIN:
        return tr(
            "Validation was by plain leave-one-out: each observation was predicted without its own samples, but with "
            "any copies and neighbours that it has."
        )
    return tr("Validation was by leave-one-out: each observation was predicted without its own samples.")


def result_methods(validation: Validation | None, account: Account) -> list[str]:
    """How it was validated, and what that found."""
    if validation is None:
        return [tr("No accuracy was measured.")]
    if not (validation.accuracy or validation.errors):
        return []
    is_refitted = validation.scheme.kind is ValidationKind.K_FOLD
    return [*validation_methods(validation), *(() if is_refitted else account.leave_out), *_findings(validation)]


def _findings(validation: Validation) -> list[str]:
    if errors := validation.errors:
        return [
            tr("For '{name}', RMSE was {rmse} and R² was {r2}.", name=name, rmse=number(rmse), r2=number(r2, 3))
            for name, rmse, r2 in zip(validation.samples.target_names, errors.rmse, errors.r2)
        ]
    accuracy = cast(Accuracy, validation.accuracy)
    found = tr(
        "The overall accuracy was {share} (95 % Wilson interval: {span}; kappa: {kappa}).",
        share=percent(accuracy.overall),
        span=span(accuracy.interval()),
        kappa=number(accuracy.kappa, 3),
    )
    unchecked = listing(compress(validation.samples.classes.titles, np.isnan(accuracy.producers)))
    lacking = tr("It does not cover the classes that could not be validated: {names}.", names=unchecked)
    return [found, lacking] if unchecked else [found]
