"""Brings the Russian catalogue up to date with the source: `scripts/run python scripts/translate.py`.

Run it after changing a text, fill in each empty `msgstr` in the .po file, and run it again.
"""

from __future__ import annotations

import ast
import sys
from io import BytesIO
from pathlib import Path

from babel.messages import Catalog
from babel.messages.mofile import write_mo
from babel.messages.pofile import read_po, write_po

ROOT = Path(__file__).resolve().parents[1]
SOURCES = sorted(path for pattern in ("*.py", "algorithms/**/*.py", "core/**/*.py") for path in ROOT.glob(pattern))
PO = ROOT / "i18n" / "ru" / "LC_MESSAGES" / "pnn_classifier.po"
HEADER = """\
# PNN Classifier in Russian, under the plugin's licence.
# The translation is model-made, and no native speaker has reviewed it.
# After editing, run scripts/translate.py to compile it.
#
# sample: образец; samples, set: выборка; observation: наблюдение; label: метка
# feature: признак (of a layer: объект); band: канал; target: целевая переменная
# check: проверка; leave-one-out: скользящий контроль; fold: блок; held out: отложенный
# scaling: нормировка; confidence: уверенность; grade: градация; RBF unit: элемент
#
# There are no plural forms: word a text so that it suits any number.
# Two long headings of tables hold soft hyphens (U+00AD), which let their columns shrink."""


class Russian(Catalog):
    # In place of Babel's, which hold dates and a made-up translator.
    mime_headers = (
        ("Project-Id-Version", "PNN Classifier"),
        ("Language", "ru"),
        ("MIME-Version", "1.0"),
        ("Content-Type", "text/plain; charset=utf-8"),
        ("Content-Transfer-Encoding", "8bit\n"),
    )


def texts(path: Path) -> list[str]:
    """What a file passes to `tr`, in order. Babel's own extractor misses calls inside f-strings on older Pythons."""
    nodes = ast.walk(ast.parse(path.read_text(encoding="utf-8")))
    calls = [node for node in nodes if isinstance(node, ast.Call) and getattr(node.func, "id", "") == "tr"]
    return [ast.literal_eval(call.args[0]) for call in sorted(calls, key=lambda call: (call.lineno, call.col_offset))]


def catalogue() -> Catalog:
    """The texts of the source, each with its files, and with its translation if the .po file has one."""
    known = {message.id: message.string for message in read_po(BytesIO(PO.read_bytes()))}
    found = Russian(header_comment=HEADER, fuzzy=False)
    for path in SOURCES:
        for text in texts(path):
            found.add(text, known.get(text, ""), [(path.relative_to(ROOT).as_posix(), None)])
            found[text].flags.clear()  # Babel takes "95 % interval" for a printf format
    return found


if __name__ == "__main__":
    russian = catalogue()
    with PO.open("wb") as po, PO.with_suffix(".mo").open("wb") as mo:
        write_po(po, russian, width=0)
        write_mo(mo, russian)
    sys.exit("\n".join(f"Not translated: {message.id}" for message in russian if not message.string) or None)
