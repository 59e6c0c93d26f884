"""Fill that a raster does not declare, known by the values that lie along its edge (docs/rasters.md)."""

from __future__ import annotations

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import product

import numpy as np

from ..numerics import Array, Bools, matmul
from .probe import FEW_CODES, Probe

EDGE_SHARE, CORNER_SHARE = 0.1, 0.02  # of the edge that a collar takes: anywhere, or around a corner
TOGETHER = 0.8  # of the pixels at which either of two bands has its fill value, those at which both have
MOST_BANDS = 0.75
# The gap between fill and a band's measurements, over their range: for three or more together, and for fewer.
GAP, WIDE_GAP = 0.05, 0.25
BEYOND = 100  # the gap past which a high value cannot be a saturated one
INLAND = 0.1  # the share of a collar that may lie away from the edge, where its bands are few
PICTURE_BANDS = 4
JPEG_NOISE, FRINGE = 16, 0.15  # at most: in levels, and as a share of the collar


@dataclass(frozen=True)
class Collar:
    """A pixel is fill if each of the bands has its value."""

    bands: tuple[int, ...]
    values: tuple[float, ...]
    picture: bool  # black and white occur inside a picture too, so only what reaches the edge is fill
    certain: bool  # otherwise it may be real, as a sea at level 0 is, and the labels decide
    noise: int = 0  # by which lossy compression may have changed the values
    is_border: bool = True  # or else it lies inland, as clouds that were set to 0 do

    def holds(self, values: Array, bands: Sequence[int]) -> Bools:
        """For values (..., bands), by those of its bands that are among them."""
        pairs = [(band, value) for band, value in zip(self.bands, self.values) if band in bands]
        matches = [near(values[..., bands.index(band)], value, self.noise) for band, value in pairs]
        holds: Bools = np.all(matches, axis=0) & bool(matches)
        return holds


def near(values: Array, value: float, noise: int) -> Bools:
    exact = int(value) if value.is_integer() else value  # which spares whole numbers a conversion
    is_near: Bools = (values >= value - noise) & (values <= value + noise) if noise else values == exact
    return is_near


@dataclass(frozen=True)
class _Plateau:
    """The pixels of the probe at which one band has one value."""

    band: int
    value: float
    mask: Bools
    gap: float  # from the band's other values, over their range; below 0 if it lies among them
    high: bool  # it lies above them
    measured: bool  # they are too many to be codes

    @classmethod
    def of(cls, probe: Probe, band: int, value: float) -> _Plateau:
        present = probe.present(band).astype(np.float64)
        others = present[present != value]
        low, high = np.quantile(others, [0.01, 0.99]) if len(others) else (np.inf, 0)
        gap = max(low - value, value - high) / (abs(high - low) or np.inf) if len(others) else np.inf
        mask = (probe.values[..., band] == value) & ~probe.missing[..., band]
        return cls(band, value, mask, float(gap), bool(value > high), len(np.unique(others)) > FEW_CODES)

    @property
    def may_be_fill(self) -> bool:
        """Snow and cloud saturate at some high value. Fill is all nines, all ones in binary, or beyond all light."""
        stock = re.fullmatch("9{3,}", f"{self.value:.10g}") or self.value in (255, 2**15 - 1, 2**16 - 1)
        return self.gap > 0 and self.measured and bool(not self.high or stock or self.gap > BEYOND)


def find_collars(probe: Probe, zeros: Mapping[int, float], eight_bit: bool, lossy: bool, alone: bool) -> list[Collar]:
    """In the bands of one scene, which are the keys of `zeros`: the value that each has where 0 is stored.

    If they are too few to confirm fill and are `alone`, a plain has nothing to be classified by, whatever it is.
    """
    # A band that is empty or constant says nothing, unless all are.
    bands = [band for band in zeros if len(np.unique(probe.present(band))) > 1] or list(zeros)
    picture = eight_bit and len(zeros) <= PICTURE_BANDS
    missing: Bools = np.logical_and.reduce(probe.missing[..., bands], axis=2)
    edge = _Edge(missing)
    if picture and len(bands) >= 3:
        return list(_pure_colours(probe, bands, edge, JPEG_NOISE * lossy))
    plateaus = []
    for band in bands:
        least = float(probe.present(band).min(initial=0))
        for value in {zeros[band], least, *edge.common_values(probe.values[..., band])}:
            if not eight_bit or value in (zeros[band], 255):
                plateau = _Plateau.of(probe, band, value)
                if plateau.mask.any() and (value == zeros[band] or eight_bit or plateau.may_be_fill):
                    plateaus.append(plateau)
    collars = []
    for group in _together(plateaus):
        mask = np.all([plateau.mask for plateau in group], axis=0)
        # Nothing is as dark as 0, or as one negative number in all bands, so these need not reach the edge.
        zero = all(plateau.value == zeros[plateau.band] for plateau in group)
        negative = len({plateau.value for plateau in group}) == 1 and group[0].value < 0 and _gap(group) > GAP
        if len(group) >= max(3, MOST_BANDS * len(bands)):
            if zero or negative or edge.is_taken_by(mask):
                collars.append(_collar(group, picture, _gap(group) > GAP, edge.is_bordered_by(mask)))
        elif (
            not (eight_bit and len(bands) >= 3)
            and (alone or _gap(group) > (GAP if len(group) >= 3 else WIDE_GAP))
            and all(plateau.measured for plateau in group)
            and edge.is_bordered_by(mask)
        ):
            collars.append(_collar(group, picture, certain=False, is_border=True))
    # No sensor gives 0 in every band, so that is fill even where the probe has missed it.
    unseen = not any(collar.values == tuple(zeros[band] for band in collar.bands) for collar in collars)
    if unseen and len(bands) >= 3:
        group = [_Plateau.of(probe, band, zeros[band]) for band in bands]
        collars.append(_collar(group, picture, _gap(group) > GAP, is_border=False))
    return collars


def zero_fill(zeros: Mapping[int, float], eight_bit: bool) -> list[Collar]:
    """Of what `find_collars` finds, that which needs no look at the edge: 0 in every band, unless it is a colour."""
    is_colour = len(zeros) < 3 or (eight_bit and len(zeros) <= PICTURE_BANDS)
    return [] if is_colour else [Collar(tuple(zeros), tuple(zeros.values()), picture=False, certain=True)]


def _pure_colours(probe: Probe, bands: Sequence[int], edge: _Edge, noise: int) -> Iterator[Collar]:
    values = probe.values[..., bands]
    for colour in product((0.0, 255.0), repeat=len(bands)):
        # Dark water is within the noise of black, but is seldom black itself, and is more than a fringe.
        pure, *noisy = (Collar(tuple(bands), colour, True, True, noise // part) for part in (8, 4, 2, 1))
        mask = pure.holds(values, bands)
        if edge.is_taken_by(mask):
            fitting = [collar for collar in noisy if collar.holds(values, bands).sum() <= (1 + FRINGE) * mask.sum()]
            yield fitting[-1] if fitting else pure


def _collar(group: Sequence[_Plateau], picture: bool, certain: bool, is_border: bool) -> Collar:
    bands, values = zip(*((plateau.band, plateau.value) for plateau in group))
    return Collar(bands, values, picture, certain, is_border=is_border)


def _gap(group: Sequence[_Plateau]) -> float:
    return float(np.median([plateau.gap for plateau in group]))


def _together(plateaus: list[_Plateau]) -> Iterator[list[_Plateau]]:
    """The plateaus in groups that lie on the same pixels. Real zeros come and go in each band by themselves."""
    masks = np.array([plateau.mask.ravel() for plateau in plateaus], np.float32, ndmin=2)
    both, left = matmul(masks, masks.T), np.arange(len(plateaus))
    together = both >= TOGETHER * (both.diagonal() + both.diagonal()[:, None] - both)
    while len(left):
        joins = together[left[0], left]
        yield [plateaus[place] for place in left[joins]]
        left = left[~joins]


class _Edge:
    """The first and the last pixel with data on each line of the probe."""

    def __init__(self, missing: Bools) -> None:
        across, down = (_ends(~missing, axis) for axis in (1, 0))
        self.mask, self.corners, self._missing = across | down, across & down, missing

    def common_values(self, band: Array) -> list[float]:
        values, counts = np.unique(band[self.mask], return_counts=True)
        return list(map(float, values[counts >= max(CORNER_SHARE * counts.sum(), 3)]))

    def is_taken_by(self, mask: Bools) -> bool:
        return bool(mask[self.mask].mean() >= (CORNER_SHARE if mask[self.corners].any() else EDGE_SHARE))

    def is_bordered_by(self, mask: Bools) -> bool:
        return self.is_taken_by(mask) and bool(_inland(mask | self._missing)[mask].mean() <= INLAND)


def _ends(mask: Bools, axis: int) -> Bools:
    counts = mask.cumsum(axis)
    ends: Bools = mask & ((counts == 1) | (counts == mask.sum(axis, keepdims=True)))
    return ends


def _inland(mask: Bools) -> Bools:
    """What no straight run joins to the edge."""
    runs = [np.rot90(np.logical_and.accumulate(np.rot90(mask, turns)), -turns) for turns in range(4)]
    inland: Bools = mask & ~np.any(runs, axis=0)
    return inland
