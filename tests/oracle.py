"""The PNN of a model file in plain float64, as docs/model-format.md gives it. It calls nothing of the product."""

import json
import zipfile

import numpy as np
from scipy.special import logsumexp


def log_scores(path, queries):
    """(queries, classes): the logarithm of each class's mean kernel times its prior."""
    with zipfile.ZipFile(path) as archive:
        network = json.loads(archive.read("model.json"))["network"]

        def array(entry, dtype="<f8"):
            return np.frombuffer(archive.read(entry["data"]), dtype).reshape(entry["shape"])

        offset, factor = array(network["scaling"]["offset"]), array(network["scaling"]["factor"])
        shape, exemplars, priors = array(network["shape"]), array(network["exemplars"]), array(network["priors"])
        labels = array(network["labels"], "<i8")

    def in_sigmas(rows):
        scaled = (np.asarray(rows, float) - offset) * factor
        return (scaled * shape if shape.ndim == 1 else scaled @ shape) / network["sigma"]

    points, scores = in_sigmas(queries), np.full((len(queries), len(priors)), -np.inf)
    for label in np.unique(labels):
        members = in_sigmas(exemplars[labels == label])
        for start in range(0, len(points), 256):
            squared = ((points[start : start + 256, None] - members) ** 2).sum(axis=2)
            scores[start : start + 256, label] = logsumexp(-squared / 2, axis=1)
        scores[:, label] += np.log(priors[label] / len(members))
    return scores
