"""An algorithm's dialog, in the desktop."""

from pathlib import Path

import processing
from qgis.core import QgsProject
from qgis.PyQt.QtCore import QObject, QUrl, pyqtSlot
from qgis.PyQt.QtGui import QDesktopServices
from qgis.PyQt.QtWidgets import QDialogButtonBox, QTextEdit

from hands import wait_for


class Browser(QObject):
    @pyqtSlot(QUrl)
    def show(self, url):
        self.page = Path(url.toLocalFile()).read_text(encoding="utf-8")


def test_a_dialog_has_help_speaks_in_its_labels_and_names_the_map(desk):
    given = {**desk.scene.inputs, "INVERT_MASK": True, "SIGMA": 1, "OUTPUT_REPORT": None}
    given["INPUT"], given["SAMPLES"] = str(given["INPUT"]), str(given["SAMPLES"])
    dialog, browser = processing.createAlgorithmDialog("pnn:classify", given), Browser()
    dialog.show()
    buttons = dialog.findChild(QDialogButtonBox)
    QDesktopServices.setUrlHandler("file", browser, "show")
    buttons.button(QDialogButtonBox.StandardButton.Help).click()
    QDesktopServices.unsetUrlHandler("file")
    assert "<h1>Classify a raster</h1>" in browser.page
    buttons.button(QDialogButtonBox.StandardButton.Ok).click()
    wait_for(lambda: QgsProject.instance().mapLayersByName("scene – class map"))
    assert "no mask (“Mask” or “Mask as a raster”)" in dialog.findChild(QTextEdit, "txtLog").toPlainText()
    dialog.close()
