"""Cross-validating a grader, by groups of texts."""

from typing import Any

import numpy as np
import polars as pl
from numpy.typing import NDArray

from lexage.errors import LexageError, require_at_least
from lexage.grading.grader import predict, regression
from lexage.grading.labelled import Labelled

RESAMPLES = 1000


def assign_folds(groups: NDArray[np.int64], folds: int, seed: int) -> NDArray[np.int64]:
    require_at_least(2, folds=folds)
    require_at_least(0, seed=seed)
    if (count := groups.max() + 1) < 3:
        raise LexageError("cross-validation needs at least 3 groups of texts")
    return np.asarray(np.random.default_rng(seed).permutation(count)[groups] % folds)


def cross_validate(
    labelled: Labelled, table: pl.DataFrame, features: str, fold: NDArray[np.int64], seed: int
) -> dict[str, Any]:
    """With 95% intervals, from resampling the groups."""
    from scipy.stats import spearmanr

    truth, levels = labelled.numbers, labelled.levels
    estimates = np.empty(len(truth))
    for held_out in (fold == number for number in np.unique(fold)):
        model = regression(table.filter(~held_out), truth[~held_out], features)
        estimates[held_out] = predict(table.filter(held_out), *model)
    steps = (
        np.abs(levels.classes(estimates) - levels.classes(truth))
        if levels.values
        else np.full(len(truth), np.nan)
    )

    # Each statistic follows from a few sums, so a resample is a weighted total of the groups' sums.
    x, y = estimates - estimates.mean(), truth - truth.mean()
    terms = (np.ones_like(x), np.where(steps >= 0, steps == 0, np.nan), x, y, x * x, y * y, x * y)
    sums = np.column_stack([np.bincount(labelled.groups, term) for term in terms])
    draws = np.random.default_rng(seed).multinomial(
        len(sums), np.full(len(sums), 1 / len(sums)), RESAMPLES
    )
    totals = np.vstack([sums.sum(axis=0), draws @ sums])
    _, accuracy, x, y, xx, yy, xy = (totals / totals[:, :1]).T
    with np.errstate(divide="ignore", invalid="ignore"):
        r = (xy - x * y) / np.sqrt((xx - x * x) * (yy - y * y))
    r[~np.isfinite(r)] = np.nan

    def with_interval(name: str, draws: NDArray[np.float64]) -> dict[str, float | None]:
        low, high = (pl.Series(draws[1:], nan_to_null=True).quantile(q) for q in (0.025, 0.975))
        return {name: draws[0], f"{name}_low": low, f"{name}_high": high}

    commonest = np.unique(truth, return_counts=True)[1].max() / len(truth)
    return {
        "n": len(truth),
        **with_interval("accuracy", accuracy),
        "within_one": (steps <= 1).mean() if levels.values else None,
        "baseline": commonest if levels.values else None,
        **with_interval("r", r),
        "rho": spearmanr(estimates, truth).statistic,
        "mae": np.abs(estimates - truth).mean(),
    }


def rounded(table: pl.DataFrame) -> pl.DataFrame:
    figures = pl.col(pl.Float64, pl.Null).cast(pl.Float64)
    return table.with_columns(figures.fill_nan(None).round(3))
