"""Quality bands: which pixels each of them hides as fill, cloud or cloud shadow."""

from __future__ import annotations

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import partial

import numpy as np

from ..numerics import Array, Bools, Ints
from .probe import Probe


@dataclass(frozen=True)
class Quality:
    name: str
    largest: int  # of its codes
    rule: Callable[[Ints], Bools]
    scale: float = 1  # with the offset, what was done to its codes along with the image's bands
    offset: float = 0
    is_named: bool = True  # or else it was known by its values

    def hides(self, values: Array) -> Bools:
        return self.rule(self._codes(np.nan_to_num(values)).clip(0, self.largest).round().astype(np.int64))

    def as_stored(self, probed: Array, scale: float, offset: float) -> Quality:
        """Also where a whole stack was divided by 10,000, and with the coding of Fmask that its values show."""
        plain_floats = probed.dtype.kind == "f" and (scale, offset) == (1, 0)
        divided = plain_floats and probed.max(initial=0) * 1e4 <= self.largest + 0.5
        kind = replace(self, scale=1e-4 if divided else scale, offset=offset)
        codes = kind._codes(probed).round()
        ends_at_five = self.name == "Fmask" and codes[codes < 255].max(initial=0) == 5
        return replace(kind, rule=PYTHON_FMASK) if ends_at_five else kind

    def fits(self, probe: Probe, band: int) -> bool:
        """Whether the band holds codes, and none beyond the last."""
        codes = replace(probe, values=self._codes(probe.values).round(2))
        present = codes.present(band)
        strangers = present[(present < 0) | (present > self.largest)]
        return codes.holds_codes(band) and 10 * len(strangers) <= len(present)

    def _codes(self, values: Array) -> Array:
        codes: Array = (values.astype(np.float64) - self.offset) / self.scale
        return codes


def _has_bits(bits: Sequence[int], codes: Ints) -> Bools:
    return np.asarray(codes & sum(1 << bit for bit in bits) != 0)


def _fmask(codes: Ints) -> Bools:
    """The bits of HLS for cloud, its border and its shadow are also set in the original's codes for shadow (2),
    cloud (4) and fill (255). Its 3 is snow."""
    return np.where(codes == 3, False, _has_bits((1, 2, 3), codes))


KINDS = (
    # Sentinel-2: no data, defective, cloud shadow, cloud of medium and high probability, cirrus.
    Quality("SCL", 11, partial(np.isin, test_elements=(0, 1, 3, 8, 9, 10))),
    # Sentinel-2: opaque cloud, cirrus.
    Quality("QA60", 2**16 - 1, partial(_has_bits, (10, 11))),
    # Landsat Collection 2: fill, dilated cloud, cirrus, cloud, cloud shadow.
    Quality("QA_PIXEL", 2**16 - 1, partial(_has_bits, (0, 1, 2, 3, 4))),
    # Landsat Collection 1: fill, cloud shadow, cloud.
    Quality("pixel_qa", 2**16 - 1, partial(_has_bits, (0, 3, 5))),
    Quality("Fmask", 255, _fmask),
)
# Python Fmask and Digital Earth Australia: no data, cloud, cloud shadow. They alone have 5, water, as their last code.
PYTHON_FMASK = partial(np.isin, test_elements=(0, 2, 3, 255))


def unnamed_fmask(probe: Probe, band: int) -> Quality | None:
    """Fmask's codes of clear land, shadow and cloud, if the image is darker and brighter there. Others have a 3."""
    codes, image = probe.values[..., band], probe.values[..., :band]
    if not {0, 2, 4} <= set(np.unique(codes).tolist()) <= {0, 1, 2, 4, 255}:
        return None
    clear, shadow, cloud = (np.median(image[codes == code], axis=0) for code in (0, 2, 4))
    fits = np.mean(cloud > clear) > 0.7 and np.mean(shadow < clear) > 0.7
    return replace(KINDS[-1], is_named=False) if fits else None


def named_in(name: str) -> Quality | None:
    words = (rf"(?<![a-z0-9])(c(?=fmask))?{kind.name}(?![a-z0-9])" for kind in KINDS)
    return next((kind for kind, word in zip(KINDS, words) if re.search(word, name, re.IGNORECASE)), None)
