"""Latin and Cyrillic letters that look alike, and get typed for each other."""

from __future__ import annotations

import re

LATIN, CYRILLIC = "ABCEHIKMOPTXYËaceikopxyë", "АВСЕНІКМОРТХУЁасеікорхуё"
_TO_LATIN, _TO_CYRILLIC = str.maketrans(CYRILLIC, LATIN), str.maketrans(LATIN, CYRILLIC)


def look(text: str) -> str:
    """The same for two texts that the eye cannot tell apart."""
    return text.translate(_TO_LATIN)


def unmixed(text: str) -> str:
    """Each word in one alphabet, where look-alike letters are all that mixes it."""
    return re.sub(r"[^\W\d_]+", lambda word: _unmixed_word(word[0]), text)


def _unmixed_word(word: str) -> str:
    spellings = word, word.translate(_TO_CYRILLIC), word.translate(_TO_LATIN)
    return next((spelling for spelling in spellings if not _is_mixed(spelling)), word)


def _is_mixed(word: str) -> bool:
    return len({"\u0400" <= letter <= "\u04ff" for letter in word}) > 1
