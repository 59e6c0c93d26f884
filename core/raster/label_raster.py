"""A raster of classes as labels or as a reference: which of its values are classes, and what they are called."""

from __future__ import annotations

import re
from collections.abc import Collection
from dataclasses import replace
from itertools import compress

import numpy as np

from ..data import STOCK_FILL, Classes
from ..numerics import Array, Bools
from ..runtime import Feedback, InputError, listing
from .classmap import ClassMap
from .grid import Grid
from .legends import titled
from .overlay import Overlay
from .probe import Probe
from .settings import CLASSES_TAG
from .source import Source
from .window import Window

# More values than these, without a legend, are measurements: if they change from pixel to pixel, and in any case.
MANY_VALUES, MOST_VALUES = 30, 100
NO_CLASS_TITLE = re.compile(r"un(classified|labell?ed|known|defined)|no.?(data|label)|background", re.IGNORECASE)


class LabelRaster(Overlay):
    """Its pixels have the labels of `classes`, and `blank` if they have none.

    `styled` is the layer's legend. A value of `no_label` replaces all that would be decided here about values that are
    no class, and the `known` codes are classes in any case.
    """

    def __init__(
        self,
        source: Source,
        grid: Grid,
        feedback: Feedback,
        styled: Classes | None = None,
        no_label: float | None = None,
        known: Collection[int] = (),
    ) -> None:
        super().__init__(source, grid, feedback)
        self._styled, self._no_label, self._known = styled, no_label, known

    def _prepare(self) -> None:
        file = self.file
        if self._no_label is not None:
            file.declare_nodata(1, [self._no_label])
        probe = Probe.of(self._beside_neighbours, file.grid.window)
        if len(file.bands) == 1 and not (self._styled or file.categories(1) or file.is_our_output):
            self._refuse_measurements(probe)
        super()._prepare()
        self._map = ClassMap(self, self._feedback, self._styled)
        found = self._map.legend.classes
        is_class = ~self._stand_for_none(found, probe)
        if not is_class.any():
            raise self.nothing_labelled()
        if not is_class.all():
            self._feedback.note(
                "Values of '{name}' that were taken to mean no label: {values}. If they are classes, set NO_LABEL to "
                "the true value for no label, or to one that does not occur.",
                name=file.title,
                values=listing(compress(found.codes, ~is_class)),
            )
        self.classes = replace(found.only(is_class), codes=tuple(compress(found.codes, is_class)))
        self.blank = len(self.classes)
        self._labels = np.append(np.where(is_class, is_class.cumsum() - 1, self.blank), [self.blank] * 2).astype("u2")

    def labels(self, window: Window) -> Array:
        """(rows, columns)."""
        return self._labels.take(self._map.labels(self.read([0], window))).reshape(window.height, window.width)

    def nothing_labelled(self) -> InputError:
        return InputError(
            "'{name}' has no class anywhere on the raster. Check that they overlap, and the CRS of both.",
            name=self.file.title,
        )

    def _beside_neighbours(self, window: Window) -> tuple[Array, Bools]:
        """With each pixel's left neighbour as a second band, since the probe's own lie apart."""
        values, missing = (np.dstack([part, np.roll(part, 1, axis=1)]) for part in self.file.decoded([1], window))
        return values, missing

    def _refuse_measurements(self, probe: Probe) -> None:
        """At a glance. Fractions and thousands of values are also refused by the scan, as soon as it meets them."""
        count, pairs = len(np.unique(probe.present(0))), probe.values[~probe.missing.any(axis=2)]
        changes = np.count_nonzero(pairs[:, 0] != pairs[:, 1])
        if count > (MANY_VALUES if 2 * changes > len(pairs) else MOST_VALUES):
            raise InputError(
                "'{name}' holds measurements, not classes: a glance at it shows {count} different values. Reclassify "
                "it first. If they are classes, give its layer the style Paletted/Unique values.",
                name=self.file.title,
                count=count,
            )

    def _stand_for_none(self, found: Classes, probe: Probe) -> Bools:
        """Which values are no class, though nothing declares them as no-data. Two classes always stay."""
        file, codes, none = self.file, np.array(found.codes), np.zeros(len(found), bool)
        if self._no_label is not None or CLASSES_TAG in file.tags:
            return none
        named_so = np.array([bool(NO_CLASS_TITLE.fullmatch(title)) for title in found.titles], bool)
        declares = file.nodata[1] or file.unset_nodata or file.source.nodata_ranges.get(1) or probe.missing.any()
        highest = [np.iinfo(file.types[1]).max] if file.types[1].kind in "iu" else []
        fill = np.isin(codes, [*STOCK_FILL, *highest]) & ~titled(found)
        usual = () if declares else (fill, (codes == 0) & ~titled(found) & ~fill.any())
        count = len({*found.codes, *probe.present(0).tolist()})  # the image may lie on a few of the classes
        for suspects in (named_so, *usual):
            more = none | suspects & ~np.isin(codes, list(self._known))
            none = more if count - more.sum() >= 2 else none
        return none
