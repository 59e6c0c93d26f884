"""The list of classes, with their colours, counts and accuracies."""

from __future__ import annotations

from collections.abc import Sequence
from functools import partial
from typing import Any

from qgis.core import QgsApplication
from qgis.gui import QgsColorDialog
from qgis.PyQt.QtCore import Qt, pyqtSignal
from qgis.PyQt.QtGui import QColor, QIcon, QPainter, QPalette, QPixmap
from qgis.PyQt.QtWidgets import (
    QAbstractItemView,
    QHeaderView,
    QLineEdit,
    QMenu,
    QSizePolicy,
    QToolBar,
    QToolButton,
    QTreeWidget,
    QTreeWidgetItem,
    QVBoxLayout,
    QWidget,
)

from ..core.data import NO_CLASS
from ..core.data.cells import tidy
from ..core.runtime import tr
from .class_styles import LabelClass
from .session import Session
from .widgets import action, confirmed, reporting, row, score

KEY, NAME, COUNT, FOUND = range(4)


class ClassTable(QWidget):  # type: ignore[misc]
    picked = pyqtSignal()  # by the user

    def __init__(self, iface: Any, session: Session) -> None:
        super().__init__()
        self._iface, self._session, self._list = iface, session, session.classes
        self._rows: Sequence[tuple[str, ...]] = []  # as they are shown
        self.tree, self.new_class, bar = QTreeWidget(), QLineEdit(), QToolBar()
        self.tree.setHeaderLabels(["", tr("Class"), tr("Labels"), tr("Found")])
        self.tree.headerItem().setToolTip(KEY, tr("Press this key to choose the class."))
        self.tree.headerItem().setToolTip(
            FOUND,
            tr("The share of its held-out samples that get their class, and its last change in points."),
        )
        self.tree.setRootIsDecorated(False)
        self.tree.setEditTriggers(QAbstractItemView.EditTrigger.NoEditTriggers)
        self.tree.setContextMenuPolicy(Qt.ContextMenuPolicy.ActionsContextMenu)
        self.tree.setMinimumHeight(6 * self.fontMetrics().height())
        self.tree.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Ignored)
        header = self.tree.header()
        header.setStretchLastSection(False)
        header.setSectionResizeMode(QHeaderView.ResizeMode.ResizeToContents)
        header.setSectionResizeMode(NAME, QHeaderView.ResizeMode.Stretch)
        self.new_class.setPlaceholderText(tr("New class, then Enter"))
        theme, self._targets = QgsApplication.getThemeIcon, QMenu(self)
        self._actions = [
            action(self, "rename", theme("mActionEditTable.svg"), tr("Rename"), self._edit_name),
            action(self, "recolour", theme("mIconColorWheel.svg"), tr("Change the colour…"), self._recolour),
            action(self, "merge", theme("mActionMergeFeatures.svg"), tr("Merge into"), lambda: None),
            action(self, "remove", theme("symbologyRemove.svg"), tr("Remove the class"), self._remove),
        ]
        self._actions[2].setMenu(self._targets)
        bar.setIconSize(iface.iconSize(True))
        for widget in (bar, self.tree):
            widget.addActions(self._actions)
        bar.widgetForAction(self._actions[2]).setPopupMode(QToolButton.ToolButtonPopupMode.InstantPopup)
        bar.setFixedWidth(bar.sizeHint().width())
        layout = QVBoxLayout(self)
        layout.addLayout(row(self.new_class, bar))
        layout.addWidget(self.tree)
        self._targets.aboutToShow.connect(self._list_targets)
        self.new_class.returnPressed.connect(self._add)
        self.tree.currentItemChanged.connect(self._remember)
        self.tree.itemClicked.connect(self.picked)
        self.tree.itemDoubleClicked.connect(lambda _, column: self._recolour() if column == KEY else self._edit_name())
        self.tree.itemChanged.connect(self._rename, Qt.ConnectionType.QueuedConnection)
        session.changed.connect(self._refresh)
        self._refresh()

    @property
    def current(self) -> LabelClass | None:
        return self._list.named(self._session.state.current) or next(iter(self._list.classes), None)

    def choose(self, place: int) -> None:
        if place < self.tree.topLevelItemCount():
            self.tree.setCurrentItem(self.tree.topLevelItem(place))
            self.picked.emit()

    def _refresh(self) -> None:
        classes, is_stale = self._list.classes, not self._session.is_validated
        rows = [(one.colour, one.title, str(one.count), self._found(one), str(is_stale)) for one in classes]
        self.tree.blockSignals(True)
        while self.tree.topLevelItemCount() > len(rows):
            self.tree.takeTopLevelItem(len(rows))
        for place, cells in enumerate(rows):
            if [cells] != self._rows[place : place + 1]:
                self._fill(self.tree.topLevelItem(place) or QTreeWidgetItem(self.tree), place, *cells[:4], is_stale)
        item = self.tree.topLevelItem(classes.index(current)) if (current := self.current) else None
        if item is not None and item is not self.tree.currentItem():
            self.tree.setCurrentItem(item)
        self.tree.blockSignals(False)
        self._rows = rows
        for one, least in zip(self._actions, (1, 1, 2, 1)):
            one.setEnabled(len(classes) >= least)

    def _fill(self, item: Any, place: int, colour: str, title: str, count: str, found: str, is_stale: bool) -> None:
        swatch = QPixmap(16, 16)
        swatch.fill(QColor("white"))  # an edge, for a class of the selection's colour
        with QPainter(swatch) as painter:
            painter.fillRect(1, 1, 14, 14, QColor(colour))
        picture = QIcon(swatch)
        picture.addPixmap(swatch, QIcon.Mode.Selected)  # or the selection would tint it
        item.setIcon(KEY, picture)
        item.setFlags(item.flags() | Qt.ItemFlag.ItemIsEditable)
        for column, text in enumerate((str(place + 1) if place < 9 else "", title, count, found)):
            item.setText(column, text)
        item.setTextAlignment(COUNT, Qt.AlignmentFlag.AlignCenter)
        group = QPalette.ColorGroup.Disabled if is_stale else QPalette.ColorGroup.Active
        item.setForeground(FOUND, self.palette().brush(group, QPalette.ColorRole.Text))

    def _found(self, one: LabelClass) -> str:
        shares = []
        for guidance in self._session.studio.guidances:
            label = one.label_in(guidance.classes) if guidance else NO_CLASS
            shares.append(None if guidance is None or label == NO_CLASS else guidance.found[label])
        return score(*shares)

    def _remember(self, item: Any, *_: object) -> None:
        if item:
            self._make_current(item.text(NAME))

    def _make_current(self, title: str) -> None:
        self._session.remember("current", title)

    def _add(self) -> None:
        if title := tidy(self.new_class.text()):
            with reporting(self._iface):
                if not self._list.named(title):
                    self._list.add(title)
                self._make_current(title)
                self.new_class.clear()
                self._refresh()
                self.picked.emit()

    def _edit_name(self) -> None:
        self.tree.editItem(self.tree.currentItem(), NAME)

    def _rename(self, item: Any, _: int) -> None:
        one, title = self._list.classes[self.tree.indexOfTopLevelItem(item)], tidy(item.text(NAME))
        other, self._rows = self._list.named(title), []
        with reporting(self._iface):
            if other and other is not one:
                if confirmed(self, tr("There is a class '{name}' already. Merge the two?", name=other.title)):
                    self._merge(one, other)
            elif title and title != one.title:
                self._list.rename(one, title)
                self._make_current(title)
        self._refresh()

    def _recolour(self) -> None:
        if (one := self.current) and (colour := QgsColorDialog.getColor(QColor(one.colour), self)).isValid():
            with reporting(self._iface):
                self._list.recolour(one, colour)

    def _list_targets(self) -> None:
        self._targets.clear()
        for other in self._list.classes:
            if (one := self.current) and other is not one:
                self._targets.addAction(other.title.replace("&", "&&"), partial(self._merge, one, other))

    def _merge(self, one: LabelClass, into: LabelClass) -> None:
        with reporting(self._iface):
            self._list.merge(one, into)
            self._make_current(into.title)

    def _remove(self) -> None:
        if one := self.current:
            with reporting(self._iface):
                count = len(self._list.ids(one))
                question = tr("Remove '{name}' with all its labels ({count})?", name=one.title, count=count)
                if not count or confirmed(self, question):
                    self._list.remove(one)
