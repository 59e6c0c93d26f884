"""The page that an algorithm's Help button opens.

It is written when QGIS asks for it, so it is in the user's language and never out of date. Each algorithm has a file
of its own, since Windows and macOS may drop the #fragment of a file's address.
"""

from __future__ import annotations

from collections.abc import Sequence
from html import escape
from pathlib import Path
from typing import Any

from qgis.PyQt.QtCore import QStandardPaths

from ..core.runtime import language, tr
from .parameters import Definition, ParameterEntry, is_advanced

MANUAL = Path(__file__).parents[1] / "docs"
STYLE = """
body { font: 15px/1.5 system-ui, sans-serif; color: #1d2428; background: #fff; max-width: 62rem; margin: 2rem auto;
       padding: 0 1rem; overflow-wrap: break-word; }
h1 { margin-bottom: 0; }
h2 { margin-top: 2.2rem; font-size: 1.2rem; }
table { border-collapse: collapse; width: 100%; table-layout: fixed; }
th, td { padding: .4rem 1.2rem .4rem 0; border-top: 1px solid #d8dee2; text-align: left; vertical-align: top; }
th { width: 36%; font-weight: 600; }
td:last-child { width: 10rem; padding-right: 0; }
td p, ol { margin: 0; }
code, small { color: #5a666d; font-weight: 400; }
"""


def help_url(algorithm: Any) -> str:
    """Empty if the page cannot be written, and QGIS then shows no button."""
    cache = Path(QStandardPaths.writableLocation(QStandardPaths.StandardLocation.CacheLocation)).absolute()
    path = cache / "pnn_classifier_help" / language() / f"{algorithm.name()}.html"
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(_page(algorithm), encoding="utf-8")
    except OSError:
        return ""
    return path.as_uri()


def _page(algorithm: Any) -> str:
    title, name = escape(algorithm.displayName()), f"pnn:{algorithm.name()}"
    inputs = [one for one in algorithm.parameterDefinitions() if not one.isDestination()]
    results = [one for one in algorithm.outputDefinitions() if not algorithm.parameterDefinition(one.name())]
    return "\n".join(
        [
            f'<!DOCTYPE html><html lang="{language()}"><head><meta charset="utf-8">',
            '<meta name="viewport" content="width=device-width, initial-scale=1">',
            f"<title>{title}</title><style>{STYLE}</style></head><body>",
            f"<h1>{title}</h1><small>PNN Classifier · <code>{name}</code></small>",
            *map(_paragraph, algorithm.help()),
            _table(tr("Inputs"), [_parameter(one) for one in inputs if not is_advanced(one)]),
            _table(tr("Advanced inputs"), [_parameter(one) for one in inputs if is_advanced(one)]),
            _table(tr("Outputs"), [_parameter(one) for one in algorithm.destinationParameterDefinitions()]),
            _table(tr("Further results"), [_row(escape(one.description()), "", one.name()) for one in results]),
            f"<h2>{escape(tr('The manual'))}</h2>",
            _paragraph(tr("Scripts and qgis_process use the names on the right, and the numbers of the choices.")),
            _paragraph(tr("Tutorials and methods are Markdown files, in English, in the folder {path}", path=MANUAL)),
            "</body></html>",
        ]
    )


def _parameter(definition: Definition) -> str:
    entry = ParameterEntry.of(definition)
    required = f" <small>{escape(tr('required'))}</small>" if entry.is_required else ""
    choices = "".join(f"<li>{escape(choice)}</li>" for choice in entry.choices)
    meaning = [
        _paragraph(entry.help),
        f'<ol start="0">{choices}</ol>' if choices else "",
        "" if entry.default is None else f"<small>{escape(tr('Default: {value}', value=_default(entry)))}</small>",
    ]
    return _row(escape(entry.label) + required, "".join(meaning), entry.name)


def _default(entry: ParameterEntry) -> object:
    """As the dialog shows it."""
    if isinstance(entry.default, bool):
        return tr("on") if entry.default else tr("off")
    return entry.choices[entry.default] if entry.choices and isinstance(entry.default, int) else entry.default


def _table(title: str, rows: Sequence[str]) -> str:
    return "\n".join([f"<h2>{escape(title)}</h2><table>", *rows, "</table>"]) if rows else ""


def _row(label: str, meaning: str, name: str) -> str:
    return f"<tr><th>{label}</th><td>{meaning}</td><td><code>{name}</code></td></tr>"


def _paragraph(text: str) -> str:
    return f"<p>{escape(text)}</p>" if text else ""
