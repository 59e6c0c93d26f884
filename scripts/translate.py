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
PATTERNS = ("*.py", "algorithms/**/*.py", "core/**/*.py", "desktop/*.py")
# The Python interface speaks English, as its libraries do.
SOURCES = sorted(path for pattern in PATTERNS for path in ROOT.glob(pattern) if path.parent.name != "api")
TRANSLATING = {"tr": 0, "InputError": 0, "note": 0, "tally": 0, "explained": 1}  # with the place of the text
PO = ROOT / "i18n" / "ru" / "LC_MESSAGES" / "pnn_classifier.po"
HEADER = """\
# PNN Classifier in Russian, under the plugin's licence.
# The translation is model-made, and no native speaker has reviewed it.
# After editing, run scripts/translate.py to compile it.
#
# sample: эталон (a labelled point, pixel or row), or проба (a row of field data); prototype: эталон
# samples, set: выборка; observation: наблюдение; label: метка; reference data: контрольные данные
# predictor: признак; feature: объект; band: канал; target: целевая переменная; scene: снимок
# validation: проверка; leave-one-out: скользящий контроль; fold: блок; held out: отложенный
# accuracy: точность; the PNN's success rate E: эффективность; the largest class: преобладающий класс
# refusal: отказ; lead: преимущество; confidence: уверенность; novelty: нетипичность; grade: градация
# RBF network: сеть на основе радиально-симметричных функций; its unit: элемент
# design matrix: характеристическая матрица; the portrait's sides: группы
# scaling: нормировка; z-scores: стандартизация; patch: контур; fill: фон
#
# Decimals take a comma, and a list of them semicolons: 0,1; 0,2. But a number to type into a number box keeps
# its point, in quotation marks: «0.001». Unless its locale has decimal commas, QGIS reads 0,001 there as 1.
# There are no plural forms: word a text so that it suits any number.
# A long heading of a table may hold a soft hyphen (U+00AD), which lets its column shrink."""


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
    """What a file has translated, in order: the texts of these calls, the titles of choices, and the help."""
    found: list[ast.expr] = []
    for node in ast.walk(ast.parse(path.read_text(encoding="utf-8"))):
        if isinstance(node, ast.Call) and (name := ast.unparse(node.func).rpartition(".")[2]) in TRANSLATING:
            found.append(node.args[TRANSLATING[name]])
        elif isinstance(node, ast.ClassDef) and "Choice" in map(ast.unparse, node.bases):
            found += [member.value.elts[1] for member in node.body]
        elif isinstance(node, ast.Assign) and ast.unparse(node.targets[0]) in ("TITLE", "HELP"):
            found += [
                ast.copy_location(ast.Constant(" ".join(part.split())), node) for part in node.value.value.split("\n\n")
            ]
    found.sort(key=lambda node: (node.lineno, node.col_offset))
    return [node.value for node in found if isinstance(node, ast.Constant)]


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
