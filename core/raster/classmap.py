"""Class rasters: their codes and names, and reading and writing them as labels.

In memory a map holds labels: 0 to K - 1 for the classes, K for "unclassified", K + 1 for no-data.
"""

from __future__ import annotations

import json
import math
import re
from collections.abc import Iterable
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np

from ..data import LARGEST_CODE, UNCLASSIFIED, Classes, class_colours, hex_colour, rgb
from ..numerics import Array
from ..runtime import Feedback, InputError, limits, tr
from . import geotiff
from .categories import Category, write_categories
from .grid import Grid
from .settings import CLASSES_TAG, FINISHING_TAG, NETWORK_TAG, TRAINING_TAG, UNCLASSIFIED_TAG, UNCROPPED_TAG
from .stack import Block, Stack
from .window import Window


@dataclass(frozen=True)
class Legend:
    classes: Classes
    dtype: str
    nodata: int
    unclassified: int
    digest: str = ""  # of the places that the map was trained on
    uncropped: Window | None = None  # the whole raster, counted from the corner of a map that is a part of it
    network: str = ""  # the kind that made the map
    finishing: str = ""  # what was done to it since, for a methods paragraph

    @classmethod
    def of(cls, classes: Classes) -> Legend:
        """With the smallest type that leaves its two highest codes free."""
        low, high = min(classes.codes, default=0), max(classes.codes, default=0)
        types = (np.iinfo(name) for name in ("uint8", "uint16", "int16", "int32"))
        smallest = next(kind for kind in types if kind.min <= low and high <= kind.max - 2)
        return cls(classes, smallest.dtype.name, int(smallest.max), int(smallest.max) - 1)

    @property
    def codes(self) -> Array:
        """The code of each label."""
        return np.array([*self.classes.codes, self.unclassified, self.nodata], self.dtype)

    @property
    def colours(self) -> list[tuple[int, ...]]:
        """Of the classes, and last of "unclassified"."""
        return [rgb(colour) for colour in (*class_colours(self.classes), UNCLASSIFIED)]

    @property
    def label_type(self) -> type:
        return np.uint8 if len(self.classes) < 255 else np.uint16

    def categories(self, with_unclassified: bool) -> list[Category]:
        titles = [*self.classes.titles, *[tr("unclassified")] * with_unclassified]
        return list(map(Category, map(int, self.codes), titles, self.colours))

    def tags(self) -> dict[str, str]:
        # JSON, in which any text survives the XML that GDAL keeps its tags in.
        classes = zip(self.classes.codes, self.classes.names, self.classes.titles, class_colours(self.classes))
        listed = [dict(zip(("code", "name", "title", "colour"), entry)) for entry in classes]
        tags = {CLASSES_TAG: json.dumps(listed, ensure_ascii=False), UNCLASSIFIED_TAG: str(self.unclassified)}
        uncropped = " ".join(map(str, self.uncropped or ()))
        origin = {
            TRAINING_TAG: self.digest,
            NETWORK_TAG: self.network,
            FINISHING_TAG: self.finishing,
            UNCROPPED_TAG: uncropped,
        }
        return tags | {name: value for name, value in origin.items() if value}


def write_classes(path: Path, grid: Grid, legend: Legend, rows: Iterable[Array], area: Window) -> int:
    """Write strips of labels that cover the area, and count the unclassified pixels. The rest is no-data."""
    codes, unclassified, top = legend.codes, 0, area.row_off
    with geotiff.create(path, grid, area, legend.dtype, legend.nodata, ["class"], legend.tags()) as dataset:
        if legend.dtype in ("uint8", "uint16"):
            dataset.set_palette(dict(zip(codes.tolist(), legend.colours)))
        for strip in rows:
            coded = np.empty(strip.shape, codes.dtype)
            for part in range(0, len(strip), 16):  # few enough rows for the index to stay in the cache
                codes.take(strip[part : part + 16], out=coded[part : part + 16], mode="clip")
            unclassified += int(np.count_nonzero(strip == len(legend.classes)))
            dataset.write(coded[None], Window(area.col_off, top, area.width, len(strip)))
            top += len(strip)
    write_categories(path, legend.categories(with_unclassified=bool(unclassified)))
    return unclassified


class ClassMap:
    """Any raster of whole numbers, read as classes. `styled` gives titles and colours from a layer's style."""

    def __init__(self, stack: Stack, feedback: Feedback, styled: Classes | None = None) -> None:
        self.stack, self.file = stack, stack.files[0]
        if len(stack.bands) != 1:
            raise InputError(
                "'{name}' has {count} bands, and a class map has one.", name=self.file.title, count=len(stack.bands)
            )
        stored, self._unclassified, palette = self._described()
        categories = self.file.categories(1)
        titles = {category.code: category.title for category in categories if category.title}
        palette.update((category.code, hex_colour(category.colour)) for category in categories if category.colour)
        for described in (stored, styled or Classes()):
            titles.update((code, title) for code, title in zip(described.codes, described.titles) if title != str(code))
            palette.update(zip(described.codes, described.colours))
        names = dict(zip(stored.codes, stored.names))
        reserved = {self._unclassified, *map(float, self.file.nodata[1])}
        codes = tuple(sorted((names.keys() | self._codes_present(feedback)) - reserved))
        self._require_few(len(codes))
        captions = tuple(titles.get(code, str(code)) for code in codes)
        classes = Classes(tuple(names.get(code, str(code)) for code in codes), codes, captions)
        colours = tuple(palette.get(code, default) for code, default in zip(codes, class_colours(classes)))
        legend = self._legend(replace(classes, colours=colours))
        digest, network, finishing = (self.file.tags.get(tag, "") for tag in (TRAINING_TAG, NETWORK_TAG, FINISHING_TAG))
        self.legend = replace(legend, digest=digest, network=network, finishing=finishing, uncropped=self._uncropped())

    @property
    def whole_grid(self) -> Grid:
        """That of the image, which is the map's own unless it was cropped."""
        return self.stack.grid.cropped(self.legend.uncropped or self.stack.grid.window)

    def _uncropped(self) -> Window | None:
        """Other tools copy the tag, also to a resampled map that it no longer holds."""
        numbers = re.fullmatch(r"(-?\d+) (-?\d+) (\d+) (\d+)", self.file.tags.get(UNCROPPED_TAG, ""))
        whole, own = Window(*map(int, numbers.groups())) if numbers else None, self.file.grid.window
        return whole if whole and whole.intersection(own) == own else None

    def _described(self) -> tuple[Classes, int | None, dict[int, str]]:
        """The classes, the code for "unclassified" and the colour table that the file itself holds."""
        tags = self.file.tags
        palette = {code: hex_colour(colour[:3]) for code, colour in self.file.palette.items()}
        if CLASSES_TAG not in tags:
            return Classes(), None, palette
        try:
            listed = json.loads(tags[CLASSES_TAG])
            classes = Classes(*(tuple(entry[key] for entry in listed) for key in ("name", "code", "title", "colour")))
            return classes, int(tags[UNCLASSIFIED_TAG]), palette
        except (ValueError, TypeError, KeyError) as error:
            raise InputError("The class names stored in '{name}' are damaged.", name=self.file.title) from error

    def _codes_present(self, feedback: Feedback) -> set[int]:
        def distinct(block: Block, *_: object) -> Array:
            values = block.values[:, 0][~block.missing[:, 0]] if block.missing.any() else block.values[:, 0]
            changes = values[1:][values[1:] != values[:-1]]  # maps come in runs
            small = values.dtype in (np.uint8, np.uint16)
            return np.union1d(values[:1], np.flatnonzero(np.bincount(changes)) if small else changes)

        codes: set[int] = set()
        for _, present in self.stack.scan([0], distinct, feedback):
            if (present % 1 != 0).any() or (np.abs(present.astype(np.float64)) > LARGEST_CODE).any():
                raise InputError(
                    "'{name}' holds fractions or huge numbers, so it is not a class map.", name=self.file.title
                )
            codes.update(present.astype(np.int64).tolist())
            self._require_few(len(codes) - 1)
        return codes

    def _require_few(self, count: int) -> None:
        if count > limits.CLASSES:
            raise InputError(
                "'{name}' has more than {limit} different values, so it is not a class map.",
                name=self.file.title,
                limit=limits.CLASSES,
            )

    def _legend(self, classes: Classes) -> Legend:
        """With the file's own type and no-data value, if it has one."""
        dtype, nodata = self.file.types[1], self.file.nodata[1]
        if not nodata or nodata[0] % 1 or dtype.name in ("int8", "int64", "uint64") or self.file.units[1] != (1, 0):
            return Legend.of(classes)
        taken, free = {*classes.codes, int(nodata[0])}, self._unclassified
        if free is None:
            free = next((code for code in range(254, -1, -1) if code not in taken), None)
        return Legend.of(classes) if free is None else Legend(classes, dtype.name, int(nodata[0]), free)

    def labels(self, block: Block, *_: object) -> Array:
        values, count = block.values[:, 0], len(self.legend.classes)
        small = values.dtype in (np.uint8, np.uint16)
        keys = np.arange(np.iinfo(values.dtype).max + 1) if small else values
        labels: Array = np.searchsorted(self.legend.classes.codes, keys).astype(self.legend.label_type)
        if self._unclassified is not None:
            labels[keys == self._unclassified] = count
        labels = labels.take(values) if small else labels
        labels[block.missing[:, 0]] = count + 1
        return labels

    def preview(self, side: int) -> Array:
        """(rows, columns, 3): the map in its colours, no larger than `side` pixels either way."""
        area, t = self.stack.area, self.stack.grid.transform
        width, height = math.hypot(t.a, t.d) * area.width, math.hypot(t.b, t.e) * area.height
        rows, columns = (max(round(side * length / max(width, height)), 1) for length in (height, width))
        with self.file.source.open() as dataset:
            codes = dataset.read([1], area, (rows, columns))[..., 0]
        colours = np.array([*self.legend.colours, (255, 255, 255)], np.uint8)
        order = np.argsort(self.legend.codes)
        labels = order[np.searchsorted(self.legend.codes[order], codes).clip(max=len(order) - 1)]
        picture: Array = colours[labels]
        return picture
