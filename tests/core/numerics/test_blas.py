"""Products and decompositions by scipy's libraries, against numpy's."""

import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import numpy as np
import pytest
import scipy
from hypothesis import given, settings
from hypothesis import strategies as st

from pnn_classifier.core.numerics import SERIAL_PRODUCT, blas, lapack, matmul, product, products
from pnn_classifier.core.numerics.openblas import one_thread
from pnn_classifier.core.numerics.scipy_blas import multiply

FLOATS = st.sampled_from(["f4", "f8"])
TYPES = st.sampled_from(["f4", "f8"] * 4 + ["i2", "?", ">f8", "c8"])
SIDES = st.sampled_from([0, 1, 1, 2, 3, 5, 17, 40])
UNTOUCHED = 99


@st.composite
def views(draw, shape, types=TYPES, strides=(1, 1, 1, 1, 2, -1)):
    """A part of a larger array, in any order and with any steps. Its small whole numbers multiply without rounding."""
    dtype, order = np.dtype(draw(types)), draw(st.permutations(range(len(shape))))
    steps = [draw(st.sampled_from(strides)) for _ in shape]
    sides = [side * abs(step) + draw(st.sampled_from([0, 3])) for side, step in zip(shape, steps)]
    skew = draw(st.sampled_from([0] * 7 + [1]))
    whole = np.zeros(np.prod(sides) * dtype.itemsize + skew, np.uint8)[skew:].view(dtype)
    whole[:] = UNTOUCHED
    view = whole.reshape([sides[axis] for axis in order]).transpose(np.argsort(order))
    view = view[tuple(slice(None, None, step) for step in steps)][tuple(map(slice, shape))]
    view[...] = np.random.default_rng(draw(st.integers(0, 99))).integers(-2, 3, shape)
    return view, whole


@st.composite
def factors(draw, types=TYPES):
    """Matrices, stacks of them and vectors."""
    stack, rows, depth, columns = (draw(SIDES) for _ in range(4))
    left = draw(st.sampled_from([(rows, depth), (stack, rows, depth), (1, rows, depth), (depth,)]))
    right = draw(st.sampled_from([(depth, columns), (stack, depth, columns), (depth,)]))
    return draw(views(left, types))[0], draw(views(right, types))[0]


def assert_same(found, wanted):
    assert (found.shape, found.dtype) == (wanted.shape, wanted.dtype)
    assert np.array_equal(found, wanted)


@settings(max_examples=400)
@given(factors())
def test_a_product_is_numpys_in_any_layout_and_type(pair):
    assert_same(multiply(*pair), np.matmul(*pair))


@settings(max_examples=300)
@given(st.data(), FLOATS)
def test_a_product_fills_its_output_and_nothing_around_it(data, dtype):
    left, right = data.draw(factors(st.just(dtype)).filter(lambda pair: pair[0].ndim + pair[1].ndim > 2))
    wanted = left @ right
    # Not backwards: numpy 2.5 itself writes a vector outside such an output.
    out, whole = data.draw(views(wanted.shape, st.sampled_from([dtype, "f8"]), (1, 1, 1, 2)))
    out[...] = np.nan
    assert multiply(left, right, out) is out
    assert np.array_equal(out, wanted)
    out[...] = UNTOUCHED
    assert (whole == UNTOUCHED).all()


@given(st.tuples(SIDES, SIDES).flatmap(views))
def test_a_matrix_times_its_transpose_is_whole(drawn):
    matrix = drawn[0]
    assert_same(multiply(matrix, matrix.T), matrix @ matrix.T)
    assert_same(multiply(matrix[1:], matrix[:-1].T), matrix[1:] @ matrix[:-1].T)


def test_repeated_rows_and_matrices_are_read_as_such():
    matrix = np.arange(12.0).reshape(3, 4)
    for left in (np.broadcast_to(matrix[0], (3, 4)), np.broadcast_to(matrix, (5, 3, 4))):
        assert_same(multiply(left, matrix.T), left @ matrix.T)


def test_the_output_may_be_a_factor():
    matrix = np.arange(900.0).reshape(30, 30)
    wanted = matrix @ matrix
    assert_same(multiply(matrix, matrix, matrix), wanted)


def test_nan_and_infinity_spread_as_in_numpy():
    left, right = np.array([[np.inf, 0], [1, 1], [np.nan, 1]]), np.array([[0.0, 1], [1, 1]])
    with np.errstate(invalid="ignore"):
        np.testing.assert_array_equal(multiply(left, right), left @ right)


@pytest.mark.parametrize(
    "arrays",
    [
        (np.ones((3, 4)), np.ones((5, 3))),
        (np.ones((3, 4)), np.ones(3)),
        (np.ones(4), np.ones((3, 4))),
        (np.ones((2, 3, 4)), np.ones((3, 4, 5))),
        (np.ones((3, 4)), np.ones((4, 5)), np.ones((3, 4))),
        (np.ones((3, 4)), np.ones((4, 5)), np.frombuffer(bytes(120)).reshape(3, 5)),
    ],
)
def test_arrays_that_do_not_agree_are_refused(arrays):
    with pytest.raises(ValueError):
        multiply(*arrays)


def test_threads_do_not_mix_up_their_products():
    pairs = np.random.default_rng(0).integers(-2, 3, (40, 2, 50, 16, 16)).astype(np.float32)
    with ThreadPoolExecutor(4) as pool:
        assert np.array_equal(list(pool.map(multiply, pairs[:, 0], pairs[:, 1])), pairs[:, 0] @ pairs[:, 1])


def test_without_numpys_blas_large_products_are_not_left_to_numpy(monkeypatch):
    monkeypatch.setattr(blas, "BY_NUMPY", False)
    monkeypatch.delattr(np, "matmul")
    wide, stack = np.ones((20, 5000), np.float32), np.ones((70, 20, 20), np.float32)
    for left, right in ((wide, wide.T), (wide, wide[0]), (wide[:, 0], wide), (stack, stack), (stack[0], stack)):
        assert_same(matmul(left, right), left @ right)
    assert_same(product(stack[0], wide), stack[0] @ wide)


@pytest.mark.usefixtures("each_blas")
@pytest.mark.parametrize("shape", [(3, 5, 100_001), (300, 220, 77), (1000, 3000, 4), (0, 4, 9), (4, 0, 9), (4, 9, 0)])
def test_tiles_make_up_the_product_and_are_too_small_for_threads(shape, monkeypatch):
    def tile(left, right, out):
        assert left.size * right.shape[-1] <= SERIAL_PRODUCT
        return matmul(left, right, out)

    monkeypatch.setattr(products, "matmul", tile)
    left, right = (np.random.default_rng(0).integers(-2, 3, sides).astype("f4") for sides in (shape[:2], shape[1:]))
    assert_same(product(left, right), left @ right)


@pytest.mark.parametrize(("package", "times"), [(np, np.matmul), (scipy, multiply)], ids=["numpy", "scipy"])
def test_openblas_takes_a_whole_product_on_one_thread_and_gets_its_threads_back(monkeypatch, package, times):
    threadpoolctl, seen = pytest.importorskip("threadpoolctl"), []
    override = one_thread(package)

    def threads():
        pools = threadpoolctl.threadpool_info()
        return [pool["num_threads"] for pool in pools if pool.get("threading_layer") == "pthreads"]

    if not threads():
        pytest.skip("there is no OpenBLAS with threads of its own")
    monkeypatch.setattr(products, "ONE_THREAD", override)
    monkeypatch.setattr(products, "matmul", lambda *arrays: seen.append(min(threads())) or times(*arrays))
    left, right = (np.random.default_rng(0).integers(-2, 3, sides).astype("f4") for sides in ((300, 220), (220, 999)))
    with threadpoolctl.threadpool_limits(2):
        assert_same(product(left, right), left @ right)
        assert (seen, min(threads())) == ([1], 2)


@pytest.mark.parametrize(
    ("record", "has_blas"),
    [
        ({"Build Dependencies": {"blas": {"name": "accelerate", "found": True}}}, True),
        ({"Build Dependencies": {"blas": {"name": "none"}}}, False),
        ({"Build Dependencies": {"blas": {"name": "auto", "found": False}}}, False),
        ({"Build Dependencies": {"lapack": {"name": "none"}}}, False),
    ],
)
def test_numpys_record_of_its_build_tells_whether_it_has_a_blas(record, has_blas, monkeypatch):
    monkeypatch.setattr(np, "show_config", lambda mode: record)
    assert blas.numpy_has_blas() is has_blas


def test_a_numpy_without_such_a_record_multiplies_by_itself(monkeypatch):
    monkeypatch.setattr(np, "show_config", lambda: None)
    assert blas.numpy_has_blas()


def test_scipys_linear_algebra_is_imported_only_where_numpy_has_no_blas():
    code = (
        "import sys, numpy as np\n"
        "from pnn_classifier.core.numerics import lapack, matmul\n"
        "lapack.eigh(matmul(np.eye(99), np.eye(99)))\n"
        "print('scipy.linalg' in sys.modules)"
    )
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == str(not blas.numpy_has_blas())


@pytest.mark.usefixtures("each_blas")
@pytest.mark.parametrize("shape", [(2, 2), (30, 7), (7, 30)])
def test_decompositions_give_their_matrix_back(shape):
    matrix = np.random.default_rng(0).normal(size=shape)
    gram, side = matrix.T @ matrix, min(shape)
    values, vectors = lapack.eigh(gram)
    assert np.allclose(vectors * values @ vectors.T, gram) and (np.diff(values) >= 0).all()
    left, sizes, right = lapack.svd(matrix)
    assert np.allclose(left * sizes @ right, matrix) and np.allclose(lapack.singular_values(matrix), sizes)
    triangle = lapack.qr_triangle(matrix)
    assert np.allclose(triangle.T @ triangle, gram) and np.array_equal(triangle, np.triu(triangle)[:side])
    assert np.allclose(matrix[:side, :side] @ lapack.solve(matrix[:side, :side], sizes), sizes)


@pytest.mark.parametrize("first", [True, False], ids=["as in Debian's qgis_process", "as under Python"])
def test_gsl_is_avoided_only_where_it_takes_numpys_calls(first):
    gsl = next(Path("/usr/lib").glob("*/libgslcblas.so.0"), None) or pytest.skip("the system has no GSL")
    code = (
        f"import ctypes; ctypes.CDLL({str(gsl)!r}, ctypes.{'RTLD_GLOBAL' if first else 'RTLD_LOCAL'})\n"
        "from pnn_classifier.core.numerics import blas; print(blas.gsl_answers_numpy())"
    )
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == str(first)
