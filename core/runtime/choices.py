"""The base of the choices that dialogs offer. Like every `settings` module, it imports nothing heavy.

Saved Processing models store the numbers: they are fixed, and new values go last.
"""

from __future__ import annotations

from enum import IntEnum
from typing import Any, TypeVar

from .i18n import tr


class Choice(IntEnum):
    """Each member is its number and its English title."""

    _title: str

    def __new__(cls, number: int, title: str = "") -> Any:
        member = int.__new__(cls, number)
        member._value_, member._title = number, title
        return member

    @property
    def title(self) -> str:
        return tr(self._title)


Chosen = TypeVar("Chosen", bound=Choice)
