"""The Processing algorithms: the only code that knows QGIS.

These modules load with QGIS, so they import numpy, scipy and rasterio only inside `execute`.
"""
