"""The error by which a search compares combinations of predictors."""

from __future__ import annotations

import numpy as np

from ..data import Samples
from ..numerics import Bools, Floats, Scaling, product
from ..runtime import InputError
from .leave_one_out import LeaveOneOut

WIDTHS = (1.5, 0.75)  # times Scott's rule; each is half the one before
FAINTEST = np.float32(1e-9)  # a kernel whose fourth power float32 still holds, and which no sum feels
BATCH_KERNELS, MOST_MASKS = 2**17, 20  # worked out at once


class HeldOutError:
    """The leave-one-out error of a round-kernel PNN on some of the predictors, at the better of two widths.

    It is half the mean squared error of the probabilities: the share of wrong answers if every answer is sure.
    Unlike that share, it does not reward a noise predictor for tipping a few doubtful samples the right way.
    A search asks for it thousands of times, hence float32.
    """

    def __init__(self, samples: Samples, priors: Floats | None) -> None:
        self._points = Scaling.z_score(samples.values)(samples.values).astype(np.float32)
        self._asked = asked = samples.holdout.validatable(samples.labels)
        if not asked.any():
            raise InputError(
                "Predictors cannot be compared, because too few observations are left when some are held out. "
                "Label each class in at least three separate places."
            )
        incidence = np.eye(len(samples.classes), dtype=np.float32)[samples.labels]
        excluded = samples.holdout[asked].between(samples.holdout)
        self.batch = min(max(BATCH_KERNELS // excluded.size, 1), MOST_MASKS)
        self._left_out = LeaveOneOut(np.tile(excluded, (self.batch, 1)), samples.labels, incidence, priors)
        self._truth = np.tile(incidence[asked], (self.batch, 1))

    def __call__(self, masks: Bools) -> Floats:
        """For up to `batch` masks. Their queries are stacked, since on few samples calls cost more than sums."""
        used = masks.any(axis=0)
        batch, points = np.resize(masks[:, used], (self.batch, used.sum())), self._points[:, used]
        sigmas = WIDTHS[0] * len(points) ** (-1 / (batch.sum(axis=1, keepdims=True) + 4))
        weights = (batch / sigmas**2).astype(np.float32)
        # -½ Σ w·(query - exemplar)², without the term that is common to a query's.
        queries = (weights[:, None] * points[self._asked]).reshape(len(self._truth), -1)
        logs = product(queries, points.T).reshape(self.batch, -1, len(points))
        logs -= product(weights, points.T**2 / 2)[:, None]
        kernels, errors = self._left_out.kernels(logs.reshape(len(queries), -1), np.log(FAINTEST)), []
        for width in WIDTHS:
            if width != WIDTHS[0]:  # half the width is the fourth power
                kernels += FAINTEST
                np.square(np.square(kernels, out=kernels), out=kernels)
            misses = self._left_out.probabilities(kernels) - self._truth
            errors.append(np.square(misses).reshape(self.batch, -1).sum(axis=1))
        least: Floats = np.min(errors, axis=0)[: len(masks)] / (2 * self._asked.sum())
        return least
