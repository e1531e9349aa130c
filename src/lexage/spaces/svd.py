# mypy: disable-error-code="untyped-decorator"
"""The truncated SVD of a sparse matrix, by block Lanczos on its smaller side's Gram matrix."""

from typing import Any

import numpy as np
from numba import njit
from numpy.typing import NDArray
from scipy.sparse import csr_array

from lexage.progress import Advance
from lexage.spaces.lanes import WIDTH, Floats, aligned_zeros, load, splat, store

BLOCK = 2 * WIDTH
# Steps go on until no singular value has moved by this share since the last look.
TOLERANCE = 1e-3
NOISE = 1e-6  # in squares, below which single precision cannot tell a value from 0


def scaled_columns(matrix: csr_array, rank: int, seed: int, advance: Advance) -> Floats:
    """V S in `matrix = U S V'`: a row per column of the matrix, with up to `rank` values.

    There are fewer if the matrix's own rank is lower. Each dimension's largest value is positive.
    """
    is_tall = matrix.shape[0] >= matrix.shape[1]
    tall = matrix if is_tall else csr_array(matrix.T)
    squares, axes = _leading_axes(tall, rank, np.random.default_rng(seed), advance)
    kept = np.count_nonzero(squares > NOISE * squares[0])
    squares, axes = squares[:kept], np.ascontiguousarray(axes[:, :kept])
    scaled: Floats = axes * np.sqrt(squares, dtype=np.float32) if is_tall else tall @ axes
    scaled *= np.where(scaled.max(axis=0) < -scaled.min(axis=0), -1, 1).astype(np.float32)
    return scaled


def _leading_axes(
    tall: csr_array, rank: int, rng: np.random.Generator, advance: Advance
) -> tuple[NDArray[np.float64], Floats]:
    """The largest eigenvalues of `tall' tall`, and their vectors as columns."""
    size = tall.shape[1]
    stride = BLOCK * max(2, rank // (3 * BLOCK))
    first_look = BLOCK * (5 * rank // (2 * BLOCK) + 8)
    most = first_look + 16 * stride
    if size <= most:
        wide = tall.astype(np.float64)
        squares, axes = np.linalg.eigh((wide.T @ wide).toarray())
        advance(1)
        return squares[::-1][:rank], axes[:, ::-1][:, :rank].astype(np.float32)

    # Rows are touched as they are needed, so the spare ones take no memory.
    basis, projected = np.empty((most, size), np.float32), np.zeros((most, most))
    block, product = aligned_zeros(size, BLOCK), aligned_zeros(size, BLOCK)
    fresh = rng.standard_normal((BLOCK, size), np.float32)
    earlier: NDArray[Any] = np.zeros(rank)
    for end in range(BLOCK, most + 1, BLOCK):
        known = basis[:end]
        known[-BLOCK:] = _orthonormal(fresh, known[:-BLOCK], rng)
        block[:], product[:] = known[-BLOCK:].T, 0
        _add_gram_product(tall.indptr, tall.indices, tall.data, block, product)
        # In exact arithmetic the product has no part along any but the last two blocks.
        recent = known[-2 * BLOCK :]
        projected[end - len(recent) : end, end - BLOCK : end] = overlaps = recent @ product
        fresh = product.T - overlaps.T @ recent
        advance(BLOCK / first_look if end <= first_look else 0)
        if end >= first_look and (end - first_look) % stride == 0:
            squares = np.linalg.eigvalsh(projected[:end, :end], "U")[::-1][:rank]
            if np.all(squares - earlier <= 2 * TOLERANCE * squares + NOISE * squares[0]):
                break
            earlier = squares
    squares, mixes = np.linalg.eigh(projected[:end, :end], "U")
    return squares[::-1][:rank], known.T @ mixes[:, ::-1][:, :rank].astype(np.float32)


def _orthonormal(rows: Floats, known: Floats, rng: np.random.Generator) -> Floats:
    """A basis for what the rows add to `known`. Random rows make up any shortfall."""
    while True:
        lengths = np.einsum("ij,ij->i", rows, rows).max()
        rows = rows - (rows @ known.T) @ known
        precise = rows.astype(np.float64)
        squares, mixes = np.linalg.eigh(precise @ precise.T)
        is_lost = squares <= NOISE**2 * lengths
        rows = ((mixes / np.sqrt(np.where(is_lost, 1, squares))).T @ precise).astype(np.float32)
        # Where much has cancelled, rounding has left a part along `known`.
        if squares[0] > 1e-3 * lengths:
            return np.asarray(rows)
        rows[is_lost] = rng.standard_normal((is_lost.sum(), rows.shape[1])) / rows.shape[1] ** 0.5


@njit(cache=True, nogil=True)
def _add_gram_product(
    bounds: NDArray[np.int32],
    columns: NDArray[np.int32],
    values: Floats,
    block: Floats,
    out: Floats,
) -> None:
    """`out += A' A block`, a row of A at a time, so that nothing as long as A is stored."""
    for row in range(len(bounds) - 1):
        first, second = splat(0), splat(0)
        cells = range(np.uint64(bounds[row]), np.uint64(bounds[row + 1]))
        for i in cells:
            first = first + splat(values[i]) * load(block, 2 * columns[i])
            second = second + splat(values[i]) * load(block, 2 * columns[i] + 1)
        for i in cells:
            at = 2 * columns[i]
            store(out, at, load(out, at) + splat(values[i]) * first)
            store(out, at + 1, load(out, at + 1) + splat(values[i]) * second)
