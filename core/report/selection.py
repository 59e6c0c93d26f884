"""The report's sections on the selection of predictors."""

from __future__ import annotations

import numpy as np

from ..data import Samples
from ..data.colours import class_colours
from ..runtime import tr
from ..validation.accuracy import Accuracy
from ..validation.genetic import Search
from ..validation.selection import Selection
from ..validation.settings import SEARCHES
from .figures import MOST_BARS, Axis, Bars, Figure, Line, figure_of_rows, guide
from .page import (
    MOST_ROWS,
    NOTHING,
    Bullets,
    Cell,
    Element,
    Headline,
    ReportTable,
    Section,
    Verdict,
    formatted,
    number,
    percent,
    points_span,
)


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


def selected_section(selection: Selection, samples: Samples, accuracies: tuple[Accuracy, Accuracy] | None) -> Section:
    """`accuracies` are those of held-out samples, with selection and with all predictors."""
    mask = selection.mask
    numbers = [(tr("Predictors selected"), number(int(mask.sum())), tr("of {count}", count=len(mask)))]
    blocks: list[Element] = []
    if accuracies:
        lead, interval = accuracies[0].lead_over(accuracies[1])
        blocks.append(selection_verdict(*accuracies))
        spread = tr("95 % interval: {span}", span=points_span(interval))
        numbers.append((tr("Gain, percentage points"), formatted(100 * lead, "+.1f"), spread))
    selected = tr("Selected predictors: {names}.", names=", ".join(selection.names(samples.predictors)))
    advice = tr(
        "For the accuracy, the selection was made anew without the held-out samples. Quote that one: a later "
        "validation of these predictors on these samples flatters."
    )
    return Section(
        tr("Selected predictors"), [*blocks, Headline(numbers), selected, _strengths(selection, samples), advice]
    )


def ranking_section(selection: Selection, samples: Samples) -> Section:
    names, classes, indicators = samples.predictors.captions, samples.classes, selection.support.indicators
    header = [tr("Predictor"), tr("Selected (1) or not (0)"), tr("Rank"), tr("Indicates"), tr("Direction")]
    header += [tr("Strength"), tr("Chosen"), tr("p-value"), tr("Repeats")]
    rows, colours = [], class_colours(classes)
    for rank, place in enumerate(selection.order, 1):
        label, original = indicators.labels[place], selection.originals[place]
        direction = {1: tr("more"), -1: tr("less"), 0: NOTHING}[indicators.signs[place]]
        rows.append(
            [
                *(names[place], int(selection.mask[place]), rank),
                Cell(classes.titles[label], colours[label]) if indicators.signs[place] else NOTHING,
                direction,
                formatted(indicators.strengths[place], ".2f"),
                percent(selection.support.chosen[place]),
                number(indicators.p_values[place], 2),
                NOTHING if original == place else names[original],
            ]
        )
    legend = [
        tr(
            "A predictor indicates the class that differs most from the rest by having more or less of it. The "
            "strength, from 0 to 1, is its rank correlation with that class. Where the p-value is large, the class "
            "and the direction may be chance."
        ),
        tr(
            "“Chosen” is the share of {count} independent searches that took it, each on a random half of the "
            "observations. Predictors that say the same share their votes.",
            count=SEARCHES,
        ),
        tr("The selected predictors come first. Then the rank goes by the sum of the strength and that share."),
    ]
    shown = len(header) - (selection.originals == np.arange(len(names))).all()  # without a column of dashes
    table = ReportTable(header[:shown], [row[:shown] for row in rows], prose=(3, 4, 8), most=MOST_ROWS)
    return Section(tr("All predictors"), [Bullets(legend), table])


def search_sections(selection: Selection) -> list[Section]:
    return [Section(tr("The search"), _history(selection.search))] if selection.search else []


def _strengths(selection: Selection, samples: Samples) -> Figure:
    """Of the first selected predictors, each in the colour of its class."""
    top, classes = selection.order[: min(selection.mask.sum(), MOST_BARS)], samples.classes
    labels, lengths = selection.support.indicators.labels[top], selection.support.indicators.correlations[top]
    colours = class_colours(classes)
    bars = [
        Bars(np.flatnonzero(labels == label), lengths[labels == label], classes.titles[label], colours[label])
        for label in np.unique(labels)
    ]
    axis = Axis(tr("Rank correlation with the class that it indicates"))
    return figure_of_rows(bars, axis, [samples.predictors.captions[place] for place in top])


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
