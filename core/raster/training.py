"""Labelled rows and the raster under them, joined into training samples."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace

import numpy as np
from rasterio.windows import Window

from ..arrays import Ints
from ..errors import InputError
from ..feedback import Feedback
from ..geometry import Part
from ..holdout import Holdout
from ..i18n import tr
from ..observations import joined
from ..samples import Samples, require_size
from ..validation.matching import matched
from .collars import Collar
from .predictors import Predictors
from .sampling import Sampler
from .shapes import Footprints

LATTICE = 64
STRAYS = 2
TILE_OVERLAP = 0.25


def sample_raster(
    stack: Predictors,
    bands: Sequence[int],
    parts: Sequence[Part],
    rows: Samples,
    grouped: bool,
    cap: int,
    seed: int,
    feedback: Feedback,
) -> Samples:
    """A sample for each pixel under the parts of `rows`, with the bands put before the rows' own features.

    Each part is an observation, unless the rows are `grouped` by the user or lend their parts values of their own.
    """
    require_size(0, len(bands) + len(rows.features))
    position = {row: place for place, row in enumerate(rows.rows.tolist())}
    parts = [part for part in parts if part.row in position]
    if not parts:
        return rows[np.zeros(len(rows), bool)]
    owners = np.array([position[part.row] for part in parts])
    distinct = not len(rows.features) and rows.targets is None
    groups = np.arange(len(parts)) if distinct and not grouped else rows.groups[owners]
    _refuse_tiles(stack)
    _let_labels_overrule(stack, parts, rows.labels[owners], feedback.part(0, 0))
    sampler = Sampler(stack, parts)
    bands = sampler.bands_with_data(bands, feedback.part(0, 0.1))
    pixels = sampler.sample(bands, rows.labels[owners], groups, cap, seed, distinct, feedback.part(0.1, 1))
    samples = rows[owners[pixels.parts]]
    return replace(
        samples,
        values=np.hstack([pixels.values, samples.values]),
        features=replace(
            rows.features, band_names=stack.names, bands=tuple(bands), nodata=stack.nodata, file_words=stack.file_words
        ),
        holdout=Holdout(joined(groups[pixels.parts], pixels.numbers)),
        xy=stack.grid.centres(pixels.numbers),
    )


def matched_to_map(
    samples: Samples, stack: Predictors, bands: Sequence[int], mask: Sequence[Part] | None, feedback: Feedback
) -> Samples:
    """The samples with a check that holds them as far apart as the pixels to be mapped lie from them."""
    if samples.xy is None or not bands:
        return samples
    grid = stack.grid
    pixels = grid.centres(_mapped_pixels(stack, bands, mask))
    holdout = matched(samples, grid.on_ground(samples.xy), grid.on_ground(pixels), feedback)
    if holdout:
        feedback.note(
            tr(
                "The samples lie closer together than the raster's pixels lie to them, so the check holds near ones "
                "out together. Labels spread over the whole raster would give a better map."
            )
        )
    return replace(samples, matched=holdout)


def _mapped_pixels(stack: Predictors, bands: Sequence[int], mask: Sequence[Part] | None) -> Ints:
    """An even lattice of them. One is valid if the nearest pixel of the probe is."""
    footprints = None if mask is None else Footprints(mask, stack.grid)
    area = stack.grid.window if footprints is None else footprints.bounds()
    if not area.width * area.height:
        return np.empty(0, np.int64)
    probe, block = stack.probed(bands, None if mask is None else area)
    rows, columns = (
        start + (2 * np.arange(LATTICE) + 1) * (stop - start) // (2 * LATTICE) for start, stop in area.toranges()
    )
    nearest = [
        np.abs(own[:, None] - lines).argmin(axis=1) for own, lines in ((rows, probe.rows), (columns, probe.columns))
    ]
    valid = block.valid().reshape(len(probe.rows), -1)[np.ix_(*nearest)]
    if footprints:
        valid &= [footprints.mask(Window(0, int(row), stack.grid.width, 1))[columns] for row in rows]
    numbers: Ints = (rows[:, None] * stack.grid.width + columns)[valid]
    return numbers


def _let_labels_overrule(stack: Predictors, parts: Sequence[Part], labels: Ints, feedback: Feedback) -> None:
    """What may be fill or a real plain, such as a sea at level 0, is data if most places of a class lie on it.

    In a layer beside the image, where a plain does little harm, a few places are enough.
    """
    points = Sampler(stack, [Part(part.row, part.point) for part in parts])

    def is_real(collar: Collar) -> bool:
        if collar.certain:
            return False
        on_it = np.zeros(len(parts), bool)
        for pixels, found in points.covered(feedback):
            on_it[found] = collar.holds(points.read(collar.bands, pixels).values, collar.bands)
        counts, is_beside = np.bincount(labels, on_it), len(collar.bands) < 3 <= len(stack.bands) - len(collar.bands)
        return bool(((counts > 1) & (2 * counts > np.bincount(labels))).any() or (is_beside and on_it.sum() > STRAYS))

    stack.keep_as_data(is_real)


def _refuse_tiles(stack: Predictors) -> None:
    """A tile has the first raster's bands and pixel size, and neither covers much of the other."""
    first = stack.files[0]
    for file in stack.files[1:]:
        is_alike = file.onto and file.names == first.names and file.cells_per_pixel(first.grid) == 1
        if is_alike and max(file.grid.covers(first.grid), first.grid.covers(file.grid)) < TILE_OVERLAP:
            raise InputError(
                tr(
                    "'{name}' lies beside '{first}', and further rasters add bands, not area. If they are tiles "
                    "of one image, merge them first (Raster > Miscellaneous > Build Virtual Raster).",
                    name=file.source.title,
                    first=first.source.title,
                )
            )
