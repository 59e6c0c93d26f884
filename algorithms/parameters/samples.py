"""The labelled samples, and what they are classified by."""

from __future__ import annotations

from collections.abc import Sequence

from qgis.core import QgsProcessingParameterBand

from ...core.data.settings import CAP, SampleSettings, ValidationKind
from ...core.runtime import InputError, tr
from ...core.runtime.lists import read_whole_numbers
from . import definitions as p
from . import inputs, validation
from .values import Values


def group(for_map: bool = False) -> list[p.Definition]:
    """`for_map`: the raster is required, and fields are the exception."""
    fields = p.explained(
        p.field("FIELDS", tr("Fields to classify by"), "SAMPLES", several=True),
        "Measurements, abundances, categories or dates, used instead of the bands or beside them.",
    )
    # QGIS calls the labels and their field optional, as a raster may replace them. So their titles say when they are.
    class_title = tr("Class field (unless the labels are a raster)") if for_map else tr("Class field")
    return [
        p.raster(
            "INPUT", tr("Raster") if for_map else tr("Raster (unless the predictors are fields)"), optional=not for_map
        ),
        p.explained(
            p.layer("SAMPLES", tr("Labelled samples (unless the labels are a raster)"), optional=True),
            "Points, polygons, lines or a table, in any CRS. Label each class in several separate places.",
        ),
        p.explained(p.field("CLASS_FIELD", class_title, "SAMPLES"), "Class names or whole numbers."),
        *(p.advanced(fields) if for_map else [fields]),
        *p.advanced(
            *inputs.label_raster("SAMPLES_RASTER", tr("Labels as a raster (in place of the samples)")),
            QgsProcessingParameterBand("BANDS", tr("Bands (all if none is chosen)"), None, "INPUT", True, True),
            *inputs.additional_rasters(),
            *inputs.coordinates("SAMPLES"),
            p.explained(
                p.text("CATEGORICAL", tr("Bands or fields whose numbers are codes")),
                "Their names, such as soil; land use. All other numbers are then quantities, as they are with 'none'. "
                "If it is empty, held-out samples decide.",
            ),
            inputs.empty_is_absent(),
            inputs.text_encoding(),
            p.explained(
                p.field("GROUP_FIELD", tr("Group field"), "SAMPLES"),
                "Samples with the same value, such as a site, are held out together in validation.",
            ),
            p.switch("KEEP_CASE", tr("Labels that differ in letter case are different classes")),
            p.integer("MAX_SAMPLES", tr("Most samples per class (0 for all)"), CAP),
            seed(),
        ),
    ]


def seed() -> p.Definition:
    return p.integer("SEED", tr("Random seed"), 0)


def read(
    values: Values,
    targets: Sequence[str] = (),
    other_roles: Sequence[str] = (),
    needs_class: bool = True,
    as_given: bool = False,
) -> SampleSettings:
    """It goes with `validation.group`, which says what is held out together."""
    inputs.read_labels_name(values, "SAMPLES", "SAMPLES_RASTER", needs_class and not targets)
    return SampleSettings(
        class_field=values.text("CLASS_FIELD"),
        fields=values.fields("FIELDS"),
        targets=targets,
        group_field=values.text("GROUP_FIELD"),
        other_roles=other_roles,
        coordinates=inputs.read_coordinates(values),
        has_raster=values.given("INPUT"),
        bands=read_whole_numbers(values.written("BANDS"), "BANDS"),
        nodata=inputs.read_nodata(values),
        keep_case=values.switch("KEEP_CASE"),
        cap=values.integer("MAX_SAMPLES"),
        seed=values.integer("SEED"),
        validation=values.choice("VALIDATION", ValidationKind),
        buffer=values.number("BUFFER"),
        categorical=values.fields("CATEGORICAL"),
        as_given=as_given,
        empty_is_absent=values.switch("EMPTY_IS_ABSENT"),
        grades=validation.read_grades(values),
    )


def target_fields() -> p.Definition:
    return p.explained(
        p.field("TARGET_FIELDS", tr("Numbers to predict (instead of a class)"), "SAMPLES", several=True),
        "Numeric columns, such as cover or a concentration. The model then writes a continuous raster or column.",
    )


def log_target() -> p.Definition:
    return p.explained(
        p.switch("LOG_TARGET", tr("Learn the logarithms of the numbers"), optional=True),
        "For concentrations and other amounts of which a few are many times the rest. Answers and errors stay in the "
        "original units. Zeros are allowed, and negative values are not.",
    )


def read_targets(values: Values, required: bool = True) -> list[str]:
    """`required`: the trainer needs either these or a class field."""
    targets = values.fields("TARGET_FIELDS")
    if targets and values.given("CLASS_FIELD"):
        raise InputError("Choose either a class field (CLASS_FIELD) or numbers to predict (TARGET_FIELDS), not both.")
    if required and not targets and not values.given("CLASS_FIELD") and not values.given("SAMPLES_RASTER"):
        raise InputError("Choose a class field (CLASS_FIELD) or numbers to predict (TARGET_FIELDS).")
    return targets
