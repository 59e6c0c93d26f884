"""pnn:comparesigma"""

from __future__ import annotations

from pathlib import Path
from typing import TYPE_CHECKING

from qgis.core import QgsProcessingOutputNumber, QgsProcessingParameterFolderDestination

from ..core.errors import InputError
from ..core.i18n import tr
from .shared import groups
from .shared import parameters as p
from .shared.algorithm import Algorithm
from .shared.job import Job

if TYPE_CHECKING:
    from ..core.feedback import Feedback
    from ..core.models.model import Model
    from ..core.raster.predictors import Predictors
    from ..core.validation.assessment import MapView

MOST_SIGMAS = 20


class CompareSigma(Algorithm):
    GROUP = "understand"

    def displayName(self) -> str:
        return tr("Compare values of σ")

    def help(self) -> list[str]:
        return [
            tr("Shows the accuracy, the class areas and the maps for several values of σ side by side."),
            tr(
                "σ is the width of the PNN's kernel, the same here for all features. "
                "Two values can be equally accurate and "
                "still give different maps. If the area that you care about hardly "
                "changes with σ, you can rely on it more."
            ),
        ]

    def definitions(self) -> list[p.Definition]:
        return [
            *groups.samples(),
            p.explained(
                p.text("SIGMAS", tr("Values of σ")),
                tr(
                    "Such as 0.01, 0.02, 0.2. If it is empty: the best searched width, "
                    "with a quarter and four times of it."
                ),
            ),
            *groups.scaling_and_priors(),
            *groups.check(),
            *p.advanced(*groups.smoothing(), groups.mask()),
            groups.report(),
            p.table_output("OUTPUT", tr("Accuracy and areas for each σ"), by_default=True),
            *p.advanced(
                p.explained(
                    QgsProcessingParameterFolderDestination(
                        "OUTPUT_FOLDER", tr("Folder for the maps"), None, True, False
                    ),
                    tr("It gets a file sigma_<value>.tif for each."),
                )
            ),
            QgsProcessingOutputNumber("BEST_SIGMA", tr("The most accurate σ")),
        ]

    def execute(self, job: Job) -> None:
        from dataclasses import replace

        import numpy as np

        from ..core.models.model import train
        from ..core.report.maps import comparison_sections
        from ..core.validation.schemes import run_check
        from .shared.pnn import read_trainer
        from .shared.samples import read_samples
        from .shared.sinks import column, write_table
        from .shared.training import read_scheme, write_job_report

        data = read_samples(job, job.feedback.part(0, 0.05))
        trainer = read_trainer(job, data, job.feedback.part(0.05, 0.1))
        sigmas = sorted(set(job.numbers("SIGMAS", lambda values: all(value > 0 for value in values))))
        if len(sigmas) > MOST_SIGMAS:
            raise InputError(tr("At most {limit} values of σ can be compared.", limit=MOST_SIGMAS))
        if not sigmas:
            best = trainer.fit(data.samples, job.feedback.part(0.1, 0.15)).sigma
            sigmas = [float(f"{best * factor:.3g}") for factor in (0.25, 1, 4)]
        trainers = [replace(trainer, sigma=sigma) for sigma in sigmas]
        stack = None if data.samples.features.fields else data.stack
        if data.stack and not stack:
            job.feedback.note(tr("No maps are made, because some of the features are fields."))
        paths = _map_paths(job, sigmas) if stack else []
        accuracies, views = [], []
        for number, feedback in job.feedback.part(0.15, 1).each(range(len(sigmas))):
            model = train(trainers[number], data.samples, feedback.part(0, 0.05))
            check = run_check(trainers[number], data.samples, model.network, read_scheme(job), feedback.part(0.05, 0.2))
            accuracies.append(check.accuracy if check else None)
            if stack:
                views.append(_map(job, model, stack, paths[number], feedback.part(0.2, 1)))

        overall = [accuracy.overall if accuracy else None for accuracy in accuracies]
        job.results["BEST_SIGMA"] = max(
            ((share, sigma) for share, sigma in zip(overall, sigmas) if share is not None), default=(0, None)
        )[1]
        if job.given("OUTPUT"):
            kappas = [accuracy.kappa if accuracy else None for accuracy in accuracies]
            columns = [
                column("sigma", float, sigmas),
                column("accuracy", float, overall),
                column("kappa", float, kappas),
            ]
            unit = "pixels" if views and views[0].coverage.hectares is None else "ha"
            sizes = np.array([view.coverage.sizes for view in views]).T
            columns += [column(f"{unit}_{name}", float, own) for name, own in zip(data.samples.classes.names, sizes)]
            write_table(job, "OUTPUT", [], columns)
        write_job_report(job, tr("Comparison of σ"), comparison_sections(sigmas, accuracies, views))


def _map_paths(job: Job, sigmas: list[float]) -> list[Path]:
    folder = (
        Path(job.algorithm.parameterAsFileOutput(job.parameters, "OUTPUT_FOLDER", job.context))
        if job.given("OUTPUT_FOLDER")
        else None
    )
    if folder is None:
        scratch = job.scratch_folder()
        return [scratch / f"{number}.tif" for number in range(len(sigmas))]
    folder.mkdir(exist_ok=True)
    job.results["OUTPUT_FOLDER"] = str(folder)
    return [job.stage_raster(f"sigma_{sigma}.tif", folder / f"sigma_{sigma}.tif") for sigma in sigmas]


def _map(job: Job, model: Model, stack: Predictors, path: Path, feedback: Feedback) -> MapView:
    from ..core.raster.mapping import MapFiles, MapOptions, map_raster
    from ..core.raster.views import view_map
    from .shared.geometry import mask_parts
    from .shared.mapping import read_filter
    from .shared.styles import class_style

    options = MapOptions(read_filter(job), mask=mask_parts(job, stack.grid))
    summary = map_raster(model, stack, MapFiles(path), options, feedback.part(0, 0.9))
    job.set_style(path.name, class_style(summary.legend, False))
    return view_map(path, feedback.part(0.9, 1))
