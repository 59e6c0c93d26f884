"""How many pixels were mapped, filled and left out, for the log and the report."""

from __future__ import annotations

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field

import numpy as np

from ..data.gaps import Completed, patterns, whole_rows
from ..numerics import Bools
from ..runtime import Feedback, InputError, localized
from ..runtime.errors import shortened
from .masks import nothing_inside
from .reader import PredictorReader
from .reading import Reading

MOST_LISTED = 30


@dataclass
class PixelCounts:
    valid: int = 0
    filled: int = 0  # of the valid ones
    unseen: int = 0
    # Of those that are left as no-data: undeclared fill, those that a quality band hides, and others with some data.
    fill: int = 0
    hidden: int = 0
    poor: int = 0
    by_raster: Counter[str] = field(default_factory=Counter)  # of the filled ones

    @classmethod
    def of(cls, reading: Reading, pixels: Completed, fill: Bools, hidden: Bools, inside: Bools) -> PixelCounts:
        """For an image of pixels, as far as they are `inside`."""
        valid, void = pixels.valid & inside, ~pixels.valid & inside
        filled, rest = valid & (pixels.lost > 0), void & ~fill & ~hidden
        poor = ~whole_rows(~pixels.missing[rest])
        kinds = valid, filled, pixels.unseen & inside, void & fill, void & hidden, poor
        counts = cls(*(int(np.count_nonzero(kind)) for kind in kinds))  # type: ignore[arg-type]
        if len(files := reading.reader.files) == 1:  # which spares a second search for the patterns
            counts.by_raster = +Counter({files[0].title: counts.filled})
        elif counts.filled:
            counts.by_raster = gaps_by_raster(reading.reader, reading.places, pixels.missing[filled])
        return counts

    def add(self, other: PixelCounts) -> None:
        vars(self).update({name: count + getattr(other, name) for name, count in vars(self).items()})

    def tell(self, reader: PredictorReader, masked: bool, feedback: Feedback) -> None:
        if masked and not self.valid:
            raise nothing_inside()
        if not self.valid:
            raise InputError(
                "Every pixel is no-data, fill or cloud in too many of the model's bands, so there is nothing to map."
            )
        feedback.tally(
            "Pixels that were taken as fill and left as no-data: {count}. Fill values: {values}. "
            "If they are data, set NODATA to the true no-data value, or to one that does not occur.",
            self.fill,
            values="; ".join(localized(value, ".7g") for value in sorted(reader.fill.met)),
        )
        feedback.tally("Pixels that a quality band hides were left as no-data: {count}.", self.hidden)
        feedback.tally("Pixels that have too few of their values, and were left as no-data: {count}.", self.poor)
        feedback.tally(
            "Pixels with gaps, which were classified from what they have, with less confidence: {count} of {valid}. "
            "By raster: {counts}.",
            self.filled,
            valid=self.valid,
            counts=listed(self.by_raster),
        )
        feedback.tally(
            "Pixels with a category that no sample had, which counts as a gap and as novel: {count}.", self.unseen
        )


def gaps_by_raster(reader: PredictorReader, bands: Sequence[int], missing: Bools) -> Counter[str]:
    """How many of the pixels (n, bands) lack a value of each raster."""
    kinds, kind = patterns(missing)
    sizes, titles = np.bincount(kind), np.array([reader.bands[band][0].title for band in bands])
    return +Counter({title: int(sizes[kinds[:, titles == title].any(axis=1)].sum()) for title in set(titles.tolist())})


def listed(counts: Counter[str]) -> str:
    """In an order that does not depend on the windows."""
    ordered = sorted(counts.items(), key=lambda item: (-item[1], item[0]))
    return shortened([f"'{title}' {count}" for title, count in ordered], MOST_LISTED)
