"""What the preview shows, what lies under the cursor, and how far the work has got."""

from __future__ import annotations

from functools import partial

from qgis.core import QgsApplication, QgsGeometry, QgsPointXY
from qgis.PyQt.QtCore import Qt
from qgis.PyQt.QtWidgets import (
    QButtonGroup,
    QMessageBox,
    QSizePolicy,
    QSlider,
    QToolButton,
    QVBoxLayout,
    QWidget,
)

from ..core.live.settings import Shown
from ..core.runtime import tr
from .session import Session
from .widgets import NAME, error_text, percent, row, text_label


class PreviewBar(QWidget):  # type: ignore[misc]
    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session, self._studio = session, session.studio
        self._error: tuple[Exception | None, str] = None, ""
        self._cursor: QgsPointXY | None = None
        self.shown, self.opacity, self.peek = QButtonGroup(self), QSlider(Qt.Orientation.Horizontal), QToolButton()
        tips = (
            tr("The map."),
            tr("The probability of the winning class: dark where the map is unsure."),
            tr("How unlike all labels a pixel is: red where a cover may lack labels."),
        )
        for kind, tip in zip(Shown, tips):
            button = QToolButton(
                self, text=kind.title, toolTip=tip, checkable=True, checked=kind == session.state.shown
            )
            button.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Fixed)
            button.clicked.connect(partial(self._show, kind))
            self.shown.addButton(button, kind)
        self.opacity.setRange(10, 100)
        self.opacity.setValue(session.state.opacity)
        self.opacity.setToolTip(tr("Opacity of the preview"))
        self.peek.setText(tr("Hold 0: image"))
        self.peek.setToolTip(tr("Hold this button, or the key 0, to see the image under the preview."))
        self.readout, self.status, self.notes = text_label(), text_label(), QToolButton(autoRaise=True)
        self.readout.setWordWrap(False)
        self.readout.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
        self.status.setMinimumHeight(2 * self.fontMetrics().lineSpacing())  # so that nothing jumps
        self.notes.setIcon(QgsApplication.getThemeIcon("mIconWarning.svg"))
        self.notes.setToolButtonStyle(Qt.ToolButtonStyle.ToolButtonTextBesideIcon)
        self.notes.setToolTip(tr("What was left out or assumed"))
        layout, last = QVBoxLayout(self), row(self.status, self.notes)
        layout.addLayout(row(*self.shown.buttons()))
        layout.addLayout(row(self.opacity, self.peek))
        layout.addWidget(self.readout)
        last.setStretch(0, 1)
        layout.addLayout(last)
        self.opacity.valueChanged.connect(self._set_opacity)
        self.peek.pressed.connect(partial(session.preview.peek, True))
        self.peek.released.connect(partial(session.preview.peek, False))
        self.notes.clicked.connect(self._show_notes)
        session.changed.connect(self._refresh)
        session.canvas.xyCoordinates.connect(self._read_out)
        self._refresh()

    def leave_canvas(self) -> None:
        self._session.canvas.xyCoordinates.disconnect(self._read_out)

    def _show(self, kind: Shown, *_: object) -> None:
        self._session.remember("shown", int(kind))
        self._session.look_again()

    def _set_opacity(self, opacity: int) -> None:
        self._session.remember("opacity", opacity)
        self._session.preview.set_opacity(opacity / 100)

    def _read_out(self, cursor: QgsPointXY | None) -> None:
        self._cursor, frame, text = cursor and QgsPointXY(cursor), self._session.preview.frame, " "
        place = self._session.on_raster(QgsGeometry.fromPointXY(cursor)) if frame and cursor else QgsGeometry()
        if frame and not place.isEmpty() and (answer := frame.at(*place.asPoint())):
            name, confidence, novelty = answer
            listed = self._session.classes.valued(name)
            text = tr("{name}, confidence {share}", name=listed.title if listed else name, share=percent(confidence))
            if novelty is not None:
                text += tr(", novelty {novelty:.1f}", novelty=novelty)
        self.readout.setText(text)

    def _refresh(self) -> None:
        self.status.setText(self._progress())
        self.notes.setText(str(len(self._notes)))
        self.notes.setVisible(bool(self._notes))
        self._read_out(self._cursor)

    def _progress(self) -> str:
        studio, frame = self._studio, self._session.preview.frame
        if error := studio.error:
            self._error = self._error if error is self._error[0] else (error, error_text(error))
            return self._error[1]
        if sum(one.count > 0 for one in self._session.classes.classes) < 2:
            return tr("Name two classes, and click a place of each.")
        if not frame:
            return tr("Learning…")
        if frame.is_coarse:
            return tr(
                "The preview is coarse: a dot for {step} × {step} pixels. Zoom in for the exact map.",
                step=frame.picture.lattice.step,
            )
        return (
            tr("The preview is the exact map.") if self._session.is_settled else tr("The preview is a draft. Learning…")
        )

    @property
    def _notes(self) -> list[str]:
        guidance = self._studio.guidances[0]
        return list(guidance.notes) if guidance else []

    def _show_notes(self) -> None:
        box = QMessageBox(QMessageBox.Icon.Information, NAME, "\n\n".join(self._notes), parent=self)
        box.setTextFormat(Qt.TextFormat.PlainText)
        box.exec()
