"""What the chosen fields are for. "Select all" also picks the answer, the row number and the place."""

from __future__ import annotations

from ...core.cells import name_key
from ...core.coordinate_names import Evidence, axis_names, pairs
from ...core.coordinates import look_like_places
from .job import Job
from .vectors import Layer

ROLES = ("CLASS_FIELD", "GROUP_FIELD", "GRADE_FIELD", "STATION_FIELD")


def free_fields(job: Job) -> list[str]:
    """Those of FIELDS that are not the answer, the group or the row number."""
    row_numbers = job.vectors["SAMPLES"].key_fields if "SAMPLES" in job.vectors else []
    taken = set(map(name_key, (*map(job.text, ROLES), *job.fields("TARGET_FIELDS"), *row_numbers)))
    return [name for name in job.fields("FIELDS") if name_key(name) not in taken]


def plain_features(job: Job, layer: Layer) -> list[str]:
    """The fields x and y, if they are features: with nothing to show that they are places, or nothing else chosen."""
    if "INPUT" in job.rasters:
        return []
    axes = [axis for axis in axis_names(layer.table.names) if axis.evidence is Evidence.PLAIN]
    fields = {name_key(name) for name in free_fields(job)} - {name_key(job.text(f"{side}_FIELD")) for side in "XY"}
    chosen = [axis.name for axis in axes if name_key(axis.name) in fields]
    is_located = layer.geometries is not None or job.given("XY_CRS") or (job.given("BUFFER") and job.number("BUFFER"))
    are_places = (is_located and pairs(axes)) or look_like_places(layer.table, chosen)
    return [] if are_places and len(chosen) < len(fields) else chosen
