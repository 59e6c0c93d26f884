"""The choices for an RBF network. They lie outside its package, so that dialogs need not load numpy."""

from __future__ import annotations

from ..i18n import tr
from ..settings import Choice

UNITS = 48  # more classified the benchmark's sets no better, and every unit costs time at every pixel
CLUSTERS = 5
MOST_UNITS = 1000


class CentreRule(Choice):
    K_MEANS = 0
    ALL_SAMPLES = 1
    RANDOM_SAMPLES = 2

    @classmethod
    def titles(cls) -> list[str]:
        return [tr("Cluster centres (k-means)"), tr("Every sample"), tr("Random samples")]


class RadiusRule(Choice):
    SEARCHED = 0
    NEIGHBOURS = 1

    @classmethod
    def titles(cls) -> list[str]:
        return [tr("One searched radius"), tr("Mean distance to the nearest samples")]
