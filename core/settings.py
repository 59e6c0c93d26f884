"""The choices that users make, with their titles. It imports nothing heavy, so dialogs can use it.

Saved Processing models store the numbers: they are fixed, and new values go last.
"""

from __future__ import annotations

from enum import IntEnum
from typing import TypeVar

from .i18n import tr


class Choice(IntEnum):
    @classmethod
    def titles(cls) -> list[str]:
        raise NotImplementedError

    @property
    def title(self) -> str:
        return self.titles()[self]


Chosen = TypeVar("Chosen", bound=Choice)


class ScalingRule(Choice):
    Z_SCORE = 0
    MIN_MAX = 1
    FIXED_LIMITS = 2
    NONE = 3

    @classmethod
    def titles(cls) -> list[str]:
        return [
            tr("z-score of the samples"),
            tr("Min-max of the whole raster or table"),
            tr("Fixed limits"),
            tr("No scaling"),
        ]


class SigmaRule(Choice):
    AUTOMATIC = 0
    ONE_WIDTH = 1
    PER_FEATURE = 2
    SILVERMAN = 3
    SILVERMAN_CELLS = 4
    FRACTION_OF_SD = 5

    @classmethod
    def titles(cls) -> list[str]:
        return [
            tr("Automatic: learn the kernel's shape"),
            tr("One searched width"),
            tr("A searched width per feature"),
            tr("Silverman's rule"),
            tr("Silverman's rule with N = raster cells"),
            tr("0.45 standard deviations"),
        ]


class Priors(Choice):
    EQUAL = 0
    PROPORTIONAL = 1
    GIVEN = 2

    @classmethod
    def titles(cls) -> list[str]:
        return [tr("Equal"), tr("Proportional to the samples"), tr("Given for each class")]


class Encoding(Choice):
    CONTINUOUS = 0
    INTERVALS = 1
    PRESENCE = 2

    @classmethod
    def titles(cls) -> list[str]:
        return [tr("Continuous values"), tr("Intervals with equal numbers of samples"), tr("Presence or absence")]


class Validation(Choice):
    LEAVE_ONE_OUT = 0  # at the distances of the map, if there is one
    BUFFERED = 1  # with a buffer in the samples' holdout
    K_FOLD = 2
    RESAMPLING = 3
    PLAIN = 4  # leave-one-out as published

    @classmethod
    def titles(cls) -> list[str]:
        return [
            tr("Leave one out"),
            tr("Leave one out with a buffer"),
            tr("k-fold"),
            tr("Repeated resampling"),
            tr("Plain leave-one-out, as published"),
        ]


class SceneMatch(Choice):
    AUTOMATIC = 0
    NEVER = 1
    ALWAYS = 2

    @classmethod
    def titles(cls) -> list[str]:
        return [tr("If the shift is clear"), tr("Never"), tr("Always")]


class FilterKind(Choice):
    MEDIAN = 0
    MAJORITY = 1
    NONE = 2
    MEDIAN_OF_CODES = 3

    @classmethod
    def titles(cls) -> list[str]:
        return [tr("Median"), tr("Majority"), tr("No filter"), tr("Median of the codes, for ordered classes")]
