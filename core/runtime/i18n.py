"""Translation of everything a user reads, from the gettext catalogues in `i18n/`."""

from __future__ import annotations

import gettext
from pathlib import Path

from .naming import with_labels

CATALOGUES = Path(__file__).parents[2] / "i18n"
_catalogue = gettext.NullTranslations()


def use_language(code: str) -> None:
    """Speak the language with this code, such as "ru" or "ru_RU"; English if there is none."""
    global _catalogue
    _catalogue = gettext.translation("pnn_classifier", CATALOGUES, [code], fallback=True)


def language() -> str:
    return _catalogue.info().get("language", "en")


class _Worded(str):
    pass


def worded(*sentences: str) -> str:
    """Finished sentences as one text for an error or a note. `tr` leaves it alone, with the user's words in it."""
    return _Worded(" ".join(sentences))


def tr(text: str, /, **values: object) -> str:
    """The text in the user's language, with its `{placeholders}` filled in. Without values, braces are plain text."""
    if isinstance(text, _Worded):
        return str(text)
    translated = with_labels(_catalogue.gettext(text))
    return translated.format(**values) if values else translated
