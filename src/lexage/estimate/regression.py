"""The paper's regressors, from words and ratings to a table of estimates."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import polars as pl

from lexage.estimate.intervals import Intervals
from lexage.estimate.models import held_out_predictions, regress
from lexage.exposure.exposure import HAS_TRAJECTORY, Exposure, is_trajectory_feature
from lexage.progress import Advance

ENOUGH_RARE = 300


@dataclass(frozen=True)
class RegressionEstimator:
    model: str
    exposure: Exposure
    columns: Sequence[str]
    seed: int

    def estimate(
        self, rated: pl.DataFrame, targets: pl.Series, workers: int, advance: Advance
    ) -> pl.DataFrame:
        """Rare words and function words have no trajectory. They get a model of their own, from
        the features that they do have. A word that the corpus lacks gets no row.
        """
        rated, wanted = (
            words.join(self.exposure.features, on="word", maintain_order="left")
            for words in (rated, targets.to_frame("word"))
        )
        estimates = self._one_model(
            rated.filter(HAS_TRAJECTORY), wanted.filter(HAS_TRAJECTORY), self.columns, workers
        )
        rare = wanted.filter(~HAS_TRAJECTORY)
        if rare.height and (columns := [c for c in self.columns if not is_trajectory_feature(c)]):
            rated_rare = rated.filter(~HAS_TRAJECTORY)
            examples = rated_rare if rated_rare.height >= ENOUGH_RARE else rated
            estimates = estimates.vstack(self._one_model(examples, rare, columns, workers))
        advance(1)
        return estimates

    def _one_model(
        self, rated: pl.DataFrame, targets: pl.DataFrame, columns: Sequence[str], workers: int
    ) -> pl.DataFrame:
        ratings = rated["rating"].to_numpy()
        fitted = regress(self.model, rated, columns, self.seed, workers)
        held_out = held_out_predictions(self.model, fitted, rated, columns, self.seed)
        values = fitted.predict(targets) if targets.height else np.zeros(0)
        values = values.clip(ratings.min(), ratings.max())
        low, high = Intervals.calibrate(held_out, ratings).around(values)
        return targets.select("word", value=values, low=low, high=high)
