"""The parts of a report that show how well numbers were approximated."""

from __future__ import annotations

from collections.abc import Sequence

from ..runtime import tr
from ..validation.regression import Errors
from . import figures
from .page import Element, Figure, Headline, ReportTable, Verdict, number, percent

GOOD_R2 = 0.5  # below it, more of the variation is missed than explained
MOST_PLOTS = 8
MOST_POINTS = 3000


def verdicts(errors: Errors, names: Sequence[str]) -> list[Verdict]:
    return [_verdict(name, r2, rmse) for name, r2, rmse in zip(names, errors.r2, errors.rmse)]


def _verdict(name: str, r2: float, rmse: float) -> Verdict:
    if not r2 > 0:
        useless = tr(
            "On held-out samples the model predicts '{name}' no better than its mean does. Add samples, or predictors "
            "that are related to it.",
            name=name,
        )
        return Verdict(useless, "bad")
    explained = tr(
        "On held-out samples the model explains {share} of the variation in '{name}', "
        "with a typical error (RMSE) of {error}.",
        share=percent(r2),
        name=name,
        error=number(rmse),
    )
    return Verdict(explained, "good" if r2 >= GOOD_R2 else "doubt")


def error_figures(errors: Errors, names: Sequence[str]) -> Element:
    """In large type for one target, and as a table for several."""
    titles = [tr("RMSE"), tr("MAE"), "R²", tr("Mean relative error")]
    rows = [
        [number(rmse), number(mae), number(r2, 3), percent(relative)]
        for rmse, mae, r2, relative in zip(errors.rmse, errors.mae, errors.r2, errors.relative)
    ]
    if len(names) > 1:
        return ReportTable([tr("Target"), *titles], [[name, *row] for name, row in zip(names, rows)])
    meanings = [
        tr("root mean square error"),
        tr("mean absolute error"),
        tr("0 is the mean, 1 is perfect"),
        tr("of the values that are not 0"),
    ]
    return Headline(list(zip(titles, rows[0], meanings)))


def scatter_plots(errors: Errors, names: Sequence[str]) -> list[Element]:
    """Predicted against observed, for each target."""
    blocks: list[Element] = [tr("Each point is a held-out sample. Those above the line were predicted too high.")]
    if len(names) > MOST_PLOTS:
        blocks.append(tr("Only the first {count} targets are drawn.", count=MOST_PLOTS))
    step = (len(errors.observed) - 1) // MOST_POINTS + 1
    if step > 1:
        blocks.append(tr("One sample in {count} is drawn.", count=step))
    return [*blocks, *(_scatter(errors, place, name, step) for place, name in enumerate(names[:MOST_PLOTS]))]


def _scatter(errors: Errors, place: int, name: str, step: int) -> Figure:
    observed, predicted = errors.observed[::step, place], errors.predicted[::step, place]
    ends = [observed.min(), observed.max()]
    traces = [
        figures.guide(ends, ends, tr("perfect agreement")),
        figures.trace(observed, predicted, tr("held-out samples"), mode="markers", opacity=0.6),
    ]
    return figures.figure(traces, tr("Observed {name}", name=name), tr("Predicted {name}", name=name))
