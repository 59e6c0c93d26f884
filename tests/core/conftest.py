import pytest

from pnn_classifier.core.numerics import blas, lapack, products


@pytest.fixture(params=["numpy", "scipy"])
def each_blas(request, monkeypatch):
    """Products and decompositions of any size by that library, whichever way numpy was built."""
    monkeypatch.setattr(blas, "BY_NUMPY", request.param == "numpy")
    monkeypatch.setattr(products, "ONE_THREAD", None)
    monkeypatch.setattr(blas, "FEWEST_MULTIPLICATIONS", 0)
    monkeypatch.setattr(lapack, "SHORTEST_SIDE", 2)  # scipy 1.10 cannot decompose 1 × 1
