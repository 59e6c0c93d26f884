"""The report's sections on a comparison of networks."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from ..data import Samples
from ..raster.filters import Filter
from ..runtime import tr
from ..validation.comparison import Comparison, Entry
from .accuracy import against_baseline, class_cells, class_warnings
from .map_methods import scoring_method
from .methods import cite
from .page import (
    NOTHING,
    Bullets,
    Element,
    ReportTable,
    Section,
    Verdict,
    formatted,
    number,
    percent,
    points_span,
    span,
)
from .training import describe, error_sections, sample_sections
from .training_methods import account_of, result_methods


def ranking_verdict(comparison: Comparison) -> Verdict:
    name, accuracy = comparison.best.trainer.title, comparison.best.accuracy
    if comparison.balanced:
        winner = tr("Best: {name}, with a balanced accuracy of {share}.", name=name, share=percent(accuracy.balanced))
    else:
        winner = tr("Best: {name}, with an overall accuracy of {share}.", name=name, share=percent(accuracy.overall))
    if unbeaten := against_baseline(accuracy):
        return Verdict(f"{winner} {unbeaten.text}", unbeaten.tone)
    close = [entry.trainer.title for entry in comparison.entries[1:] if comparison.is_close(entry)]
    if close:
        doubt = tr("Too close to it to tell apart with these samples: {names}.", names=", ".join(close))
        return Verdict(f"{winner} {doubt}", "doubt")
    return Verdict(winner, "good")


def comparison_sections(comparison: Comparison, samples: Samples, grades: Sequence[int]) -> list[Section]:
    header = [
        tr("Network"),
        tr("Overall accuracy"),
        tr("95 % interval"),
        tr("Balanced accuracy"),
        tr("Kappa"),
        tr("Unclassified"),
        tr("Percentage points behind the best"),
        tr("95 % interval"),
        tr("Seconds to train"),
        tr("Seconds to validate"),
    ]
    rows = [_row(comparison, entry) for entry in comparison.entries]
    guess = [tr("Always the largest class"), percent(comparison.best.accuracy.baseline), NOTHING]
    guess += [percent(1 / np.count_nonzero(comparison.best.accuracy.matrix.sum(axis=0))), number(0)]
    rows.append([*guess, *[NOTHING] * (len(header) - len(guess))])
    rows += [[failure.trainer.title, *[NOTHING] * (len(header) - 1)] for failure in comparison.failures]
    result: list[Element] = [
        ranking_verdict(comparison),
        *class_warnings(comparison.best.accuracy, samples.classes.titles, samples.left_out),
        ReportTable(header, rows),
        tr(
            "All networks had their default settings, and the same samples held out. An unclassified sample counts as "
            "wrong. The best was picked by this validation, so its own figure is a little optimistic."
        ),
        describe(comparison.best.validation),
    ]
    errors = error_sections(comparison.best.validation, grades)
    reasons = [f"{failure.trainer.title}: {failure.reason}" for failure in comparison.failures]
    return [
        Section(tr("Result"), result),
        Section(tr("Networks that could not be trained"), [Bullets(reasons)] if reasons else []),
        Section(tr("Producer's accuracy by class"), [_by_class(comparison)]),
        *(replace(section, title=f"{comparison.best.trainer.title}: {section.title}") for section in errors),
        *sample_sections(samples),
    ]


def comparison_methods(comparison: Comparison, samples: Samples) -> list[str]:
    best, entries = comparison.best, comparison.entries
    accounts = [account_of(entry.trainer, entry.model.network, samples) for entry in entries]
    names = [
        entry.trainer.title + (f" ({cite(*account.works)})" if account.works else "")
        for entry, account in zip(entries, accounts)
    ]
    compared = tr(
        "These networks were compared, with their default settings and the same samples held out: {names}.",
        names=", ".join(names),
    )
    scoring = [scoring_method(Filter()), tr("Those of the others were not filtered.")] if samples.vicinity else []
    chosen = (
        tr("The one with the best balanced accuracy was kept.")
        if comparison.balanced
        else tr("The one with the best overall accuracy was kept.")
    )
    return [compared, *scoring, chosen, *accounts[0].training, *result_methods(best.validation, accounts[0])]


def _row(comparison: Comparison, entry: Entry) -> list[str]:
    accuracy, (gap, interval) = entry.accuracy, comparison.gap(entry)
    behind = [formatted(100 * gap, ".1f"), points_span(interval)]
    return [
        entry.trainer.title,
        percent(accuracy.overall),
        span(accuracy.interval()),
        percent(accuracy.balanced),
        number(accuracy.kappa, 3),
        percent(accuracy.refused / accuracy.total),
        *([NOTHING] * 2 if entry is comparison.best else behind),
        formatted(entry.training_seconds, ".2f"),
        formatted(entry.validation_seconds, ".2f"),
    ]


def _by_class(comparison: Comparison) -> ReportTable:
    entries, cells = comparison.entries, class_cells(comparison.best.model.classes)
    shares = zip(*(entry.accuracy.producers for entry in entries))
    rows = [[cell, *map(percent, of_class)] for cell, of_class in zip(cells, shares)]
    return ReportTable([tr("Class"), *(entry.trainer.title for entry in entries)], rows)
