"""What a methods paragraph says of a PNN."""

from __future__ import annotations

from ...data import Samples
from ...model.settings import ScalingRule
from ...report.methods import KOROSOV, SPECHT, cite
from ...report.page import number
from ...report.training_methods import Account, priors_method
from ...runtime import tr
from .condensed import Condensed
from .network import PNNNetwork
from .settings import SigmaRule
from .trainer import SHAPE_FOLDS, PNNTrainer

WORKS = SPECHT, KOROSOV


def account(trainer: PNNTrainer, network: PNNNetwork, samples: Samples) -> Account:
    width = tr(
        "The kernel's width was σ = {sigma} ({rule}).", sigma=number(network.sigma), rule=_rule(trainer, samples)
    )
    sentences = [_kind(trainer), width, priors_method(trainer.prior_rule, trainer.class_priors, samples)]
    sentences += extension_methods(bool(network.context), network.condensed)
    return Account(WORKS, sentences, _leave_out(trainer, network))


def extension_methods(has_context: bool, condensed: Condensed | None) -> list[str]:
    """What was added to the published network."""
    sentences = [tr("The colour and texture around each pixel adjusted its priors.")] if has_context else []
    if condensed:
        count = len(condensed.centres)
        sentences.append(tr("The samples were condensed into {count} kernels that imitate them.", count=count))
    return sentences


def _kind(trainer: PNNTrainer) -> str:
    scaling = {
        ScalingRule.Z_SCORE: tr("scaled to z-scores"),
        ScalingRule.MIN_MAX: tr("scaled by their least and greatest values"),
        ScalingRule.FIXED_LIMITS: tr("scaled between given limits"),
        ScalingRule.NONE: tr("in their own units"),
    }[trainer.scaling]
    return tr(
        "The classifier was a probabilistic neural network, or PNN ({works}), on predictors {scaling}.",
        works=cite(*WORKS),
        scaling=scaling,
    )


def sigma_methods(trainer: PNNTrainer, sigmas: list[float], samples: Samples) -> list[str]:
    """Of a comparison of widths."""
    compared = tr("These widths σ of its kernel were compared: {sigmas}.", sigmas="; ".join(map(number, sigmas)))
    return [_kind(trainer), compared, priors_method(trainer.prior_rule, trainer.class_priors, samples)]


def _rule(trainer: PNNTrainer, samples: Samples) -> str:
    if trainer.sigma is not None:
        return tr("given")
    searches = trainer.learns_shape or trainer.sigma_rule is SigmaRule.ONE_WIDTH
    can_search = samples.holdout.validatable(samples.labels).any()
    return {
        SigmaRule.AUTOMATIC: tr("learned together with the kernel's shape, from held-out samples"),
        SigmaRule.ONE_WIDTH: tr("the most accurate in leave-one-out"),
        SigmaRule.PER_FEATURE: tr("learned together with a weight for each predictor, from held-out samples"),
        SigmaRule.SILVERMAN: tr("by Silverman's rule"),
        SigmaRule.SILVERMAN_CELLS: tr("by Silverman's rule with the number of the raster's cells"),
        SigmaRule.FRACTION_OF_SD: tr("0.45 standard deviations"),
    }[SigmaRule.SILVERMAN if searches and not can_search else trainer.sigma_rule]


def _leave_out(trainer: PNNTrainer, network: PNNNetwork) -> list[str]:
    if not trainer.learns_shape:
        return [] if trainer.sigma else [tr("σ was not chosen anew for each held-out observation.")]
    if network.condensed:
        condensed = tr(
            "As no sample can be taken out of condensed kernels, they and the kernel's shape were learned again in "
            "up to {count} folds, and answered for the fold that they had not seen.",
            count=SHAPE_FOLDS,
        )
        return [condensed]
    return [tr("The kernel was learned again in up to {count} folds, without the held-out samples.", count=SHAPE_FOLDS)]
