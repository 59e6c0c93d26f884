"""Labelled rows and the raster under them, joined into training samples."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from ..arrays import Ints
from ..feedback import Feedback
from ..geometry import Part
from ..holdout import Holdout
from ..i18n import tr
from ..samples import Samples, require_size
from .sampling import Sampler
from .stack import Stack


def sample_raster(
    stack: Stack,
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
    sampler = Sampler(stack, parts)
    bands = sampler.bands_with_data(bands, feedback.part(0, 0.1))
    pixels = sampler.sample(bands, rows.labels[owners], groups, cap, seed, distinct, feedback.part(0.1, 1))
    if pixels.fill.any():
        feedback.note(
            tr(
                "Samples that are 0 in every band: {count}. Such pixels are therefore classified, "
                "not taken as fill. If they are fill, set NODATA to 0.",
                count=int(pixels.fill.sum()),
            )
        )
    samples = rows[owners[pixels.parts]]
    return replace(
        samples,
        values=np.hstack([pixels.values, samples.values]),
        features=replace(
            rows.features,
            band_names=stack.names,
            bands=tuple(bands),
            nodata=stack.nodata,
            zero_is_data=bool(pixels.fill.any()),
        ),
        holdout=Holdout(_joined_by_pixel(groups[pixels.parts], pixels.numbers)),
        xy=stack.grid.centres(pixels.numbers),
    )


def _joined_by_pixel(groups: Ints, pixels: Ints) -> Ints:
    """Observations that share a pixel become one. `pixels` are sorted."""
    shared = np.flatnonzero(np.diff(pixels) == 0)
    if not len(shared):
        return groups
    from scipy.sparse import coo_matrix
    from scipy.sparse.csgraph import connected_components

    links = coo_matrix((np.ones(len(shared)), (groups[shared], groups[shared + 1])), (groups.max() + 1,) * 2)
    joined: Ints = connected_components(links, directed=False)[1][groups].astype(np.int64)
    return joined
