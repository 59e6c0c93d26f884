"""Rows that can be gone through any number of times, whether they are held or read anew from their file."""

from __future__ import annotations

from collections import deque
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import islice
from typing import Generic, TypeVar

from ..numerics import Array
from ..runtime import Feedback, InputError

Item = TypeVar("Item")
Other = TypeVar("Other")

TAIL = 30  # the last items, which are known without another pass
UNCHECKED = 64  # items between two looks at Cancel


@dataclass(frozen=True)
class Stream(Generic[Item]):
    """Every pass over it can be cancelled."""

    start: Callable[[], Iterable[Item]]
    length: int
    tail: list[Item]
    feedback: Feedback

    @staticmethod
    def over(items: Sequence[Other] | Array, feedback: Feedback) -> Stream[Other]:
        return Stream(lambda: items, len(items), list(items[-TAIL:]), feedback)

    @staticmethod
    def held(items: Iterable[Other], feedback: Feedback) -> Stream[Other]:
        return Stream.over(list(_watched(items, feedback)), feedback)

    @staticmethod
    def reread(read: Callable[[], Iterable[Other]], title: str, feedback: Feedback) -> Stream[Other]:
        """What one pass finds is joined to the items of the next by position, so `read` must keep their order."""
        last = deque(enumerate(_watched(read(), feedback), 1), TAIL)
        length = last[-1][0] if last else 0

        def start() -> Iterator[Other]:
            count = 0
            for count, item in enumerate(read(), 1):
                if count > length:
                    break
                yield item
            if count != length:
                raise InputError("'{name}' was changed while it was being read. Run again.", name=title)

        return Stream(start, length, [item for _, item in last], feedback)

    def __len__(self) -> int:
        return self.length

    def __iter__(self) -> Iterator[Item]:
        return _watched(self.start(), self.feedback)

    def map(self, change: Callable[[Item], Other]) -> Stream[Other]:
        return Stream(lambda: map(change, self.start()), self.length, list(map(change, self.tail)), self.feedback)

    def between(self, first: int, stop: int) -> Stream[Item]:
        """As the slice [first:stop]."""
        before = self.length - len(self.tail)
        tail = self.tail[max(first - before, 0) : max(stop - before, 0)]
        return Stream(lambda: islice(self.start(), first, stop), stop - first, tail, self.feedback)

    def at(self, positions: Iterable[int]) -> Stream[Item]:
        """Held, in this order."""
        order = list(positions)
        wanted = set(order)
        found = {position: item for position, item in enumerate(self) if position in wanted}
        return Stream.held(map(found.__getitem__, order), self.feedback)

    def batches(self, size: int) -> Iterator[list[Item]]:
        items = iter(self)
        return iter(lambda: list(islice(items, size)), [])


def _watched(items: Iterable[Item], feedback: Feedback) -> Iterator[Item]:
    for number, item in enumerate(items):
        if not number % UNCHECKED:
            feedback.check()
        yield item
