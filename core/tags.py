"""The tags of the GeoTIFFs that we write."""

CLASSES_TAG, UNCLASSIFIED_TAG = "PNN_CLASSES", "PNN_UNCLASSIFIED"
TRAINING_TAG = "PNN_TRAINING"  # of a class map: the digest of the places that it was trained on
ANSWER_TAG = "PNN_ANSWER"  # of confidence, probabilities and novelty
OUTPUT_TAGS = (CLASSES_TAG, ANSWER_TAG)  # which no image has
