"""The rows of totals, means and the like with which people end a sheet."""

from __future__ import annotations

import re
from collections.abc import Sequence

from . import cells
from .streams import Stream

LONGEST_TITLE = 200  # characters that are looked at

# A statistic, with the words that may go with it: "Grand total", "Std. dev.", "Среднее значение".
STATISTIC = re.compile(
    r"((grand|overall|arithmetic|std?|standard|общ\w+|ст|станд\w*|ср) )?"
    r"((sub)?totals?|sums?|means?|averages?|avg|median|sd|std|std?ev|stddev|dev|deviation|variance|count"
    r"|min(imum)?|max(imum)?|итог[ои]?|всего|сумма|(в )?средн(ее|яя|ий|ем)|ср ?знач|медиана|ско|откл(онение)?"
    r"|стандотклон|дисперсия|мин(имум|имальное)?|макс(имум|имальное)?)"
    r"( (values?|all|n|of .*|for .*|значение|арифметическое|по .*))?|((grand )?totals?|итого|всего) .*"
)
# These may as well name a sample, so they count only beside one of the above.
SHORT_STATISTIC = re.compile(r"n|se|sem|cv|range|(std?|standard) err(or)?|ошибка( средне\w+)?|размах")


def summary_titles(rows: Stream[Sequence[object]]) -> list[str]:
    """The title of each row from the first of the summaries to the end, with any footnote below them."""
    last: list[tuple[str, list[tuple[int, object]]]] = []  # from the end upwards
    for row in reversed(rows.tail):
        texts = [(place, cell) for place, cell in enumerate(row) if _is_text(cell)]
        title = cells.tidy(texts[0][1]) if texts else ""
        is_footnote = len(texts) == 1 == sum(bool(cells.tidy(cell)) for cell in row)
        if not (is_footnote or _is_statistic(title)):
            break
        last.append((title, texts))
    # A text that other rows have too, such as the class "average", makes it a sample.
    first = _first_rows_with({text for _, texts in last for text in texts}, rows)
    titles: list[str] = []
    for number, (title, texts) in zip(reversed(range(len(rows))), last):
        if any(first[text] < number for text in texts):
            break
        titles.insert(0, title)
    if not any(STATISTIC.fullmatch(_words(title)) for title in titles):
        return []
    return titles[[*map(_is_statistic, titles)].index(True) :]


def _first_rows_with(texts: set[tuple[int, object]], rows: Stream[Sequence[object]]) -> dict[tuple[int, object], int]:
    """In one pass, and in none if there are no texts."""
    first: dict[tuple[int, object], int] = {}
    places = {place for place, _ in texts}
    for number, row in enumerate(rows if texts else ()):
        for place in places:
            if isinstance(row[place], str) and (place, row[place]) in texts:
                first.setdefault((place, row[place]), number)
    return first


def _is_text(cell: object) -> bool:
    """A spreadsheet's errors, such as #DIV/0!, stand for numbers."""
    return isinstance(cell, str) and bool(_words(cell)) and not (cells.is_number(cell) or cell.startswith("#"))


def _is_statistic(title: str) -> bool:
    return bool(STATISTIC.fullmatch(_words(title)) or SHORT_STATISTIC.fullmatch(_words(title)))


def _words(title: str) -> str:
    """Without punctuation and without a remark in brackets."""
    return " ".join(re.findall(r"[^\W_]+", re.sub(r"\(.*\)", "", cells.label_key(title[:LONGEST_TITLE]))))
