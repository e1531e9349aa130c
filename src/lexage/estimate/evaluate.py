"""Cross-validation: how well ratings that a model has not seen are predicted."""

from collections.abc import Iterable, Sequence
from os import PathLike as OsPath
from typing import Any

import numpy as np
import polars as pl

from lexage.errors import require_at_least
from lexage.estimate.estimator import FEWEST_RATED, Estimator, rated_rows, require_enough
from lexage.estimate.models import MODELS, fold_numbers
from lexage.estimate.ratings import RatingsLike
from lexage.exposure.exposure import HAS_TRAJECTORY, Exposure
from lexage.files.saved import PathLike
from lexage.files.word_lists import read_words
from lexage.language.normalise import normalise
from lexage.parallel import side_by_side
from lexage.progress import progress


def evaluate(
    ratings: RatingsLike,
    *,
    exposure: PathLike | Exposure,
    model: str | Sequence[str] = "forest",
    features: str = "paper",
    folds: int = 10,
    seed: int = 0,
    workers: int | None = None,
    **selection: Any,
) -> pl.DataFrame:
    """A row per model: `model`, `features`, `n`, `r2`, `r`, `mae`, `nmae`, `interval_coverage`.

    `model` may name several, or be `all`. `selection` takes `only_words`, `all_words`, and the
    options of `read_ratings`.
    """
    exposure = Exposure.load(exposure)
    estimators = [Estimator(name, exposure.columns(features), seed) for name in model_names(model)]
    rows = words_to_test(ratings, exposure, folds=folds, **selection)
    return pl.DataFrame(
        {"model": estimator.model, "features": features}
        | accuracy(cross_validate(rows, estimator, folds, workers))
        for estimator in estimators
    )


def model_names(model: str | Sequence[str]) -> list[str]:
    listed = [model] if isinstance(model, str) else model
    names = [name.strip() for entry in listed for name in entry.split(",")]
    return list(MODELS if "all" in names else dict.fromkeys(names))


def words_to_test(
    ratings: RatingsLike,
    exposure: Exposure,
    *,
    folds: int = 10,
    only_words: PathLike | Iterable[str] | None = None,
    all_words: bool = False,
    **reading: Any,
) -> pl.DataFrame:
    """The rated rows with a trajectory, as in the paper; or, with `all_words`, every rated row."""
    require_at_least(2, folds=folds)
    rows, read = rated_rows(ratings, exposure, **reading)
    if isinstance(only_words, str | OsPath):
        only_words = read_words(only_words, lang=exposure.lang)
    if only_words is not None:
        listed = normalise(pl.lit(pl.Series(list(only_words), dtype=pl.String)))
        rows = rows.filter(pl.col("word").is_in(listed.implode()))
    require_enough(rows, read, max(FEWEST_RATED, folds))
    return rows if all_words else rows.filter(HAS_TRAJECTORY)


def cross_validate(
    rows: pl.DataFrame, estimator: Estimator, folds: int, workers: int | None
) -> pl.DataFrame:
    """`word`, `rating`, `fold`, and the `value`, `low` and `high` learned from the other folds."""
    rows = rows.with_columns(fold=fold_numbers(rows.height, folds, estimator.seed) + 1)

    def held_out(fold: int) -> pl.DataFrame:
        is_held_out = pl.col("fold") == fold
        estimates, _ = estimator.estimate(
            rows.filter(~is_held_out), rows.filter(is_held_out).drop("rating")
        )
        advance(1)
        return estimates

    with progress(f"cross-validating {estimator.model}", folds) as advance:
        estimates = pl.concat(side_by_side(held_out, range(1, folds + 1), workers))
    return rows.select("word", "rating", "fold").join(estimates, on="word", maintain_order="left")


def accuracy(predictions: pl.DataFrame) -> dict[str, Any]:
    """Over all folds together. `nmae` is the mean absolute error over the largest rating."""
    rated, value, low, high = predictions["rating", "value", "low", "high"].to_numpy().T
    mae = np.abs(rated - value).mean()
    return {
        "n": len(rated),
        "r2": 1 - np.square(rated - value).mean() / rated.var(),
        "r": np.corrcoef(rated, value)[0, 1] if np.ptp(value) else None,
        "mae": mae,
        "nmae": mae / rated.max() if rated.max() > 0 else None,
        "interval_coverage": ((low <= rated) & (rated <= high)).mean(),
    }
