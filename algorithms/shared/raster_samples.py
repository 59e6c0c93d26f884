"""Training samples from the raster under a layer, with what the model and the check need to know of that raster."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import replace

from ...core.errors import InputError
from ...core.features import Features
from ...core.feedback import Feedback
from ...core.i18n import tr
from ...core.raster.digest import digest_of_places
from ...core.raster.predictors import Predictors
from ...core.raster.scenes import remember_scene
from ...core.raster.training import matched_to_map, sample_raster
from ...core.samples import Samples
from ...core.settings import Validation
from . import geometry
from .job import Job
from .rasters import open_predictors
from .vectors import Layer


def read_raster_samples(
    job: Job, layer: Layer, rows: Samples, ready: Callable[[Samples, Feedback], Samples], feedback: Feedback
) -> tuple[Predictors, Features, Samples]:
    """With the open raster, and the features that were offered before any was left out."""
    stack = open_predictors(job)
    parts, bands = geometry.parts_on_grid(job, layer, stack.grid), stack.choose()
    if not len(rows.features) and all(stack.bands[band][0].is_our_output for band in bands):
        raise InputError(
            tr(
                "'{name}' is a result of PNN Classifier, and would only give back the classes that it was made from. "
                "Choose the image as the raster.",
                name=stack.files[0].source.title,
            )
        )
    offered = replace(rows.features, band_names=stack.names, bands=tuple(bands))
    cap, seed = job.integer("MAX_SAMPLES"), job.integer("SEED")
    samples = sample_raster(stack, bands, parts, rows, job.given("GROUP_FIELD"), cap, seed, feedback.part(0, 0.8))
    samples = ready(samples, feedback)
    labelled = set(rows.rows.tolist())
    digest = digest_of_places([part for part in parts if part.row in labelled], stack.grid)
    # The samples of an extended model have its features, which may have been other bands than these.
    known = samples.features.band_names == stack.names
    samples = replace(samples, scene=remember_scene(stack, samples.features if known else Features(), digest))
    if job.choice("VALIDATION", Validation) in (Validation.LEAVE_ONE_OUT, Validation.K_FOLD):
        used = samples.features.bands if known else bands
        samples = matched_to_map(samples, stack, used, geometry.mask_parts(job, stack.grid), feedback.part(0.8, 1))
    return stack, offered, samples
