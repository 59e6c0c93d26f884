"""The report's sections on the selection of predictors."""

from __future__ import annotations

import numpy as np

from ..data import Predictors
from ..runtime import tr
from ..validation.accuracy import Accuracy
from ..validation.genetic import Search
from ..validation.selection import Selection
from . import figures
from .page import Element, Headline, ReportTable, Section, Verdict, number, percent


def selection_verdict(selecting: Accuracy, with_all: Accuracy) -> Verdict:
    lead, interval = selecting.lead_over(with_all)
    found = tr(
        "On held-out samples the accuracy is {selected} with selection, and {whole} with all predictors.",
        selected=percent(selecting.overall),
        whole=percent(with_all.overall),
    )
    if interval is None or interval[0] <= 0 <= interval[1]:
        return Verdict(found + " " + tr("These samples are too few to tell which is better."), "doubt")
    if lead < 0:
        return Verdict(found + " " + tr("Selection does harm here: keep all predictors."), "bad")
    return Verdict(found + " " + tr("Selection helps here."), "good")


def selected_section(
    selection: Selection, predictors: Predictors, checked: tuple[Accuracy, Accuracy] | None
) -> Section:
    """`checked` are the held-out accuracies with selection and with all predictors."""
    mask = selection.found.mask
    numbers = [(tr("Predictors selected"), number(mask.sum()), tr("of {count}", count=len(mask)))]
    if checked:
        numbers += [
            (tr("Accuracy with selection"), percent(checked[0].overall), tr("on held-out samples")),
            (tr("Accuracy with all predictors"), percent(checked[1].overall), tr("on the same samples and folds")),
        ]
    return Section(
        tr("Selected predictors"),
        [
            *([selection_verdict(*checked)] if checked else []),
            Headline(numbers),
            tr("Selected predictors: {names}.", names=", ".join(predictors.only(mask).names)),
            tr(
                "For the accuracy, the selection was made anew without the held-out samples. Quote that one: a later "
                "validation of these predictors on these samples flatters."
            ),
        ],
    )


def search_sections(selection: Selection, predictors: Predictors) -> list[Section]:
    mask = [[name, int(kept)] for name, kept in zip(predictors.names, selection.found.mask)]
    return [
        Section(tr("The search"), _history(selection.found)),
        Section(tr("All predictors"), [ReportTable([tr("Predictor"), tr("Selected (1) or not (0)")], mask)]),
    ]


def _history(found: Search) -> list[Element]:
    if not len(found.best):
        return [tr("Every combination of the predictors was tried: {count} in all.", count=found.tried)]
    generations = np.arange(1, len(found.best) + 1)
    traces = [
        figures.trace(generations, found.best, tr("best combination")),
        figures.guide(generations, found.mean, tr("mean of the population")),
    ]
    return [
        tr(
            "Generations: {generations}. Combinations tried: {count}. In the end, single predictors were added to the "
            "best combination or taken from it while that helped. Another seed may find another that is as good.",
            generations=len(generations),
            count=found.tried,
        ),
        tr("The error below is the one that the search lowers. It is measured on the same samples, so it flatters."),
        figures.figure(traces, tr("Generation"), tr("Error plus penalty")),
    ]
