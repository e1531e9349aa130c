"""90% intervals, from the errors that a model makes on words that it has not seen."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float64]

TAILS = (0.05, 0.95)
ERRORS_PER_BAND = 250
MOST_BANDS = 10


@dataclass(frozen=True)
class Intervals:
    """Quantiles of the errors in bands of the estimate, since early words err less than late."""

    centres: Floats
    below: Floats
    above: Floats
    lowest: float
    highest: float

    @classmethod
    def calibrate(cls, predictions: Floats, ratings: Floats) -> "Intervals":
        """`predictions` are held out, and NaN where there is none."""
        order = np.argsort(predictions, kind="stable")[: np.count_nonzero(~np.isnan(predictions))]
        bands = np.array_split(order, np.clip(len(order) // ERRORS_PER_BAND, 1, MOST_BANDS))
        errors = ratings - predictions
        # Weibull's positions are those at which a new error is covered as often as promised.
        below, above = np.array([np.quantile(errors[b], TAILS, method="weibull") for b in bands]).T
        centres = np.array([predictions[band].mean() for band in bands])
        return cls(centres, below.clip(max=0), above.clip(min=0), ratings.min(), ratings.max())

    def around(self, estimates: Floats) -> tuple[Floats, Floats]:
        """No bound lies outside the range of the ratings, unless its estimate does."""
        low = estimates + np.interp(estimates, self.centres, self.below)
        high = estimates + np.interp(estimates, self.centres, self.above)
        return (
            np.minimum(low.clip(min=self.lowest), estimates),
            np.maximum(high.clip(max=self.highest), estimates),
        )
