"""Quality bands: which pixels each of them hides as fill, cloud or cloud shadow."""

from __future__ import annotations

import re
from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from ..arrays import Array, Bools, Ints


@dataclass(frozen=True)
class Quality:
    name: str
    largest: int  # of its codes
    rule: Callable[[Ints], Bools]

    def hides(self, values: Array) -> Bools:
        return self.rule(np.nan_to_num(values).clip(0, self.largest).round().astype(np.int64))


def _bits(*bits: int) -> Callable[[Ints], Bools]:
    return lambda codes: codes & sum(1 << bit for bit in bits) != 0


def _codes(*hidden: int) -> Callable[[Ints], Bools]:
    return lambda codes: np.isin(codes, hidden)


KINDS = (
    # Sentinel-2: no data, defective, cloud shadow, cloud of medium and high probability, cirrus.
    Quality("SCL", 11, _codes(0, 1, 3, 8, 9, 10)),
    # Sentinel-2: opaque cloud, cirrus.
    Quality("QA60", 2**16 - 1, _bits(10, 11)),
    # Landsat Collection 2: fill, dilated cloud, cirrus, cloud, cloud shadow.
    Quality("QA_PIXEL", 2**16 - 1, _bits(0, 1, 2, 3, 4)),
    # Landsat Collection 1: fill, cloud shadow, cloud.
    Quality("pixel_qa", 2**16 - 1, _bits(0, 3, 5)),
    # The bits of HLS for cloud, its border and its shadow are also set in the original's codes for shadow (2),
    # cloud (4) and fill (255). Its 3 is snow.
    Quality("Fmask", 255, lambda codes: _bits(1, 2, 3)(codes) & (codes != 3)),
)
# Python Fmask and Digital Earth Australia: no data, cloud, cloud shadow. They alone have 5, water, as their last code.
FMASK_TO_FIVE = Quality("Fmask", 255, _codes(0, 2, 3, 255))


def quality_band(name: str, probed: Callable[[], Array]) -> Quality | None:
    """The kind that a word of the name tells, unless the values belie it, as those of "B4_masked_by_SCL" do."""
    for kind in KINDS:
        if re.search(rf"(?<![a-z0-9])(c(?=fmask))?{kind.name}(?![a-z0-9])", name, re.IGNORECASE):
            values = probed()
            if 10 * np.count_nonzero((values % 1 != 0) | (values < 0) | (values > kind.largest)) <= len(values):
                return FMASK_TO_FIVE if kind.name == "Fmask" and values[values < 255].max(initial=0) == 5 else kind
    return None
