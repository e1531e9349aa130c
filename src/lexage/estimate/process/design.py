"""Choosing the words whose ratings would tell most about the others."""

import numpy as np
from numpy.typing import NDArray

from lexage.estimate.process.kernel import Inputs, Kernel, Matrix, inverse_root

BLOCK = 64


def most_informative(known: Inputs, pool: Inputs, count: int) -> NDArray[np.int64]:
    """Rows of `pool`, each the one that most lowers the pool's variance, given those before it."""
    kernel = Kernel.initial(pool)
    noise = float(kernel.noise(np.ones(1))[0])

    def between(a: Inputs, b: Inputs) -> Matrix:
        # The line on a prior is as unknown as the rest.
        return np.asarray(kernel.between(a, b) + kernel.variance * a.trend @ b.trend.T, np.float32)

    covariance = between(pool, pool)
    if len(known):
        among = between(known, known) + noise * np.eye(len(known), dtype=np.float32)
        explained = between(pool, known) @ inverse_root(among).T
        covariance -= explained @ explained.T
    chosen: list[int] = []
    while len(chosen) < count:
        chosen += _next_block(covariance, noise, chosen, min(BLOCK, count - len(chosen)))
    return np.array(chosen)


def _next_block(covariance: Matrix, noise: float, chosen: list[int], count: int) -> list[int]:
    """`covariance` is updated once, at the end, since writing it is slower than reading it."""
    squares, variances = np.einsum("ij,ij->i", covariance, covariance), covariance.diagonal().copy()
    steps = np.zeros((count, len(covariance)), np.float32)
    rows: list[int] = []
    for number in range(count):
        gains = squares / (variances + noise)
        gains[chosen + rows] = -np.inf
        rows.append(row := int(gains.argmax()))
        step = (covariance[row] - steps[:, row] @ steps) / np.sqrt(variances[row] + noise)
        image = covariance @ step - (steps @ step) @ steps
        squares += step * (step * (step @ step) - 2 * image)
        variances -= step**2
        steps[number] = step
    covariance -= steps.T @ steps
    return rows
