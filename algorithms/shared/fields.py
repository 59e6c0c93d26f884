"""Which of the chosen fields are features. "Select all" also picks the answer, the row number and the place."""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np

from ...core.cells import name_key
from ...core.errors import listing
from ...core.i18n import tr
from ...core.tables import coordinate_names
from .job import Job
from .vectors import Layer, VectorInput

ROLES = ("CLASS_FIELD", "GROUP_FIELD", "GRADE_FIELD", "STATION_FIELD")
MAP_METRES = 1e4  # an x and a y that are both beyond this are projected coordinates


def feature_fields(job: Job, source: VectorInput, layer: Layer, targets: Sequence[str]) -> list[str]:
    barred = set(map(name_key, (*map(job.text, ROLES), *targets, *source.key_fields)))
    left_out = [name for name in job.fields("FIELDS") if name_key(name) in barred]
    if left_out:
        job.feedback.note(
            tr(
                "Fields that are not used as features, because they are the answer, "
                "the group or the row number: {names}.",
                names=listing(left_out),
            )
        )
    return _without_places(job, layer, [name for name in job.fields("FIELDS") if name not in left_out])


def _without_places(job: Job, layer: Layer, fields: list[str]) -> list[str]:
    """A model keeps its samples' features, so coordinates among them would give the places away."""
    places = {name_key(job.text("X_FIELD")), name_key(job.text("Y_FIELD"))}
    for pair in coordinate_names(layer.table.names):
        chosen = [name for name in fields if name_key(name) in pair and name_key(name) not in places]
        if len(pair[0]) > 1 or "INPUT" in job.rasters:
            places.update(pair)
        # A plain x and y may be any two measurements. On their own, they are what the user asked for.
        elif 0 < len(chosen) < len(fields):
            small = np.abs(layer.table.numbers(chosen)) < MAP_METRES
            if layer.geometries is not None or (job.given("BUFFER") and job.number("BUFFER")) or not small.any():
                places.update(pair)
            else:
                job.feedback.note(
                    tr(
                        "The fields {names} are used as features. If they are coordinates, leave them out: "
                        "a saved model would give the places away.",
                        names=listing(chosen),
                    )
                )
    left_out = [name for name in fields if name_key(name) in places]
    if left_out:
        job.feedback.note(
            tr(
                "Fields that are not used as features, because they are coordinates, "
                "which a model must not give away: {names}.",
                names=listing(left_out),
            )
        )
    return [name for name in fields if name not in left_out]
