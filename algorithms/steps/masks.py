"""The mask of a run, from polygons or from a raster."""

from __future__ import annotations

from ... import core
from ...core.runtime import label_of
from .run import Run


def read_mask(run: Run, grid: core.Grid) -> core.Mask | None:
    values, feedback = run.values, run.feedback.part(0, 0)
    if "MASK" not in values.definitions:
        return None
    given, inverted = values.either("MASK", "MASK_RASTER"), values.switch("INVERT_MASK")
    if given == "MASK":
        polygons = run.inputs.locator.mask_on_grid(run.inputs.vectors[given].read([], feedback), grid)
        return core.Mask.of_polygons(polygons, grid, inverted, feedback)
    if given:
        [raster] = run.inputs.rasters[given]
        return core.Mask.of_raster(run.open_stack(core.MaskRaster(raster.source, grid, inverted, feedback)), feedback)
    for name in ("INVERT_MASK", "CROP_TO_MASK"):
        if name in values.definitions and values.switch(name):
            feedback.note("{name} was not used, because there is no mask (MASK or MASK_RASTER).", name=label_of(name))
    return None
