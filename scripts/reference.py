"""Writes docs/algorithms.md from the algorithms themselves: `scripts/run python scripts/reference.py`."""

from __future__ import annotations

from collections import Counter
from pathlib import Path
from typing import Any

from qgis.core import QgsApplication

from pnn_classifier.algorithms.parameters import ParameterEntry
from pnn_classifier.algorithms.provider import algorithms

PAGE = Path(__file__).parents[1] / "docs" / "algorithms.md"
INTRODUCTION = """# Algorithms

<!-- Written by scripts/reference.py. Change the algorithm and run that script. -->

The toolbox, the modeler and `qgis_process` use the same names. A list is given by repeating its name:
`--FIELDS=tail_mm --FIELDS=mass_g`. Required parameters are **bold**.
"""
HEADER = ["| Name | Meaning | Default |", "|---|---|---|"]


def row(definition: Any) -> str:
    entry = ParameterEntry.of(definition)
    sentences = [f"{entry.label}.", *(f"`{number}` {title}." for number, title in enumerate(entry.choices)), entry.help]
    name = f"**`{entry.name}`**" if entry.is_required else f"`{entry.name}`"
    default = "" if entry.default is None else f"`{entry.default}`"
    return f"| {name} | {' '.join(filter(None, sentences))} | {default} |"


def reference() -> str:
    """Parameters that more than three algorithms have alike are described once, at the end."""
    found = [kind().create() for kind in algorithms()]
    found.sort(key=lambda algorithm: (["classify", "understand", "networks"].index(algorithm.GROUP), algorithm.name()))
    uses = Counter(row(definition) for algorithm in found for definition in algorithm.parameterDefinitions())
    shared = [line for line, count in uses.items() if count > 3 and "**" not in line]
    lines = [INTRODUCTION, "| Algorithm | Job |", "|---|---|"]
    lines += [f"| [`pnn:{one.name()}`](#pnn{one.name()}) | {one.shortDescription()} |" for one in found]
    for algorithm in found:
        rows = {definition.name(): row(definition) for definition in algorithm.parameterDefinitions()}
        common = [f"`{name}`" for name, line in rows.items() if line in shared]
        results = [f"`{output.name()}`" for output in algorithm.outputDefinitions() if output.name() not in rows]
        lines += [
            "",
            f"## pnn:{algorithm.name()}",
            "",
            f"**{algorithm.displayName()}.** " + "\n\n".join(algorithm.help()),
        ]
        lines += ["", *HEADER, *(line for line in rows.values() if line not in shared)]
        lines += ["", f"[Shared parameters](#shared-parameters): {', '.join(common)}."] * bool(common)
        lines += ["", f"Further results: {', '.join(results)}."] * bool(results)
    return "\n".join([*lines, "", "## Shared parameters", "", *HEADER, *shared, ""])


if __name__ == "__main__":
    application = QgsApplication([], False)
    PAGE.write_text(reference(), encoding="utf-8")
