"""pnn:trainrbf"""

from __future__ import annotations

from typing import TYPE_CHECKING, cast

from ..core.errors import InputError, listing
from ..core.i18n import tr
from ..core.lists import read_numbers
from ..core.models.rbf_settings import CLUSTERS, MOST_UNITS, UNITS, CentreRule, RadiusRule
from ..core.settings import Validation
from .shared import groups, targets
from .shared import parameters as p
from .shared.algorithm import Algorithm
from .shared.job import Job

if TYPE_CHECKING:
    from ..core.arrays import Floats
    from ..core.models.model import Model
    from ..core.models.rbf import RBFNetwork, RBFTrainer
    from .shared.samples import TrainingData


class TrainRBF(Algorithm):
    GROUP = "networks"

    def displayName(self) -> str:
        return tr("Train an RBF network")

    def help(self) -> list[str]:
        return [
            tr("Trains a radial basis function (RBF) network to classify, to predict numbers, or to find clusters."),
            tr(
                "Choose a class field to classify. Choose numbers to predict, such as tree cover or the zinc in a "
                "soil, for a continuous map or column. With neither, the samples are sorted into clusters."
            ),
            tr(
                "The network adds up a few dozen bell-shaped units, so it maps fast and varies smoothly. It gives no "
                "probabilities, and it cannot be trusted beyond the range of its samples: there its answers are "
                "flagged in a column or band named 'extrapolated'."
            ),
        ]

    def definitions(self) -> list[p.Definition]:
        return [
            *groups.samples(class_optional=True),
            targets.target_fields(),
            p.explained(
                p.integer("UNITS", tr("Number of units or clusters"), None, 1, MOST_UNITS),
                tr(
                    "If it is not set: {clusters} clusters, or {units} units, and more for many classes or features.",
                    units=UNITS,
                    clusters=CLUSTERS,
                ),
            ),
            *p.advanced(
                p.choice("CENTRE_RULE", tr("Centres of the units"), CentreRule),
                p.explained(
                    p.text("CENTRES", tr("Given centres")),
                    tr(
                        "A number for each feature, in its own units, centre after centre: 60,80; 77,81. "
                        "If they are set, they win over the rule."
                    ),
                ),
                p.choice("RADIUS_RULE", tr("Radii of the units"), RadiusRule),
                p.integer("NEIGHBOURS", tr("Nearest samples that set a radius"), 3, 1),
                p.explained(
                    p.text("RADIUS", tr("Given radius")),
                    tr("In scaled units: one for all, or one for each given centre. It wins over the rule."),
                ),
                p.explained(
                    p.number("ALPHA", tr("Given α"), minValue=0),
                    tr("Another way to give the radius r: α = 1 / (2 r²)."),
                ),
                p.explained(
                    p.number("RIDGE", tr("Ridge"), minValue=0, maxValue=1e9),
                    tr(
                        "A penalty on large weights, which smooths the fit. If it is not set, it is searched together "
                        "with a searched radius, and is otherwise 0: plain least squares."
                    ),
                ),
                p.switch("STANDARDISE", tr("Scale the features to z-scores"), True),
            ),
            *groups.check(Validation.K_FOLD),
            groups.model_output(),
            *groups.results(),
            *p.advanced(p.table_output("OUTPUT_UNITS", tr("Centres, radii and weights"))),
            *targets.error_numbers(),
        ]

    def execute(self, job: Job) -> None:
        from ..core.report.rbf import network_sections
        from .shared.samples import read_samples
        from .shared.training import train_and_check, write_training_report

        names = targets.read_targets(job, required=False)
        clusters = not names and not job.given("CLASS_FIELD")
        if clusters:
            job.feedback.note(tr("There is no class field and no number to predict, so the samples were clustered."))
        data = read_samples(job, job.feedback.part(0, 0.1), names)
        trainer = _read_trainer(job, data, clusters)
        training = train_and_check(job, data, trainer, job.feedback.part(0.1, 0.95))
        network = cast("RBFNetwork", training.model.network)
        if job.given("OUTPUT_UNITS"):
            _write_units(job, training.model, network, clusters)
        if "OUTPUT_REPORT" in job.files:
            sections = network_sections(trainer, network, training.model.classes, data.samples, training.check)
            write_training_report(job, training, sections)


def _read_trainer(job: Job, data: TrainingData, clusters: bool) -> RBFTrainer:
    from ..core.models.rbf import RBFTrainer

    centres = _given_centres(job, data) if job.given("CENTRES") else None
    trainer = RBFTrainer(
        job.choice("CENTRE_RULE", CentreRule),
        job.integer("UNITS") if job.given("UNITS") else None,
        centres,
        job.choice("RADIUS_RULE", RadiusRule),
        job.integer("NEIGHBOURS"),
        _given_radii(job, 1 if centres is None else len(centres)),
        job.optional_number("RIDGE"),
        job.switch("STANDARDISE"),
        job.integer("SEED"),
    )
    if trainer.units and (trainer.centres is not None or trainer.centre_rule is CentreRule.ALL_SAMPLES):
        job.feedback.note(tr("UNITS was not used, because the centres settle the number of units."))
    if trainer.ridge and clusters:
        job.feedback.note(tr("RIDGE was not used, because clusters have no weights."))
    return trainer


def _given_centres(job: Job, data: TrainingData) -> Floats:
    """They are given for all the features that were offered, and some of those may have been left out."""
    import numpy as np

    written, names = job.written("CENTRES"), data.offered.names

    def fits(values: list[float]) -> bool:
        return bool(values) and len(values) % len(names) == 0

    # A semicolon ends a centre.
    pieces = job.words("CENTRES", ";") if isinstance(written, str) else [written]
    rows = [read_numbers(piece, "CENTRES", fits) for piece in pieces]
    if not rows or not all(map(fits, rows)):
        raise InputError(
            tr(
                "Each centre in CENTRES needs a number for each of {names}. "
                "Put spaces between the numbers of a centre, and semicolons between centres.",
                names=listing(names, 20),
            )
        )
    numbers = np.concatenate(rows)
    return np.reshape(numbers, (-1, len(names)))[:, [names.index(name) for name in data.samples.features.names]]


def _given_radii(job: Job, centres: int) -> Floats | None:
    import numpy as np

    if not job.given("ALPHA"):
        radii = job.numbers("RADIUS", lambda values: len(values) in (1, centres) and min(values) > 0)
        return np.array(radii) if job.given("RADIUS") else None
    if job.given("RADIUS") or not job.number("ALPHA") > 0:
        raise InputError(tr("Give either a radius (RADIUS) or an α above 0 (ALPHA)."))
    return np.array([(2 * job.number("ALPHA")) ** -0.5])


def _write_units(job: Job, model: Model, network: RBFNetwork, clusters: bool) -> None:
    from .shared.sinks import column, write_table

    outputs = () if clusters else network.targets or model.classes.names
    columns = [
        column("unit", int, range(1, len(network.radii) + 1)),
        column("radius", float, network.radii),
        column("alpha", float, network.alpha),
        *(column(f"weight_{name}", float, own) for name, own in zip(outputs, network.weights.T)),
        *(column(f"centre_{name}", float, own) for name, own in zip(model.features.names, network.centres.T)),
    ]
    write_table(job, "OUTPUT_UNITS", [], columns)
