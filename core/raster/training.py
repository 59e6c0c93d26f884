"""Labelled rows and the raster under them, joined into training samples."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from ..data import Holdout, Part, Predictors, Samples, Task, require_size
from ..data.labels import Labels
from ..data.observations import joined
from ..data.settings import SampleSettings, ValidationKind
from ..data.table_samples import Ready, SampleSet, finished, usable_rows
from ..data.twins import with_gaps_of
from ..numerics import Ints
from ..runtime import Feedback, InputError
from ..validation.matching import matched
from .band_codes import coded_bands, with_band_codes
from .captions import band_captions
from .collars import Collar
from .footprints import digest_of_places
from .gap_counts import gaps_by_raster, listed
from .masks import Mask
from .reader import PredictorReader
from .reading import Reading
from .sampling import Sampler
from .scenes import FEWEST_PIXELS, remember_scene

LATTICE = 64
STRAYS = 2
TILE_OVERLAP = 0.25


def raster_samples(
    labels: Labels,
    reader: PredictorReader,
    mask: Mask | None,
    settings: SampleSettings,
    ready: Ready,
    feedback: Feedback,
) -> SampleSet:
    """With what the model and the validation need to know of the raster, of which `mask` is to be mapped."""
    rows, bands = usable_rows(labels, settings, feedback), reader.choose()
    if not len(rows.predictors) and all(reader.bands[band][0].is_our_output for band in bands):
        raise InputError(
            "'{name}' is a result of PNN Classifier, and would only give back the classes that it was made from. "
            "Choose the image as the raster.",
            name=reader.files[0].title,
        )
    coded = coded_bands(reader, bands, settings)
    samples = sample_raster(reader, bands, labels.parts, rows, settings, feedback.part(0, 0.8))
    if mask and samples.xy is not None:
        samples = samples[mask.spares(reader.grid.pixel_numbers(samples.xy), feedback)]
    samples = ready(with_band_codes(samples, reader, coded, settings, feedback), feedback)
    labelled = set(rows.rows.tolist())
    digest = labels.digest or digest_of_places([part for part in labels.parts if part.row in labelled], reader.grid)
    # The samples of an extended model have its predictors, which may have been other bands than these.
    known = samples.predictors.band_names == reader.names
    samples = replace(samples, scene=remember_scene(reader, samples.predictors if known else Predictors(), digest))
    if known and not samples.predictors.fields:
        pixels = Reading(reader, samples.predictors).probed()[1]
        pixels = pixels[pixels.valid]
        if len(pixels.values) >= FEWEST_PIXELS and np.ptp(pixels.values, axis=0).any():
            samples = replace(samples, unlabelled=pixels.values.astype(np.float64))
        if not settings.as_given:
            samples = with_gaps_of(samples, pixels, settings.seed, feedback)
    if settings.validation in (ValidationKind.LEAVE_ONE_OUT, ValidationKind.K_FOLD):
        used = list(dict.fromkeys(samples.predictors.bands)) if known else bands
        samples = matched_to_map(samples, reader, used, mask, feedback.part(0.8, 1))
    offered = rows.predictors.with_bands(bands, reader.names)
    return SampleSet(finished(samples, rows, labels, settings, feedback), rows, offered, settings)


def sample_raster(
    reader: PredictorReader,
    bands: Sequence[int],
    parts: Sequence[Part],
    rows: Samples,
    settings: SampleSettings,
    feedback: Feedback,
) -> Samples:
    """A sample for each pixel under the parts of `rows`, with the bands put before the rows' own predictors.

    Each part is an observation, unless the rows are grouped by the user or lend their parts values of their own.
    """
    require_size(0, len(bands) + len(rows.predictors))
    position = {row: place for place, row in enumerate(rows.rows.tolist())}
    parts = [part for part in parts if part.row in position]
    if not parts:
        return rows[np.zeros(len(rows), bool)]
    owners = np.array([position[part.row] for part in parts])
    labels = rows.labels[owners]
    distinct = not len(rows.predictors) and rows.task is not Task.REGRESS
    groups = np.arange(len(parts)) if distinct and not settings.group_field else rows.groups[owners]
    _refuse_tiles(reader)
    _let_labels_overrule(reader, parts, labels, feedback.part(0, 0))
    sampler = Sampler(reader, parts)
    bands = sampler.bands_with_data(bands, settings.keeps_all, feedback.part(0, 0.1))
    pixels = sampler.sample(bands, labels, groups, settings.cap, settings.seed, distinct, feedback.part(0.1, 1))
    samples = rows[owners[pixels.parts]]
    values, xy = np.hstack([pixels.values, samples.values]), reader.grid.centres(pixels.numbers)
    predictors = rows.predictors.with_bands(bands, reader.names)
    captions = dict(enumerate(band_captions(reader.bands)))
    predictors = replace(predictors, nodata=reader.nodata, file_words=reader.file_words, band_captions=captions)
    scene = None if len(rows.predictors) else reader.probed(bands)[1]
    unlabelled = None if scene is None else scene[scene.usable()].with_gaps()
    by_raster = gaps_by_raster(reader, bands, np.isnan(pixels.values))
    if by_raster:
        feedback.note("Samples with gaps, by raster: {counts}.", counts=listed(by_raster))
    holdout = Holdout(joined(groups[pixels.parts], pixels.numbers))
    return replace(samples, values=values, predictors=predictors, holdout=holdout, xy=xy, unlabelled=unlabelled)


def matched_to_map(
    samples: Samples, reader: PredictorReader, bands: Sequence[int], mask: Mask | None, feedback: Feedback
) -> Samples:
    """The samples with a hold-out that keeps them as far apart as the pixels to be mapped lie from them."""
    holdout = matched_holdout(samples, reader, bands, mask, feedback)
    if holdout:
        feedback.note(
            "The samples lie closer together than the raster's pixels lie to them, so validation holds near ones "
            "out together. Labels spread over the whole raster would give a better map."
        )
    return replace(samples, matched=holdout)


def matched_holdout(
    samples: Samples, reader: PredictorReader, bands: Sequence[int], mask: Mask | None, feedback: Feedback
) -> Holdout | None:
    if samples.xy is None or not bands:
        return None
    grid = reader.grid
    pixels = grid.centres(_mapped_pixels(reader, bands, mask, feedback))
    return matched(samples, grid.on_ground(samples.xy), grid.on_ground(pixels), feedback)


def _mapped_pixels(reader: PredictorReader, bands: Sequence[int], mask: Mask | None, feedback: Feedback) -> Ints:
    """An even lattice of them. One is valid if the nearest pixel of the probe is."""
    area = mask.extent if mask else reader.grid.window
    probe, block = reader.probed(bands, None if mask is None else area)
    odd = 2 * np.arange(LATTICE) + 1
    rows, columns = (start + odd * (stop - start) // (2 * LATTICE) for start, stop in area.ranges)
    nearest_rows = np.abs(rows[:, None] - probe.rows).argmin(axis=1)
    nearest_columns = np.abs(columns[:, None] - probe.columns).argmin(axis=1)
    valid = block.usable().reshape(len(probe.rows), -1)[np.ix_(nearest_rows, nearest_columns)]
    numbers: Ints = (rows[:, None] * reader.grid.width + columns)[valid]
    return numbers[mask.holds(numbers, feedback)] if mask else numbers


def _let_labels_overrule(reader: PredictorReader, parts: Sequence[Part], labels: Ints, feedback: Feedback) -> None:
    """What may be fill or a real plain, such as a sea at level 0, is data if most places of a class lie on it.

    In a layer beside the image, where a plain does little harm, a few places are enough.
    """
    points = Sampler(reader, [Part(part.row, part.point) for part in parts])

    def is_real(collar: Collar) -> bool:
        if collar.certain:
            return False
        on_it = np.zeros(len(parts), bool)
        for pixels, inside in points.covered(feedback):
            on_it[inside] = collar.holds(reader.at(collar.bands, pixels).values, collar.bands)
        counts, is_beside = np.bincount(labels, on_it), len(collar.bands) < 3 <= len(reader.bands) - len(collar.bands)
        meant = (counts > 1) | (np.bincount(labels, on_it & [part.closed for part in parts]) > 0)  # a point may stray
        return bool((meant & (2 * counts > np.bincount(labels))).any() or (is_beside and on_it.sum() > STRAYS))

    reader.fill.keep_as_data(is_real)


def _refuse_tiles(reader: PredictorReader) -> None:
    """A tile has the first raster's bands and pixel size, and neither covers much of the other."""
    first = reader.files[0]
    for file in reader.files[1:]:
        is_alike = file.onto and file.names == first.names and file.cells_per_pixel(first.grid) == 1
        if is_alike and max(file.grid.covers(first.grid), first.grid.covers(file.grid)) < TILE_OVERLAP:
            raise InputError(
                "'{name}' lies beside '{first}', and additional rasters add bands, not area. If they are tiles of "
                "one image, merge them first (Raster > Miscellaneous > Build Virtual Raster).",
                name=file.title,
                first=first.title,
            )
