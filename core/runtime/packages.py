"""The oldest releases of the Python packages that work."""

from __future__ import annotations

import re
from importlib import import_module

from .i18n import tr

OLDEST = {"numpy": "1.20", "scipy": "1.5", "matplotlib": "3.3", "jinja2": "2.11", "rasterio": "1.3", "osgeo": "3.3"}


def require(*names: str) -> None:
    """Raise an ImportError if one of them is missing or too old."""
    for name in names:
        found = import_module(name).__version__
        if _release(found) < _release(OLDEST[name]):
            reason = tr("{name} is {found}, and must be {oldest} or later", name=name, found=found, oldest=OLDEST[name])
            raise ImportError(reason, name=name)


def _release(version: str) -> list[int]:
    return [int(number) for number in re.findall(r"\d+", version)[:2]]
