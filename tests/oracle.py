"""The PNN of a model file in plain float64, as docs/model-format.md gives it. It calls nothing of the product."""

import itertools
import json
import zipfile

import numpy as np
from scipy.signal import convolve2d
from scipy.spatial.distance import cdist
from scipy.special import logsumexp, softmax


def read_network(path):
    return read_model(path)["network"]


def read_model(path):
    with zipfile.ZipFile(path) as archive:

        def with_arrays(node, key=None):
            if isinstance(node, dict) and "data" in node:
                content = archive.read(node["data"]) if node["data"] else b""
                return np.frombuffer(content, "<i8" if key == "labels" else "<f8").reshape(node["shape"])
            return {key: with_arrays(item, key) for key, item in node.items()} if isinstance(node, dict) else node

        return with_arrays(json.loads(archive.read("model.json")))


def filled(path, rows):
    """The rows of numbers with their NaN filled, and the share that each has lost."""
    filler, rows = read_model(path)["features"].get("filler"), np.array(rows, float)
    lost = np.zeros(len(rows))
    for number in np.flatnonzero(np.isnan(rows).any(axis=1)):
        row, gaps = rows[number], np.isnan(rows[number])
        means, covariance = filler["means"], filler["loadings"] @ filler["loadings"].T + np.diag(filler["noise"] ** 2)
        across = covariance[np.ix_(gaps, ~gaps)]
        slopes = across @ np.linalg.inv(covariance[np.ix_(~gaps, ~gaps)])
        expected = means[gaps] + slopes @ (row - means)[~gaps]
        low, high = filler["low"][gaps], filler["high"][gaps]
        kept, is_whole = expected.clip(low, high), (low % 1 == 0) & (high % 1 == 0) & (high - low >= 100)
        row[gaps] = np.where(is_whole, kept.round(), kept.astype(np.float32))
        lost[number] = np.sum(1 - np.diag(slopes @ across.T) / np.diag(covariance)[gaps]) / len(row)
    return rows, lost


def doubted(probabilities, lost):
    return probabilities * (1 - 0.2 * lost[:, None]) + 0.2 * lost[:, None] / probabilities.shape[1]


def log_densities(network, queries, widening=None):
    """(queries, classes): the logarithm of each class's mean kernel. Only a query with surroundings has a widening."""
    shape, labels = network["shape"], network["labels"]
    if network.get("condensed") and bool(widening) == bool(network["context"]):
        return condensed_log_densities(network["condensed"], queries)

    def in_sigmas(rows):
        scaled = (np.asarray(rows, float) - network["scaling"]["offset"]) * network["scaling"]["factor"]
        return (scaled * shape if shape.ndim == 1 else scaled @ shape) / (network["sigma"] * (widening or 1))

    points, logs = in_sigmas(queries), np.full((len(queries), len(network["priors"])), -np.inf)
    for label in np.unique(labels):
        members = in_sigmas(network["exemplars"][labels == label])
        for start in range(0, len(points), 256):
            squared = ((points[start : start + 256, None] - members) ** 2).sum(axis=2)
            logs[start : start + 256, label] = logsumexp(-squared / 2, axis=1) - np.log(len(members))
    return logs


def condensed_log_densities(kernels, queries):
    points = ((np.asarray(queries, float) - kernels["origin"]) @ kernels["axes"].T).clip(-1e9, 1e9)
    squared = cdist(points, kernels["centres"], "sqeuclidean")
    return np.log((1 + squared / (2 * kernels["widths"] ** 2)) ** -8.0 @ kernels["weights"])


def log_scores(path, queries):
    """(queries, classes) for pixels alone."""
    network = read_network(path)
    return log_densities(network, filled(path, queries)[0]) + np.log(network["priors"])


def map_scores(path, image, valid=None, some=slice(None)):
    """(`some` of the valid pixels, classes) for an image (bands, rows, columns)."""
    network, valid = read_network(path), np.ones(image.shape[1:], bool) if valid is None else valid
    context, image = network["context"], image.astype(float)
    image[:, valid] = filled(path, image[:, valid].T)[0].T
    if not context:
        return log_scores(path, image[:, valid].T[some])
    features, present = cell_features(context["surroundings"], image, valid)
    voters = context["voters"]
    scaled = (features - voters["scaling"]["offset"]) * voters["scaling"]["factor"]
    squared = cdist(scaled.reshape(present.size, -1), voters["centres"], "sqeuclidean") / scaled.shape[2]
    votes = ((10 - np.sqrt(squared + 0.01)) @ voters["weights"]).clip(0, 1).reshape(*present.shape, -1)
    in_cells = softmax(np.log(context["priors"]) + context["gain"] * votes, axis=2) * present[..., None]
    down, across = (
        (1 - abs(np.arange(pixels)[:, None] - (5 * np.arange(cells) + 2)) / 5).clip(0)
        for pixels, cells in zip(valid.shape, present.shape)
    )
    priors = np.einsum("yr,rck,xc->yxk", down, in_cells, across, optimize=True)[valid][some]
    return log_densities(network, image[:, valid].T[some], context["widening"]) + np.log(priors)


def cell_features(surroundings, image, valid):
    """(rows, columns, features) of the cells, and which of them have a valid pixel."""
    components = np.zeros((len(surroundings["axes"]), *valid.shape))
    components[:, valid] = (surroundings["axes"] @ (image[:, valid].T - surroundings["centre"]).T).clip(-6, 6)

    def by_cell(layer):
        return np.add.reduceat(np.add.reduceat(layer, range(0, len(layer), 5)), range(0, layer.shape[1], 5), axis=1)

    counts = by_cell(valid * 1.0)
    means = [by_cell(layer) / counts.clip(1) for layer in components]
    variances = [by_cell(layer**2) / counts.clip(1) - mean**2 for layer, mean in zip(components[:3], means)]
    roughness = [np.log((variance + 0.003) / 0.1) / 2 for variance in variances]
    signs = np.tanh([*means[:3], roughness[0]])
    traits = [*means, *roughness, *(one * other for one, other in itertools.combinations_with_replacement(signs, 2))]
    features = list(means)
    for side in (3, 7, 19):
        weights, *sums = (convolve2d(trait * counts, np.ones((side, side)), "same") for trait in (1, *traits))
        features += [total / weights.clip(1) for total in sums]
    return np.dstack(features), counts > 0
