"""The one place that imports late.

QGIS loads every plugin as it starts, and an import error would make the provider vanish. So a package lists its heavy
names under `if TYPE_CHECKING` in its `__init__`, and each is imported when a run first uses it, as `core.load_model`.
"""

from __future__ import annotations

import ast
import importlib
import sys
from collections.abc import Callable
from functools import cache
from pathlib import Path
from typing import Any


def late_imports(package: str) -> Callable[[str], Any]:
    """The package's `__getattr__` (PEP 562)."""

    @cache
    def origins() -> dict[str, ast.ImportFrom]:
        nodes = ast.walk(ast.parse(Path(str(sys.modules[package].__file__)).read_bytes()))
        imports = [node for node in nodes if isinstance(node, ast.ImportFrom)]
        return {alias.name: node for node in imports for alias in node.names}

    def find(name: str) -> Any:
        if name not in origins():
            raise AttributeError(f"module {package!r} has no attribute {name!r}")
        statement = origins()[name]
        module = importlib.__import__(str(statement.module), vars(sys.modules[package]), None, [name], statement.level)
        return getattr(module, name)

    return find


def subclasses_in(module: str, package: str | None, base: type) -> list[Any]:
    """Those that the module defines. Networks and algorithms are found so, and no list names them."""
    imported = importlib.import_module(module, package)
    members = (member for member in vars(imported).values() if isinstance(member, type))
    return [member for member in members if issubclass(member, base) and member.__module__ == imported.__name__]
