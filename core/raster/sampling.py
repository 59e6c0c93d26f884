"""The pixels under labelled points, lines and polygons. Only the blocks under them are read."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, fields

import numpy as np

from ..data import Part, note_cap, note_constant, require_size, spread
from ..numerics import Array, Floats, Ints, rank_within, shuffle_keys
from ..runtime import Feedback, InputError, listing, localized, tr, worded
from .captions import band_captions
from .footprints import Footprints, Pins
from .stack import Block, Stack

WINDOW_PIXELS = 2**16


@dataclass(frozen=True)
class Pixels:
    numbers: Ints  # (n,) in the grid
    parts: Ints  # (n,) the part that each lies under
    values: Floats  # (n, bands), with NaN for gaps

    def __getitem__(self, kept: Array) -> Pixels:
        return Pixels(*(getattr(self, field.name)[kept] for field in fields(self)))

    @staticmethod
    def join(some: Sequence[Pixels]) -> Pixels:
        return Pixels(*(np.concatenate([getattr(one, field.name) for one in some]) for field in fields(Pixels)))


class Sampler:
    def __init__(self, stack: Stack, parts: Sequence[Part]) -> None:
        self.stack, self.parts = stack, parts
        self.footprints = Footprints(parts, stack.grid)

    def covered(self, feedback: Feedback) -> Iterator[tuple[Ints, Ints]]:
        """Window by window, the covered pixels and their parts."""
        # Blocks are taken one by one where they are large enough, so that none is read in vain.
        windows = self.stack.grid.windows(self.stack.block, WINDOW_PIXELS)
        for window, _ in feedback.each(self.footprints.reached(windows)):
            pixels, parts = self.footprints.in_window(window, feedback)
            if len(pixels):
                yield pixels, parts

    def bands_with_data(self, bands: Sequence[int], keeps_all: bool, feedback: Feedback) -> list[int]:
        """Those of the bands that vary under the samples, unless it `keeps_all`."""
        low, high, touched = np.full(len(bands), np.inf), np.full(len(bands), -np.inf), False
        for pixels, _ in self.covered(feedback):
            block, touched = self.stack.at(bands, pixels), True
            low = np.minimum(low, np.where(block.missing, np.inf, block.values).min(axis=0))
            high = np.maximum(high, np.where(block.missing, -np.inf, block.values).max(axis=0))
            if (low < high).all():
                break
        if not touched:
            raise self.all_outside()
        seen, titles = low <= high, band_captions(self.stack.bands)
        alive = [band for band, kept in zip(bands, seen) if kept]
        for file in {self.stack.bands[band][0]: None for band in bands}:
            if all(self.stack.bands[band][0] is not file for band in alive):
                text = tr(
                    "The raster '{name}' has only no-data, fill or cloud under the samples, or misses them.",
                    name=file.title,
                )
                if not (alive and file.grid.covers(self.stack.grid)):
                    raise InputError(worded(text))
                feedback.note(worded(text))  # one date may well be all cloud
        if keeps_all:
            return list(bands)
        if not seen.all():
            empty = listing((titles[band] for band in bands if band not in alive), 20)
            feedback.note("Bands left out because they are no-data under every sample: {names}.", names=empty)
        varied = [band for band, kept in zip(bands, low < high) if kept] or alive
        note_constant([titles[band] for band in alive if band not in varied], feedback)
        return varied

    def all_outside(self) -> InputError:
        grid, (x, y) = self.stack.grid, self.parts[0].point
        (x0, y0), (x1, y1) = grid.to_map(0, 0), grid.to_map(grid.width, grid.height)
        return InputError(
            "Every feature lies outside the raster '{name}'. The first is at "
            "{point}, and the raster spans {start} to {end}. "
            "Check the CRS of both; for a table of coordinates, set XY_CRS and check that x and y are not swapped.",
            name=self.stack.files[0].title,
            point=_point(x, y),
            start=_point(x0, y0),
            end=_point(x1, y1),
        )

    def sample(
        self, bands: Sequence[int], labels: Ints, groups: Ints, cap: int, seed: int, distinct: bool, feedback: Feedback
    ) -> Pixels:
        """The valid pixels in the order of the grid, at most `cap` of a class. `labels` and `groups` go by part.

        If `distinct`, a pixel is taken once, or not at all if its classes conflict. Otherwise the parts
        differ in more than their pixels, and each keeps its own.
        """
        counts: Counter[str] = Counter()
        inside, useful = np.zeros((2, len(self.parts)), bool)
        batches = [Pixels(np.empty(0, np.int64), np.empty(0, np.int64), np.empty((0, len(bands))))]
        held = room = 0

        def thinned(some: Sequence[Pixels]) -> Pixels:
            merged = Pixels.join(some)
            keys = shuffle_keys(merged.numbers, seed)
            return merged[spread(labels[merged.parts], groups[merged.parts], keys, cap or len(keys))]

        for pixels, parts in self.covered(feedback):
            inside[parts] = True
            block = self.stack.at(bands, pixels)
            usable = block.usable()
            kept = np.flatnonzero(usable)
            fill, hidden = int(block.fill[~usable].sum()), int(block.hidden[~usable].sum())
            counts.update(missing=len(pixels) - len(kept) - fill - hidden, fill=fill, hidden=hidden)
            if distinct:
                kept = kept[once_each(pixels[kept], labels[parts[kept]], counts)]
            counts["valid"] += len(kept)
            useful[parts[kept]] = True
            owners = groups[parts[kept]] * (labels.max() + 1) + labels[parts[kept]]
            kept = kept[_least_keys(owners, shuffle_keys(pixels[kept], seed), cap)]
            batches.append(Pixels(pixels[kept], parts[kept], block[kept].with_gaps()))
            held += len(kept)
            # What the cap drops now it would drop at the end too, so memory stays bounded.
            if held > 2 * room + 2**14:
                batches = [thinned(batches)]
                held = room = len(batches[0].numbers)
                require_size(held, len(bands))
        merged = thinned(batches)
        note_left_out(counts, int((~inside).sum()), feedback)
        emptied = sum(bool(self.parts[part].rings) for part in np.flatnonzero(inside & ~useful).tolist())
        feedback.tally("Lines or polygons that are left without a pixel: {count}.", emptied)
        note_cap(counts["valid"] - len(merged.numbers), cap, feedback)
        return merged[np.lexsort((merged.parts, merged.numbers))]


def blocks_under(stack: Stack, bands: Sequence[int], pixels: Ints, feedback: Feedback) -> Iterator[tuple[Ints, Block]]:
    """Window by window: which of the pixels lie there, and their values. -1 is outside the raster."""
    pins = Pins(pixels, stack.grid)
    for window, _ in feedback.each(stack.grid.windows(stack.block, WINDOW_PIXELS)):
        if len(inside := pins.in_window(window)):
            yield inside, stack.at(bands, pixels[inside])


def once_each(pixels: Ints, labels: Ints, counts: Counter[str]) -> Ints:
    """One of the entries of each pixel whose entries agree on the class."""
    if (np.diff(pixels) > 0).all():
        return np.arange(len(pixels))
    _, first, member = np.unique(pixels, return_index=True, return_inverse=True)
    conflict = np.bincount(member, labels != labels[first][member]) > 0
    counts["conflict"] += int(conflict[member].sum())
    counts["repeated"] += int((~conflict[member]).sum() - (~conflict).sum())
    return first[~conflict]


def _least_keys(owners: Ints, keys: Array, cap: int) -> Array:
    """Each owner's `cap` least keys: all that `spread` could ever choose."""
    if not cap or len(keys) <= cap:
        return np.arange(len(keys))
    if (owners == owners[0]).all():  # the inside of a large polygon, which is not worth a sort
        return np.argpartition(keys, cap)[:cap]
    return np.flatnonzero(rank_within(owners, keys) < cap)


def note_left_out(counts: Counter[str], outside: int, feedback: Feedback) -> None:
    feedback.tally("Points, lines or polygons left out because they lie outside the raster: {count}.", outside)
    feedback.tally("Samples left out because their pixel is no-data: {count}.", counts["missing"])
    feedback.tally("Samples left out because they lie on fill: {count}.", counts["fill"])
    feedback.tally("Samples left out because a quality band hides their pixel: {count}.", counts["hidden"])
    feedback.tally(
        "Samples left out because their pixel is labelled with conflicting classes: {count}.", counts["conflict"]
    )
    feedback.tally(
        "Samples left out because their pixel is already a sample of the same class: {count}.", counts["repeated"]
    )


def _point(x: float, y: float) -> str:
    return f"({localized(x, '.8g')}; {localized(y, '.8g')})"
