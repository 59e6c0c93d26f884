"""The PNN's priors, its scaling and its σ. Each group holds the one before it."""

from __future__ import annotations

from dataclasses import replace

from qgis.core import QgsProcessingOutputNumber

from ...core.model.settings import Priors, ScalingRule
from ...core.networks.pnn.settings import PNNSettings, SigmaRule
from ...core.runtime import tr
from . import definitions as p
from .values import Values


def priors() -> list[p.Definition]:
    return p.advanced(
        p.explained(
            p.choice("PRIORS", tr("Priors"), Priors),
            "Choose proportional priors only if the samples are as common as their classes are.",
        ),
        p.explained(
            p.pairs("CLASS_PRIORS", tr("Given priors"), [tr("Class"), tr("Prior")]),
            "A prior for every class: forest,0.7,water,0.3.",
        ),
    )


def read_priors(values: Values) -> PNNSettings:
    return PNNSettings(values.choice("PRIORS", Priors), values.written("CLASS_PRIORS"))


def scaling_and_priors() -> list[p.Definition]:
    return p.advanced(
        p.choice("SCALING", tr("Scaling"), ScalingRule),
        p.explained(
            p.pairs("LIMITS", tr("Fixed limits"), [tr("Low"), tr("High")]),
            "One pair for all predictors, or one for each: 50,90,0,200.",
        ),
        *priors(),
    )


def read_scaling_and_priors(values: Values) -> PNNSettings:
    return replace(read_priors(values), scaling=values.choice("SCALING", ScalingRule), limits=values.written("LIMITS"))


def group() -> list[p.Definition]:
    return [
        *p.advanced(
            p.choice("SIGMA_RULE", tr("Rule for σ, the width of the kernel"), SigmaRule),
            p.explained(
                p.number("SIGMA", tr("Given σ"), minValue=0), "In scaled units. If it is set, it wins over the rule."
            ),
        ),
        *scaling_and_priors(),
    ]


def read(values: Values) -> PNNSettings:
    sigma, rule = values.optional_number("SIGMA"), values.choice("SIGMA_RULE", SigmaRule)
    return replace(read_scaling_and_priors(values), sigma=sigma, sigma_rule=rule)


def sigma_used() -> p.Definition:
    return QgsProcessingOutputNumber("SIGMA_USED", tr("σ used"))
