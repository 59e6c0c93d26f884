"""The rows of totals, means and the like with which people end a sheet."""

from __future__ import annotations

import re
from collections.abc import Sequence

from . import cells

MOST_ROWS = 30  # how far up from the end they are looked for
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


def summary_titles(rows: Sequence[Sequence[object]]) -> list[str]:
    """The title of each row from the first of the summaries to the end, with any footnote below them."""
    titles: list[str] = []
    for number in reversed(range(len(rows))[-MOST_ROWS:]):
        texts = [(place, cell) for place, cell in enumerate(rows[number]) if _is_text(cell)]
        title = cells.tidy(texts[0][1]) if texts else ""
        is_footnote = len(texts) == 1 == sum(bool(cells.tidy(cell)) for cell in rows[number])
        if not (is_footnote or _is_statistic(title)):
            break
        # A text that other rows have too, such as the class "average", makes it a sample.
        if any(row[place] == cell for place, cell in texts for row in rows[:number]):
            break
        titles.insert(0, title)
    if not any(STATISTIC.fullmatch(_words(title)) for title in titles):
        return []
    return titles[[*map(_is_statistic, titles)].index(True) :]


def _is_text(cell: object) -> bool:
    """A spreadsheet's errors, such as #DIV/0!, stand for numbers."""
    return isinstance(cell, str) and bool(_words(cell)) and not (cells.is_number(cell) or cell.startswith("#"))


def _is_statistic(title: str) -> bool:
    return bool(STATISTIC.fullmatch(_words(title)) or SHORT_STATISTIC.fullmatch(_words(title)))


def _words(title: str) -> str:
    """Without punctuation and without a remark in brackets."""
    return " ".join(re.findall(r"[^\W_]+", re.sub(r"\(.*\)", "", cells.label_key(title))))
