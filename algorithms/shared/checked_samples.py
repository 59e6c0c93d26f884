"""OUTPUT_SAMPLES: each sample with what the check made of it."""

from __future__ import annotations

import numpy as np

from ...core.classes import NO_CLASS
from ...core.i18n import tr
from ...core.models.interface import Prediction
from ...core.validation.schemes import Check
from .job import Job
from .samples import TrainingData
from .sinks import Shapes, class_column, column, copied_columns, write_table
from .styles import category_style

SUSPECT = 0.1  # a held-out probability of the sample's own class below this suggests a wrong label


def write_checked_samples(job: Job, data: TrainingData, check: Check | None) -> None:
    samples = data.samples
    checked, first = np.unique(check.rows if check else np.empty(0, np.int64), return_index=True)
    answer = (check.held_out[first] if check else Prediction(first if len(samples.classes) else None)).spread_over(
        checked, len(samples)
    )
    answered = np.isin(np.arange(len(samples)), checked)
    added = []
    if answer.labels is not None:
        own = (
            np.full(len(samples), np.nan)
            if answer.probabilities is None
            else answer.probabilities[np.arange(len(samples)), samples.labels]
        )
        status = np.select(
            [~answered, answer.labels == samples.labels, answer.labels == NO_CLASS, own < SUSPECT],
            ["unchecked", "right", "unclassified", "suspect"],
            "wrong",
        )
        added += [
            class_column("predicted", samples.classes, answer.labels, answered),
            column("confidence", float, own if answer.confidence is None else answer.confidence),
            column("p_label", float, own),
            column("status", str, status),
        ]
    if answer.values is not None:
        added += [
            column(f"predicted_{name}", float, values) for name, values in zip(samples.target_names, answer.values.T)
        ]
    rows = samples.rows.tolist()
    shapes = (
        Shapes.points(samples.xy, data.crs) if data.stack and samples.xy is not None else Shapes.of(data.layer, rows)
    )
    write_table(job, "OUTPUT_SAMPLES", copied_columns(data.layer, rows), added, shapes)
    if shapes and answer.labels is not None:
        categories = [
            ("unchecked", tr("not checked"), "#a0a0a0", 1.4),
            ("right", tr("right"), "#b8d8eb", 1.4),
            ("unclassified", tr("unclassified"), "#202020", 2.2),
            ("wrong", tr("wrong"), "#f2b134", 2.6),
            ("suspect", tr("check the label"), "#e3172b", 4.2),
        ]
        job.set_style("OUTPUT_SAMPLES", category_style("status", shapes.kind, categories))
