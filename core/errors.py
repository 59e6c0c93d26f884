"""The errors that a user is meant to read."""

from __future__ import annotations

from collections.abc import Iterable


class InputError(ValueError):
    """The input cannot be used. The message names the cause and what to change."""


class Cancelled(Exception):
    """The user stopped the run."""


def listing(items: Iterable[object], most: int = 8) -> str:
    """Quoted names for a message, cut short when there are many."""
    names = [f"'{item}'" for item in items]
    return ", ".join(names[:most]) + (f" … (+{len(names) - most})" if len(names) > most else "")
