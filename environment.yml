name: pnn_classifier
channels:
  - conda-forge
  - nodefaults
dependencies:
  - qgis=3.44
  - python=3.11
  - numpy
  - scipy
  - rasterio
  - jinja2
  - plotly
  # For the tests, the checks and the benchmarks.
  - babel
  - bandit
  - dask-core
  - distributed
  - hypothesis
  - mypy=2.3
  - pandas
  - pytest
  - ruff=0.16
  - scikit-learn
  - pip
  - pip:
      - pytest-qgis==5.0.2
