"""Array operations that avoid temporary copies of large matrices."""

import numpy as np

from ..objective import Indices, Mask, Matrix, Vector

# Block sizes, in elements of float64.
BLOCK_SIZE = 2**17  # 1 MB
SMALL_BLOCK_SIZE = 2**14  # several temporaries of this size stay in the cache
LARGE_BLOCK_SIZE = 2**20  # for products that read a large matrix once for each block
MIN_PRODUCT_ROWS = 64  # a product with fewer is limited by memory bandwidth
MAX_UNPACKED_ROWS = 3
MAX_SPARSE_DENSITY = 0.5  # below it, copying the used columns beats using them all
MIN_SPARSE_BLOCK_ROWS = 25


def split_rows(
    row_count: int, row_size: int, min_rows: int = 1, block_size: int = BLOCK_SIZE
) -> list[slice]:
    """Return slices of range(row_count), each with about `block_size` elements."""
    step = max(min_rows, block_size // max(row_size, 1))
    return [slice(start, start + step) for start in range(0, row_count, step)]


def count_leading_true(flags: Mask) -> int:
    """Return the number of flags before the first that is False."""
    return len(flags) if flags.all() else int(flags.argmin())


def compute_column_norms(A: Matrix) -> Vector:
    """Return the Euclidean norm of each column."""
    return np.sqrt(np.einsum("ij,ij->j", A, A))


def find_used_columns(A: Matrix) -> Indices | slice:
    """Return the columns that have a non-zero entry or, unless they are few, all."""
    used = A.any(axis=0).nonzero()[0]
    return used if len(used) < MAX_SPARSE_DENSITY * A.shape[1] else slice(None)


def multiply_rows(A: Matrix, B: Matrix, out: Matrix | None = None) -> Matrix:
    """Return A @ B. A few rows go one at a time, as BLAS then makes no copy of B."""
    if A.ndim == 2 and 1 < len(A) <= MAX_UNPACKED_ROWS and B.size > SMALL_BLOCK_SIZE:
        return np.stack([row @ B for row in A], out=out)
    return np.matmul(A, B, out=out)


def multiply_sparse_rows(A: Matrix, B: Matrix) -> Matrix:
    """Return A @ B, skipping the columns that are zero in a block of A's rows."""
    if B.size <= SMALL_BLOCK_SIZE:
        return A @ B
    product = np.empty((len(A), B.shape[1]))
    row_count, row_size = A.shape
    for rows in split_rows(
        row_count, row_size, MIN_SPARSE_BLOCK_ROWS, SMALL_BLOCK_SIZE
    ):
        used = find_used_columns(A[rows])
        multiply_rows(A[rows, used], B[used], out=product[rows])
    return product


def take_columns(A: Matrix, columns: Indices) -> Matrix:
    """Return A[:, columns], or A itself if those are all its columns in order."""
    is_whole = len(columns) == A.shape[1] and (columns[1:] > columns[:-1]).all()
    return A if is_whole else A[:, columns]
