# mypy: disable-error-code="untyped-decorator"
"""The truncated SVD of a sparse matrix, by block Lanczos on its smaller side's Gram matrix."""

from typing import Any

import numpy as np
from numba import njit
from numpy.typing import NDArray
from scipy.sparse import csr_array

from lexage.progress import Advance
from lexage.spaces.lanes import WIDTH, Floats, aligned_zeros, load, splat, store

Indices = NDArray[np.int32]

BLOCK = 2 * WIDTH
# Steps go on until no singular value has moved by this share since the last look.
# What is left to gain is then several times smaller.
TOLERANCE = 1e-2
NOISE = 1e-6  # in squares, below which single precision cannot tell a value from 0


def scaled_columns(matrix: csr_array, rank: int, seed: int, advance: Advance) -> Floats:
    """V S in `matrix = U S V'`: a row per column of the matrix, with up to `rank` values.

    There are fewer if the matrix's own rank is lower. Each dimension's largest value is positive.
    """
    is_tall = matrix.shape[0] >= matrix.shape[1]
    squares, axes = _leading_axes(matrix, is_tall, rank, np.random.default_rng(seed), advance)
    kept = int(np.count_nonzero(squares > NOISE * squares[0]))
    scaled: Floats
    if is_tall:
        scaled = axes[:, :kept] * np.sqrt(squares[:kept], dtype=np.float32)
    else:
        padded, product = (aligned_zeros(size, kept) for size in matrix.shape)
        padded[:, :kept] = axes[:, :kept]
        _scatter(matrix.indptr, matrix.indices, matrix.data, padded, product)
        scaled = np.ascontiguousarray(product[:, :kept])
    scaled *= np.where(scaled.max(axis=0) < -scaled.min(axis=0), -1, 1).astype(np.float32)
    return scaled


def _leading_axes(
    matrix: csr_array, is_tall: bool, rank: int, rng: np.random.Generator, advance: Advance
) -> tuple[NDArray[np.float64], Floats]:
    """The largest eigenvalues of the smaller Gram matrix, and their vectors as columns."""
    size = min(matrix.shape)
    stride = BLOCK * max(2, rank // (4 * BLOCK))
    first_look = BLOCK * (5 * rank // (2 * BLOCK) + 6)
    most = first_look + 20 * stride
    if size <= most:
        tall = (matrix if is_tall else matrix.T).astype(np.float64)
        squares, axes = np.linalg.eigh((tall.T @ tall).toarray())
        advance(1)
        return squares[::-1][:rank], axes[:, ::-1][:, :rank].astype(np.float32)

    # Rows are touched as they are needed, so the spare ones take no memory.
    basis, projected = np.empty((most, size), np.float32), np.zeros((most, most))
    block, between = aligned_zeros(size, BLOCK), aligned_zeros(max(matrix.shape), BLOCK)
    # Either way round only columns are reached at random, and the common ones stay in the cache.
    there, back = (_gather, _scatter) if is_tall else (_scatter, _gather)
    fresh = rng.standard_normal((BLOCK, size), np.float32)
    earlier: NDArray[Any] = np.zeros(rank)
    for end in range(BLOCK, most + 1, BLOCK):
        known = basis[:end]
        known[-BLOCK:] = _orthonormal(fresh, known[:-BLOCK], rng)
        block[:] = known[-BLOCK:].T
        there(matrix.indptr, matrix.indices, matrix.data, block, between)
        back(matrix.indptr, matrix.indices, matrix.data, between, block)
        # In exact arithmetic the product has no part along any but the last two blocks.
        recent = known[-2 * BLOCK :]
        projected[end - len(recent) : end, end - BLOCK : end] = overlaps = recent @ block
        fresh = block.T - overlaps.T @ recent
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
        largest = np.einsum("ij,ij->i", rows, rows).max() or np.float32(1)
        rows -= (known @ rows.T).T @ known
        squares, mixes = np.linalg.eigh((rows @ rows.T).astype(float))
        rows = (mixes / np.sqrt(squares.clip(NOISE * largest))).T.astype(np.float32) @ rows
        # Where much has cancelled, rounding has left the rows askew, or left nothing of them.
        if squares[0] > 1e-2 * largest:
            return np.asarray(rows)
        faint = rows[: np.count_nonzero(squares < NOISE * largest)]
        faint += rng.standard_normal(faint.shape, np.float32) * np.float32(
            1e-4 / len(rows.T) ** 0.5
        )


@njit(cache=True, nogil=True)
def _gather(bounds: Indices, columns: Indices, values: Floats, dense: Floats, out: Floats) -> None:
    """`out = A dense`, for one block."""
    for row in range(len(bounds) - 1):
        first, second = splat(0), splat(0)
        for i in range(np.uint64(bounds[row]), np.uint64(bounds[row + 1])):
            first = first + splat(values[i]) * load(dense, 2 * columns[i])
            second = second + splat(values[i]) * load(dense, 2 * columns[i] + 1)
        store(out, 2 * row, first)
        store(out, 2 * row + 1, second)


@njit(cache=True, nogil=True)
def _scatter(bounds: Indices, columns: Indices, values: Floats, dense: Floats, out: Floats) -> None:
    """`out = A' dense`, for any width."""
    width = dense.shape[1] // WIDTH
    for i in range(len(out) * width):
        store(out, i, splat(0))
    for row in range(len(bounds) - 1):
        for i in range(np.uint64(bounds[row]), np.uint64(bounds[row + 1])):
            value, at = splat(values[i]), width * columns[i]
            for k in range(width):
                store(out, at + k, load(out, at + k) + value * load(dense, width * row + k))
