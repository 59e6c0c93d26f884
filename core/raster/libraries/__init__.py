"""The two ways to GDAL, rasterio and `osgeo.gdal`, behind one interface. All rules lie above it."""
