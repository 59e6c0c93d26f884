"""pnn:trainfuzzy"""

from __future__ import annotations

from functools import partial

from qgis.core import QgsProcessingOutputNumber

from .. import core
from ..core.data.settings import ValidationKind
from ..core.networks import fuzzy
from ..core.networks.fuzzy.settings import CONDITIONS, FITS, MOST_LEVELS
from ..core.runtime import InputError, tr
from . import parameters as p
from . import steps
from .algorithm import Algorithm


class TrainFuzzy(Algorithm):
    GROUP = "networks"
    TITLE = "Grow fuzzy rules"
    HELP = """
    Grows a hierarchy of classes, and describes each by a rule that a person can read.

    A rule is like "IF tail is high AND mass is medium THEN male". What fits no rule stays unclassified. Choose this
    network to understand a classification; a PNN is usually more accurate.

    The first rule that applies is taken, and the rules under it are its exceptions. If you set any of P1 to P6, the
    rule that fits best is taken, as published.

    Without a class field it finds groups of similar samples by itself, and numbers them 1, 1.1, 1.2, 2, …

    To teach a saved model new rows or a new class, give it as the model to extend. Its rules are kept.
    """

    def definitions(self) -> list[p.Definition]:
        return [
            *p.samples.group(),
            p.explained(
                p.text("NORM", tr("Classes that are the norm")),
                "Separated by semicolons. False alarms and misses (errors of the first and second kind) are counted "
                "against them. The rules do not depend on it.",
            ),
            *p.advanced(
                p.explained(
                    p.models.model(tr("Model to extend"), optional=True),
                    "The samples are then the new rows alone, with the model's predictors.",
                ),
                p.explained(
                    p.text("P1", tr("P1: allowed deviation, as a share of the range")),
                    "One number, or one for each level: 0.3;0.2. The last one serves all deeper levels. If empty: 0.2.",
                ),
                p.explained(
                    p.text("P2", tr("P2: least similarity for joining a class")),
                    "One number, or one for each level. If empty: 0.7.",
                ),
                p.explained(
                    p.text("P3", tr("P3: least lead of the winning neuron"), "0"), "One number, or one for each level."
                ),
                p.explained(
                    p.text("P4", tr("P4: least number of rows in a class")),
                    "One number, or one for each level. If empty: usually 3, and without labels 2 % of the rows.",
                ),
                p.number("P5", tr("P5: least membership of the winning rule"), FITS, minValue=0, maxValue=1),
                p.number("P6", tr("P6: least lead of the winning rule"), 0, minValue=0, maxValue=1),
                p.explained(
                    p.integer("MAX_CONDITIONS", tr("Most predictors in a rule (0 for all)"), CONDITIONS),
                    "With 0 a rule adds up points from its conditions, unless you set any of P1 to P6.",
                ),
                p.explained(
                    p.integer("LEVELS", tr("Most levels"), None, 1, MOST_LEVELS),
                    "If empty: 10 with labels, and 2 without.",
                ),
                p.explained(
                    p.switch("GUIDED", tr("Labels guide the growth"), True),
                    "They choose each level's predictors and where to stop. Otherwise they only name the classes.",
                ),
            ),
            *p.validation.group(ValidationKind.K_FOLD),
            p.results.model_output(),
            *p.results.group(),
            *p.advanced(
                p.file_output("OUTPUT_RULES", tr("Rules as text"), tr("Text files (*.txt)"), by_default=False),
                p.table_output("OUTPUT_CONDITIONS", tr("Rules as a table")),
                p.explained(
                    p.table_output("OUTPUT_MEMBERS", tr("Samples with their rules")),
                    "The rule that takes each sample in the trained model, its class and its membership.",
                ),
            ),
            QgsProcessingOutputNumber("RULE_COUNT", tr("Number of rules")),
            QgsProcessingOutputNumber("UNCLASSIFIED_COUNT", tr("Number of unclassified training samples")),
        ]

    def execute(self, run: steps.Run) -> None:
        values, feedback = run.values, run.feedback
        base = fuzzy.Base.of(core.load_model(values.read("File", "MODEL"))) if values.given("MODEL") else None
        trainer, settings = _read_trainer(values, base), p.samples.read(values, needs_class=False)
        if base:
            aligned = partial(base.aligned, grades=settings.grades)
            data = steps.read_samples(run, base.completed(settings), feedback.part(0, 0.1), aligned)
        else:
            data = steps.read_samples(run, settings, feedback.part(0, 0.1))
        if values.given("NORM") and not data.samples.classes:
            raise InputError("The norm (NORM) is one of the classes, so it needs a class field (CLASS_FIELD).")
        norm = fuzzy.read_norm(values.written("NORM"), data.samples.classes) if values.given("NORM") else []
        training = steps.train_and_validate(run, data, trainer, feedback.part(0.1, 0.9))
        model, network, samples = training.model, training.network, data.samples
        if base:
            base.note_growth(network, feedback)
        wording = fuzzy.Wording(network, model)
        control, test = (scored.accuracy if scored else None for scored in (training.validation, training.test))
        sets = fuzzy.judged_sets(model, samples, control, test)
        for line in (*fuzzy.rule_lines(wording), *fuzzy.error_lines(sets, norm)):
            feedback.info(line)
        refused = len(fuzzy.unclassified_rows(network, samples))
        feedback.tally("Training samples that no rule accepts: {count}.", refused)
        run.results.update(RULE_COUNT=len(network.numbered), UNCLASSIFIED_COUNT=refused)
        if "OUTPUT_RULES" in run.files:
            run.files["OUTPUT_RULES"].write_text(wording.text(), encoding="utf-8")
        run.outputs.write_table("OUTPUT_CONDITIONS", wording.condition_columns())
        if values.given("OUTPUT_MEMBERS"):
            steps.write_samples(run, "OUTPUT_MEMBERS", data, wording.member_columns(samples.values))
        errors = fuzzy.errors_section(sets, model.classes, norm)
        rules = fuzzy.rule_sections(wording, trainer, samples, steps.name_sample_rows(run, data))
        steps.write_training_report(run, training, [errors, *rules])


def _read_trainer(values: p.Values, base: fuzzy.Base | None) -> fuzzy.FuzzyTrainer:
    def shares(name: str) -> tuple[float, ...]:
        return tuple(values.numbers(name, lambda numbers: all(0 <= share <= 1 for share in numbers)))

    return fuzzy.FuzzyTrainer(
        deviation=shares("P1"),
        similarity=shares("P2"),
        neuron_lead=shares("P3"),
        least_rows=tuple(values.numbers("P4", lambda counts: all(rows >= 1 and rows.is_integer() for rows in counts))),
        least_membership=values.number("P5"),
        least_lead=values.number("P6"),
        most_features=values.integer("MAX_CONDITIONS"),
        levels=values.optional_integer("LEVELS") or 0,
        guided=values.switch("GUIDED"),
        seed=values.integer("SEED"),
        base=base,
    )
