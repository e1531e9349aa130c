"""Procrustes alignment of an earlier space to the mature one."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from lexage.spaces.space import Space

FEWEST_PIVOTS = 3  # any two centred vectors can be made to match exactly


@dataclass(frozen=True)
class Alignment:
    cosines: NDArray[np.float32]  # one per mature word; 0 where the earlier space lacks it
    disparity: float | None  # from 0 (same shape) to 1, as in `scipy.spatial.procrustes`


def align(earlier: Space, mature: Space) -> Alignment:
    """Centre, scale and rotate `earlier` onto `mature`, with the words in both as pivots."""
    rows = mature.rows(earlier.words)
    pivots = rows.drop_nulls().to_numpy()
    cosines = np.zeros(len(mature.words), np.float32)
    if len(pivots) < FEWEST_PIVOTS:
        return Alignment(cosines, None)
    source, target = earlier.vectors[rows.is_not_null().to_numpy()], mature.vectors[pivots]
    source -= source.mean(axis=0, dtype=np.float64).astype(np.float32)
    target -= target.mean(axis=0, dtype=np.float64).astype(np.float32)
    left, singular, right = np.linalg.svd((source.T @ target).astype(float), full_matrices=False)
    rotated = source @ (left @ right).astype(np.float32)

    source_squares, target_squares = (np.einsum("ij,ij->i", m, m) for m in (source, target))
    lengths = np.sqrt(source_squares) * np.sqrt(target_squares)
    cosines[pivots] = np.einsum("ij,ij->i", rotated, target) / np.where(lengths > 0, lengths, 1)
    norms = source_squares.sum(dtype=float) * target_squares.sum(dtype=float)
    return Alignment(cosines, float(1 - singular.sum() ** 2 / norms) if norms else None)
