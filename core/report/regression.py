"""The parts of a report that show how well numbers were approximated."""

from __future__ import annotations

from collections.abc import Sequence

from ..runtime import tr
from ..validation.regression import Errors
from .figures import Axis, Figure, cloud, guide, thinned
from .page import Element, Headline, ReportTable, Verdict, number, percent

GOOD_R2 = 0.5  # below it, more of the variation is missed than explained
MOST_PLOTS = 8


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


def fit_table(errors: Errors, names: Sequence[str]) -> ReportTable:
    """Of samples that were not held out. It has no R², which would pass for that of the validation."""
    rows = zip(names, map(number, errors.rmse), map(number, errors.mae), map(percent, errors.relative))
    return ReportTable([tr("Target"), tr("RMSE"), tr("MAE"), tr("Mean relative error")], list(rows))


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
    reading = tr("Each point is a held-out sample. Those above the line were predicted too high.")
    some, omissions = drawn_part(errors)
    plots = [_scatter(errors, place, name, some) for place, name in enumerate(names[:MOST_PLOTS])]
    return [reading, *omissions, *plots]


def drawn_part(errors: Errors) -> tuple[slice, list[str]]:
    """The samples to draw for the first targets, and the words on what is left out."""
    samples, targets = errors.observed.shape
    some, omissions = thinned(samples)
    if targets > MOST_PLOTS:
        omissions.insert(0, tr("Only the first {count} targets are drawn.", count=MOST_PLOTS))
    return some, omissions


def _scatter(errors: Errors, place: int, name: str, some: slice) -> Figure:
    observed, predicted = errors.observed[some, place], errors.predicted[some, place]
    ends = [observed.min(), observed.max()]
    marks = cloud(observed, predicted, tr("held-out samples")), guide(ends, ends, tr("perfect agreement"))
    return Figure(marks, Axis(tr("Observed {name}", name=name)), Axis(tr("Predicted {name}", name=name)), height=340)
