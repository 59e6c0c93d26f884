"""pnn:comparemodels"""

from __future__ import annotations

from dataclasses import replace

from qgis.core import QgsProcessingOutputString

from .. import core
from ..core.data.settings import ValidationKind
from ..core.networks import portrait
from ..core.runtime import tr
from . import parameters as p
from . import steps
from .algorithm import Algorithm


class CompareModels(Algorithm):
    GROUP = "networks"
    TITLE = "Compare the networks"
    HELP = """
    Trains all five networks on your samples, validates them on the same folds, and saves the best.

    They are the PNN, the RBF network, the perceptron, the generalized portrait and the fuzzy classifier, each with its
    default settings. The report says which of them are too close to the best to tell apart. Among those, take the one
    that is easiest to explain.

    The portrait knows only two sides. With more classes it is left out, unless you name the favourable ones: then all
    five are compared on favourable against crisis.
    """

    def definitions(self) -> list[p.Definition]:
        return [
            *p.samples.group(),
            p.explained(
                p.switch("BALANCED", tr("Rank by balanced accuracy")),
                "Every class then counts the same, however few samples it has.",
            ),
            *p.advanced(
                p.explained(
                    p.text("FAVOURABLE", tr("Favourable classes")),
                    "Separated by semicolons. All networks then learn these against the rest.",
                )
            ),
            *p.validation.group(ValidationKind.K_FOLD),
            p.table_output("OUTPUT", tr("Comparison"), by_default=True),
            p.results.model_output(),
            p.results.report(),
            *p.results.accuracy_numbers(),
            *p.results.test_samples(),
            QgsProcessingOutputString("BEST_NETWORK", tr("The best network")),
        ]

    def execute(self, run: steps.Run) -> None:
        values, feedback = run.values, run.feedback
        data = steps.read_samples(run, p.samples.read(values), feedback.part(0, 0.03))
        samples = data.samples
        if data.reader:
            samples = core.with_vicinity(samples, data.reader, core.Filter(), True, feedback.part(0.03, 0.05))
        favourable, scheme = portrait.evident_side(samples.classes), p.validation.read(values)
        if values.given("FAVOURABLE"):
            samples, favourable = portrait.read_sides(values.written("FAVOURABLE"), samples, feedback)
        data = replace(data, samples=samples)
        test_set = steps.read_test_set(run, data, feedback.part(0.05, 0.05))
        trainers = core.rivals(scheme.seed, favourable)
        comparison = core.compare(trainers, samples, scheme, values.switch("BALANCED"), feedback.part(0.05, 0.98))
        feedback.info(core.ranking_verdict(comparison).text)
        best = comparison.best
        steps.write_model(run, data, best.trainer, best.model, best.validation)
        run.results["BEST_NETWORK"] = core.kind_of(best.trainer)
        run.outputs.write_table("OUTPUT", core.comparison_columns(comparison))
        sections = core.comparison_sections(comparison, samples, data.grades)
        methods = [*steps.data_methods(run, data), *core.comparison_methods(comparison, samples)]
        if test_set:  # of the best alone, so that they have no part in its choice
            score = steps.tell_score(run, test_set.score(best.model, feedback.part(0.98, 1)), best.validation)
            tested = core.score_section(score, samples.classes, data.grades)
            sections.insert(1, replace(tested, blocks=[*core.score_verdicts(score, best.accuracy), *tested.blocks]))
            methods += core.score_findings(score)
        steps.write_report(run, tr("Comparison of the networks"), sections, [*methods, steps.seed_method(run)])
