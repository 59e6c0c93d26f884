"""What an axis shows: its ends, its ticks and their labels."""

from __future__ import annotations

import math
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from matplotlib.ticker import Locator, LogLocator, MaxNLocator

from ..numerics import Floats
from ..runtime import localized
from .figures import Axis
from .lettering import LINE_HEIGHT, shortened, text_width

PADDING = 0.03  # of the range, at each end
STEPS = [1, 2, 5, 10]


@dataclass(frozen=True)
class Ticks:
    ends: tuple[float, float]
    places: Sequence[float]
    labels: Sequence[str]

    @property
    def widest(self) -> float:
        return max(map(text_width, self.labels), default=0)


def ticks_of(axis: Axis, extent: Sequence[float], most: int, label_width: float) -> Ticks:
    """`extent` is that of the marks, and infinite if there are none. There is room for the `most` names."""
    if axis.names:
        places = range(0, len(axis.names), math.ceil(len(axis.names) / most))
        labels = [shortened(axis.names[place], label_width) for place in places]
        margin = max(0.5, 0.01 * len(axis.names))
        first, last = axis.covers or (-margin, len(axis.names) - 1 + margin)
        return Ticks((first, last), places, labels)
    values = [value for value in (*extent, *axis.covers) if math.isfinite(value)] or [1]
    low, high = min(values), max(values)
    if axis.names is not None:
        return Ticks((low, high) if low < high else _padded(low, high), [], [])
    if axis.logarithmic:
        return _logarithmic(low, high)
    low, high = _padded(low, high)
    locator = MaxNLocator(min(max(most // 2, 3), 9), steps=STEPS, integer=axis.whole)
    even = np.asarray(locator.tick_values(low, high))
    shown = _within(even, low, high)
    scale, unit = (100, " %") if axis.percent else (1, "")
    return Ticks((low, high), shown, [_label(scale * place, scale * (even[1] - even[0])) + unit for place in shown])


def most_ticks(length: float) -> int:
    return max(int(length / LINE_HEIGHT), 1)


def _padded(low: float, high: float) -> tuple[float, float]:
    size = max(abs(low), abs(high))
    padding = PADDING * (high - low if high - low > max(1e-9 * size, 1e-200) else max(size, 1))
    return low - padding, high + padding


def _logarithmic(low: float, high: float) -> Ticks:
    low, high = (10 ** min(max(end, -300), 300) for end in _padded(math.log10(low), math.log10(high)))
    locator: Locator = MaxNLocator(6, steps=STEPS)
    if high > 10 * low:
        locator = LogLocator(subs=(1, 2, 5) if high < 1e4 * low else (1,), numticks=9)
    places = _within(np.asarray(locator.tick_values(low, high)), low, high)
    return Ticks((low, high), places, list(map(localized, places)))


def _within(places: Floats, low: float, high: float) -> list[float]:
    return [float(place) for place in places if low <= place <= high]


def _label(value: float, step: float) -> str:
    """With the digits that tell it from its neighbours."""
    power = math.floor(math.log10(step) + 0.01)
    if abs(value) < step / 2:
        return "0"
    return localized(value, f",.{max(-power, 0)}f" if -6 <= power <= 8 else ".12g").replace("-", "−")
