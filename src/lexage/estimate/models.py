"""The paper's regressors. All that they learn, preparation included, comes from the rows given."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
import polars as pl
from numpy.typing import NDArray
from sklearn.compose import TransformedTargetRegressor
from sklearn.dummy import DummyRegressor
from sklearn.ensemble import RandomForestRegressor
from sklearn.linear_model import LassoLarsIC, LinearRegression
from sklearn.preprocessing import StandardScaler
from sklearn.svm import SVR

from lexage.estimate.collinearity import select_by_vif, select_in_blocks
from lexage.estimate.intervals import ENOUGH_ERRORS
from lexage.folds import fold_numbers

Floats = NDArray[np.float64]

INNER_FOLDS = 5
REDUNDANT_VIF = 1e4


@dataclass(frozen=True)
class Regression:
    columns: list[str]
    medians: Floats
    bounds: tuple[Floats, Floats]
    scaler: Any
    regressor: Any

    def predict(self, table: pl.DataFrame) -> Floats:
        x, _ = filled_matrix(table, self.columns, self.medians)
        # One word with a slope near 0 has an inverse slope that would throw a line far off.
        return np.asarray(self.regressor.predict(self.scaler.transform(x.clip(*self.bounds))))


def regress(
    model: str, table: pl.DataFrame, columns: Sequence[str], seed: int, workers: int = 1
) -> Regression:
    """Fit `table["rating"]`."""
    y = table["rating"].to_numpy()
    x, medians = filled_matrix(table, columns)
    kept = select_by_vif(x) if model == "linear" else select_in_blocks(x, columns)
    if model.startswith("lasso"):
        # LARS stops short on features that others add up to, such as a mean and its complement.
        kept = [kept[i] for i in select_by_vif(x[:, kept], REDUNDANT_VIF)]
    kept = kept or [0]
    x = x[:, kept]
    scaler = StandardScaler().fit(x)
    regressor = _regressor(model, x, y, seed, workers).fit(scaler.transform(x), y)
    if model == "forest":
        regressor.n_jobs = 1  # threads would add up the trees in no fixed order
    bounds = (x.min(axis=0), x.max(axis=0))
    return Regression([columns[i] for i in kept], medians[kept], bounds, scaler, regressor)


def held_out_predictions(
    model: str, fitted: Regression, table: pl.DataFrame, columns: Sequence[str], seed: int
) -> Floats:
    """For enough of `fitted`'s own rows, a prediction made without them. NaN for the rest."""
    if model == "forest":
        return np.asarray(fitted.regressor.oob_prediction_)
    folds = fold_numbers(table.height, INNER_FOLDS, seed)
    predictions = np.full(table.height, np.nan)
    for fold in range(INNER_FOLDS):
        if np.count_nonzero(folds < fold) < ENOUGH_ERRORS:
            inner = regress(model, table.filter(folds != fold), columns, seed)
            predictions[folds == fold] = inner.predict(table.filter(folds == fold))
    return predictions


def _regressor(model: str, x: Floats, y: Floats, seed: int, workers: int) -> Any:
    if model == "forest":
        # The paper gives no settings. These are Breiman's usual ones for regression.
        return RandomForestRegressor(
            max_features=1 / 3,
            min_samples_leaf=5,
            oob_score=True,
            random_state=seed % 2**32,
            n_jobs=workers,
        )
    if not y.var():
        return DummyRegressor()
    if model == "svr":
        return TransformedTargetRegressor(SVR(), transformer=StandardScaler())
    if model == "linear":
        return LinearRegression()
    # With few rows a full least-squares fit leaves no residuals to estimate the noise from.
    noise = None if len(y) > 2 * x.shape[1] else y.var()
    return LassoLarsIC(model.removeprefix("lasso-"), noise_variance=noise)


def filled_matrix(
    table: pl.DataFrame, columns: Sequence[str], medians: Floats | None = None
) -> tuple[Floats, Floats]:
    """The features, with each unknown one at its column's median; and those medians."""
    features = table.select(columns).cast(pl.Float64)
    if medians is None:
        medians = features.median().fill_null(0).to_numpy()[0]
    x = features.to_numpy()
    return np.where(np.isnan(x), medians, x), medians
