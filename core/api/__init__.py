"""The Python interface: estimators with scikit-learn's conventions, which need neither it nor QGIS."""
