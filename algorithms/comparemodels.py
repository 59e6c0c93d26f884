"""pnn:comparemodels"""

from __future__ import annotations

from typing import TYPE_CHECKING

from qgis.core import QgsProcessingOutputString

from ..core.i18n import tr
from ..core.settings import Validation
from .shared import groups
from .shared import parameters as p
from .shared.algorithm import Algorithm
from .shared.job import Job

if TYPE_CHECKING:
    from ..core.models.interface import Trainer
    from ..core.validation.comparison import Comparison


class CompareModels(Algorithm):
    GROUP = "networks"

    def displayName(self) -> str:
        return tr("Compare the networks")

    def help(self) -> list[str]:
        return [
            tr("Trains all five networks on your samples, checks them on the same folds, and saves the best."),
            tr(
                "They are the PNN, the RBF network, the perceptron, the generalized portrait and the fuzzy classifier, "
                "each with its default settings. The report says which of them are too close to the best to tell "
                "apart. Among those, take the one that is easiest to explain."
            ),
            tr(
                "The portrait knows only two sides. With more classes it is left out, unless you name the favourable "
                "ones: then all five are compared on favourable against crisis."
            ),
        ]

    def definitions(self) -> list[p.Definition]:
        return [
            *groups.samples(),
            p.explained(
                p.switch("BALANCED", tr("Rank by balanced accuracy")),
                tr("Every class then counts the same, however few samples it has."),
            ),
            *p.advanced(
                p.explained(
                    p.text("FAVOURABLE", tr("Favourable classes")),
                    tr("Separated by semicolons. All networks then learn these against the rest."),
                )
            ),
            *groups.check(Validation.K_FOLD),
            p.table_output("OUTPUT", tr("Comparison"), by_default=True),
            groups.model_output(),
            groups.report(),
            *groups.accuracy_numbers(),
            QgsProcessingOutputString("BEST_NETWORK", tr("The best network")),
        ]

    def execute(self, job: Job) -> None:
        from dataclasses import replace

        from ..core.report import comparison as report
        from ..core.report.training import error_sections, sample_sections
        from ..core.validation.comparison import compare
        from .shared.portrait import evident_side, read_sides
        from .shared.samples import read_samples
        from .shared.training import read_grades, read_scheme, write_job_report, write_results

        data = read_samples(job, job.feedback.part(0, 0.05))
        samples, favourable = data.samples, evident_side(data.samples.classes)
        if job.given("FAVOURABLE"):
            samples, favourable = read_sides(job, samples)
        data, trainers = replace(data, samples=samples), _trainers(favourable, job.integer("SEED"))
        found = compare(trainers, samples, read_scheme(job), job.switch("BALANCED"), job.feedback.part(0.05, 0.98))
        best = found.best
        job.feedback.info(report.ranking_verdict(found).text)
        write_results(job, data, best.model, best.check)
        job.results["BEST_NETWORK"] = best.name
        if job.given("OUTPUT"):
            _write_table(job, found)
        errors = error_sections(best.check, read_grades(job, data.samples.classes))
        sections = [
            *report.comparison_sections(found),
            *(replace(section, title=f"{best.trainer.title}: {section.title}") for section in errors),
            *sample_sections(data.samples),
        ]
        write_job_report(job, tr("Comparison of the networks"), sections)


def _trainers(favourable: int | None, seed: int) -> dict[str, Trainer]:
    """By the names that tables and model files have for them. Of equally good ones, the first is saved."""
    from ..core.models.fuzzy import FuzzyTrainer
    from ..core.models.perceptron import PerceptronTrainer
    from ..core.models.pnn import PNNTrainer
    from ..core.models.portrait import PortraitTrainer
    from ..core.models.rbf import RBFTrainer

    return {
        "pnn": PNNTrainer(seed=seed),
        "rbf": RBFTrainer(seed=seed),
        "perceptron": PerceptronTrainer(seed=seed),
        "portrait": PortraitTrainer(favourable, seed=seed),
        "fuzzy": FuzzyTrainer(seed=seed),
    }


def _write_table(job: Job, found: Comparison) -> None:
    from .shared.sinks import column, write_table

    entries, failures = found.entries, found.failures
    intervals = [entry.accuracy.interval() or (None, None) for entry in entries]
    gaps = [found.gap(entry) for entry in entries]
    numbers: dict[str, list[float | None]] = {
        "accuracy": [entry.accuracy.overall for entry in entries],
        "ci95_low": [low for low, _ in intervals],
        "ci95_high": [high for _, high in intervals],
        "balanced": [entry.accuracy.balanced for entry in entries],
        "kappa": [entry.accuracy.kappa for entry in entries],
        "refused": [entry.accuracy.refused / entry.accuracy.total for entry in entries],
        "gap": [gap for gap, _ in gaps],
        "gap_low": [interval[0] if interval else None for _, interval in gaps],
        "gap_high": [interval[1] if interval else None for _, interval in gaps],
        "train_s": [entry.training_seconds for entry in entries],
        "check_s": [entry.check_seconds for entry in entries],
    }
    columns = [
        column("network", str, [entry.name for entry in entries] + [failure.name for failure in failures]),
        *(column(name, float, [*cells, *[None] * len(failures)]) for name, cells in numbers.items()),
        column("failure", str, [*[None] * len(entries), *(failure.reason for failure in failures)]),
    ]
    write_table(job, "OUTPUT", [], columns)
