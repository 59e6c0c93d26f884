"""The "map" parameters: a model applied to the raster, with styled outputs."""

from __future__ import annotations

from ...core.errors import InputError
from ...core.feedback import Feedback
from ...core.i18n import tr
from ...core.models.model import Model
from ...core.models.rejection import Rejection
from ...core.raster.classmap import ClassMap
from ...core.raster.filters import Filter
from ...core.raster.mapping import MapFiles, MapOptions, map_raster
from ...core.raster.predictors import Predictors
from ...core.settings import FilterKind
from .geometry import mask_parts
from .job import Job
from .rasters import open_stack
from .styles import WARNING, class_style, ramp_style


def read_filter(job: Job) -> Filter:
    return Filter(job.choice("FILTER", FilterKind), job.integer("FILTER_SIZE"))


def read_classmap(job: Job, feedback: Feedback) -> ClassMap:
    return ClassMap(open_stack(job), feedback, job.rasters["INPUT"][0].legend)


def read_options(job: Job, stack: Predictors) -> MapOptions:
    rejection = Rejection(job.number("MIN_CONFIDENCE"), job.switch("REJECT_NOVEL"))
    return MapOptions(read_filter(job), rejection, mask_parts(job, stack.grid))


def write_map(job: Job, model: Model, stack: Predictors, options: MapOptions, feedback: Feedback) -> None:
    """A model without classes writes its values to OUTPUT."""
    has_classes = bool(len(model.classes))
    if not has_classes and "OUTPUT_VALUES" in job.files:
        raise InputError(tr("This model has no classes, so its values go to OUTPUT. Leave OUTPUT_VALUES empty."))
    names = {
        "classes": "OUTPUT" if has_classes else "",
        "confidence": "OUTPUT_CONFIDENCE",
        "probabilities": "OUTPUT_PROBABILITIES",
        "novelty": "OUTPUT_NOVELTY",
        "values": "OUTPUT_VALUES" if has_classes else "OUTPUT",
    }
    feedback.info(tr("Mapping…"))
    summary = map_raster(
        model, stack, MapFiles(**{kind: job.files.get(name) for kind, name in names.items()}), options, feedback
    )
    if has_classes:
        job.set_style("OUTPUT", class_style(summary.legend, bool(summary.counts[-2])))
        if summary.counts[-2]:
            feedback.note(tr("Pixels left unclassified: {count}.", count=int(summary.counts[-2])))
    for kind, found in summary.ranges.items():
        style = ramp_style(0, 2, WARNING) if kind == "novelty" else ramp_style(*(found if kind == "values" else (0, 1)))
        job.set_style(names[kind], style)
