"""pnn:trainrbf"""

from __future__ import annotations

from .. import core
from ..core.data.settings import ValidationKind
from ..core.networks import rbf
from ..core.networks.rbf.settings import CLUSTERS, MOST_RIDGE, MOST_UNITS, NEIGHBOURS, UNITS, CentreRule, RadiusRule
from ..core.runtime import tr
from . import parameters as p
from . import steps
from .algorithm import Algorithm


class TrainRBF(Algorithm):
    GROUP = "networks"
    TITLE = "Train an RBF network"
    HELP = """
    Trains a radial basis function (RBF) network to classify, to predict numbers, or to find clusters.

    Choose a class field to classify. Choose numbers to predict, such as tree cover or the zinc in a soil, for a
    continuous map or column. With neither, the samples are sorted into clusters.

    The network adds up a few dozen bell-shaped units, so it maps fast and varies smoothly. It gives no probabilities,
    and it cannot be trusted beyond the range of its samples: there its answers are flagged in a column or band named
    'extrapolated'.
    """

    def definitions(self) -> list[p.Definition]:
        return [
            *p.samples.group(),
            p.samples.target_fields(),
            p.samples.log_target(),
            p.explained(
                p.integer("UNITS", tr("Number of units or clusters"), None, 1, MOST_UNITS),
                "If it is not set: {clusters} clusters, or {units} units, and more for many classes or predictors.",
                units=UNITS,
                clusters=CLUSTERS,
            ),
            *p.advanced(
                p.choice("CENTRE_RULE", tr("Centres of the units"), CentreRule),
                p.explained(
                    p.text("CENTRES", tr("Given centres")),
                    "A number for each predictor, in its own units, centre after centre: 60,80; 77,81. If they are "
                    "set, they win over the rule.",
                ),
                p.choice("RADIUS_RULE", tr("Radii of the units"), RadiusRule),
                p.integer("NEIGHBOURS", tr("Nearest samples that set a radius"), NEIGHBOURS, 1),
                p.explained(
                    p.text("RADIUS", tr("Given radius")),
                    "In scaled units: one for all, or one for each given centre. It wins over the rule.",
                ),
                p.explained(
                    p.number("ALPHA", tr("Given α"), minValue=0), "Another way to give the radius r: α = 1 / (2 r²)."
                ),
                p.explained(
                    p.number("RIDGE", tr("Ridge"), minValue=0, maxValue=MOST_RIDGE),
                    "A penalty on large weights, which smooths the fit. If it is not set, it is searched together "
                    "with a searched radius, and is otherwise 0: plain least squares.",
                ),
                p.switch("STANDARDISE", tr("Scale the predictors to z-scores"), True),
            ),
            *p.validation.group(ValidationKind.K_FOLD),
            p.results.model_output(),
            *p.results.group(),
            *p.advanced(p.table_output("OUTPUT_UNITS", tr("Centres, radii and weights"))),
            *p.results.error_numbers(),
        ]

    def execute(self, run: steps.Run) -> None:
        values, feedback = run.values, run.feedback
        targets = p.samples.read_targets(values, required=False)
        settings = p.samples.read(values, targets, needs_class=False, as_given=values.given("CENTRES"))
        data = steps.read_samples(run, settings, feedback.part(0, 0.1))
        centres = rbf.given_centres(values.written("CENTRES"), data) if values.given("CENTRES") else None
        trainer = rbf.RBFTrainer(
            centre_rule=values.choice("CENTRE_RULE", CentreRule),
            units=values.optional_integer("UNITS"),
            centres=centres,
            radius_rule=values.choice("RADIUS_RULE", RadiusRule),
            neighbours=values.integer("NEIGHBOURS"),
            radii=rbf.given_radii(values.written("RADIUS"), values.optional_number("ALPHA"), centres),
            ridge=values.optional_number("RIDGE"),
            standardise=values.switch("STANDARDISE"),
            seed=values.integer("SEED"),
            log_target=values.switch("LOG_TARGET"),
        )
        if trainer.units and (centres is not None or trainer.centre_rule is CentreRule.ALL_SAMPLES):
            feedback.note("UNITS was not used, because the centres settle the number of units.")
        if data.samples.task is core.Task.CLUSTER:
            feedback.note("There is no class field and no number to predict, so the samples were clustered.")
            if trainer.ridge:
                feedback.note("RIDGE was not used, because clusters have no weights.")
        training = steps.train_and_validate(run, data, trainer, feedback.part(0.1, 0.95))
        network = training.network
        steps.set_errors(run, training.validation)
        run.outputs.write_table("OUTPUT_UNITS", rbf.unit_columns(network, data.samples))
        if "OUTPUT_REPORT" in run.files:
            classes, named = training.model.classes, steps.name_sample_rows(run, data)
            sections = rbf.network_sections(trainer, network, classes, data.samples, training.validation, named)
            scale = core.logarithm_section(network.logarithm, data.samples)
            steps.write_training_report(run, training, sections, [scale])
