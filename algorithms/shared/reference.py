"""Reference data for an assessment, and its table of areas."""

from __future__ import annotations

import numpy as np

from ...core.cells import name_key
from ...core.classes import NO_CLASS, Classes
from ...core.errors import InputError, listing
from ...core.i18n import tr
from ...core.lists import Pairs, read_pairs, require_once
from ...core.raster.assessment import Reference
from ...core.raster.classmap import ClassMap
from ...core.samples import refuse_ids
from ...core.validation.assessment import Assessment
from .geometry import parts_on_grid
from .job import Job
from .samples import labels_of
from .sinks import column, write_table


def read_reference(job: Job, classmap: ClassMap) -> Reference:
    layer = job.vectors["REFERENCE"].read_labelled(job, [], job.feedback)
    classes = classmap.legend.classes
    keep_case = len(set(map(name_key, classes.names))) < len(classes)
    own, labels = labels_of(job, layer.table, np.ones(len(layer.table), bool), keep_case)
    given = _given_matches(job, own, classes)
    matched = np.array([given.get(label, classes.find(name)) for label, name in enumerate(own.names)], np.int64)
    unknown = own.only(matched == NO_CLASS).names
    if unknown and len(unknown) == len(own):
        raise InputError(
            tr(
                "No reference label ({labels}) is the name or code of a map class ({classes}). "
                "Choose another field, or pair them in CLASS_MATCHES.",
                labels=listing(own.names),
                classes=listing(classes.titles),
            )
        )
    if unknown:
        strangers = np.flatnonzero(np.isin(labels, np.flatnonzero(matched == NO_CLASS)))
        refuse_ids(labels[strangers], strangers, job.text("CLASS_FIELD"))
        job.feedback.note(
            tr(
                "Reference classes that the map lacks, whose samples all count as errors: {names}.",
                names=listing(unknown),
            )
        )
        matched[matched == NO_CLASS] = len(classes) + np.arange(len(unknown))
    parts = [part for part in parts_on_grid(job, layer, classmap.stack.grid) if labels[part.row] != NO_CLASS]
    if not parts:
        raise InputError(tr("No feature of '{name}' has both a class and a geometry.", name=layer.table.title))
    outside = classes.require(job.text("OUTSIDE_CLASS")) if job.given("OUTSIDE_CLASS") else NO_CLASS
    return Reference(parts, matched[labels[[part.row for part in parts]]], (*classes.titles, *unknown), outside)


def _given_matches(job: Job, own: Classes, mapped: Classes) -> dict[int, int]:
    """The map's label for each label of the reference that CLASS_MATCHES names."""

    def fits(pairs: Pairs) -> bool:
        return all(NO_CLASS not in (own.find(label), mapped.find(name)) for label, name in pairs)

    pairs = read_pairs(job.written("CLASS_MATCHES"), "CLASS_MATCHES", fits)
    if job.words("CLASS_MATCHES") and not pairs:
        raise InputError(tr("CLASS_MATCHES needs pairs of a reference label and a map class."))
    labels = [own.require(label) for label, _ in pairs]
    require_once(pairs, labels, "CLASS_MATCHES")
    return {label: mapped.require(name) for label, (_, name) in zip(labels, pairs)}


def write_areas(job: Job, found: Assessment) -> None:
    names = [*found.names, *(["unclassified"] if found.mapped[-1] else [])]
    mapped, estimated, margins = np.full((3, len(names)), np.nan)
    if found.coverage.hectares is None:
        job.feedback.note(tr("The map has no CRS, so its areas in hectares are unknown."))
    else:
        mapped = found.mapped[: len(names)]
        if found.estimate:
            known = slice(len(found.names))
            estimated[known], margins[known] = found.estimate.areas[known], found.estimate.margins[known]
    columns = [
        column(name, float, cells)
        for name, cells in (("mapped_ha", mapped), ("estimated_ha", estimated), ("ci95_ha", margins))
    ]
    write_table(job, "OUTPUT_AREAS", [], [column("class", str, names), *columns])
