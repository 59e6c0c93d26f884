"""What training and validation know of the pixels around each sample."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace

import numpy as np

from ..numerics import Array, Bools, Floats, Ints, Scaling
from .holdout import Holdout
from .surroundings import Surroundings


@dataclass(frozen=True)
class Corners:
    """The four cells between whose centres each of some pixels lies."""

    features: Array  # (n, 4, f)
    shares: Floats  # (n, 4) that add up to 1

    def __getitem__(self, rows: Ints | Bools | slice) -> Corners:
        return Corners(self.features[rows], self.shares[rows])

    def blend(self, at_corners: Array) -> Floats:
        """(n, k) at the pixels, of the numbers (n, 4, k)."""
        blended: Floats = np.einsum("nc,nck->nk", self.shares, at_corners)
        return blended


@dataclass(frozen=True)
class Outlook:
    """The surroundings of the samples, and of the scene's unlabelled pixels."""

    surroundings: Surroundings
    pixel_size: float
    corners: Corners
    unlabelled: Floats  # (p, f)

    @property
    def of_samples(self) -> Floats:
        """(n, f)."""
        return self.corners.blend(self.corners.features)

    @property
    def scaling(self) -> Scaling:
        return self.surroundings.scaling(self.unlabelled)


@dataclass(frozen=True)
class Vicinity:
    patches: Array  # (patches, side, side, m) of pixels, with NaN for no-data. They are too many to copy for each fold
    rows: Ints  # (n,) the patch around each sample
    # The map's filter: the labels (n,) in the middle of (n, side, side), given the classes' number and the thin ones.
    filter: Callable[[Ints, int, Sequence[int]], Ints]
    holdout: Holdout  # it keeps close neighbours together, since they share their surroundings
    outlook: Outlook | None  # None for the pixel alone

    def __getitem__(self, rows: Ints | Bools) -> Vicinity:
        outlook = self.outlook and replace(self.outlook, corners=self.outlook.corners[rows])
        return Vicinity(self.patches, self.rows[rows], self.filter, self.holdout[rows], outlook)

    def extended(self, patches: Array, corners: Corners, holdout: Holdout) -> Vicinity:
        """With those of more samples. The `holdout` is of all."""
        patches, outlook = np.concatenate([self.patches[self.rows], patches]), self.outlook
        if outlook:
            features = np.concatenate([outlook.corners.features, corners.features])
            outlook = replace(outlook, corners=Corners(features, np.vstack([outlook.corners.shares, corners.shares])))
        return Vicinity(patches, np.arange(len(patches)), self.filter, holdout, outlook)
