"""Which of the chosen fields are features. A model keeps their values, so coordinates would give the places away."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace

from ...core.cells import name_key
from ...core.coordinates import named_axes, rough_axis
from ...core.errors import listing
from ...core.i18n import tr
from ...core.places import probed_rows
from . import geometry
from .job import Job
from .projections import places_of
from .roles import free_fields, plain_features
from .vectors import Layer


def feature_fields(job: Job, layer: Layer, targets: Sequence[str]) -> list[str]:
    fields = [name for name in free_fields(job) if name_key(name) not in map(name_key, targets)]
    if len(fields) < len(job.fields("FIELDS")):
        job.feedback.note(
            tr(
                "Fields that are not used as features, because they are the answer, "
                "the group or the row number: {names}.",
                names=listing(name for name in job.fields("FIELDS") if name not in fields),
            )
        )
    if not fields:
        return []
    columns = {name: layer.table.names[layer.table.place(name)] for name in fields}
    plain, named = plain_features(job, layer), _named_places(job, layer)
    features = [column for column in columns.values() if column in plain or name_key(column) not in named]
    repeated = _repeated_places(job, layer, features)
    features = [column for column in features if column not in repeated]
    plain = [column for column in plain if column in features]
    if plain:
        job.feedback.note(
            tr(
                "The fields {names} are used as features. If they are coordinates, leave them out: "
                "a saved model would give the places away.",
                names=listing(plain),
            )
        )
    if len(features) < len(fields):
        job.feedback.note(
            tr(
                "Fields that are not used as features, because they are coordinates, "
                "which a model must not give away: {names}.",
                names=listing((name for name in fields if columns[name] not in features), 20),
            )
        )
    return [name for name in fields if columns[name] in features]


def _named_places(job: Job, layer: Layer) -> set[str]:
    names = [axis.name for axis in named_axes(layer.table)]
    return set(map(name_key, (*names, job.text("X_FIELD"), job.text("Y_FIELD"), geometry.shape_column(layer.table))))


def _repeated_places(job: Job, layer: Layer, columns: Sequence[str]) -> set[str]:
    """The columns that hold the rows' coordinates under any other name."""
    found: set[str] = set()
    for xy, crs in geometry.known_places(job, layer):
        rows = probed_rows(xy)
        if len(rows):
            places = places_of(job, xy[rows], crs)
            probed = replace(layer.table, rows=[layer.table.rows[row] for row in rows])
            found.update(name for name in columns if places.repeated_by(rough_axis(probed, name)))
    return found
