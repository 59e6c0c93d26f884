"""Rasters, read and written a block at a time."""
