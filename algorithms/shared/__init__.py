"""What the algorithms share. Only `algorithm`, `job`, `parameters` and `groups` are light enough to load with QGIS."""
