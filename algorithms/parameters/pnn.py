"""The priors, and the PNN's scaling, σ and context. Each group holds the one before it."""

from __future__ import annotations

from dataclasses import replace

from qgis.core import QgsProcessingOutputNumber

from ...core.model.settings import Priors, ScalingRule
from ...core.networks.pnn.settings import ContextRule, PNNSettings, SigmaRule
from ...core.runtime import tr
from . import definitions as p
from .values import Values


def priors(optional: bool = False) -> list[p.Definition]:
    return p.advanced(
        p.explained(
            p.choice("PRIORS", tr("Priors"), Priors, Priors.AUTOMATIC, optional),
            "How common each class is taken to be. Automatic priors are estimated from the raster; for a table they "
            "lie between equal and proportional ones. A PNN with a given σ or a published rule gets equal ones.",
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
            p.explained(
                p.choice("CONTEXT", tr("Surroundings of each pixel"), ContextRule, optional=True),
                "Their colour and texture, within about 50 pixels. With a given σ or a published rule, the pixel "
                "stands alone.",
            ),
        ),
        *scaling_and_priors(),
    ]


def read(values: Values) -> PNNSettings:
    sigma, rule = values.optional_number("SIGMA"), values.choice("SIGMA_RULE", SigmaRule)
    return replace(read_scaling_and_priors(values), sigma=sigma, sigma_rule=rule)


def looks_around(values: Values) -> bool:
    return values.choice("CONTEXT", ContextRule) is ContextRule.AUTOMATIC


def sigma_used() -> p.Definition:
    return QgsProcessingOutputNumber("SIGMA_USED", tr("σ used"))
