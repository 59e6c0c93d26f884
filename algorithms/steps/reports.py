"""OUTPUT_REPORT: the sections of a run, between the names of its inputs and its notes."""

from __future__ import annotations

from collections.abc import Sequence

from ...core.report.page import Section
from ...core.report.rendering import write_page
from ...core.report.sensitivity import sensitivity_section
from ...core.report.training import error_sections, notes_section, result_section, sample_sections
from .run import Run
from .training import Training


def write_training_report(
    run: Run, training: Training, of_network: Sequence[Section], first: Sequence[Section] = ()
) -> None:
    """The sections `of_network` follow the errors, and the `first` come right after the result."""
    sections = [
        result_section(training.validation),
        *first,
        *error_sections(training.validation, training.scheme.grades(training.samples.classes, run.feedback)),
        *of_network,
        *([sensitivity_section(training.sensitivity, training.samples)] if training.sensitivity else []),
        *sample_sections(training.samples),
    ]
    write_report(run, training.trainer.title, sections)


def write_report(run: Run, title: str, sections: Sequence[Section]) -> None:
    if "OUTPUT_REPORT" in run.files:
        subtitle = " · ".join(["PNN Classifier", *run.inputs.titles])
        sections = [*sections, notes_section(run.feedback.notes)]
        write_page(run.files["OUTPUT_REPORT"], title, subtitle, sections, run.outputs.dialect)
