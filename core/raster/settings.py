"""The choices for a map, and the tags of the GeoTIFFs that we write."""

from __future__ import annotations

from ..runtime.choices import Choice

CLASSES_TAG, UNCLASSIFIED_TAG = "PNN_CLASSES", "PNN_UNCLASSIFIED"
TRAINING_TAG = "PNN_TRAINING"  # of a class map: the digest of the places that it was trained on
NETWORK_TAG = "PNN_NETWORK"  # of a class map: the kind of network that made it
FINISHING_TAG = "PNN_FINISHING"  # of a class map: what was done to it after mapping, as sentences
UNCROPPED_TAG = "PNN_UNCROPPED"  # of a cropped class map: the window of the whole raster, which those places are of
ANSWER_TAG = "PNN_ANSWER"  # of confidence, probabilities and novelty
OUTPUT_TAGS = (CLASSES_TAG, ANSWER_TAG)  # which no image has


class SceneMatch(Choice):
    AUTOMATIC = 0, "If the shift is clear"
    NEVER = 1, "Never"
    ALWAYS = 2, "Always"


class FilterKind(Choice):
    MEDIAN = 0, "Median"
    MAJORITY = 1, "Majority"
    NONE = 2, "No filter"
    MEDIAN_OF_CODES = 3, "Median of the codes, for ordered classes"
