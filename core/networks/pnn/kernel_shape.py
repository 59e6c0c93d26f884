"""The shape of the kernel, learned from the samples.

A shape is a linear map applied to the scaled predictors before distances are taken: a vector (a width
per predictor) or a matrix. Several candidates are made, from the round kernel to the axes that
separate the class means. Their squared distances are then blended with the weights that best classify
observations which the candidates have not seen. A candidate that only fits noise gets next to no weight.
"""

from __future__ import annotations

from dataclasses import replace

import numpy as np

from ...data import Holdout, subsample
from ...numerics import Array, Floats, Ints, Scaling, combined, eigh, matmul, product, rms_radius, shaped, svd
from ...runtime import Feedback
from ...validation.leave_one_out import log_kernels
from .densities import rough_shares
from .formula import Neurons
from .likelihood import Likelihood
from .widths import log_likelihood

FOLDS = 4
MATRIX_PREDICTORS = 600  # beyond this, a full matrix costs more than it is likely to give
# Queries and references for the widths per predictor, and for the blend.
WIDTH_SIZES, BLEND_SIZES = (400, 800), (800, 1500)
NARROWING_QUERIES, NARROWEST, WIDENINGS = 800, 1 / 4, 7


def learn_shape(
    neurons: Neurons, holdout: Holdout, per_predictor: bool, seed: int, feedback: Feedback
) -> tuple[Floats, float] | None:
    """The shape and σ for exemplars in scaled units; None when no sample can be validated.

    The shape leaves the radius of the samples as it is, so σ compares with a single width.
    """
    neurons = replace(neurons, exemplars=neurons.exemplars - neurons.exemplars.mean(axis=0))
    points, labels = neurons.exemplars, neurons.labels
    if not holdout.validatable(labels).any():
        return None
    per_predictor |= points.shape[1] > MATRIX_PREDICTORS
    folds = holdout.first_folds(labels, FOLDS, seed)
    tested = np.sort(np.concatenate(folds))
    asked, references = tested[subsample(labels[tested], BLEND_SIZES[0], seed)], subsample(labels, BLEND_SIZES[1], seed)
    queries = [np.intersect1d(fold, asked) for fold in folds]
    likelihood = Likelihood(neurons, holdout, np.concatenate(queries), references)
    if not len(likelihood.queries):
        return None

    unseen = []
    for (fold, rows), part in feedback.part(0, 0.6).each(list(zip(folds, queries))):
        shapes = _candidates(neurons, holdout, holdout.apart_from(fold), per_predictor, seed, part)
        unseen.append([log_kernels(shaped(points[rows], one), shaped(points[references], one)) for one in shapes])
    kept = np.concatenate(unseen, axis=1).compress(likelihood.kept, axis=1)
    weights = _blend(likelihood, kept, feedback.part(0.6, 0.8))
    shapes = _candidates(neurons, holdout, np.arange(len(points)), per_predictor, seed, feedback.part(0.8, 0.9))
    shape = combined(shapes, weights)
    if len(references) < len(points) / 1.5:
        under_shape = replace(neurons, exemplars=shaped(points, shape))
        shape /= _narrowing(under_shape, holdout, references, seed, feedback.part(0.9, 1))
    sigma = rms_radius(points) / rms_radius(shaped(points, shape))
    # For a handful of samples the search may find no kernel worth its price, and the priors would decide the map.
    return shape * sigma, min(sigma, rms_radius(points))


def _candidates(
    neurons: Neurons, holdout: Holdout, rows: Ints, per_predictor: bool, seed: int, feedback: Feedback
) -> list[Floats]:
    """Shapes learned from the exemplars `rows` alone, each giving them a radius of 1."""
    points, labels = neurons.exemplars[rows], neurons.labels[rows]
    round_kernel = np.ones(points.shape[1])
    if len(np.unique(labels)) < 2 or not np.ptp(points, axis=0).any():
        return [round_kernel / rms_radius(neurons.exemplars)] * (2 if per_predictor else 7)
    standard = Scaling.z_score(points).factor
    standardised = replace(neurons, exemplars=points * standard, labels=labels)
    widths = standard * _predictor_widths(standardised, holdout[rows], seed, feedback)
    shapes = [round_kernel, widths]
    if not per_predictor:
        scatter = Scatter(points, labels, standard)
        shapes += [
            scatter.whitening(0.1),
            scatter.class_axes(0.003),  # closely correlated bands differ in directions that hardly vary
            scatter.class_axes(0.1),
            scatter.class_axes(0.7),
            Scatter(points, labels, widths).whitening(0.2),
        ]
    return [shape / rms_radius(shaped(points, shape)) for shape in shapes]


def _predictor_widths(neurons: Neurons, holdout: Holdout, seed: int, feedback: Feedback) -> Floats:
    """The factor for each predictor that makes the leave-one-out likelihood greatest."""
    queries, references = (subsample(neurons.labels, size, seed) for size in WIDTH_SIZES)
    likelihood = Likelihood(neurons, holdout, queries, references)
    if not len(likelihood.queries):
        return np.ones(neurons.exemplars.shape[1])
    points = (neurons.exemplars / rms_radius(neurons.exemplars)).astype(np.float32)
    asked, known = points[likelihood.queries], points[references]
    start = likelihood.best_sharpness(log_kernels(asked, known))

    def objective(logs: Floats) -> tuple[float, Floats]:
        feedback.check()
        factors = np.sqrt(start * np.exp(logs)).astype(np.float32)
        near, far = asked * factors, known * factors
        loss, slopes = likelihood.loss_and_slopes(log_kernels(near, far))
        gradient = (near * product(slopes, far)).sum(axis=0) - np.einsum("r,rm->m", slopes.sum(axis=0), far**2) / 2
        return loss, gradient.astype(np.float64)

    return np.exp(likelihood.descend(objective, points.shape[1], pull=0.15, reach=6) / 2)


class Scatter:
    """How the points, multiplied by `factors`, scatter around their class means."""

    def __init__(self, points: Floats, labels: Ints, factors: Floats) -> None:
        present, member = np.unique(labels, return_inverse=True)
        means = np.array([points[labels == label].mean(axis=0) for label in present])
        residuals = (points - means[member]) * factors
        variances, self.axes = eigh(matmul(residuals.T, residuals))
        self.variances = variances / variances.mean() if variances.mean() > 0 else np.ones(len(factors))
        self.means, self.factors = means - means.mean(axis=0), factors

    def whitening(self, shrinkage: float) -> Floats:
        """Makes the classes round. Shrinkage keeps directions that hardly vary from being blown up."""
        whitening: Floats = self.factors[:, None] * self.axes / np.sqrt((1 - shrinkage) * self.variances + shrinkage)
        return whitening

    def class_axes(self, shrinkage: float) -> Floats:
        """Keeps, of the whitened space, only the directions in which class means differ (Fisher's)."""
        whitening = self.whitening(shrinkage)
        directions = svd(matmul(self.means, whitening))[2]
        return matmul(whitening, directions[: len(self.means) - 1].T)


def _blend(likelihood: Likelihood, unseen: Array, feedback: Feedback) -> Floats:
    """The weight of each candidate, given their (candidates, queries, references) log kernels."""
    start = np.array([likelihood.best_sharpness(candidate) for candidate in unseen]) / len(unseen)
    flat = unseen.reshape(len(unseen), -1)

    def objective(logs: Floats) -> tuple[float, Floats]:
        feedback.check()
        weights = start * np.exp(logs)
        loss, slopes = likelihood.loss_and_slopes(matmul(weights.astype(np.float32), flat).reshape(unseen.shape[1:]))
        return loss, weights * matmul(flat, slopes.ravel())

    weights: Floats = start * np.exp(likelihood.descend(objective, len(unseen), pull=0.3, reach=3))
    return weights


def _narrowing(neurons: Neurons, holdout: Holdout, references: Ints, seed: int, feedback: Feedback) -> float:
    """How much narrower the best kernel is with all exemplars than with the references alone."""
    asked = subsample(neurons.labels, NARROWING_QUERIES, seed)
    narrowest, best = neurons.exemplars / NARROWEST, []
    for rows, part in feedback.each([references, np.arange(len(narrowest))]):
        some = replace(neurons, exemplars=narrowest[rows], labels=neurons.labels[rows])
        shares = rough_shares(some, holdout[rows], narrowest[asked], holdout[asked], WIDENINGS, part)
        best.append(log_likelihood(shares, neurons.labels[asked]).argmax())
    return min(float(2 ** ((best[1] - best[0]) / 2)), 1.0)
