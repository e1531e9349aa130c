"""Statistics as functions of sums over items, so that resampling is one matrix product."""

from collections.abc import Callable
from dataclasses import dataclass
from math import isqrt

import numpy as np
from numpy.typing import NDArray

Array = NDArray[np.float64]


@dataclass(frozen=True)
class Measure:
    """`terms` has shape (spaces, items, k), and `of` takes sums over items to a value per space.

    If `is_tested`, spaces are compared by swapping their terms, which must be on one scale.
    """

    terms: Array
    of: Callable[[Array], Array]
    is_tested: bool = False


def standardised(values: Array) -> Array:
    """Each row. One that is constant becomes zeros."""
    spread = values.std(axis=-1, keepdims=True)
    centred = values - values.mean(axis=-1, keepdims=True)
    return np.asarray(centred / np.where(np.ptp(values, axis=-1, keepdims=True), spread, np.inf))


def mean(values: Array, weights: Array | float = 1, is_tested: bool = False) -> Measure:
    terms = np.stack(np.broadcast_arrays(values * weights, weights), axis=-1)
    return Measure(terms, lambda sums: sums[..., 0] / sums[..., 1], is_tested)


def correlation(x: Array, y: Array) -> Measure:
    """Pearson's r."""
    return Measure(_moments(x, y), lambda sums: _correlations(sums)[..., 0, 1], True)


def partial_correlation(x: Array, y: Array, control: Array) -> Measure:
    def of(sums: Array) -> Array:
        r = _correlations(sums)
        xy, xc, yc = r[..., 0, 1], r[..., 0, 2], r[..., 1, 2]
        unexplained = (1 - xc**2) * (1 - yc**2)
        return np.asarray(
            (xy - xc * yc) / np.sqrt(np.where(unexplained > 1e-9, unexplained, np.nan))
        )

    return Measure(_moments(x, y, control), of)


def unique_variance(x: Array, y: Array) -> tuple[Measure, Measure]:
    """What each row of `x` adds to the R² of all the others: as a difference, and in percent."""
    terms = _moments(y, *x)[None]

    def gains(sums: Array) -> tuple[Array, Array]:
        r = np.nan_to_num(_correlations(sums[..., 0, :]))
        # With this ridge, a row that the others add up to gains nothing and breaks nothing.
        inverse = np.linalg.inv(r[..., 1:, 1:] + 1e-9 * np.eye(len(x)))
        slopes = np.einsum("...ij,...j->...i", inverse, r[..., 0, 1:])
        added = slopes**2 / np.diagonal(inverse, axis1=-2, axis2=-1)
        return added, 100 * added / ((slopes * r[..., 0, 1:]).sum(axis=-1, keepdims=True) - added)

    return Measure(terms, lambda sums: gains(sums)[0]), Measure(terms, lambda sums: gains(sums)[1])


def _moments(*variables: Array) -> Array:
    """The products of every two of 1 and the variables."""
    columns = np.stack(np.broadcast_arrays(1.0, *map(standardised, variables)), axis=-1)
    products: Array = columns[..., :, None] * columns[..., None, :]
    return products.reshape(*columns.shape[:-1], -1)


def _correlations(sums: Array) -> Array:
    size = isqrt(sums.shape[-1])
    moments = (sums / sums[..., :1]).reshape(*sums.shape[:-1], size, size)
    covariance = moments[..., 1:, 1:] - moments[..., 1:, :1] * moments[..., :1, 1:]
    variance = np.diagonal(covariance, axis1=-2, axis2=-1)
    spread = np.sqrt(np.where(variance > 1e-12, variance, np.nan))
    return np.asarray(covariance / spread[..., :, None] / spread[..., None, :]).clip(-1, 1)
