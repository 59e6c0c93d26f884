"""pnn:comparesigma"""

from __future__ import annotations

from dataclasses import replace
from pathlib import Path
from tempfile import TemporaryDirectory

from qgis.core import QgsProcessingOutputNumber, QgsProcessingParameterFolderDestination

from .. import core
from ..core.networks import pnn
from ..core.networks.pnn.settings import SigmaRule
from ..core.runtime import InputError, tr
from . import layers, steps
from . import parameters as p
from .algorithm import Algorithm

MOST_SIGMAS = 20


class CompareSigma(Algorithm):
    GROUP = "understand"
    TITLE = "Compare values of σ"
    HELP = """
    Shows the accuracy, the class areas and the maps for several values of σ side by side.

    σ is the width of the PNN's kernel, the same here for all predictors. Two values can be equally accurate and still
    give different maps. If the area that you care about hardly changes with σ, you can rely on it more.
    """

    def definitions(self) -> list[p.Definition]:
        return [
            *p.samples.group(),
            p.explained(
                p.text("SIGMAS", tr("Values of σ")),
                "Such as 0.01, 0.02, 0.2. If it is empty: the best searched width, "
                "with a quarter and four times of it.",
            ),
            *p.pnn.scaling_and_priors(),
            *p.validation.group(),
            *p.advanced(*p.mapping.smoothing(), *p.mapping.mask(), p.mapping.crop()),
            p.results.report(),
            p.table_output("OUTPUT", tr("Accuracy and areas for each σ"), by_default=True),
            *p.advanced(
                p.explained(
                    QgsProcessingParameterFolderDestination(
                        "OUTPUT_FOLDER", tr("Folder for the maps"), None, True, False
                    ),
                    "It gets a file sigma_<value>.tif for each.",
                )
            ),
            QgsProcessingOutputNumber("BEST_SIGMA", tr("The most accurate σ")),
        ]

    def execute(self, run: steps.Run) -> None:
        values, feedback = run.values, run.feedback
        sigmas = sorted(set(values.numbers("SIGMAS", lambda numbers: all(number > 0 for number in numbers))))
        if len(sigmas) > MOST_SIGMAS:
            raise InputError("At most {limit} values of σ can be compared.", limit=MOST_SIGMAS)
        data = steps.read_samples(run, p.samples.read(values, as_given=True), feedback.part(0, 0.05))
        scheme = p.validation.read(values)
        settings = replace(p.pnn.read_scaling_and_priors(values), sigma_rule=SigmaRule.ONE_WIDTH)
        samples, trainer = data.samples, pnn.trainer_for(settings, data, data.reader, feedback.part(0.05, 0.1))
        if not sigmas:
            best = trainer.fit(samples, feedback.part(0.1, 0.15)).sigma
            sigmas = [float(f"{best * factor:.3g}") for factor in (0.25, 1, 4)]
        trainers = {sigma: replace(trainer, sigma=sigma) for sigma in sigmas}
        reader = None if samples.predictors.fields else data.reader
        if data.reader and not reader:
            feedback.note("No maps are made, because some of the predictors are fields.")
        paths, accuracies, views = _map_paths(run, sigmas) if reader else {}, [], []
        cropped, min_patch = values.switch("CROP_TO_MASK"), values.integer("MIN_PATCH")
        options = core.MapOptions(p.mapping.read_filter(values), mask=data.mask, crop=cropped, min_patch=min_patch)
        for sigma, part in feedback.part(0.15, 1).each(sigmas):
            model = core.train(trainers[sigma], samples, part.part(0, 0.05))
            validation = core.validate(trainers[sigma], samples, model.network, scheme, part.part(0.05, 0.2))
            accuracies.append(validation.accuracy if validation else None)
            if reader:
                summary = core.map_raster(model, reader, paths[sigma], {}, options, part.part(0.2, 0.9))
                run.outputs.set_style(paths[sigma].name, layers.class_style(summary.legend, False))
                views.append(core.view_map(paths[sigma], summary.area, part.part(0.9, 1), among=len(sigmas)))
        ranked = ((accuracy.overall, sigma) for accuracy, sigma in zip(accuracies, sigmas) if accuracy)
        run.results["BEST_SIGMA"] = max(ranked, default=(0, None))[1]
        run.outputs.write_table("OUTPUT", pnn.sigma_columns(sigmas, accuracies, views))
        methods = [
            *steps.data_methods(run, data),
            *pnn.sigma_methods(trainer, sigmas, samples),
            *(core.validation_methods(validation) if validation else []),
            *([core.scoring_method(None), *core.map_methods(options)] if reader else []),
            steps.seed_method(run),
        ]
        steps.write_report(run, tr("Comparison of σ"), pnn.sigma_sections(sigmas, accuracies, views, samples), methods)


def _map_paths(run: steps.Run, sigmas: list[float]) -> dict[float, Path]:
    names = {sigma: f"sigma_{sigma}.tif" for sigma in sigmas}
    if not run.values.given("OUTPUT_FOLDER"):
        scratch = Path(run.keep_open(TemporaryDirectory()))
        return {sigma: scratch / name for sigma, name in names.items()}
    folder = Path(run.values.read("FileOutput", "OUTPUT_FOLDER"))
    folder.mkdir(exist_ok=True)
    run.results["OUTPUT_FOLDER"] = str(folder)
    return {sigma: run.outputs.stage_raster(name, folder / name) for sigma, name in names.items()}
