"""The choices that an RBF network offers."""

from __future__ import annotations

from ...runtime.choices import Choice

UNITS = 48  # more classified the benchmark's sets no better, and every unit costs time at every pixel
CLUSTERS = 5
NEIGHBOURS = 3
MOST_UNITS = 1000
MOST_RIDGE = 1e9


class CentreRule(Choice):
    K_MEANS = 0, "Cluster centres (k-means)"
    ALL_SAMPLES = 1, "Every sample"
    RANDOM_SAMPLES = 2, "Random samples"


class RadiusRule(Choice):
    SEARCHED = 0, "One searched radius"
    NEIGHBOURS = 1, "Mean distance to the nearest samples"
