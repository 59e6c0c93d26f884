"""A raster beside the scene that a model was trained on: found alike, brought into line, or refused."""

from __future__ import annotations

import re
from collections.abc import Sequence

import numpy as np

from ..arrays import Floats
from ..errors import InputError, listing
from ..features import Features
from ..feedback import Feedback
from ..i18n import tr
from ..models.model import Model
from ..models.shift import PIXELS, SLIGHT, STRANGE, Cloud, Shift, some
from ..scaling import Scaling
from ..scene import Scene
from ..settings import SceneMatch
from .predictors import Predictors

FEWEST_PIXELS = 30
MUCH_NOVELTY = 0.2
# Higher ground or a warmer climate is no fault of the image, and must reach the model as it is.
NOT_IMAGERY = re.compile(
    r"(?<![a-z])(bio|d[est]m|chm|srtm|elev\w*|alt\w*|height|depth|slope|aspect|t[wpr]i|dist\w*|soil\w*|clay|sand|ph"
    r"|te?mp\w*|t(min|max|avg|mean)|tas\w*|[ls]st|pr|ppt|prec\w*|rain\w*|высот\w*|темп\w*|осадк\w*)(?![a-z])",
    re.IGNORECASE,
)


def drawn_pixels(stack: Predictors, bands: Sequence[int]) -> Floats:
    return some(stack.glance(bands), PIXELS)


def remember_scene(stack: Predictors, features: Features, digest: str) -> Scene:
    """Of the used bands, those of an image: a single layer beside one is not."""
    images = [scene for scene in stack.scenes if len(scene) >= 3] or stack.scenes[:1]
    imagery = {position for scene in images for position in scene if not NOT_IMAGERY.search(_name(stack, position))}
    bands = [place for place, band in enumerate(features.bands) if band in imagery]
    pixels = drawn_pixels(stack, features.bands)[:, bands] if bands else np.empty(0)
    if len(pixels) < FEWEST_PIXELS:
        return Scene(digest=digest)
    return Scene(tuple(bands), pixels[np.lexsort(pixels.T)], digest)


def _name(stack: Predictors, position: int) -> str:
    file, band = stack.bands[position]
    return file.description(band)


def match_scene(
    model: Model, stack: Predictors, bands: Sequence[int], match: SceneMatch, check_scale: bool, feedback: Feedback
) -> None:
    """Probe once, before any pixel is answered. `bands` hold the model's first features; a shift is set in `stack`."""
    stack.keep_as_data(lambda collar: not collar.picture and bool(collar.holds(model.novelty.samples, bands).any()))
    strange = match is not SceneMatch.NEVER and _correct(model, stack, bands, match is SceneMatch.ALWAYS, feedback)
    if len(bands) == len(model.features):
        pixels = drawn_pixels(stack, bands)
        if check_scale and len(pixels):
            model.novelty.require_scale(pixels, model.features.names)
        note_novelty(model, pixels, feedback)
    if strange:
        feedback.note(
            tr(
                "The raster is unlike the one that the model knows, and was not corrected. If it shows like land in "
                "other light, set MATCH_SCENE to 'Always'. Otherwise train on this raster."
            )
        )


def note_novelty(model: Model, pixels: Floats, feedback: Feedback) -> None:
    """If much of the raster is unlike all samples, which the accuracy says nothing of."""
    share = np.count_nonzero(model.novelty(pixels, feedback.part(0, 0)) > 1) / max(len(pixels), 1)
    if share > MUCH_NOVELTY:
        feedback.note(
            tr(
                "About {share} % of the pixels are unlike all samples. Their classes are guesses, for which the "
                "accuracy does not hold. The novelty raster shows where to add labels.",
                share=round(100 * share),
            )
        )


def _correct(model: Model, stack: Predictors, bands: Sequence[int], always: bool, feedback: Feedback) -> bool:
    """Whether the raster is left strange. A model without a scene is compared by its samples, and changed if asked."""
    scene, count = model.scene, len(model.features.bands)
    if not scene.bands and count and (always or model.features.verbatim):
        scene = Scene(tuple(range(count)), model.novelty.samples[:, :count])
    pixels = stack.glance(bands)[:, list(scene.bands)]
    if len(pixels) < FEWEST_PIXELS or not scene.bands:
        return False
    cloud, places = Cloud(scene.pixels), [bands[feature] for feature in scene.bands]
    misfit = cloud.misfit(pixels)
    # In a single band, a shift cannot be told from other covers.
    if len(model.scene.bands) < 2 and not always:
        return misfit.stray > STRANGE
    correction = cloud.rescaling(pixels)
    if correction is None and (always or misfit.total > SLIGHT):
        feedback.check()
        shift = cloud.shift(pixels)
        trained_names = (model.features.band_names[model.features.bands[feature]] for feature in scene.bands)
        if not (always or (all(trained_names) and all(stack.names[place] for place in places))):
            _require_order(cloud, pixels, shift, places)
        correction = shift.correction if always or shift.is_clear else None
    if correction is None:
        return misfit.stray > STRANGE
    stack.corrections = dict(zip(places, zip(correction.offset, correction.factor)))
    _note(correction, pixels, [model.features.names[feature] for feature in scene.bands], feedback)
    return False


def _require_order(cloud: Cloud, pixels: Floats, shift: Shift, places: Sequence[int]) -> None:
    order = cloud.better_order(pixels, shift)
    if order is not None:
        raise InputError(
            tr(
                "The bands seem to be in another order than in training, and no names tell which is which. The "
                "raster is like the training scene with its bands in the order {order}. Give them in the order of "
                "training. If they already are, set MATCH_SCENE to 'Never'.",
                order=listing((places[own] + 1 for own in order), 16),
            )
        )


def _note(correction: Scaling, pixels: Floats, names: Sequence[str], feedback: Feedback) -> None:
    typical = np.median(pixels, axis=0)
    amounts = typical - correction(typical)
    feedback.note(
        tr(
            "The raster is shifted against the training scene, as by haze, other light or an offset, and was "
            "corrected (MATCH_SCENE). The shift of a typical pixel: {shifts}.",
            shifts=listing((f"{name} {amount:+.4g}" for name, amount in zip(names, amounts)), 16),
        )
    )
