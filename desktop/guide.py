"""The accuracy so far, and the buttons that lead to where a label would help or is doubted."""

from __future__ import annotations

import itertools
from typing import Any

from qgis.core import QgsPointXY
from qgis.gui import QgsVertexMarker
from qgis.PyQt.QtGui import QColor
from qgis.PyQt.QtWidgets import QPushButton, QVBoxLayout, QWidget

from ..core.live.guidance import Suspect, next_places
from ..core.runtime import tr
from .class_table import ClassTable
from .session import Session
from .widgets import reporting, score, text_label

MARKED_PIXEL = 2  # screen pixels that a pixel of the raster has at the least, when a place is shown


class Guide(QWidget):  # type: ignore[misc]
    def __init__(self, iface: Any, session: Session, table: ClassTable) -> None:
        super().__init__()
        self._iface, self._session, self._studio, self._canvas = iface, session, session.studio, session.canvas
        self._table, self._seeds, self._marks = table, itertools.count(), list[QgsVertexMarker]()
        self._labelling: object = None  # that the places and the advice are for
        self._places: list[tuple[Any, bool]] = []
        self._seen: set[bytes] = set()  # suspects
        self._suspect: Suspect | None = None
        self.accuracy, self.advice = text_label(), text_label()
        self.next_place, self.next_suspect = QPushButton(tr("Next place to label")), QPushButton()
        self.relabel = QPushButton()
        self.accuracy.setToolTip(
            tr("Of held-out samples, with its last change and its 95 % interval. Each pixel of a polygon is a sample.")
        )
        self.next_place.setToolTip(tr("Goes to a pixel that stands for many which the map is unsure of."))
        self.next_suspect.setToolTip(tr("Goes to a label that disagrees with all those that are like it."))
        layout = QVBoxLayout(self)
        # What comes and goes stands above the buttons, which so stay under the mouse.
        for widget in (self.accuracy, self.advice, self.relabel, self.next_place, self.next_suspect):
            layout.addWidget(widget)
        self.next_place.clicked.connect(self._go_to_place)
        self.next_suspect.clicked.connect(self._go_to_suspect)
        self.relabel.clicked.connect(self._relabel)
        session.changed.connect(self._refresh)
        session.failed.connect(lambda _: self._unmark())
        self._canvas.destinationCrsChanged.connect(self._unmark)
        self._unmark()
        self._refresh()

    def leave_canvas(self) -> None:
        self._canvas.destinationCrsChanged.disconnect(self._unmark)
        self._unmark()

    def _refresh(self) -> None:
        if self._studio.labelling is not self._labelling:
            self._labelling, self._places = self._studio.labelling, []
            self._unmark()
        now, before = self._studio.guidances
        text = tr("For an accuracy, label each class in two places or more.")
        if now and now.overall is not None:
            text = tr("Accuracy: {score}", score=score(now.overall, before.overall if before else None))
            if now.interval:
                text += " " + tr(
                    "({low}–{high} %)", low=round(100 * now.interval[0]), high=round(100 * now.interval[1])
                )
        elif not now:
            text = tr("Validating…") if self._studio.lesson else ""
        self.accuracy.setText(text)
        self.accuracy.setEnabled(self._session.is_validated)
        self.next_place.setEnabled(self._studio.lesson is not None)
        self.next_suspect.setText(tr("Next suspect label ({count})", count=len(now.suspects) if now else 0))
        self.next_suspect.setEnabled(bool(now and now.suspects))

    def _go_to_place(self) -> None:
        if self._places:
            self._show_place(self._places)
        elif lesson := self._studio.lesson:
            seed = next(self._seeds)
            self.advice.setText(tr("Searching…"))
            self.advice.show()
            self._session.errand(
                lambda reader, feedback: next_places(lesson.model, reader, seed, feedback), self._show_place
            )

    def _show_place(self, places: list[tuple[Any, bool]]) -> None:
        (xy, is_novel), *self._places = places
        novel = tr("The ringed pixel is unlike all labels. Give it its class, or a new one.")
        self._mark(
            self._session.on_map(*xy),
            novel if is_novel else tr("The map is unsure of the ringed pixel. Give it its class."),
        )
        self._table.picked.emit()

    def _go_to_suspect(self) -> None:
        """Those that have not been shown come first. Some may have been mended since the validation."""
        guidance, labels = self._studio.guidances[0], self._session.labels
        suspects = guidance.suspects if guidance else []
        if all(suspect.shape in self._seen for suspect in suspects):
            self._seen.clear()
        for suspect in (one for one in suspects if one.shape not in self._seen):
            self._seen.add(suspect.shape)
            labelled, likely = (self._session.classes.valued(name) for name in (suspect.labelled, suspect.likely))
            features = [
                one
                for one in labels.with_shape(suspect.shape)
                if self._session.classes.valued(one[labels.place]) is labelled
            ]
            if labelled and likely and features:
                place = self._canvas.mapSettings().layerToMapCoordinates(
                    labels.layer, features[0].geometry().pointOnSurface().asPoint()
                )
                self._mark(
                    place,
                    tr(
                        "It is labelled '{name}', but is more like '{other}'. If it is only unusual, keep it.",
                        name=labelled.title,
                        other=likely.title,
                    ),
                )
                self._suspect = suspect
                self.relabel.setText(tr("Relabel it as '{name}'", name=likely.title).replace("&", "&&"))
                self.relabel.show()
                return

    def _relabel(self) -> None:
        classes, labels = self._session.classes, self._session.labels
        if self._suspect and (likely := classes.valued(self._suspect.likely)):
            with reporting(self._iface):
                labels.relabel([one.id() for one in labels.with_shape(self._suspect.shape)], classes.value_of(likely))

    def _mark(self, place: QgsPointXY, advice: str) -> None:
        """With a ring that shows on light and on dark."""
        self._unmark()
        self._canvas.setCenter(place)
        self._canvas.zoomByFactor(min(1 / (MARKED_PIXEL * self._session.pixels_per_dot or 1), 1))
        for colour, width in (("black", 5), ("white", 2)):
            mark = QgsVertexMarker(self._canvas)
            mark.setIconType(QgsVertexMarker.IconType.ICON_CIRCLE)
            mark.setIconSize(26)
            mark.setColor(QColor(colour))
            mark.setPenWidth(width)
            mark.setCenter(place)
            self._marks.append(mark)
        self.advice.setText(advice)
        self.advice.show()
        self._canvas.setFocus()

    def _unmark(self) -> None:
        while self._marks:
            self._canvas.scene().removeItem(self._marks.pop())
        self.advice.hide()
        self.relabel.hide()
