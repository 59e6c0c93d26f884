"""A label raster as labelled points, each with its observation. From there on they are sampled as any others.

However large the raster is, only some ten thousand of its pixels are held. The cap per class then chooses among them.
"""

from __future__ import annotations

from dataclasses import dataclass, fields, replace

import numpy as np

from ..data import Part, Samples, Stream, Table, read_labels, require_size
from ..data.labels import FieldLegend, Labels
from ..data.tables import Row
from ..numerics import Array, Floats, Ints, rank_within, renumber, shuffle_keys
from ..runtime import Feedback, InputError
from .label_raster import LabelRaster
from .masks import Mask
from .patches import Patches, PatchStrip
from .reader import PredictorReader
from .reading import Reading
from .sampling import blocks_under

CLASS_FIELD, NAME_FIELD, GROUP_FIELD = "class", "class_name", "patch"
POOL = 30_000  # pixels of all classes, drawn in each of two ways
SPARE = 2  # and at least so many times the cap, since the image may have no data under some
BLOCK = 16  # pixels along a side of the blocks that a huge patch is cut into
# A patch is huge if it has more pixels than the least, and this share of its class or so many times its usual patch.
LEAST_HUGE, HUGE_SHARE, HUGE_FACTOR = 2 * BLOCK**2, 2 / 3, 30


@dataclass(frozen=True)
class Drawn:
    pixels: Ints  # (n,) their numbers in the grid
    labels: Array
    patches: Ints
    sizes: Ints  # of their patches
    waits: Floats  # (n, 2): the least of each class are drawn. One gives all pixels the same chance, one all patches

    def __getitem__(self, kept: Array) -> Drawn:
        return Drawn(*(getattr(self, field.name)[kept] for field in fields(self)))

    def __add__(self, other: Drawn) -> Drawn:
        return Drawn(*(np.concatenate([getattr(some, field.name) for some in (self, other)]) for field in fields(self)))


class LabelDraw:
    """`cap` is that of the samples of a class, or 0 for all."""

    def __init__(self, raster: LabelRaster, mask: Mask | None, cap: int, seed: int, feedback: Feedback) -> None:
        self._raster, self._patches = raster, Patches(raster.grid.width, raster.blank)
        totals, none = np.zeros(raster.blank + 1, np.int64), np.empty(0, np.int64)
        drawn = Drawn(none, none, none, none, np.empty((0, 2)))
        most = max(POOL // len(raster.classes), SPARE * cap) if cap else raster.grid.cells
        # What waits longer than these has been overtaken by enough others of its class. The blank is never drawn.
        longest = np.vstack([np.full((raster.blank, 2), np.inf), [-1, -1]])
        for labels in raster.each_strip(raster.labels, feedback):
            strip = self._patches.add(labels)
            totals += np.bincount(labels.ravel(), minlength=len(totals))
            drawn = _thinned(_followed(drawn, strip) + _candidates(strip, longest, seed), most, longest)
            require_size(len(drawn.pixels) // (2 * SPARE), 1)
        self._totals = totals[:-1]
        if not len(drawn.pixels):
            raise raster.nothing_labelled()
        if len(drawn.pixels) < self._totals.sum():
            feedback.note(
                "Of the {total} pixels that '{name}' labels, {count} were drawn from all over its patches. The samples "
                "are chosen among these, and the other counts are of these.",
                total=int(self._totals.sum()),
                name=raster.file.title,
                count=len(drawn.pixels),
            )
        self._drawn = drawn = drawn[mask.spares(drawn.pixels, feedback)] if mask else drawn
        if not len(drawn.pixels):
            raise InputError("The mask hides all that '{name}' labels.", name=raster.file.title)
        self._groups = _observations(drawn, self._totals, raster.grid.width, raster.file.title, feedback)
        # The pixels that each stands for. Those that were drawn for the sake of small patches alone stand for none.
        by_pixel = drawn.waits[:, 0] <= longest[drawn.labels, 0]
        self._areas = by_pixel * np.maximum(self._totals / most, 1)[drawn.labels]

    def labels(self, feedback: Feedback) -> Labels:
        """With the fields CLASS_FIELD and GROUP_FIELD."""
        classes, drawn = self._raster.classes, self._drawn
        # A map of ours has its names in the order of their codes, unless it was edited.
        in_order = (np.diff(read_labels(classes.names, CLASS_FIELD, Feedback(), keep_case=True)[1]) > 0).all()
        values = classes.values if in_order else classes.codes
        columns = {CLASS_FIELD: np.array(values, object)[drawn.labels]}
        if classes.titles != tuple(map(str, values)):
            columns[NAME_FIELD] = np.array(classes.titles, object)[drawn.labels]
        rows: Stream[Row] = Stream.held(zip(*columns.values(), (self._groups + 1).tolist()), feedback)
        return Labels(
            Table(self._raster.file.title, [*columns, GROUP_FIELD], rows),
            legend=FieldLegend(list(zip(values, classes.titles, classes.colours))),
            parts=[Part(row, (x, y)) for row, (x, y) in enumerate(self._raster.grid.centres(drawn.pixels).tolist())],
            digest=self._patches.digest,
        )

    def with_codes(self, samples: Samples) -> Samples:
        """Names are numbered anew where a class is missing, and a new map is to have the codes of the old."""
        codes = dict(zip(self._raster.classes.names, self._raster.classes.codes))
        if not codes.keys() >= set(names := samples.classes.names):  # an extended model has classes of its own
            return samples
        return replace(samples, classes=replace(samples.classes, codes=tuple(map(codes.__getitem__, names))))

    def weighted(self, samples: Samples, reader: PredictorReader, feedback: Feedback) -> Samples:
        """If the labels are a whole map, with the area that each sample stands for.

        The cap favours rare classes and small patches, so a plain share of right answers would wrong the new map.
        """
        if not self._patches.are_a_map:
            return samples
        drawn, areas = self._drawn, np.zeros(len(self._areas))
        for rows, block in blocks_under(reader, Reading(reader, samples.predictors).bands, drawn.pixels, feedback):
            areas[rows] = self._areas[rows] * block.usable()
        # An observation's area is shared among its samples, and that of one without any among all of its class.
        groups, labels = self._groups[samples.rows], drawn.labels[samples.rows]
        own = np.bincount(self._groups, areas)
        unsampled = np.bincount(drawn.labels, areas * ~np.isin(self._groups, groups))
        shares = own[groups] / np.bincount(groups)[groups] + unsampled[labels] / np.bincount(labels)[labels]
        feedback.note(
            "The labels are a whole map, so the accuracy is weighted by the area that each sample stands for."
        )
        return replace(samples, areas=np.maximum(shares, 1))


def _candidates(strip: PatchStrip, longest: Floats, seed: int) -> Drawn:
    """By the keys that the cap goes by, so that a raster of polygons gives the samples that the polygons give."""
    limits = np.maximum(longest[strip.labels, 0], longest[strip.labels, 1] / np.maximum(strip.sizes, 1))
    places = np.flatnonzero((limits > 0)[strip.runs])
    keys = shuffle_keys(strip.first + places, seed) / 2.0**64
    kept = keys <= limits[strip.runs[places]]
    runs, keys = strip.runs[places[kept]], keys[kept]
    waits = np.column_stack([keys, keys * strip.sizes[runs]])
    return Drawn(strip.first + places[kept], strip.labels[runs], strip.patches[runs], strip.sizes[runs], waits)


def _followed(drawn: Drawn, strip: PatchStrip) -> Drawn:
    goes_on, runs = strip.follow(drawn.patches)
    drawn.patches[goes_on], drawn.sizes[goes_on] = strip.patches[runs], strip.sizes[runs]
    return drawn


def _thinned(drawn: Drawn, most: int, longest: Floats) -> Drawn:
    """The first of each class in either way. It lowers the `longest` waits to theirs."""
    kept = np.zeros(len(drawn.pixels), bool)
    for way, waits in enumerate(drawn.waits.T):
        ranks = rank_within(drawn.labels, waits)
        longest[drawn.labels[ranks == most - 1], way] = waits[ranks == most - 1]
        kept |= ranks < most
    return drawn[kept]


def _observations(drawn: Drawn, totals: Ints, width: int, title: str, feedback: Feedback) -> Ints:
    """Each patch is one, unless it is huge.

    Held out whole, that would leave nothing of its class to learn from. And it would get no more samples than a speck.
    """
    _, first, member = np.unique(drawn.patches, return_index=True, return_inverse=True)
    labels, sizes = drawn.labels[first], drawn.sizes[first]
    usual = np.zeros(len(totals))
    for label in np.unique(labels):
        usual[label] = np.median(sizes[labels == label])
    huge = sizes > np.maximum(LEAST_HUGE, np.minimum(HUGE_SHARE * totals, HUGE_FACTOR * usual))[labels]
    feedback.tally(
        "Huge patches of '{name}' that were cut into blocks of {side} × {side} pixels, each of which is one "
        "observation: {count}.",
        huge.sum(),
        name=title,
        side=BLOCK,
    )
    rows, columns = np.divmod(drawn.pixels, width)
    blocks = renumber(huge[member] * (1 + rows // BLOCK * width + columns // BLOCK))
    return renumber(member * len(blocks) + blocks)
