"""The sensitivity table, which the report of any network can have."""

from __future__ import annotations

import numpy as np

from ..i18n import tr
from ..samples import Samples
from ..validation.sensitivity import Ranking, Sensitivity
from . import figures
from .page import NOTHING, Block, Section, Table

MOST_BARS = 25


def sensitivity_section(found: Sensitivity, samples: Samples) -> Section:
    names, leading = samples.features.names, found.control or found.training
    order = np.argsort(leading.ranks, kind="stable")
    header = [tr("Feature"), tr("Rank, training"), tr("δ, training"), tr("η, training")]
    rankings = [found.training]
    blocks: list[Block] = [
        tr(
            "Each feature in turn is replaced by its mean. δ is the error of the network then, and η is δ over the "
            "error with all features. At η ≤ 1 a feature is useless or harmful. Features that say the same "
            "can cover for each other, so each of them may look useless."
        )
    ]
    if found.control:
        header += [tr("Rank, control"), tr("δ, control"), tr("η, control")]
        rankings.append(found.control)
        blocks.append(
            tr("Trust the control columns: there each sample was answered by a network that had not learned from it.")
        )
    if found.rows < len(samples):
        blocks.append(
            tr("The errors are those of {count} of the {total} samples.", count=found.rows, total=len(samples))
        )
    if any(np.isnan(ranking.ratios).any() for ranking in rankings):
        blocks.append(tr("Where the network makes no error with all features, there is no η."))
    top = order[:MOST_BARS]
    blocks.append(
        figures.figure(
            [figures.bars(np.arange(len(top)), leading.errors[top] - leading.baseline)],
            tr("Feature"),
            tr("Rise in the error without it"),
            figures.named_axis([names[feature] for feature in top]),
            height=320,
        )
    )
    whole = [cell for ranking in rankings for cell in (NOTHING, f"{ranking.baseline:.4f}", NOTHING)]
    columns = [column for ranking in rankings for column in _columns(ranking)]
    rows = [[names[feature], *(column[feature] for column in columns)] for feature in order]
    return Section(tr("Sensitivity"), [*blocks, Table(header, [[tr("With all features"), *whole], *rows])])


def _columns(ranking: Ranking) -> list[list[str]]:
    return [
        [str(rank) for rank in ranking.ranks],
        [f"{error:.4f}" for error in ranking.errors],
        [NOTHING if np.isnan(ratio) else f"{ratio:.3f}" for ratio in ranking.ratios],
    ]
