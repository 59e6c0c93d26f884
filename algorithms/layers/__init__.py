"""QGIS layers in and out: vectors, rasters, sinks and styles. Nothing in here knows a parameter group or a run."""

from typing import TYPE_CHECKING

from ...core.runtime.late import late_imports

if TYPE_CHECKING:
    from .forms import form_style
    from .geometry import Geometries, grid_crs
    from .styles import category_style, class_style
    from .unopened import explain_unopened
else:
    __getattr__ = late_imports(__name__)
