"""The choices that a portrait offers."""

from __future__ import annotations

from ...runtime.choices import Choice


class Encoding(Choice):
    CONTINUOUS = 0, "Continuous values"
    INTERVALS = 1, "Intervals with equal numbers of samples"
    PRESENCE = 2, "Presence or absence"
