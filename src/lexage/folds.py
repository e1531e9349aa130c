"""Dealing rows into folds for cross-validation."""

import numpy as np
from numpy.typing import NDArray


def fold_numbers(rows: int | np.integer, folds: int, seed: int) -> NDArray[np.int64]:
    return np.random.default_rng(seed).permutation(int(rows)) % folds
