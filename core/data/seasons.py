"""Dates as people write them, and the day of the year that each is."""

from __future__ import annotations

import re
from collections.abc import Sequence
from contextlib import suppress
from datetime import date, timedelta

from ..runtime import InputError

MONTHS = (
    "jan feb mar apr may jun jul aug sep oct nov dec",
    "янв фев мар апр мая июн июл авг сен окт ноя дек",
)
_MONTH_NUMBERS = {"май": 5} | {word: number for words in MONTHS for number, word in enumerate(words.split(), 1)}
_TIME = re.compile(r"(?:t|,? )\d\d?:\d\d.*| ?г\.?$")
_SERIAL = re.compile(r"[2-5]\d{4}")  # a spreadsheet's days from 1954 to 2064
_YEAR_FIRST = re.compile(r"(\d{4})([-./])(\d\d?)\2(\d\d?)")
_COMPACT = re.compile(r"^((?:19|20)\d\d)(\d\d)(\d\d)$")
_YEAR_LAST = re.compile(r"(\d\d?)([-./])(\d\d?)\2(\d{4})|(\d\d?)(/)(\d\d?)/(\d\d)|(\d\d)([-.])(\d\d)\10(\d\d)")
_DAY, _MONTH, _YEAR = r"(?P<day>\d\d?)(?:st|nd|rd|th)?", r"(?P<month>[^\W\d]{3,9})\.?", r"(?P<year>\d{4}|\d\d)"
_WORDED = [re.compile(f"{one}[- /]{other},?[- /]{_YEAR}") for one, other in ((_DAY, _MONTH), (_MONTH, _DAY))]


def is_date(text: str) -> bool:
    return any(_readings(text))


def days_of_year(texts: Sequence[str], field_name: str) -> list[float]:
    """From 0. Whether 01/02/2024 is in January or February is settled by the other dates, or else asked."""
    readings = list(map(_readings, texts))
    for text, reading in zip(texts, readings):
        if not any(reading):
            raise InputError(
                "The field '{name}' holds dates, and '{value}' is none. Write it as 2024-05-31, or leave it empty.",
                name=field_name,
                value=text,
            )
    fitting = {order for order in zip(*readings) if all(order)}
    if len(fitting) != 1 and texts:
        raise InputError(
            "In the field '{name}', it is not clear whether the day or the month comes first, as in '{value}'. "
            "Write the dates as 2024-05-31.",
            name=field_name,
            value=next(text for text, (one, other) in zip(texts, readings) if one != other),
        )
    return [day.timetuple().tm_yday - 1 for order in fitting for day in order if day]


def _readings(text: str) -> tuple[date | None, date | None]:
    """With the day first, and with the month first. Most spellings leave no choice."""
    text = _COMPACT.sub(r"\1-\2-\3", _TIME.sub("", text.casefold()))
    if _SERIAL.fullmatch(text):
        return (serial := date(1899, 12, 30) + timedelta(int(text))), serial
    if match := _YEAR_FIRST.fullmatch(text):
        return (day := _date(match[1], match[3], match[4])), day
    if match := _YEAR_LAST.fullmatch(text):
        first, mark, second, year = filter(None, match.groups())
        day = _date(year, second, first)
        return day, day if mark == "." else _date(year, first, second)
    for match in filter(None, (spelling.fullmatch(text) for spelling in _WORDED)):
        return (day := _date(match["year"], _MONTH_NUMBERS.get(match["month"][:3], 0), match["day"])), day
    return None, None


def _date(year: str, month: str | int, day: str) -> date | None:
    with suppress(ValueError):
        return date(int(year) + 2000 * (len(year) == 2), int(month), int(day))
    return None
