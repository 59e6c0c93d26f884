"""The methods, in plain Python: nothing in here knows QGIS or Qt."""
