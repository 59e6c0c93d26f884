"""A picture of the easel as a raster that QGIS can show."""

from __future__ import annotations

from contextlib import closing
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from ..raster.classmap import Legend
from ..raster.grid import Grid
from ..raster.libraries.choice import library
from ..raster.settings import ANSWER_TAG
from .lesson import Lesson
from .settings import Shown
from .sheets import Sheet


@dataclass(frozen=True, eq=False)
class Frame:
    path: Path
    shown: Shown
    legend: Legend
    grid: Grid
    picture: Sheet  # the easel may go on painting it

    @classmethod
    def written(cls, path: Path, picture: Sheet, shown: Shown, lesson: Lesson) -> Frame:
        """Plain and uncompressed, since it is replaced in a moment."""
        legend, grid = Legend.of(lesson.model.classes), picture.lattice.grid_on(lesson.reader.grid)
        if shown is Shown.CLASSES:
            name, nodata, tags = "class", float(legend.nodata), legend.tags()
            image = legend.codes.take(picture.images["labels"], mode="clip")
        else:
            name, nodata, tags = shown.name.lower(), np.nan, {ANSWER_TAG: shown.name.lower()}
            image = picture.images[name]
        shape = 1, grid.height, grid.width
        with library().using({}), closing(library().create(str(path), shape, image.dtype.name, {})) as file:
            file.place(grid.transform, grid.crs)
            file.describe([name], nodata, tags)
            file.write(image[None], grid.window)
        return cls(path, shown, legend, grid, picture)

    @property
    def is_coarse(self) -> bool:
        return self.picture.lattice.step > 1

    def at(self, x: float, y: float) -> tuple[str, float, float | None] | None:
        """The class's name, the confidence, and the novelty if that is shown; None where there is no class."""
        number, images = int(self.grid.pixel_numbers(np.array([[x, y]]))[0]), self.picture.images
        if number < 0 or (label := images["labels"].item(number)) >= len(self.legend.classes):
            return None
        novelty = images["novelty"].item(number) if "novelty" in images else None
        return self.legend.classes.names[label], images["confidence"].item(number), novelty
