"""pnn:selectfeatures"""

from __future__ import annotations

from dataclasses import replace
from typing import TYPE_CHECKING, cast

from qgis.core import QgsProcessingOutputNumber, QgsProcessingOutputString

from ..core.errors import listing
from ..core.i18n import tr
from ..core.settings import SigmaRule, Validation
from .shared import groups
from .shared import parameters as p
from .shared.algorithm import Algorithm
from .shared.job import Job

if TYPE_CHECKING:
    from ..core.features import Features
    from ..core.feedback import Feedback
    from ..core.models.interface import Trainer
    from ..core.raster.predictors import Predictors
    from ..core.validation.accuracy import Accuracy
    from ..core.validation.schemes import Check


class SelectFeatures(Algorithm):
    GROUP = "networks"

    def displayName(self) -> str:
        return tr("Select bands or indicator taxa")

    def help(self) -> list[str]:
        return [
            tr("Finds a few bands or fields, such as indicator taxa, with which a PNN tells the classes apart."),
            tr(
                "A genetic search breeds combinations of features and keeps the one with the least leave-one-out "
                "error. The reported accuracy is honest: for the check, the whole search is repeated without the "
                "samples being checked."
            ),
            tr(
                "In a Processing model, connect the selected bands and the selected fields to the bands and the "
                "fields of any trainer."
            ),
        ]

    def definitions(self) -> list[p.Definition]:
        return [
            *groups.samples(),
            *p.advanced(
                p.explained(
                    p.number("PENALTY", tr("Penalty for each feature"), 0.001, minValue=0, maxValue=1),
                    tr("By how much a feature must lower the error to be kept. Raise it for a shorter list."),
                ),
                p.integer("POPULATION", tr("Combinations in a generation"), 100, 2, 1000),
                p.integer("GENERATIONS", tr("Most generations"), 100, 1, 1000),
                p.explained(
                    p.integer("SEARCH_SAMPLES", tr("Most samples in the search"), 500, 20, 5000),
                    tr("Twice as many take four times as long."),
                ),
            ),
            *(own for own in groups.scaling_and_priors() if own.name() in ("PRIORS", "CLASS_PRIORS")),
            *groups.check(Validation.K_FOLD),
            *groups.results(),
            QgsProcessingOutputString("SELECTED_BANDS", tr("Selected bands")),
            QgsProcessingOutputString("SELECTED_FIELDS", tr("Selected fields")),
            QgsProcessingOutputNumber("SELECTED_COUNT", tr("Number of selected features")),
        ]

    def execute(self, job: Job) -> None:
        from ..core.report.selection import search_sections, selected_section, selection_verdict
        from ..core.validation.selection import SelectingTrainer, Selection
        from .shared.pnn import read_trainer
        from .shared.samples import read_samples
        from .shared.training import train_and_check, write_training_report

        data = read_samples(job, job.feedback.part(0, 0.05))
        trainer = SelectingTrainer(
            replace(read_trainer(job, data, job.feedback), sigma_rule=SigmaRule.AUTOMATIC),
            job.number("PENALTY"),
            *map(job.integer, ("POPULATION", "GENERATIONS", "SEARCH_SAMPLES", "SEED")),
        )
        training = train_and_check(job, data, trainer, job.feedback.part(0.05, 0.9))
        checked = _beside_all_features(training.check, trainer.pnn, job.feedback.part(0.9, 1).quiet())
        if checked:
            job.tell(selection_verdict(*checked))
        selection, features = cast(Selection, training.model.network), data.samples.features
        selected = features.only(selection.found.mask)
        job.feedback.info(tr("Selected features: {names}.", names=listing(selected.names, 100)))
        job.results.update(
            SELECTED_BANDS=_band_numbers(job, data.stack, selected) if data.stack else "",
            SELECTED_FIELDS=";".join(selected.fields),
            SELECTED_COUNT=len(selected),
        )
        first = [selected_section(selection, features, checked)]
        write_training_report(job, training, search_sections(selection, features), first)


def _beside_all_features(check: Check | None, pnn: Trainer, feedback: Feedback) -> tuple[Accuracy, Accuracy] | None:
    """The check's accuracy, and that of the same check without selection."""
    from ..core.validation.schemes import run_check

    if not (check and check.accuracy):
        return None
    network = pnn.fit(check.samples, feedback.part(0, 0.2))
    plain = run_check(pnn, check.samples, network, check.scheme, feedback.part(0.2, 1))
    return (check.accuracy, plain.accuracy) if plain and plain.accuracy else None


def _band_numbers(job: Job, stack: Predictors, selected: Features) -> str:
    """As BANDS takes them. It can neither switch off all of the first raster, nor any band of a further one."""
    from ..core.features import band_titles

    titles = band_titles(stack.names)
    first = {place: number for place, (file, number) in enumerate(stack.bands) if file is stack.files[0]}
    numbers = [first[place] for place in selected.bands if place in first]
    unwanted = [title for place, title in enumerate(titles) if place not in first and place not in selected.bands]
    if not numbers:
        job.feedback.note(
            tr(
                "No band of the first raster was selected, and to a trainer an empty BANDS means all of them. "
                "Train without this raster."
            )
        )
    if unwanted:
        job.feedback.note(
            tr(
                "These bands of the further rasters were not selected: {names}. A trainer uses every band of a "
                "further raster, so leave such rasters out, or merge all into one raster and select again.",
                names=listing(unwanted, 20),
            )
        )
    return ";".join(map(str, numbers))
