"""Translation of everything a user reads, from the gettext catalogues in `i18n/`."""

from __future__ import annotations

import gettext
from numbers import Real
from pathlib import Path
from string import Formatter
from typing import Any

from .naming import with_labels

CATALOGUES = Path(__file__).parents[2] / "i18n"
DECIMAL_MARKS = {"ru": ","}
_catalogue = gettext.NullTranslations()


def use_language(code: str) -> None:
    """Speak the language with this code, such as "ru" or "ru_RU"; English if there is none."""
    global _catalogue
    _catalogue = gettext.translation("pnn_classifier", CATALOGUES, [code], fallback=True)


def language() -> str:
    return _catalogue.info().get("language", "en")


def localized(value: float, form: str = "g") -> str:
    """A number for reading, in a form such as ".2f": with the language's decimal mark, and thousands spaced for a ",".

    Since the mark may be a comma, a list of such numbers is joined by semicolons.
    """
    return format(value, form).replace(",", "\u202f").replace(".", DECIMAL_MARKS.get(language(), "."))


class _Placeholders(Formatter):
    def format_field(self, value: Any, format_spec: str) -> str:
        is_number = issubclass(type(value), Real)  # numpy's too
        return localized(value, format_spec) if is_number else format(value, format_spec)


class _Worded(str):
    pass


def worded(*sentences: str) -> str:
    """Finished sentences as one text for an error or a note. `tr` leaves it alone, with the user's words in it."""
    return _Worded(" ".join(sentences))


def tr(text: str, /, **values: object) -> str:
    """The text in the user's language, with its `{placeholders}` filled in. Without values, braces are plain text.

    A value that is a number is `localized`, and a text is left as it is.
    """
    if isinstance(text, _Worded):
        return str(text)
    translated = with_labels(_catalogue.gettext(text))
    return _Placeholders().vformat(translated, (), values) if values else translated
