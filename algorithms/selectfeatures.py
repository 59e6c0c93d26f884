"""pnn:selectfeatures"""

from __future__ import annotations

from qgis.core import QgsProcessingOutputNumber, QgsProcessingOutputString

from .. import core
from ..core.data.settings import ValidationKind
from ..core.networks import pnn
from ..core.runtime import Feedback, listing, tr
from ..core.validation.settings import SelectionRule
from . import parameters as p
from . import steps
from .algorithm import Algorithm


class SelectFeatures(Algorithm):
    GROUP = "networks"
    TITLE = "Select bands or indicator taxa"
    HELP = """
    Finds the bands or fields, such as indicator taxa, with which a PNN tells the classes apart.

    The table ranks them all. It gives the class that each indicates, whether that class has more or less of it, and
    how often genetic searches on random halves of the samples chose it. The reported accuracy is honest: in
    validation, the whole selection is repeated without the held-out samples.

    In a Processing model, connect the selected bands and the selected fields to the bands and the fields of any
    trainer.
    """

    def definitions(self) -> list[p.Definition]:
        return [
            *p.samples.group(),
            *p.advanced(
                p.explained(
                    p.choice("METHOD", tr("Predictors to keep"), SelectionRule, optional=True),
                    "One search gives a shorter list. With many predictors and few samples it loses accuracy.",
                ),
                p.explained(
                    p.number("PENALTY", tr("Penalty for each predictor"), 0.001, minValue=0, maxValue=1),
                    "By how much a predictor must lower the error to be kept. Raise it for a shorter list.",
                ),
                p.integer("POPULATION", tr("Combinations in a generation"), 100, 2, 1000),
                p.integer("GENERATIONS", tr("Most generations"), 100, 1, 1000),
                p.explained(
                    p.integer("SEARCH_SAMPLES", tr("Most samples in the search"), 500, 20, 5000),
                    "Twice as many take four times as long.",
                ),
            ),
            *p.pnn.priors(),
            *p.validation.group(ValidationKind.K_FOLD),
            p.table_output("OUTPUT", tr("Ranked predictors"), by_default=True),
            *p.results.group(),
            QgsProcessingOutputString("SELECTED_BANDS", tr("Selected bands")),
            QgsProcessingOutputString("SELECTED_FIELDS", tr("Selected fields")),
            QgsProcessingOutputNumber("SELECTED_COUNT", tr("Number of selected predictors")),
        ]

    def execute(self, run: steps.Run) -> None:
        values, feedback = run.values, run.feedback
        data = steps.read_samples(run, p.samples.read(values), feedback.part(0, 0.05))
        classifier = pnn.trainer_for(p.pnn.read_priors(values), data, data.reader, feedback)
        trainer = core.SelectingTrainer(
            classifier,
            priors=classifier.fixed_priors(data.samples),
            rule=values.choice("METHOD", SelectionRule),
            penalty=values.number("PENALTY"),
            population=values.integer("POPULATION"),
            generations=values.integer("GENERATIONS"),
            most_samples=values.integer("SEARCH_SAMPLES"),
            seed=values.integer("SEED"),
        )
        training = steps.train_and_validate(run, data, trainer, feedback.part(0.05, 0.9))
        accuracies = core.beside_all_predictors(training.validation, classifier, feedback.part(0.9, 1).quiet())
        if accuracies:
            run.tell(core.selection_verdict(*accuracies))
        selection, predictors = training.network, data.samples.predictors
        selected = predictors.only(selection.mask)
        feedback.info(tr("Selected predictors: {names}.", names=listing(selection.names(predictors), 100)))
        run.results.update(
            SELECTED_BANDS=_band_numbers(data.reader, selected, feedback) if data.reader else "",
            SELECTED_FIELDS=";".join(dict.fromkeys(selected.fields)),
            SELECTED_COUNT=len(selected),
        )
        run.outputs.write_table("OUTPUT", selection.columns(data.samples))
        first = [
            core.selected_section(selection, data.samples, accuracies),
            core.ranking_section(selection, data.samples),
        ]
        steps.write_training_report(run, training, core.search_sections(selection), first)


def _band_numbers(reader: core.PredictorReader, selected: core.Predictors, feedback: Feedback) -> str:
    """As BANDS takes them. It can neither switch off all of the first raster, nor any band of an additional one."""
    titles = core.band_captions(reader.bands)
    first = {place: number for place, (file, number) in enumerate(reader.bands) if file is reader.files[0]}
    numbers = [first[place] for place in dict.fromkeys(selected.bands) if place in first]
    unwanted = [title for place, title in enumerate(titles) if place not in first and place not in selected.bands]
    if not numbers:
        feedback.note(
            "No band of the first raster was selected, and to a trainer an empty BANDS means all of them. "
            "Train without this raster."
        )
    if unwanted:
        feedback.note(
            "These bands of the additional rasters were not selected: {names}. A trainer uses every band of an "
            "additional raster, so leave such rasters out, or merge all into one raster and select again.",
            names=listing(unwanted, 20),
        )
    return ";".join(map(str, numbers))
