"""pnn:trainperceptron"""

from __future__ import annotations

from dataclasses import replace

from .. import core
from ..core.data.settings import ValidationKind
from ..core.networks import perceptron
from ..core.networks.perceptron.settings import (
    CONTROL_SHARE,
    HIDDEN_SIZE,
    MOST_CONTROL_SHARE,
    MOST_DECAY,
    MOST_STEPS,
    STEPS,
    WIDE_SIZE,
    Activation,
    Criterion,
    Method,
    read_architecture,
)
from ..core.runtime import tr
from . import parameters as p
from . import steps
from .algorithm import Algorithm


class TrainPerceptron(Algorithm):
    GROUP = "networks"
    TITLE = "Train a perceptron"
    HELP = """
    Trains a multilayer perceptron to classify or to predict numbers, validates it, and saves it as a model.

    A perceptron draws smooth boundaries between the classes and gives a probability for each. It copes with many
    predictors, such as a long list of taxa, and maps fast however many samples it learned from.

    A part of the observations is set aside as a control set, which keeps the network from learning its samples by
    heart. With two classes, it can refuse to answer where it is in doubt.
    """

    def definitions(self) -> list[p.Definition]:
        return [
            *p.samples.group(),
            p.samples.target_fields(),
            p.samples.log_target(),
            *p.advanced(*_network(), *_training(), *_refusal_band()),
            *p.pnn.priors(optional=True),
            *p.validation.group(ValidationKind.K_FOLD),
            p.results.model_output(),
            *p.results.group(),
            *p.results.error_numbers(),
        ]

    def execute(self, run: steps.Run) -> None:
        values, feedback = run.values, run.feedback
        activation = values.choice("ACTIVATION", Activation)
        trainer = perceptron.PerceptronTrainer(
            hidden=read_architecture(values.text("HIDDEN"), activation) if values.given("HIDDEN") else activation,
            criterion=values.choice("CRITERION", Criterion),
            method=values.choice("METHOD", Method),
            steps=values.integer("STEPS"),
            decay=values.optional_number("DECAY"),
            control_share=values.number("CONTROL_SHARE"),
            final_fit=values.switch("FINAL_FIT"),
            reject=values.number("REJECT"),
            accept=values.number("ACCEPT"),
            seed=values.integer("SEED"),
            log_target=values.switch("LOG_TARGET"),
        )
        data = steps.read_samples(run, p.samples.read(values, p.samples.read_targets(values)), feedback.part(0, 0.1))
        if data.samples.classes:
            given = p.pnn.read_priors(values)
            class_priors = core.read_priors(given.priors, given.class_priors, data, feedback)
            trainer = replace(trainer, priors=given.priors, class_priors=class_priors)
        training = steps.train_and_validate(run, data, trainer, feedback.part(0.1, 0.88))
        steps.set_errors(run, training.validation)
        if "OUTPUT_REPORT" in run.files:
            trial = trainer.trial(data.samples, feedback.part(0.88, 1))
            sections = perceptron.perceptron_sections(trainer, trial, data.samples, data.grades)
            diagram = perceptron.perceptron_diagram(training.network, data.samples)
            scale = core.logarithm_section(training.network.logarithm, data.samples)
            steps.write_training_report(run, training, [diagram, *sections], [scale])


def _network() -> list[p.Definition]:
    return [
        p.explained(
            p.text("HIDDEN", tr("Neurons in each hidden layer")),
            "Such as 24 for one layer, 14,6 for two, or 0 for none. A size may be followed by that layer's own "
            "activation (relu, logistic, linear or tanh): 14 logistic, 6 linear. If it is not set: {narrow} for "
            "Levenberg–Marquardt, and {wide} for the quasi-Newton method.",
            narrow=HIDDEN_SIZE,
            wide=WIDE_SIZE,
        ),
        p.choice("ACTIVATION", tr("Activation of the hidden layers"), Activation),
    ]


def _training() -> list[p.Definition]:
    return [
        p.explained(
            p.choice("CRITERION", tr("Error criterion"), Criterion),
            "For classes. Numbers are always fitted by the squared error.",
        ),
        p.choice("METHOD", tr("Training method"), Method),
        p.integer("STEPS", tr("Most training steps"), STEPS, 1, MOST_STEPS),
        p.explained(
            p.number("DECAY", tr("Weight decay"), minValue=0, maxValue=MOST_DECAY),
            "A penalty on large weights, which smooths the fit. If it is not set, the control set chooses it.",
        ),
        p.explained(
            p.number(
                "CONTROL_SHARE", tr("Share of the control set"), CONTROL_SHARE, minValue=0, maxValue=MOST_CONTROL_SHARE
            ),
            "Of each class's observations. With 0 there is no control set.",
        ),
        p.explained(
            p.switch("FINAL_FIT", tr("In the end, learn from the control set too"), True),
            "Otherwise the saved network is the one that did best on the control set.",
        ),
    ]


def _refusal_band() -> list[p.Definition]:
    return [
        p.explained(
            p.number("REJECT", tr("Two classes: the first below this probability"), 0.5, minValue=0, maxValue=1),
            "The probability is that of the second class in sorted order.",
        ),
        p.explained(
            p.number("ACCEPT", tr("Two classes: the second from this probability on"), 0.5, minValue=0, maxValue=1),
            "Between the two limits, such as 0.2 and 0.8, a sample is left unclassified.",
        ),
    ]
