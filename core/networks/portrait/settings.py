"""The choices that a portrait offers."""

from __future__ import annotations

from ...runtime.choices import Choice

INTERVALS, MOST_INTERVALS = 5, 9
LEAST_GAP = 0.01
MOST_DROPPED = 0.2


class Encoding(Choice):
    CONTINUOUS = 0, "Continuous values"
    INTERVALS = 1, "Intervals with equal numbers of samples"
    PRESENCE = 2, "Presence or absence of taxa, and intervals for indices"


class Margin(Choice):
    AUTOMATIC = 0, "Automatic"
    HARD = 1, "Hard: drop the samples that obstruct it, as published"
    SOFT = 2, "Soft: keep all samples"
