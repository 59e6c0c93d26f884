"""A PNN tried on held-out samples and on its scene, and the priors that follow from the two."""

from __future__ import annotations

from dataclasses import dataclass, replace

import numpy as np

from ...data import NO_CLASS, Holdout, Outlook, Samples
from ...model import winners
from ...model.priors import known_share, scene_shares
from ...numerics import Bools, Floats, Ints, row_shares, squared_by_product
from ...runtime import Feedback
from .calibration import ClassEvidence, PriorCalibration
from .densities import rough_densities
from .network import PNNNetwork

WIDENINGS = (1.0, 2**0.5, 2.0, 8**0.5)  # as `rough_densities` steps
FAMILIAR = 0.98  # of the held-out samples
LEAST_PRIOR = 1e-12


@dataclass(frozen=True)
class SceneTrial:
    """Held-out samples, and after them the scene's pixels, as the pixel's own network sees them."""

    asked: Samples
    holdout: Holdout
    validatable: Bools
    familiar: Bools  # of the scene's pixels
    densities: list[ClassEvidence]  # for each of the WIDENINGS, if surroundings are to be tried
    given: Floats | None  # the user's priors

    @classmethod
    def of(
        cls, network: PNNNetwork, samples: Samples, rows: Ints, scene: Floats, given: Floats | None, feedback: Feedback
    ) -> SceneTrial:
        holdout = samples.vicinity.holdout if samples.vicinity else samples.holdout
        pixels = np.vstack([samples.values[rows], scene])
        asked = samples[rows]
        outlook = asked.vicinity.outlook if asked.vicinity and len(scene) else None
        widenings = len(WIDENINGS) if outlook else 1
        densities = rough_densities(network, pixels, holdout[rows], samples, holdout, widenings, feedback)
        validatable = densities[0, np.arange(len(rows)), samples.labels[rows]] > 0
        silent = np.zeros(densities.shape[1:])
        evidence = [ClassEvidence(own, silent) for own in densities]
        familiar = _familiar(outlook, asked.holdout) if outlook else np.ones(len(scene), bool)
        return cls(asked, holdout[rows], validatable, familiar, evidence, given)

    @property
    def truth(self) -> Floats:
        return np.eye(len(self.asked.classes))[self.asked.labels]

    @property
    def tried(self) -> Bools:
        """(K,) the classes that have a sample which can be held out."""
        return np.bincount(self.asked.labels, self.validatable, len(self.asked.classes)) > 0

    @property
    def weights(self) -> Floats:
        """Each observation counts once."""
        weights: Floats = 1 / np.bincount(self.asked.groups)[self.asked.groups]
        return weights

    def calibrations(self, trials: list[ClassEvidence]) -> list[PriorCalibration]:
        """A class that is not tried takes no part, or it would be seen only where it is wrong."""
        rows, shares = np.flatnonzero(self.validatable), self._shares(self.truth)
        among_tried = (replace(one[rows], densities=one.densities[rows] * self.tried) for one in trials)
        return [PriorCalibration.of(one, self.truth[rows], self.weights[rows], shares) for one in among_tried]

    def answers(self, calibration: PriorCalibration, evidence: ClassEvidence) -> Ints:
        """For the samples; NO_CLASS for those that cannot be held out."""
        return np.where(self.validatable, winners(calibration(evidence[: len(self.asked)])), NO_CLASS)

    def priors(self, calibration: PriorCalibration, evidence: ClassEvidence) -> Floats:
        """The calibration's, moved from the samples' shares to the scene's or the user's."""
        held_out, scene = np.split(calibration(evidence), [len(self.asked)])
        assumed = self._shares(np.where(self.validatable[:, None], held_out, self.truth))
        shares = self.given
        if shares is None:
            fallback = row_shares(np.sqrt(assumed * np.maximum(self.asked.class_sizes, 1)))  # large polygons tell too
            known = known_share(self.asked) * self.familiar.mean()
            shares = scene_shares(scene[self.familiar], assumed, fallback, known)
        return np.maximum(row_shares(calibration.priors * shares / assumed), LEAST_PRIOR)

    def _shares(self, memberships: Floats) -> Floats:
        """Of the observations. A fold may lack a class."""
        return row_shares(np.maximum(self.weights @ memberships, 0.5))


def _familiar(outlook: Outlook, holdout: Holdout) -> Bools:
    """The scene's pixels whose surroundings are as like a sample's as those of held-out samples are.

    Land that nobody labelled says nothing of the classes' shares, and would drive them to extremes.
    """
    samples, scene = (outlook.scaling(some).astype(np.float32) for some in (outlook.of_samples, outlook.unlabelled))
    usual = np.where(holdout.between(holdout), np.inf, squared_by_product(samples, samples)).min(axis=1)
    familiar: Bools = squared_by_product(scene, samples).min(axis=1) <= np.sort(usual)[int(FAMILIAR * len(usual))]
    return familiar
