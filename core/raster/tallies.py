"""A map laid on its reference, window by window: where they agree, and how often each pair of classes occurs."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Protocol

import numpy as np

from ..data import NO_CLASS
from ..numerics import Array, Ints, renumber
from ..runtime import Feedback
from .classmap import ClassMap
from .footprints import digest_of_places
from .label_raster import LabelRaster
from .patches import Patches, PatchStrip
from .reference import Reference
from .sampling import Sampler, note_left_out, once_each
from .window import Window

UNCLASSIFIED, UNKNOWN = 2, 3  # the labels of the disagreement raster after "agrees" and "disagrees"
# Beyond so many entries, finished patches are dealt into so many lots, which vary as much as they do.
MOST_ENTRIES, LOTS = 2**17, 2**12
LONE_SHARE = 0.9  # of a raster's pixels are patches of their own if they were random points


@dataclass(frozen=True)
class Tally:
    """How many pixels of each observation have each class on the map."""

    truth: Ints
    mapped: Ints  # after the map's classes come "unclassified" and no-data
    groups: Ints
    counts: Ints
    of_points: bool
    digest: str  # of the reference, as a map has it of the samples that it was trained on


class Tallier(Protocol):
    def verdicts(self, feedback: Feedback) -> Iterator[tuple[Window, Array]]:
        """The labels of the disagreement raster, in windows that cover the map row by row."""

    def tally(self, feedback: Feedback) -> Tally:
        """Once the verdicts have passed."""


def tallier_of(classmap: ClassMap, reference: Reference, relabel: Ints) -> Tallier:
    """`relabel` gives the label to be judged for each of the map's."""
    if reference.raster:
        return PatchTallier(classmap, reference, relabel, reference.raster)
    return PartTallier(classmap, reference, relabel)


def _verdicts(truth: Array, mapped: Array, count: int) -> Array:
    verdicts: Array = np.where(mapped >= count, mapped - count + UNCLASSIFIED, mapped != truth)
    return verdicts


class PartTallier:
    """Each point, line or polygon is an observation, and all that lies outside them is another."""

    def __init__(self, classmap: ClassMap, reference: Reference, relabel: Ints) -> None:
        self._map, self._relabel, self._count = classmap, relabel, int(relabel[-2])
        self._sampler, self._truth = Sampler(classmap.stack, reference.parts), reference.truth
        self._points_only = not any(part.rings for part in reference.parts)
        self._pairs, self._dropped = Counter[int](), Counter[str]()  # a pair is a part and a map label, as one number
        self._inside = np.zeros(len(self._truth), bool)

    def verdicts(self, feedback: Feedback) -> Iterator[tuple[Window, Array]]:
        truth, width = self._truth, self._map.stack.grid.width
        for window, labels in self._map.stack.scan([0], self._map.labels, feedback):
            pixels, parts = self._sampler.footprints.in_window(window, feedback)
            places = (pixels // width - window.row_off) * window.width + pixels % width - window.col_off
            self._inside[parts] = True
            rest = np.setdiff1d(np.arange(len(labels) * (truth[-1] != NO_CLASS)), places)
            if not self._points_only:  # overlaps must not count twice, whereas every point is one draw
                kept = once_each(pixels, truth[parts], self._dropped)
                places, parts = places[kept], parts[kept]
            places, parts = np.append(places, rest), np.append(parts, np.full(len(rest), len(truth) - 1))
            mapped = self._relabel[labels[places]]
            pairs, repeats = np.unique(parts * (self._count + 2) + mapped, return_counts=True)
            self._pairs.update(dict(zip(pairs.tolist(), repeats.tolist())))
            verdicts = np.full(len(labels), UNKNOWN, np.uint8)
            verdicts[places] = _verdicts(truth[parts], mapped, self._count)
            yield window, verdicts

    def tally(self, feedback: Feedback) -> Tally:
        if not self._inside.any():
            raise self._sampler.all_outside()
        note_left_out(self._dropped, int((~self._inside[:-1]).sum()), feedback)
        parts, mapped = np.divmod(np.array(list(self._pairs), np.int64), self._count + 2)
        counts = np.array(list(self._pairs.values()), np.int64)
        digest = digest_of_places(self._sampler.parts, self._map.whole_grid)
        return Tally(self._truth[parts], mapped, parts, counts, self._points_only, digest)


class PatchTallier:
    """Each connected patch of a raster is an observation. The raster lies on the map's `whole_grid`."""

    def __init__(self, classmap: ClassMap, reference: Reference, relabel: Ints, raster: LabelRaster) -> None:
        self._map, self._relabel, self._count, self._raster = classmap, relabel, int(relabel[-2]), raster
        self._truth, self._patches = reference.truth, Patches(raster.grid.width, raster.blank)
        self._frame = classmap.stack.grid.window.within(classmap.legend.uncropped or classmap.stack.grid.window)
        # An entry is a patch, its label and a label of the map.
        self._shape = len(self._truth), self._count + 2
        self._groups, self._pairs, self._counts = np.empty((3, 0), np.int64)

    def verdicts(self, feedback: Feedback) -> Iterator[tuple[Window, Array]]:
        for window, labels, mapped in self._raster.each_strip(self._read, feedback):
            strip, shared = self._patches.add(labels), window.intersection(self._frame)
            self._follow(strip)
            if shared.height:
                runs = strip.runs.reshape(labels.shape)[shared.slices_within(window)].ravel()
                # Pixels that are alike come in stretches, and these are far fewer.
                starts = np.flatnonzero(np.diff(runs, prepend=-1) | np.diff(mapped, prepend=-1))
                runs, mapped, lengths = runs[starts], self._relabel[mapped[starts]], np.diff(starts, append=len(runs))
                truth = self._truth[strip.labels[runs]]
                known = truth != NO_CLASS
                pairs = np.ravel_multi_index((strip.labels[runs], mapped), self._shape)
                self._add(strip.patches[runs[known]], pairs[known], lengths[known])
                verdicts = np.where(known, _verdicts(truth, mapped, self._count), UNKNOWN).astype(np.uint8)
                yield shared.within(self._frame), verdicts.repeat(lengths)

    def _read(self, window: Window) -> tuple[Window, Array, Array]:
        own = window.intersection(self._frame).within(self._frame)
        mapped = self._map.labels(self._map.stack.read([0], own)) if own.height else np.empty(0)
        return window, self._raster.labels(window), mapped.astype(np.int32)

    def _follow(self, strip: PatchStrip) -> None:
        goes_on, runs = strip.follow(self._groups)
        self._groups[goes_on] = strip.patches[runs]
        if len(self._groups) > MOST_ENTRIES:
            self._groups[~goes_on] = self._groups[~goes_on] % LOTS - LOTS  # below the number of any patch

    def _add(self, groups: Ints, pairs: Ints, counts: Ints) -> None:
        size = self._shape[0] * self._shape[1]
        keys = np.append(self._groups, groups) * size + np.append(self._pairs, pairs)
        entries, entry = np.unique(keys, return_inverse=True)
        self._groups, self._pairs = np.divmod(entries, size)
        self._counts = np.bincount(entry, np.append(self._counts, counts)).astype(np.int64)

    def tally(self, feedback: Feedback) -> Tally:
        if not len(self._groups):
            raise self._raster.nothing_labelled()
        (labels, mapped), groups = np.divmod(self._pairs, self._shape[1]), renumber(self._groups)
        of_points = bool(groups.max() + 1 >= LONE_SHARE * self._counts.sum())
        return Tally(self._truth[labels], mapped, groups, self._counts, of_points, self._patches.digest)
