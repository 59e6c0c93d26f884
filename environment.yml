name: pnn_classifier
channels:
  - conda-forge
  - nodefaults
dependencies:
  - qgis=3.44
  - python=3.12  # the newest that conda-forge builds QGIS for
  - numpy
  - scipy
  - rasterio
  - jinja2
  - matplotlib-base
  # For the tests, the checks and the benchmarks.
  - babel
  - bandit
  - dask-core
  - distributed
  - hypothesis
  - pandas
  - pytest
  - scikit-learn
  - pip
  - pip:
      - mypy==2.5.*
      - pytest-qgis==5.0.2
      - ruff==0.17.*
