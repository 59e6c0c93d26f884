"""What lies around a pixel, in numbers: the colour, roughness and mixture of the land in windows of several sizes.

That changes slowly, so it is worked out for square cells, and a pixel lies between the centres of four of them.
The numbers here are a part of the model format (docs/model-format.md).
"""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np

from ..numerics import Array, Bools, Floats, Scaling, chunks, eigh, matmul, product, window_sums

CELL = 5  # pixels each way
WINDOWS = (3, 7, 19)  # cells each way
REACH = max(WINDOWS) // 2
COMPONENTS, STRONG_COMPONENTS = 6, 3  # that have a mean, and that have a roughness too
FARTHEST = 6  # standard deviations. A glint or a stray value must not colour a whole window
LEAST_VARIANCE, USUAL_VARIANCE = 0.003, 0.1  # within a cell, as shares of the scene's
LEAST_SPREAD = 0.01  # a raster that one window covers has none
FEW_GAPS, ENOUGH_CLEAR = 0.05, 0.3  # shares of the pixels, and of the predictors
STRIP_PIXELS = 2**15  # that stay in the processor's cache


@dataclass(frozen=True)
class Surroundings:
    """It sees a raster through the principal components of the training scene, each with a variance of 1 there."""

    centre: Floats  # (m,)
    axes: Floats  # (c, m)

    def __post_init__(self) -> None:
        if self.centre.ndim != 1 or self.axes.shape[1:] != self.centre.shape or not 0 < len(self.axes) <= COMPONENTS:
            raise ValueError("the parts of the surroundings do not agree")

    @classmethod
    def of(cls, pixels: Floats, missing: Bools) -> Surroundings:
        """Of some pixels (p, m), which are not all equal, and of which some values were filled.

        Filled land is too smooth, so it goes by the predictors that have hardly any gaps, if these are enough.
        """
        scaling = Scaling.z_score(pixels)
        is_clear = (missing.mean(axis=0) < FEW_GAPS) & (scaling.factor > 0)
        if is_clear.mean() >= ENOUGH_CLEAR:
            scaling = Scaling(scaling.offset, scaling.factor * is_clear)
        scaled = scaling(pixels)
        variances, axes = eigh(matmul(scaled.T, scaled) / len(pixels))
        kept = np.flatnonzero(variances > 1e-6)[::-1][:COMPONENTS]  # a band may repeat another
        return cls(scaling.offset, (axes[:, kept] / np.sqrt(variances[kept])).T * scaling.factor)

    @property
    def feature_count(self) -> int:
        means = np.zeros(len(self.axes))
        return len(means) + len(WINDOWS) * len(_traits(means, means[:STRONG_COMPONENTS]))

    def scaling(self, features: Floats) -> Scaling:
        """To z-scores over the features (p, f) of a scene. A single cell is noisy, and counts half."""
        weights = np.where(np.arange(features.shape[1]) < len(self.axes), 0.5, 1)
        return Scaling(features.mean(axis=0), weights / np.maximum(features.std(axis=0), LEAST_SPREAD))

    def features(self, pixels: Array, valid: Bools) -> tuple[Floats, Bools]:
        """(features, rows, columns) of the cells, and which of them have a valid pixel.

        `pixels` (rows, columns, m) are whole cells. The outer REACH of them only lend their values to the others.
        """
        strips = chunks(len(valid), CELL * (STRIP_PIXELS // (CELL * valid.shape[1]) + 1))
        counts, sums, squares = (
            np.concatenate(part, axis=-2) for part in zip(*(self._sums(pixels[rows], valid[rows]) for rows in strips))
        )
        means, squares = sums / np.maximum(counts, 1), squares / np.maximum(counts, 1)
        traits = _traits(means, np.maximum(squares - means[: len(squares)] ** 2, 0))
        traits *= counts
        features = list(_inner(means, REACH))
        for side in WINDOWS:
            weights = np.maximum(window_sums(_inner(counts, REACH - side // 2), side), 1)
            features += [window_sums(_inner(trait, REACH - side // 2), side) / weights for trait in traits]
        return np.array(features), _inner(counts, REACH) > 0

    def _sums(self, pixels: Array, valid: Bools) -> tuple[Floats, Floats, Floats]:
        """For each cell: its valid pixels, their components, and the squares of the strong ones."""
        centred = np.subtract(pixels.reshape(valid.size, -1).T, self.centre[:, None], order="C")
        if not valid.all():
            centred[:, ~valid.ravel()] = 0
        components = product(self.axes, centred).reshape(-1, *valid.shape)
        np.clip(components, -FARTHEST, FARTHEST, out=components)
        return _by_cell(valid * 1.0), _by_cell(components), _by_cell(components[:STRONG_COMPONENTS] ** 2)


def _traits(means: Floats, variances: Floats) -> Floats:
    """What is averaged over a window. The products tell a mixture of light and dark from an even grey."""
    roughness = np.log((variances + LEAST_VARIANCE) / USUAL_VARIANCE) / 2
    signs = np.tanh(np.concatenate([means[:STRONG_COMPONENTS], roughness[:1]]))
    these, those = np.triu_indices(len(signs))
    return np.concatenate([means, roughness, signs[these] * signs[those]])


def _by_cell(image: Array) -> Floats:
    rows = image.reshape(*image.shape[:-2], -1, CELL, image.shape[-1]).sum(axis=-2)
    sums: Floats = sum((rows[..., column::CELL] for column in range(1, CELL)), rows[..., ::CELL])
    return sums


def _inner(cells: Array, margin: int) -> Array:
    return cells[..., margin : cells.shape[-2] - margin, margin : cells.shape[-1] - margin]
