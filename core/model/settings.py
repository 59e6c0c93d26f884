"""The choices that several networks share."""

from __future__ import annotations

from ..runtime.choices import Choice


class ScalingRule(Choice):
    Z_SCORE = 0, "z-score of the samples"
    MIN_MAX = 1, "Min-max of the whole raster or table"
    FIXED_LIMITS = 2, "Fixed limits"
    NONE = 3, "No scaling"


class Priors(Choice):
    EQUAL = 0, "Equal"
    PROPORTIONAL = 1, "Proportional to the samples"
    GIVEN = 2, "Given for each class"
    AUTOMATIC = 3, "Automatic"
