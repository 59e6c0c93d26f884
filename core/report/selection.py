"""The report's sections on the selection of predictors."""

from __future__ import annotations

import numpy as np

from ..data import Predictors
from ..runtime import tr
from ..validation.accuracy import Accuracy
from ..validation.genetic import Search
from ..validation.selection import Selection
from .figures import Axis, Figure, Line, guide
from .page import MOST_ROWS, Element, Headline, ReportTable, Section, Verdict, number, points_span


def selection_verdict(selecting: Accuracy, with_all: Accuracy) -> Verdict:
    lead, interval = selecting.lead_over(with_all)
    compared = tr(
        "Against all predictors, selection changes the held-out accuracy by {lead:+.1f} percentage points.",
        lead=100 * lead,
    )
    if interval is None or interval[0] <= 0 <= interval[1]:
        return Verdict(compared + " " + tr("These samples are too few to tell which is better."), "doubt")
    if lead < 0:
        return Verdict(compared + " " + tr("Selection does harm here: keep all predictors."), "bad")
    return Verdict(compared + " " + tr("Selection helps here."), "good")


def selected_section(
    selection: Selection, predictors: Predictors, accuracies: tuple[Accuracy, Accuracy] | None
) -> Section:
    """`accuracies` are those of held-out samples, with selection and with all predictors."""
    mask = selection.search.mask
    numbers = [(tr("Predictors selected"), number(int(mask.sum())), tr("of {count}", count=len(mask)))]
    blocks: list[Element] = []
    if accuracies:
        lead, interval = accuracies[0].lead_over(accuracies[1])
        blocks.append(selection_verdict(*accuracies))
        spread = tr("95 % interval: {span}", span=points_span(interval))
        numbers.append((tr("Gain, percentage points"), f"{100 * lead:+.1f}", spread))
    selected = tr("Selected predictors: {names}.", names=", ".join(predictors.only(mask).captions))
    advice = tr(
        "For the accuracy, the selection was made anew without the held-out samples. Quote that one: a later "
        "validation of these predictors on these samples flatters."
    )
    return Section(tr("Selected predictors"), [*blocks, Headline(numbers), selected, advice])


def search_sections(selection: Selection, predictors: Predictors) -> list[Section]:
    mask = selection.search.mask
    rows = [[predictors.captions[place], int(mask[place])] for place in np.argsort(~mask, kind="stable")]
    return [
        Section(tr("The search"), _history(selection.search)),
        Section(
            tr("All predictors"), [ReportTable([tr("Predictor"), tr("Selected (1) or not (0)")], rows, most=MOST_ROWS)]
        ),
    ]


def _history(search: Search) -> list[Element]:
    if not len(search.best):
        return [tr("Every combination of the predictors was tried: {count} in all.", count=search.tried)]
    generations = np.arange(1, len(search.best) + 1)
    marks = [
        Line(generations, search.best, tr("best combination"), marked=True),
        guide(generations, search.mean, tr("mean of the population")),
    ]
    return [
        tr(
            "Generations: {generations}. Combinations tried: {count}. In the end, single predictors were added to the "
            "best combination or taken from it while that helped. Another seed may find another that is as good.",
            generations=len(generations),
            count=search.tried,
        ),
        tr("The error below is the one that the search lowers. It is measured on the same samples, so it flatters."),
        Figure(marks, Axis(tr("Generation"), whole=True), Axis(tr("Error plus penalty"))),
    ]
