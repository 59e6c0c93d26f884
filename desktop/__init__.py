"""What the plugin adds to the main window of QGIS."""
