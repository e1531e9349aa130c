"""Russo's (2020) model: least squares on a word's length and its covariates."""

import numpy as np
import polars as pl

from lexage.estimate.intervals import Intervals
from lexage.progress import Advance

LENGTH = "length"


def with_length(covariates: pl.DataFrame) -> pl.DataFrame:
    """The words that have every covariate, as in the paper."""
    length = pl.col("word").str.len_chars().alias(LENGTH)
    return covariates.drop_nulls().select("word", length, pl.exclude("word"))


class RussoEstimator:
    def __init__(self, features: pl.DataFrame) -> None:
        """`features` has `word` first, and no gaps."""
        self.words = features.select("word").with_row_index()
        self.design = np.c_[np.ones(features.height), features.drop("word").to_numpy()]

    def estimate(
        self, rated: pl.DataFrame, targets: pl.Series, workers: int, advance: Advance
    ) -> pl.DataFrame:
        rated, wanted = (
            words.join(self.words, on="word", maintain_order="left")
            for words in (rated, targets.to_frame("word"))
        )
        x, ratings = self.design[rated["index"]], rated["rating"].to_numpy()
        inverse = np.linalg.pinv(x)
        weights, leverage = inverse @ ratings, np.einsum("ij,ji->i", x, inverse)
        left_out = ratings - (ratings - x @ weights) / (1 - leverage).clip(1e-9)
        values = self.design[wanted["index"]] @ weights
        low, high = Intervals.calibrate(left_out, ratings).around(values)
        advance(1)
        return wanted.select("word", value=values, low=low, high=high)
