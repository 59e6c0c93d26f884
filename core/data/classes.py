"""Labels, as people write them, turned into classes with names and raster codes."""

from __future__ import annotations

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import compress

import numpy as np

from ..numerics import Bools, Ints
from ..runtime import Feedback, InputError, limits, listing, tr, worded
from ..runtime.lists import Written, read_words
from . import cells
from .alphabets import look, unmixed

NO_CLASS = -1  # the label of a sample without a class, and the answer of a model that refuses
LARGEST_CODE = 2**31 - 3  # leaves two 32-bit codes for no-data and "unclassified"
LONGEST_LEGEND = 50  # of those in common use; CORINE has 44 classes


@dataclass(frozen=True)
class Classes:
    """The classes in sorted order. Everywhere else a class is its position here: its label."""

    names: tuple[str, ...] = ()
    codes: tuple[int, ...] = ()  # what a raster holds, rising
    # From the style of the user's layer, for all classes or for none.
    captions: tuple[str, ...] = ()
    colours: tuple[str, ...] = ()  # "#rrggbb"

    def __post_init__(self) -> None:
        if (
            len(self.names) != len(self.codes)
            or not {len(self.captions), len(self.colours)} <= {0, len(self.codes)}
            or list(self.codes) != sorted(set(self.codes))
            or not all(re.fullmatch("#[0-9a-f]{6}", colour) for colour in self.colours)
            or len(self.codes) > limits.CLASSES
            or any(abs(code) > LARGEST_CODE for code in self.codes)
        ):
            raise ValueError("the names, codes and colours of the classes do not agree")

    def __len__(self) -> int:
        return len(self.codes)

    @property
    def numeric(self) -> bool:
        """Whether the user's labels were the codes themselves."""
        return self.names == tuple(map(str, self.codes))

    @property
    def values(self) -> tuple[int, ...] | tuple[str, ...]:
        """Each class as a table shows it, which is as the user wrote it."""
        return self.codes if self.numeric else self.names

    @property
    def titles(self) -> tuple[str, ...]:
        """Each class as a legend or a report shows it."""
        return self.captions or self.names

    def only(self, kept: Bools) -> Classes:
        """Some of the classes, as if the others had never been there."""
        names, captions, colours = (tuple(compress(texts, kept)) for texts in (self.names, self.captions, self.colours))
        codes = compress(self.codes, kept) if self.numeric else range(1, len(names) + 1)
        return Classes(names, tuple(codes), captions, colours)

    def find(self, label: object) -> int:
        """The class with this name, code or caption; NO_CLASS if there is none."""
        text = cells.tidy(label)
        for wanted, among in (
            (text, self.names),
            (cells.whole_number(text), self.codes),
            (cells.label_key(text), [cells.label_key(name) for name in self.names]),
            (look(text), [look(name) for name in self.names]),
            (cells.label_key(text), [cells.label_key(caption) for caption in self.captions]),
        ):
            if wanted in among:
                return list(among).index(wanted)
        return NO_CLASS

    def require(self, label: object) -> int:
        """The class that a user named in a parameter."""
        if self.find(label) == NO_CLASS:
            raise InputError(
                "There is no class '{name}'. The classes are {classes}.", name=label, classes=listing(self.values, 20)
            )
        return self.find(label)

    def require_all(self, written: Written) -> list[int]:
        """Those named in a parameter, between semicolons. A comma separates too, unless it is part of a name."""
        words = read_words(written, ";")
        if any(self.find(word) == NO_CLASS for word in words):
            words = read_words(written)
        return sorted({self.require(word) for word in words})


def read_labels(
    labels: Iterable[object], field: str, feedback: Feedback, keep_case: bool = False
) -> tuple[Classes, Ints]:
    """The classes in a column, and each row's label: NO_CLASS where the cell is blank."""
    written = ["" if label is None or label != label else str(label) for label in labels]
    counts = Counter(written)
    texts = {label: cells.tidy(label) for label in counts}
    texts = {label: text for label, text in texts.items() if text not in cells.BLANK}
    filled = {label: text for label, text in texts.items() if text.casefold() not in cells.MISSING}
    codes = {label: code for label, text in filled.items() if (code := cells.whole_number(text)) is not None}
    if len(codes) == len(filled) and len(set(codes.values())) > 1:
        _refuse_thousands(list(filled.values()), field)
        classes, positions = _numeric_classes(codes, field)
    elif len(codes) == len(texts):
        classes, positions = _numeric_classes(codes, field)
    else:
        _refuse_measurements(list(filled.values()), field)
        _require_few(len({cells.label_key(text, keep_case) for text in texts.values()}), field, are_numbers=False)
        classes, positions = _text_classes(texts, counts, keep_case, feedback)
    return classes, np.array([positions.get(label, NO_CLASS) for label in written], np.int64)


def not_classes(reason: str, are_numbers: bool) -> InputError:
    """Whoever gives numbers for classes may have meant to predict them."""
    return InputError(worded(reason, *[_tools_for_numbers()] * are_numbers))


def note_many_codes(classes: Classes, field: str, feedback: Feedback) -> None:
    """Rounded measurements, such as a cover in per cent, repeat as classes do."""
    if classes.numeric and len(classes) > LONGEST_LEGEND:
        doubt = tr("Each of the {count} numbers in the field '{name}' is a class.", count=len(classes), name=field)
        feedback.note(worded(doubt, _tools_for_numbers()))


def _tools_for_numbers() -> str:
    return tr("To predict a quantity, use pnn:trainrbf or pnn:trainperceptron, and choose the field in TARGET_FIELDS.")


def _require_few(count: int, field: str, are_numbers: bool) -> None:
    if count > limits.CLASSES:
        reason = tr(
            "The field '{name}' has {count} different values, and the limit is {limit} classes. "
            "Is it an id or a measurement? Choose the field that holds the class.",
            name=field,
            count=count,
            limit=limits.CLASSES,
        )
        raise not_classes(reason, are_numbers)


def _refuse_measurements(texts: Sequence[str], field: str) -> None:
    """Many different fractions are measurements, unless they number the items of a legend."""
    fractions = [text for text in texts if cells.whole_number(text) is None]
    if fractions and all(map(cells.is_number, texts)) and len(texts) > 12 and not is_legend(texts):
        reason = tr(
            "The field '{name}' holds measurements such as {value}, not classes. "
            "Choose a field with class names or whole numbers.",
            name=field,
            value=fractions[0],
        )
        raise not_classes(reason, are_numbers=True)


def is_legend(texts: Sequence[str]) -> bool:
    """Codes such as CORINE's count 1, 2, 3 after the dot in each group. Measurements skip digits, and have 0 too."""
    items = defaultdict(set)
    for text in texts:
        code = re.fullmatch(r"([1-9]\d*)(?:[.,](0|1?[1-9]|10))?", text)
        if not code:
            return False
        items[code[1]].add(int(code[2] or 0))
    divided = [group for group in items.values() if group != {0}]
    return all(map(min, divided)) and sum(map(len, divided)) >= 2 / 3 * sum(map(max, divided))


def _refuse_thousands(texts: Sequence[str], field: str) -> None:
    """70,000 is 70 only if the other labels have decimals too."""
    doubtful = [text for text in texts if re.fullmatch(r".?[1-9]\d{0,2}[.,]000", text)]
    if doubtful and any(text.isdigit() for text in texts):
        raise cells.doubtful_mark(field, doubtful[0])


def _numeric_classes(codes: dict[str, int], field: str) -> tuple[Classes, dict[str, int]]:
    rising = sorted(set(codes.values()))
    _require_few(len(rising), field, are_numbers=True)
    if any(abs(code) > LARGEST_CODE for code in rising):
        raise InputError("The field '{name}' has numbers too large to be the codes of a class raster.", name=field)
    position = {code: place for place, code in enumerate(rising)}
    classes = Classes(tuple(map(str, rising)), tuple(rising))
    return classes, {label: position[code] for label, code in codes.items()}


def _text_classes(
    texts: dict[str, str], counts: Counter[str], keep_case: bool, feedback: Feedback
) -> tuple[Classes, dict[str, int]]:
    def preference(label: str) -> tuple[bool, int, str]:
        """The commonest spelling in one alphabet; of equally common ones, the lower-case one."""
        return unmixed(texts[label]) == texts[label], counts[label], texts[label]

    # A word such as "C" has no letter that tells its alphabet, so it takes that of its commonest look-alike.
    usual = {look(texts[label]): texts[label] for label in sorted(texts, key=preference)}
    spellings = defaultdict(list)
    for label, text in texts.items():
        spellings[cells.label_key(usual[look(text)]), cells.label_key(usual[look(text)], keep_case)].append(label)
    names, positions = [], {}
    for place, key in enumerate(sorted(spellings)):
        names.append(texts[max(spellings[key], key=preference)])
        positions.update(dict.fromkeys(spellings[key], place))
        if len(spellings[key]) > 1:
            feedback.note(
                "The labels {labels} differ only in spaces, letter case, Unicode form, a final full stop, "
                "or Latin and Cyrillic letters that look alike, and were merged into the class '{name}'.",
                labels=listing(spellings[key]),
                name=names[-1],
            )
    return Classes(tuple(names), tuple(range(1, len(names) + 1))), positions
