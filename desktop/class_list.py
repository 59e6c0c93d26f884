"""The classes of a label layer, and what can be done to them."""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import Any

import numpy as np
from qgis.core import QgsCategorizedSymbolRenderer, QgsExpression, QgsFeatureRequest
from qgis.PyQt.QtGui import QColor

from ..algorithms.layers.legend import category_values, field_legend, is_categorized, value_map
from ..core.data import NO_CLASS, read_labels, refuse_ids
from ..core.data.cells import label_key, tidy, whole_number
from ..core.data.colours import filled_colours
from ..core.runtime import Feedback, InputError, tr
from .class_styles import LabelClass, Restyling, categorized, class_symbol, set_categories
from .label_layer import LabelLayer

MOST_CLASSES = 100


class ClassList:
    """Spellings that `pnn:classify` takes for one class are one here too."""

    def __init__(self, labels: LabelLayer) -> None:
        self._labels, self._layer, self._field = labels, labels.layer, labels.field
        self._renderer = QgsCategorizedSymbolRenderer(labels.field)
        self._counts: Counter[str] = Counter()
        self.classes: list[LabelClass] = []
        self.is_counted = False

    def count(self, cells: Sequence[object]) -> None:
        """Values that the layer's style lacks get a category."""
        counts = sorted((value, count) for value, count in Counter(cells).items() if value is not None)
        self._counts = Counter({_text(value): count for value, count in counts})
        if len(self._counts) > MOST_CLASSES:
            raise InputError(
                "The field '{name}' has more than {limit} different values. Choose the field that holds the class.",
                name=self._field,
                limit=MOST_CLASSES,
            )
        if not self._renderer.categories() and not is_categorized(self._layer, self._field):
            labels = read_labels(cells, self._field, Feedback())[1]
            labels = labels[labels != NO_CLASS]
            refuse_ids(labels, np.arange(len(labels)), self._field)  # before the layer's style is touched
        self.is_counted = True
        if not self.read():
            set_categories(self._layer, self._field, categorized(self._renderer, self.classes, self._layer))
            self.read()

    def read(self) -> bool:
        """From the layer's categories, or from the last that it had. It tells whether all values have one."""
        if is_categorized(self._layer, self._field):
            self._renderer = self._layer.renderer().clone()
        categories = {_text(value): one for one in self._renderer.categories() for value in category_values(one)}
        offered = {} if categories else self._offered
        values = list(dict.fromkeys([*categories, *offered, *self._counts]))
        found, labels = read_labels(values, self._field, Feedback())
        titles, spellings = field_legend(self._layer, self._field).applied_to(found).titles, defaultdict(list)
        for value, label in zip(values, labels.tolist()):
            spellings[label].append(value)
        spellings.pop(NO_CLASS, None)
        classes = []
        for label, own in spellings.items():
            one = LabelClass(
                tuple(own), offered.get(own[0], titles[label]), None, sum(self._counts[value] for value in own)
            )
            if category := categories.get(own[0]):
                one = replace(one, symbol=category.symbol().clone(), is_drawn=category.renderState())
            classes.append(one)
        self.classes = self._coloured(classes)
        return all(value in categories for one in self.classes for value in one.values)

    def valued(self, value: object) -> LabelClass | None:
        return next((one for one in self.classes if one.has(value)), None)

    def copy_to(self, layer: Any) -> None:
        """A layer of another kind of geometry gets the classes."""
        classes = [replace(one, symbol=class_symbol(layer, one.colour)) for one in self.classes]
        layer.setRenderer(categorized(QgsCategorizedSymbolRenderer(self._field), classes, layer))

    def named(self, title: str) -> LabelClass | None:
        return next((one for one in self.classes if label_key(one.title) == label_key(title)), None)

    def value_of(self, one: LabelClass) -> object:
        """As the field holds it."""
        return self._layer.fields().at(self._labels.place).convertCompatible(one.values[0])

    def add(self, title: str) -> None:
        """In a field of numbers, a word is the caption of a new code."""
        if self._is_numeric and whole_number(tidy(title)) is None:
            taken = [*self._offered, *(value for one in self.classes for value in one.values)]
            value = str(max((whole_number(tidy(value)) or 0 for value in taken), default=0) + 1)
        else:
            value = self._checked(title)
        self._change(tr("Add a class"), self._coloured([*self.classes, LabelClass((value,), tidy(title), None)]))

    def recolour(self, one: LabelClass, colour: QColor) -> None:
        symbol = one.symbol.clone()
        symbol.setColor(colour)
        self._change(tr("Recolour a class"), self._replacing(one, replace(one, symbol=symbol)))

    def rename(self, one: LabelClass, title: str) -> None:
        """Codes stay, and only their caption changes."""
        renamed, ids = replace(one, title=tidy(title)), []
        if not self._is_numeric and label_key(one.title) == label_key(one.values[0]):
            renamed, ids = replace(renamed, values=(self._checked(title, one),)), self.ids(one)
        self._change(
            tr("Rename a class"), self._replacing(one, renamed), lambda: self._labels.set_class(ids, renamed.values[0])
        )

    def merge(self, one: LabelClass, into: LabelClass) -> None:
        ids, value = self.ids(one), self.value_of(into)
        self._change(tr("Merge classes"), self._replacing(one), lambda: self._labels.set_class(ids, value))

    def remove(self, one: LabelClass) -> None:
        """With its labels."""
        self._change(tr("Remove a class"), self._replacing(one), lambda: self._labels.delete(self.ids(one)))

    @property
    def _offered(self) -> dict[str, str]:
        return {_text(value): caption for value, caption in value_map(self._layer, self._field).items()}

    @property
    def _is_numeric(self) -> bool:
        return bool(self._layer.fields().at(self._labels.place).isNumeric())

    def _checked(self, title: str, renamed: LabelClass | None = None) -> str:
        """The title as a value of the field."""
        value, length = tidy(title), self._layer.fields().at(self._labels.place).length()
        others = [one.values[0] for one in self.classes if one is not renamed]
        *known, own = read_labels([*others, value], self._field, Feedback())[1].tolist()
        if own == NO_CLASS or own in known:
            raise InputError("'{name}' would be read as no class, or as another one. Choose another name.", name=value)
        if 0 < length < len(value.encode()):
            raise InputError("The name is too long for the field '{name}'.", name=self._field)
        return value

    def _coloured(self, classes: list[LabelClass]) -> list[LabelClass]:
        """Those without a symbol get one."""
        own = ["" if one.symbol is None else one.colour for one in classes]
        return [
            replace(one, symbol=class_symbol(self._layer, colour)) if one.symbol is None else one
            for one, colour in zip(classes, filled_colours([one.title for one in classes], own))
        ]

    def _replacing(self, old: LabelClass, *new: LabelClass) -> list[LabelClass]:
        return [kept for one in self.classes for kept in (new if one.values == old.values else [one])]

    def ids(self, one: LabelClass) -> list[int]:
        """Of its labels."""
        if self._layer.subsetString():
            raise InputError("The layer's filter may hide labels of this class. Clear it first.")
        values = ", ".join(map(QgsExpression.quotedValue, one.values))
        request = QgsFeatureRequest().setFilterExpression(f"{QgsExpression.quotedColumnRef(self._field)} IN ({values})")
        return [feature.id() for feature in self._layer.getFeatures(request)]

    def _change(self, title: str, classes: Sequence[LabelClass], edit: Callable[[], None] | None = None) -> None:
        before, after = (categorized(self._renderer, some, self._layer) for some in (self.classes, classes))
        restyling = Restyling(self._layer, self._field, before, after)
        if edit or self._labels.can_be_edited:
            with self._labels.editing(title):
                if edit:
                    edit()
                self._layer.undoStack().push(restyling)
        else:
            restyling.redo()
        self.is_counted = False
        self._counts = Counter({value: self._counts[value] for one in classes for value in one.values})
        self.read()


def _text(value: object) -> str:
    """As QGIS compares a category's value."""
    return tidy(value) if isinstance(value, float) else str(value)
