"""The paper's Table 1: features of a word's path towards its mature vector."""

import numpy as np
import polars as pl
from numpy.typing import NDArray

THRESHOLDS = range(30, 71, 5)  # hundredths


def trajectory_features(cosines: NDArray[np.float32]) -> pl.DataFrame:
    """`cosines` has a row per word and a column per stage before the mature one."""
    stages = cosines.shape[1]
    time = np.arange(stages) - (stages - 1) / 2
    slope = (cosines * time).sum(axis=1) / (time**2).sum()
    features = {f"cosine_{stage}": column for stage, column in enumerate(cosines.T, 1)} | {
        "cosine_mean": cosines.mean(axis=1),
        "inverse_average": 1 - cosines.mean(axis=1),
        "slope": slope,
        "inverse_slope": 1 / np.where(slope == 0, np.nan, slope),
    }
    # The mature stage matches itself, and counts as its own successor.
    padded = np.pad(cosines, ((0, 0), (0, 2)), constant_values=1)
    lower_of_two = np.minimum(padded[:, :-1], padded[:, 1:])
    for threshold in THRESHOLDS:
        holds = lower_of_two >= np.float32(threshold / 100)
        features[f"threshold_{threshold}"] = holds.argmax(axis=1) + 1
    return pl.DataFrame(features).fill_nan(None).cast({pl.Float64: pl.Float32, pl.Int64: pl.Int16})
