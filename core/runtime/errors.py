"""The errors that a user is meant to read."""

from __future__ import annotations

from collections.abc import Iterable, Sequence

from .i18n import tr


class InputError(ValueError):
    """The input cannot be used. The message names the cause and what to change, and goes through `tr`."""

    def __init__(self, text: str, /, **values: object) -> None:
        super().__init__(tr(text, **values))


class Cancelled(Exception):
    """The user stopped the run."""


def listing(items: Iterable[object], most: int = 8) -> str:
    """Quoted names for a message, cut short when there are many."""
    return shortened([f"'{item}'" for item in items], most)


def shortened(texts: Sequence[str], most: int, separator: str = ", ") -> str:
    return separator.join(texts[:most]) + (f" … (+{len(texts) - most})" if len(texts) > most else "")
