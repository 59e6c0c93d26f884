"""Linear algebra, distances, exponentials and scaling; and the parts of scipy that are too slow to import always."""

from typing import TYPE_CHECKING

from ..runtime.late import late_imports

if TYPE_CHECKING:
    from scipy import linalg, ndimage
    from scipy.cluster.hierarchy import fcluster, linkage
    from scipy.cluster.vq import kmeans2
    from scipy.linalg import cho_factor, cho_solve, cython_blas
    from scipy.optimize import linear_sum_assignment, minimize
    from scipy.sparse import coo_matrix
    from scipy.sparse.csgraph import connected_components
    from scipy.spatial import cKDTree
    from scipy.spatial.distance import cdist

    from .arrays import (
        PAIRS,
        Array,
        Bools,
        Floats,
        Ints,
        chunks,
        components,
        mean_ranks,
        rank_within,
        renumber,
        row_shares,
        shuffle_keys,
        window_sums,
    )
    from .blas import matmul, serial
    from .distances import (
        combined,
        distances_between,
        projected,
        rms_radius,
        shaped,
        squared_by_product,
        squared_distances,
    )
    from .earth import geocentric
    from .lapack import eigh, qr_triangle, singular_values, solve, svd
    from .products import CACHED_PIXELS, SERIAL_PRODUCT, SLAB, TILE, largest_product, product, product_tiles
    from .scaling import Scaling
else:
    __getattr__ = late_imports(__name__)
