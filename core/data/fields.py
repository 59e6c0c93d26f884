"""Which of the chosen fields are predictors. A model keeps their values, so coordinates would give the places away."""

from __future__ import annotations

from collections.abc import Sequence

from ..runtime import Feedback, listing
from .cells import name_key
from .coordinate_names import Evidence, axis_names, pairs
from .coordinates import look_like_places, named_axes, rough_axis, shape_column
from .labels import Labels
from .places import probed_rows
from .settings import SampleSettings


def predictor_fields(labels: Labels, settings: SampleSettings, feedback: Feedback) -> list[str]:
    table, fields = labels.table, _free_fields(labels, settings)
    if len(fields) < len(settings.fields):
        feedback.note(
            "Fields that are not used as predictors, because they are the answer, the group or the row number: "
            "{names}.",
            names=listing(name for name in settings.fields if name not in fields),
        )
    if not fields:
        return []
    columns = {name: table.names[table.place(name)] for name in fields}
    axes, plain = [axis.name for axis in named_axes(table)], plain_predictors(labels, settings)
    named = set(map(name_key, (*axes, *settings.coordinates.names, shape_column(table))))
    predictors = [column for column in columns.values() if column in plain or name_key(column) not in named]
    repeated = _repeated_places(labels, predictors)
    predictors = [column for column in predictors if column not in repeated]
    plain = [column for column in plain if column in predictors]
    if plain:
        feedback.note(
            "The fields {names} are used as predictors. If they are coordinates, leave them out: a saved model "
            "would give the places away.",
            names=listing(plain),
        )
    if len(predictors) < len(fields):
        feedback.note(
            "Fields that are not used as predictors, because they are coordinates, which a model must not give "
            "away: {names}.",
            names=listing((name for name in fields if columns[name] not in predictors), 20),
        )
    return [name for name in fields if columns[name] in predictors]


def plain_predictors(labels: Labels, settings: SampleSettings) -> list[str]:
    """The fields x and y, if they are predictors: with nothing to show that they are places, or nothing else chosen."""
    if settings.has_raster:
        return []
    axes = [axis for axis in axis_names(labels.table.names) if axis.evidence is Evidence.PLAIN]
    fields = set(map(name_key, _free_fields(labels, settings))) - set(map(name_key, settings.coordinates.names))
    chosen = [axis.name for axis in axes if name_key(axis.name) in fields]
    is_located = labels.has_geometry or settings.coordinates.crs is not None or settings.buffer
    are_places = (is_located and pairs(axes)) or look_like_places(labels.table, chosen)
    return [] if are_places and len(chosen) < len(fields) else chosen


def _free_fields(labels: Labels, settings: SampleSettings) -> list[str]:
    """Those that are not the answer, the group or the row number."""
    roles = settings.class_field, settings.group_field, *settings.other_roles, *settings.targets, *labels.key_fields
    taken = set(map(name_key, roles))
    return [name for name in settings.fields if name_key(name) not in taken]


def _repeated_places(labels: Labels, columns: Sequence[str]) -> set[str]:
    """The columns that hold the rows' coordinates under any other name."""
    repeated: set[str] = set()
    for places in labels.places:
        if places.probed:
            rows = labels.table.at(probed_rows(places.xy).tolist())
            repeated.update(name for name in columns if places.probed.repeated_by(rough_axis(rows, name)))
    return repeated
