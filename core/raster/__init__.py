"""Rasters, read and written a block at a time. Only this package uses rasterio."""
