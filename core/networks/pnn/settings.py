"""The choices that a PNN offers."""

from __future__ import annotations

from dataclasses import dataclass

from ...model.settings import Priors, ScalingRule
from ...runtime.choices import Choice
from ...runtime.lists import Written


class SigmaRule(Choice):
    AUTOMATIC = 0, "Automatic: learn the kernel's shape"
    ONE_WIDTH = 1, "One searched width"
    PER_FEATURE = 2, "A searched width per predictor"
    SILVERMAN = 3, "Silverman's rule"
    SILVERMAN_CELLS = 4, "Silverman's rule with N = raster cells"
    FRACTION_OF_SD = 5, "0.45 standard deviations"


def learns_shape(sigma: float | None, rule: SigmaRule) -> bool:
    """Otherwise it is the published network."""
    return sigma is None and rule in (SigmaRule.AUTOMATIC, SigmaRule.PER_FEATURE)


class ContextRule(Choice):
    AUTOMATIC = 0, "Automatic: where held-out samples show that they help"
    PIXEL_ALONE = 1, "None: the pixel alone"


@dataclass(frozen=True)
class PNNSettings:
    """As the user gave them. `given.trainer_for` reads the texts against the samples."""

    priors: Priors = Priors.AUTOMATIC
    class_priors: Written = ()
    scaling: ScalingRule = ScalingRule.Z_SCORE
    limits: Written = ()
    sigma: float | None = None
    sigma_rule: SigmaRule = SigmaRule.AUTOMATIC

    @property
    def learns_shape(self) -> bool:
        return learns_shape(self.sigma, self.sigma_rule)
