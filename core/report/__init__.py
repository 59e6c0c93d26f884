"""Offline HTML reports: the page, and the sections and figures that all networks share."""

from typing import TYPE_CHECKING

from ..runtime.late import late_imports

if TYPE_CHECKING:
    from jinja2 import Environment, FileSystemLoader
    from PIL import Image  # which comes with matplotlib

    from .drawing import as_svg
else:
    __getattr__ = late_imports(__name__)
