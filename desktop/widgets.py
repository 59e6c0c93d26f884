"""What the parts of the panel share."""

from __future__ import annotations

import html
import traceback
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any

from qgis.core import Qgis, QgsMessageLog
from qgis.PyQt.QtCore import Qt
from qgis.PyQt.QtGui import QIcon
from qgis.PyQt.QtWidgets import QAction, QHBoxLayout, QLabel, QMessageBox, QSizePolicy, QToolButton, QWidget

from ..algorithms.algorithm import plain_message
from ..core.runtime import tr

NAME = "PNN Classifier"


def text_label(text: str = "") -> QLabel:
    """It wraps, and never takes the names of classes for markup."""
    label = QLabel(text)
    label.setTextFormat(Qt.TextFormat.PlainText)
    label.setWordWrap(True)
    return label


def row(*widgets: QWidget) -> QHBoxLayout:
    layout = QHBoxLayout()
    for widget in widgets:
        layout.addWidget(widget)
    return layout


def action(parent: QWidget, name: str, picture: QIcon, title: str, act: Callable[[], object]) -> QAction:
    made = QAction(picture, title, parent)
    made.setObjectName(f"pnn_{name}")
    made.triggered.connect(lambda: act())
    return made


def tool_button(action: QAction, style: Any = Qt.ToolButtonStyle.ToolButtonIconOnly) -> QToolButton:
    """One with a text takes its share of the row."""
    button = QToolButton(autoRaise=True, toolButtonStyle=style)
    button.setDefaultAction(action)
    button.setFocusPolicy(Qt.FocusPolicy.TabFocus)
    if style != Qt.ToolButtonStyle.ToolButtonIconOnly:
        button.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Fixed)
    return button


def percent(share: float) -> str:
    return f"{round(100 * share)} %"


def score(share: float | None, before: float | None) -> str:
    """With its change in points."""
    if share is None:
        return "–"
    change = 0 if before is None else round(100 * share) - round(100 * before)
    return percent(share) + (f" {'▲' if change > 0 else '▼'}{abs(change)}" if change else "")


def confirmed(parent: QWidget, question: str) -> bool:
    buttons = QMessageBox.StandardButton
    box = QMessageBox(QMessageBox.Icon.Question, NAME, question, buttons.Yes | buttons.Cancel, parent)
    box.setTextFormat(Qt.TextFormat.PlainText)
    return bool(box.exec() == buttons.Yes)


def error_text(error: Exception) -> str:
    """A fault of ours leaves its traceback in the log of QGIS."""
    if message := plain_message(error):
        return message
    QgsMessageLog.logMessage("".join(traceback.format_exception(type(error), error, error.__traceback__)), NAME)
    return tr("Something went wrong ({reason}). The Log Messages panel has the details.", reason=repr(error))


def tell(iface: Any, text: str) -> None:
    iface.messageBar().pushMessage(NAME, html.escape(text), Qgis.MessageLevel.Warning, 6)


@contextmanager
def reporting(iface: Any) -> Iterator[None]:
    try:
        yield
    except Exception as error:
        tell(iface, error_text(error))
