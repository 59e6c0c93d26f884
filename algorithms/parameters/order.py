"""The order in which a dialog shows an algorithm's parameters."""

from __future__ import annotations

from collections.abc import Sequence

from .definitions import Definition, is_advanced, set_advanced

# Whoever maps a raster needs these too often to look for them. Such an algorithm is known by its mask.
FORWARD = ("EXTRA_RASTERS", "MASK")
OWN = "*"  # all that are not listed: an algorithm's own settings, in its own order
# The advanced inputs, the most often needed first. Those of a line go together.
BY_NEED = (
    *("MASK_RASTER", "INVERT_MASK", "CROP_TO_MASK"),  # right under the mask
    OWN,
    *("EXTRA_RASTERS", "BANDS", "NODATA"),
    *("FILTER", "FILTER_SIZE", "MIN_PATCH"),
    *("MIN_CONFIDENCE", "REJECT_NOVEL"),
    *("MATCH_SCENE", "CHECK_SCALE", "BY_ORDER"),
    *("SAMPLES_RASTER", "REFERENCE_RASTER", "NO_LABEL"),
    *("TEST_SAMPLES", "TEST_CLASS_FIELD"),
    "SENSITIVITY",
    *("PRIORS", "CLASS_PRIORS"),
    *("GROUP_FIELD", "VALIDATION", "BUFFER", "FOLDS", "DRAWS", "DRAW_SIZE"),
    *("ORDERED", "GRADE_ORDER"),
    *("CONTEXT", "SIGMA_RULE", "SIGMA", "SCALING", "LIMITS"),
    *("MAX_SAMPLES", "SEED"),
    *("FIELDS", "CATEGORICAL", "EMPTY_IS_ABSENT"),
    *("X_FIELD", "Y_FIELD", "XY_CRS"),
    *("TEXT_ENCODING", "KEEP_CASE"),
)


def arranged(parameters: Sequence[Definition]) -> list[Definition]:
    """The main inputs, those brought forward, the advanced ones by need, and the outputs."""
    inputs = {one.name(): one for one in parameters if not one.isDestination()}
    main = [one for one in inputs.values() if not is_advanced(one)]
    forward = [inputs[name] for name in FORWARD if "MASK" in inputs and name in inputs and is_advanced(inputs[name])]
    for one in forward:
        set_advanced(one, False)
    rest = sorted(filter(is_advanced, inputs.values()), key=_need)
    return [*main, *forward, *rest, *(one for one in parameters if one.isDestination())]


def _need(parameter: Definition) -> int:
    return BY_NEED.index(parameter.name() if parameter.name() in BY_NEED else OWN)
