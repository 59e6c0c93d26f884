"""What a methods paragraph says of a run's inputs."""

from __future__ import annotations

import numpy as np
from qgis.core import QgsCoordinateReferenceSystem, QgsUnitTypes

from ...core.data.cells import name_key
from ...core.raster.grid import Grid
from ...core.report.page import number
from ...core.report.training_methods import sample_methods
from ...core.runtime import listing, tr
from ..layers.geometry import grid_crs
from .run import Run
from .samples import TrainingData


def data_methods(run: Run, data: TrainingData) -> list[str]:
    """The rasters, the labels, and the samples that came of them."""
    offered, settings, table = data.offered, data.settings, data.layer.table.title
    # By their titles, since the samples of an extended model have its bands, and not the raster's.
    used, sentences = set(map(name_key, data.samples.predictors.titles)), []
    bands = [band for band, title in zip(offered.bands, offered.titles) if name_key(title) in used]
    if data.reader and bands:
        names = listing(dict.fromkeys(data.reader.bands[band][0].title for band in bands), 12)
        sentences.append(tr("Bands of {names} served as predictors ({count} in all).", count=len(bands), names=names))
        sentences.append(grid_method(data.reader.grid))
        if data.reader.quality:
            sentences.append(tr("What a quality band marked as fill, cloud or shadow was left out."))
    if count := len(used.intersection(map(name_key, offered.fields))):
        sentences.append(tr("Fields of '{name}' served as predictors ({count} in all).", count=count, name=table))
    if "SAMPLES_RASTER" in run.inputs.rasters:
        sentences.append(tr("Labelled pixels were drawn from the raster '{name}'.", name=table))
    elif answers := list(filter(None, [settings.class_field, *settings.targets])):
        sentences.append(
            tr("The model was trained on the values of {fields} in '{name}'.", fields=listing(answers), name=table)
        )
    else:
        sentences.append(tr("The samples, from '{name}', had no labels.", name=table))
    if settings.group_field and "SAMPLES" in run.inputs.vectors:
        sentences.append(tr("Samples with one value of '{name}' were one observation.", name=settings.group_field))
    return [*sentences, *sample_methods(data)]


def grid_method(grid: Grid) -> str:
    """Its size and its CRS."""
    size, t = f"{grid.width} × {grid.height}", grid.transform
    if not grid.crs:
        return tr("The grid had {size} pixels, and no CRS.", size=size)
    crs = grid_crs(grid)
    pixel = f"{' × '.join(map(number, np.hypot([t.a, t.b], [t.d, t.e])))} {_unit(crs)}"
    return tr("The grid had {size} pixels of {pixel}, in the CRS {crs}.", size=size, pixel=pixel, crs=_crs_name(crs))


def _unit(crs: QgsCoordinateReferenceSystem) -> str:
    """QGIS translates its own abbreviations only on the desktop."""
    usual = {"meters": tr("m"), "degrees": tr("deg"), "feet": tr("ft")}
    return usual.get(QgsUnitTypes.encodeUnit(crs.mapUnits())) or str(QgsUnitTypes.toAbbreviatedString(crs.mapUnits()))


def _crs_name(crs: QgsCoordinateReferenceSystem) -> str:
    """One that no authority lists, such as the user's own, is spelled out."""
    is_listed = crs.authid() and not crs.authid().startswith("USER:")
    return f"{crs.description()} ({crs.authid()})" if is_listed else f"'{crs.toProj() or crs.toWkt()}'"


def seed_method(run: Run) -> str:
    return tr("The random seed was {seed}.", seed=run.values.integer("SEED"))
