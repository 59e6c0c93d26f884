"""A raster beside the scene that a model was trained on: found alike, brought into line, or refused."""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np

from ..data import Predictors, Scene
from ..model import Model
from ..model.shift import PIXELS, SLIGHT, STRANGE, Cloud, Shift, some
from ..numerics import Bools, Floats, Scaling
from ..runtime import Feedback, InputError, listing, localized
from .reader import PredictorReader
from .reading import Reading
from .settings import SceneMatch

FEWEST_PIXELS = 30
MUCH_NOVELTY = 0.2


def drawn_pixels(reading: Reading) -> Floats:
    return some(reading.glance(), PIXELS)


def remember_scene(reader: PredictorReader, predictors: Predictors, digest: str) -> Scene:
    """Of the used bands, those of an image."""
    reading = Reading(reader, predictors.at(range(len(predictors.bands))))  # which takes its categories for no image
    bands = [place for place, band in enumerate(predictors.bands) if band in reader.imagery]
    pixels = drawn_pixels(reading)[:, bands] if bands else np.empty(0)
    if len(pixels) < FEWEST_PIXELS:
        return Scene(digest=digest)
    return Scene(tuple(bands), pixels[np.lexsort(pixels.T)], digest)


def match_scene(
    model: Model,
    reader: PredictorReader,
    match: SceneMatch,
    check_scale: bool,
    feedback: Feedback,
    given: Bools | None = None,
) -> None:
    """Probe once, before any pixel is answered. A shift is set in the reader, which has the predictors `given`."""
    given = np.ones(len(model.predictors), bool) if given is None else given
    reading, samples = Reading(reader, model.predictors.only(given)), model.novelty.samples[:, given]
    reader.fill.keep_as_data(lambda collar: not collar.picture and bool(collar.holds(samples, reading.places).any()))
    strange = match is not SceneMatch.NEVER and _correct(model, reading, match is SceneMatch.ALWAYS, feedback)
    if given.all():
        pixels = drawn_pixels(reading)
        if check_scale and len(pixels):
            model.novelty.require_scale(pixels, model.predictors)
        note_novelty(model, pixels, feedback)
    if (context := model.network.context) and not context.suits(reader.grid.pixel_size):
        feedback.note(
            "The model learned the surroundings of pixels of size {trained}, and these have {size}. Each pixel is "
            "classified alone, which is less accurate. Train on this raster, or resample it.",
            trained=localized(context.pixel_size),
            size=localized(reader.grid.pixel_size),
        )
    if strange:
        feedback.note(
            "The raster is unlike the one that the model knows, and was not corrected. If it shows like land in "
            "other light, set MATCH_SCENE to 'Always'. Otherwise train on this raster."
        )


def note_novelty(model: Model, pixels: Floats, feedback: Feedback) -> None:
    """If much of the raster is unlike all samples, which the accuracy says nothing of."""
    share = np.count_nonzero(model.novelty(pixels, feedback.part(0, 0)) > 1) / max(len(pixels), 1)
    if share > MUCH_NOVELTY:
        feedback.note(
            "About {share} % of the pixels are unlike all samples. Their classes are guesses, for which the "
            "accuracy does not hold. The novelty raster shows where to add labels.",
            share=round(100 * share),
        )


def _correct(model: Model, reading: Reading, always: bool, feedback: Feedback) -> bool:
    """Whether the raster is left strange. A model without a scene is compared by its samples, and changed if asked."""
    scene, reader, bands = model.scene, reading.reader, reading.places
    plain = [place for place in range(len(model.predictors.bands)) if model.predictors.terms[place].is_plain]
    if not scene.bands and plain and (always or model.predictors.verbatim):
        scene = Scene(tuple(plain), model.novelty.samples[:, plain])
    pixels = reading.glance()[:, list(scene.bands)]
    if len(pixels) < FEWEST_PIXELS or not scene.bands:
        return False
    cloud, places = Cloud(scene.pixels), [bands[predictor] for predictor in scene.bands]
    misfit = cloud.misfit(pixels)
    # In a single band, a shift cannot be told from other covers.
    if len(model.scene.bands) < 2 and not always:
        return misfit.stray > STRANGE
    correction = cloud.rescaling(pixels)
    if correction is None and (always or misfit.total > SLIGHT):
        feedback.check()
        shift = cloud.shift(pixels)
        trained_names = (model.predictors.band_names[model.predictors.bands[predictor]] for predictor in scene.bands)
        if not (always or (all(trained_names) and all(reader.names[place] for place in places))):
            _require_order(cloud, pixels, shift, places)
        correction = shift.correction if always or shift.is_clear else None
    if correction is None:
        return misfit.stray > STRANGE
    reader.corrections = dict(zip(places, zip(correction.offset, correction.factor)))
    _note(correction, pixels, [model.predictors.captions[predictor] for predictor in scene.bands], feedback)
    return False


def _require_order(cloud: Cloud, pixels: Floats, shift: Shift, places: Sequence[int]) -> None:
    order = cloud.better_order(pixels, shift)
    if order is not None:
        raise InputError(
            "The bands seem to be in another order than in training, and no names tell which is which. The "
            "raster is like the training scene with its bands in the order {order}. Give them in the order of "
            "training. If they already are, set MATCH_SCENE to 'Never'.",
            order=listing((places[band] + 1 for band in order), 16),
        )


def _note(correction: Scaling, pixels: Floats, names: Sequence[str], feedback: Feedback) -> None:
    typical = np.median(pixels, axis=0)
    amounts = typical - correction(typical)
    feedback.note(
        "The raster is shifted against the training scene, as by haze, other light or an offset, and was "
        "corrected (MATCH_SCENE). The shift of a typical pixel: {shifts}.",
        shifts=listing((f"{name} {localized(amount, '+.4g')}" for name, amount in zip(names, amounts)), 16),
    )
