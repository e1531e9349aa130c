"""Solving a kernel's equations by conjugate gradients, on tiles of its lower triangle."""

from collections.abc import Callable

import numpy as np
from numpy.typing import NDArray

from lexage.estimate.process.kernel import Floats, Inputs, Kernel, Matrix, inverse_root
from lexage.parallel import side_by_side

TILE = 1024
TOLERANCE = 1e-3
MOST_ITERATIONS = 500


def tiles(size: int) -> list[slice]:
    return [slice(start, start + TILE) for start in range(0, size, TILE)]


class Covariance:
    """The kernel among the rated words. It takes 2 bytes for each pair of them."""

    def __init__(self, kernel: Kernel, inputs: Inputs, workers: int) -> None:
        self.places, self.workers = tiles(len(inputs)), workers
        self.blocks = [inputs[place] for place in self.places]

        def strip(i: int) -> list[Matrix]:
            made = [kernel.between(self.blocks[i], other) for other in self.blocks[: i + 1]]
            np.fill_diagonal(made[i], kernel.variance)
            return made

        longest_first = range(len(self.blocks))[::-1]
        self.strips = list(side_by_side(strip, longest_first, workers))

    def __matmul__(self, vectors: Floats) -> Floats:
        narrow = vectors.astype(np.float32)

        def through(strip: list[Matrix]) -> Floats:
            own, total = self.places[len(strip) - 1], np.zeros_like(vectors)
            for place, tile in zip(self.places, strip, strict=False):
                total[own] += tile @ narrow[place]
                if place != own:
                    total[place] += (narrow[own].T @ tile).T
            return total

        return sum(side_by_side(through, self.strips, self.workers), np.zeros_like(vectors))


def solve(
    covariance: Covariance,
    noise: Floats,
    ratings: Floats,
    used: NDArray[np.bool_],
    factor: Matrix,
    unknown: Floats,
) -> Floats:
    """A column of weights for each column of `used`, from the rows that it marks.

    `factor @ factor.T` is a rough copy of the covariance, which makes the descent quick.
    `unknown` is the variance of each word that the copy leaves out.
    """
    precondition = _preconditioner(factor, noise + unknown / 4, used)
    residual = ratings[:, None] * used
    goal = TOLERANCE * np.linalg.norm(residual, axis=0)
    weights, direction = np.zeros_like(residual), np.zeros_like(residual)
    last = np.ones(used.shape[1])
    for _ in range(MOST_ITERATIONS):
        if (np.linalg.norm(residual, axis=0) <= goal).all():
            return weights
        rough = precondition(residual)
        size = (residual * rough).sum(axis=0)
        direction, last = rough + direction * _ratio(size, last), size
        image = (covariance @ direction + noise[:, None] * direction) * used
        step = _ratio(size, (direction * image).sum(axis=0))
        weights, residual = weights + step * direction, residual - step * image
    raise ArithmeticError("conjugate gradients did not converge")


def _ratio(above: Floats, below: Floats) -> Floats:
    return np.asarray(above / np.where(below > 0, below, np.inf))


def _preconditioner(
    factor: Matrix, diagonal: Floats, used: NDArray[np.bool_]
) -> Callable[[Floats], Floats]:
    """Woodbury's inverse of `factor @ factor.T + diagonal`, for each column's own rows."""
    root = np.sqrt(diagonal)[:, None]
    scaled = factor / root
    whole = scaled.T @ scaled + np.eye(factor.shape[1])
    roots = [inverse_root(whole - (left := scaled[~rows]).T @ left) for rows in used.T]

    def apply(residual: Floats) -> Floats:
        through = (residual / root).T @ scaled
        inner = np.array([(r @ part) @ r for r, part in zip(roots, through, strict=True)])
        return np.asarray((residual / root - scaled @ inner.T) / root * used)

    return apply
