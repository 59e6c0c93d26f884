"""OUTPUT_REPORT: the sections of a run, between the names of its inputs and its notes and methods."""

from __future__ import annotations

from collections.abc import Sequence

from qgis.core import Qgis

from ...core.raster.filters import Filter
from ...core.raster.mapping import MapOptions
from ...core.report.accuracy import class_warnings
from ...core.report.independent import score_findings, score_section, score_verdicts
from ...core.report.map_methods import map_methods, scoring_method
from ...core.report.maps import map_section
from ...core.report.methods import methods_section
from ...core.report.page import Section
from ...core.report.rendering import write_page
from ...core.report.sensitivity import sensitivity_section
from ...core.report.training import error_sections, notes_section, result_section, sample_sections
from ...core.report.training_methods import account_of, result_methods
from ...core.validation.coverage import MapView
from .methods import data_methods, seed_method
from .run import Run
from .training import Training


def write_training_report(
    run: Run,
    training: Training,
    of_network: Sequence[Section],
    first: Sequence[Section] = (),
    mapped: tuple[MapView, MapOptions] | None = None,
) -> None:
    """The sections `of_network` follow the errors, and the `first` come right after the result and the map."""
    if "OUTPUT_REPORT" not in run.files:
        return
    samples, validation, (view, options) = training.samples, training.validation, mapped or (None, None)
    accuracy, coverage = validation.accuracy if validation else None, view.coverage if view else None
    warnings = class_warnings(accuracy, samples.classes.titles, samples.left_out, coverage)
    warnings += score_verdicts(training.test, accuracy) if training.test else []
    sections = [
        result_section(validation, training.kind, warnings),
        *([map_section(view)] if view else []),
        *first,
        *error_sections(validation, training.data.grades),
        *([score_section(training.test, samples.classes, training.data.grades)] if training.test else []),
        *of_network,
        *([sensitivity_section(training.sensitivity, samples)] if training.sensitivity else []),
        *sample_sections(samples),
    ]
    write_report(run, training.trainer.title, sections, training_methods(run, training, options))


def training_methods(run: Run, training: Training, options: MapOptions | None = None) -> list[str]:
    """With the `options` of its map, if one was made."""
    samples, account = training.samples, account_of(training.trainer, training.network, training.samples)
    sentences = [*data_methods(run, training.data), *account.training, *result_methods(training.validation, account)]
    if training.validation and (samples.vicinity or options):
        smoothing = options.filter if options else Filter()
        sentences.append(scoring_method(smoothing if samples.vicinity else None))
    if training.test:
        sentences += score_findings(training.test)
    if options:
        sentences += map_methods(options, [samples.classes.titles[label] for label in training.network.thin])
    return [*sentences, seed_method(run)]


def write_report(run: Run, title: str, sections: Sequence[Section], methods: Sequence[str] = ()) -> None:
    """`methods` are the sentences of its methods paragraph."""
    if "OUTPUT_REPORT" in run.files:
        subtitle = " · ".join(["PNN Classifier", *run.inputs.titles])
        sections = [*sections, notes_section(run.feedback.notes)]
        if methods:
            sections.append(methods_section(methods, f"QGIS {Qgis.version().partition('-')[0]}"))
        write_page(run.files["OUTPUT_REPORT"], title, subtitle, sections, run.outputs.dialect)
