"""The sensitivity table, which the report of any network can have."""

from __future__ import annotations

import numpy as np

from ..data import Samples
from ..runtime import tr
from ..validation.sensitivity import Ranking, Sensitivity
from . import figures
from .page import MOST_ROWS, NOTHING, Element, ReportTable, Section, formatted


def sensitivity_section(sensitivity: Sensitivity, samples: Samples) -> Section:
    names, leading = samples.predictors.captions, sensitivity.control or sensitivity.training
    order = np.argsort(leading.ranks, kind="stable")
    header = [tr("Predictor"), tr("Rank, training"), tr("δ, training"), tr("η, training")]
    rankings = [sensitivity.training]
    blocks: list[Element] = [
        tr(
            "Each predictor in turn is replaced by its mean. δ is the error of the network then, and η is δ over the "
            "error with all predictors. At η ≤ 1 a predictor is useless or harmful. Predictors that say the same can "
            "cover for each other, so each of them may look useless."
        )
    ]
    if sensitivity.control:
        header += [tr("Rank, control"), tr("δ, control"), tr("η, control")]
        rankings.append(sensitivity.control)
        blocks.append(
            tr("Trust the control columns: there each sample was answered by a network that had not learned from it.")
        )
    if sensitivity.rows < len(samples):
        count, total = sensitivity.rows, len(samples)
        blocks.append(tr("The errors are those of {count} of the {total} samples.", count=count, total=total))
    if any(np.isnan(ranking.ratios).any() for ranking in rankings):
        blocks.append(tr("Where the network makes no error with all predictors, there is no η."))
    top = order[: figures.MOST_BARS]
    if len(top) < len(order):
        blocks.append(tr("The figure has the first {count} rows of the table.", count=len(top)))
    rises = leading.errors[top] - leading.baseline
    blocks.append(figures.ranking([names[predictor] for predictor in top], rises, tr("Rise in the error without it")))
    whole = [cell for ranking in rankings for cell in (NOTHING, formatted(ranking.baseline, ".4f"), NOTHING)]
    columns = [column for ranking in rankings for column in _columns(ranking)]
    rows = [[names[predictor], *(column[predictor] for column in columns)] for predictor in order]
    return Section(
        tr("Sensitivity"), [*blocks, ReportTable(header, [[tr("With all predictors"), *whole], *rows], most=MOST_ROWS)]
    )


def _columns(ranking: Ranking) -> list[list[str]]:
    return [
        [str(rank) for rank in ranking.ranks],
        [formatted(error, ".4f") for error in ranking.errors],
        [formatted(ratio, ".3f") for ratio in ranking.ratios],
    ]
