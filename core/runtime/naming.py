"""What a message calls a parameter or an algorithm: its label where there are dialogs, and else its name.

Texts are written with the names, such as CLASS_FIELD or pnn:train, and `tr` puts the labels in.
"""

from __future__ import annotations

import re
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from contextvars import ContextVar

# In brackets a name may have the number of a choice, which no dialog shows.
_MENTION = re.compile(r"(?P<bracket> \()?\b(?P<name>[A-Z][A-Z_]{2,}|pnn:[a-z]+)\b(?(bracket)( = \d+)?\))")
_labels: Mapping[str, str] = {}
_own_labels: ContextVar[Mapping[str, str]] = ContextVar("own_labels")


def use_labels(labels: Mapping[str, str]) -> None:
    """Those of all dialogs, in quotation marks, by name. Without any, messages keep the names."""
    global _labels
    _labels = labels


@contextmanager
def own_labels(labels: Mapping[str, str]) -> Iterator[None]:
    """Those of the algorithm that runs on this thread come first, since each has its own label for INPUT."""
    before = _own_labels.set(labels)
    try:
        yield
    finally:
        _own_labels.reset(before)


def label_of(name: str) -> str:
    """For a name that fills a placeholder. Such values are otherwise left alone, as they may be the user's text."""
    return _own_labels.get(_labels).get(name, _labels.get(name, name)) if _labels else name


def with_labels(text: str) -> str:
    def labelled(mention: re.Match[str]) -> str:
        label = label_of(mention["name"])
        if label == mention["name"]:
            return mention[0]
        if not mention["bracket"]:
            return label
        is_said = text[: mention.start()].casefold().endswith(label[1:-1].casefold())
        return "" if is_said else f" ({label})"

    return _MENTION.sub(labelled, text) if _labels else text
