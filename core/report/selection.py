"""The report's sections on the selection of features."""

from __future__ import annotations

import numpy as np

from ..features import Features
from ..i18n import tr
from ..validation.genetic import Search
from ..validation.selection import Selection
from . import figures
from .page import Block, Headline, Section, Table, number


def selected_section(selection: Selection, features: Features) -> Section:
    mask = selection.found.mask
    numbers = [
        (tr("Features selected"), number(mask.sum()), tr("of {count}", count=len(mask))),
        (tr("Error with them"), f"{selection.error:.4f}", tr("inside the search, so it flatters")),
        (tr("Error with all features"), f"{selection.error_of_all:.4f}", tr("measured in the same way")),
    ]
    return Section(
        tr("Selected features"),
        [
            Headline(numbers),
            tr("Selected features: {names}.", names=", ".join(features.only(mask).names)),
            tr(
                "The error is the PNN's in leave-one-out: the share of wrong answers if every answer is sure, with "
                "doubtful answers counted in part. For the accuracy above, the selection was made anew without the "
                "samples being checked. Quote that one: a later check of these features on these samples flatters."
            ),
        ],
    )


def search_sections(selection: Selection, features: Features) -> list[Section]:
    mask = [[name, int(kept)] for name, kept in zip(features.names, selection.found.mask)]
    return [
        Section(tr("The search"), _history(selection.found)),
        Section(tr("All features"), [Table([tr("Feature"), tr("Selected (1) or not (0)")], mask)]),
    ]


def _history(found: Search) -> list[Block]:
    if not len(found.best):
        return [tr("Every combination of the features was tried: {count} in all.", count=found.tried)]
    generations = np.arange(1, len(found.best) + 1)
    traces = [
        figures.trace(generations, found.best, tr("best combination")),
        figures.guide(generations, found.mean, tr("mean of the population")),
    ]
    return [
        tr(
            "Generations: {generations}. Combinations tried: {count}. In the end, single features were added to the "
            "best combination or taken from it while that helped. Another seed may find another that is as good.",
            generations=len(generations),
            count=found.tried,
        ),
        figures.figure(traces, tr("Generation"), tr("Error plus penalty")),
    ]
