"""90% intervals, from the errors that a model makes on words that it has not seen."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float64]

TAILS = (0.05, 0.95)
ENOUGH_ERRORS = 2000
ERRORS_PER_BAND = 250
MOST_BANDS = 10
# Slopes are halved at this many errors, so that a few cannot fit their own noise.
SHRINKAGE = 100


def fit_hardness(signs: Floats, errors: Floats) -> Callable[[Floats], Floats]:
    """The size of error to expect, over the usual one, as a line on `signs`. NaN is no error."""
    x, size = signs[np.isfinite(errors)], np.abs(errors[np.isfinite(errors)])
    mean, deviation = x.mean(axis=0), x.std(axis=0).clip(1e-9)
    standard = (x - mean) / deviation
    penalised = standard.T @ standard + SHRINKAGE * np.eye(x.shape[1])
    slopes = np.linalg.solve(penalised, standard.T @ size) / (size.mean() or 1)

    def hardness(others: Floats) -> Floats:
        inside = others.clip(x.min(axis=0), x.max(axis=0))
        return np.asarray(np.exp((inside - mean) / deviation @ slopes))

    return hardness


@dataclass(frozen=True)
class Intervals:
    """Quantiles of the errors in bands of the estimate, since early words err less than late."""

    centres: Floats
    below: Floats
    above: Floats

    @classmethod
    def calibrate(
        cls, predictions: Floats, ratings: Floats, spread: Floats | float = 1.0
    ) -> Intervals:
        """`predictions` are held out, and NaN where there is none.

        `spread` is in proportion to each word's likely error, if the model knows that.
        """
        order = np.argsort(predictions, kind="stable")[: np.count_nonzero(~np.isnan(predictions))]
        bands = np.array_split(order, np.clip(len(order) // ERRORS_PER_BAND, 1, MOST_BANDS))
        errors = (ratings - predictions) / spread
        # Weibull's positions are those at which a new error is covered as often as promised.
        below, above = np.array([np.quantile(errors[b], TAILS, method="weibull") for b in bands]).T
        centres = np.array([predictions[band].mean() for band in bands])
        return cls(centres, below.clip(max=0), above.clip(min=0))

    def around(self, estimates: Floats, spread: Floats | float = 1.0) -> tuple[Floats, Floats]:
        low = estimates + spread * np.interp(estimates, self.centres, self.below)
        high = estimates + spread * np.interp(estimates, self.centres, self.above)
        return low, high
