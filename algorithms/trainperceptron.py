"""pnn:trainperceptron"""

from __future__ import annotations

from ..core.i18n import tr
from ..core.models.perceptron_settings import (
    CONTROL_SHARE,
    HIDDEN_SIZE,
    STEPS,
    Activation,
    Criterion,
    Method,
    read_plan,
)
from ..core.settings import Validation
from .shared import groups, targets
from .shared import parameters as p
from .shared.algorithm import Algorithm
from .shared.job import Job


class TrainPerceptron(Algorithm):
    GROUP = "networks"

    def displayName(self) -> str:
        return tr("Train a perceptron")

    def help(self) -> list[str]:
        return [
            tr("Trains a multilayer perceptron to classify or to predict numbers, checks it, and saves it as a model."),
            tr(
                "A perceptron draws smooth boundaries between the classes and gives a probability for each. It copes "
                "with many features, such as a long list of taxa, and maps fast however many samples it learned from."
            ),
            tr(
                "A part of the observations is set aside as a control set, which keeps the network from learning its "
                "samples by heart. With two classes, it can refuse to answer where it is in doubt."
            ),
        ]

    def definitions(self) -> list[p.Definition]:
        return [
            *groups.samples(class_optional=True),
            targets.target_fields(),
            *p.advanced(*_network(), *_training(), *_refusal_band()),
            *groups.check(Validation.K_FOLD),
            groups.model_output(),
            *groups.results(),
            *targets.error_numbers(),
        ]

    def execute(self, job: Job) -> None:
        from ..core.models.perceptron import PerceptronTrainer
        from ..core.report.perceptron import perceptron_sections
        from .shared.samples import read_samples
        from .shared.training import train_and_check, write_training_report

        trainer = PerceptronTrainer(
            read_plan(job.text("HIDDEN"), job.choice("ACTIVATION", Activation)),
            job.choice("CRITERION", Criterion),
            job.choice("METHOD", Method),
            job.integer("STEPS"),
            job.optional_number("DECAY"),
            job.number("CONTROL_SHARE"),
            job.switch("FINAL_FIT"),
            job.number("REJECT"),
            job.number("ACCEPT"),
            job.integer("SEED"),
        )
        data = read_samples(job, job.feedback.part(0, 0.1), targets.read_targets(job))
        training = train_and_check(job, data, trainer, job.feedback.part(0.1, 0.88))
        if "OUTPUT_REPORT" in job.files:
            trial = trainer.trial(data.samples, job.feedback.part(0.88, 1))
            write_training_report(
                job, training, perceptron_sections(trainer, trial, data.samples, job.switch("ORDERED"))
            )


def _network() -> list[p.Definition]:
    return [
        p.explained(
            p.text("HIDDEN", tr("Neurons in each hidden layer"), str(HIDDEN_SIZE)),
            tr(
                "Such as 24 for one layer, 14,6 for two, or 0 for none. A size may be followed by that layer's own "
                "activation (relu, logistic, linear or tanh): 14 logistic, 6 linear."
            ),
        ),
        p.choice("ACTIVATION", tr("Activation of the hidden layers"), Activation),
    ]


def _training() -> list[p.Definition]:
    return [
        p.explained(
            p.choice("CRITERION", tr("Error criterion"), Criterion),
            tr("For classes. Numbers are always fitted by the squared error."),
        ),
        p.choice("METHOD", tr("Training method"), Method),
        p.integer("STEPS", tr("Most training steps"), STEPS, 1, 100_000),
        p.explained(
            p.number("DECAY", tr("Weight decay"), minValue=0, maxValue=1e6),
            tr("A penalty on large weights, which smooths the fit. If it is not set, the control set chooses it."),
        ),
        p.explained(
            p.number("CONTROL_SHARE", tr("Share of the control set"), CONTROL_SHARE, minValue=0, maxValue=0.9),
            tr("Of each class's observations. With 0 there is no control set."),
        ),
        p.explained(
            p.switch("FINAL_FIT", tr("In the end, learn from the control set too"), True),
            tr("Otherwise the saved network is the one that did best on the control set."),
        ),
    ]


def _refusal_band() -> list[p.Definition]:
    return [
        p.explained(
            p.number("REJECT", tr("Two classes: the first below this probability"), 0.5, minValue=0, maxValue=1),
            tr("The probability is that of the second class in sorted order."),
        ),
        p.explained(
            p.number("ACCEPT", tr("Two classes: the second from this probability on"), 0.5, minValue=0, maxValue=1),
            tr("Between the two limits, such as 0.2 and 0.8, a sample is left unclassified."),
        ),
    ]
