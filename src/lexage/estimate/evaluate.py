"""Cross-validation: how well ratings that a model has not seen are predicted."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
import polars as pl

from lexage.estimate.covariates import Sources, read_covariates
from lexage.estimate.method import MODELS, WITH_COVARIATES, Estimator, Method
from lexage.estimate.rated import Rated, words_to_test
from lexage.exposure.exposure import Exposure
from lexage.exposure.pretrained import with_encoder
from lexage.files.saved import PathLike
from lexage.lexicon.lexicon import Lexicon
from lexage.parallel import worker_count
from lexage.progress import Advance, progress
from lexage.ratings.ratings import RatingsLike
from lexage.scheduler import is_on_cluster, spread

# A process's memory grows with the square of its words. Past this, its folds take turns.
MOST_PAIRS_AT_ONCE = 30_000**2


def evaluate(
    ratings: RatingsLike,
    *,
    exposure: PathLike | Exposure | None = None,
    model: str | Sequence[str] = "gp",
    features: str | None = None,
    prior: PathLike | Lexicon | None = None,
    covariates: Sources = None,
    english_covariates: Sources = None,
    encoder: PathLike | None = None,
    folds: int = 10,
    lang: str | None = None,
    seed: int = 0,
    workers: int | None = None,
    **selection: Any,
) -> pl.DataFrame:
    """A row per model: `model`, `features`, and the figures of `accuracy`.

    `model` may name several, or be `all`. They are tested on the same words. `selection` takes
    `only_words`, `all_words`, `by_family`, and the options of `read_ratings`.
    """
    exposure = Exposure.load(exposure, lang)
    table = read_covariates(covariates, english_covariates, exposure.lang)
    names = model_names(model)
    # In a comparison, the covariates are for the models that take them.
    takers = [name for name in names if name in WITH_COVARIATES] or names
    methods = [Method(n, features, prior, seed, table if n in takers else None) for n in names]
    rated = tested_by(methods, ratings, exposure, folds=folds, **selection)
    exposure = with_encoder(exposure, encoder, rated.rows["word"])
    return pl.DataFrame(
        {"model": method.model, "features": method.label}
        | accuracy(cross_validate(rated, exposure, method, folds, workers))
        for method in methods
    )


def model_names(model: str | Sequence[str]) -> list[str]:
    listed = [model] if isinstance(model, str) else model
    names = [name.strip() for entry in listed for name in entry.split(",")]
    return list(MODELS if "all" in names else dict.fromkeys(names))


def tested_by(
    methods: Sequence[Method], ratings: RatingsLike, exposure: Exposure, **selection: Any
) -> Rated:
    """The words on which all these methods can be tested."""
    for method in methods:
        method.check(exposure)
    for_paper = any(method.is_papers for method in methods)
    limits = (words for method in methods if (words := method.judged(exposure)) is not None)
    return words_to_test(ratings, exposure, for_paper, judged=next(limits, None), **selection)


def cross_validate(
    rated: Rated, exposure: Exposure, method: Method, folds: int, workers: int | None
) -> pl.DataFrame:
    """`word`, `rating`, `fold`, the `value`, `low` and `high` from the other folds, and `unit`."""
    rows, workers = rated.in_folds(folds, method.seed), worker_count(workers)
    estimator = method.estimator(exposure, rated, rows["word"].clear())
    room = MOST_PAIRS_AT_ONCE // rows.height**2 if method.model == "gp" else workers
    with progress(f"cross-validating {method.model}", folds) as advance:
        return held_out_estimates(rated, rows, estimator, advance, workers, room)


def held_out_estimates(
    rated: Rated,
    rows: pl.DataFrame,
    estimator: Estimator,
    advance: Advance,
    workers: int = 1,
    room: int | None = None,
    only: Mapping[int, pl.Series] | None = None,
) -> pl.DataFrame:
    """Up to `room` folds run at once. `only` has the words that each fold may learn from."""
    folds = rows["fold"].unique().sort()
    at_once = max(1, min(workers, len(folds), workers if room is None else room))

    cores = 1 if is_on_cluster() else workers // at_once

    def held_out(fold: int, advance: Advance) -> pl.DataFrame:
        seen, unseen = rows.filter(pl.col("fold") != fold), rows.filter(fold=fold)["word"]
        if only is not None:
            seen = seen.filter(pl.col("word").is_in(only[fold].implode()))
        estimates = estimator.estimate(seen, unseen, cores, advance)
        return rated.bounded(estimates, seen)

    estimates = pl.concat(spread(held_out, folds, at_once, advance))
    table = rows.select("word", "rating", "fold").join(estimates, on="word", maintain_order="left")
    return table.with_columns(unit=pl.lit(rated.ratings.unit))


def accuracy(predictions: pl.DataFrame) -> dict[str, Any]:
    """Over all folds together. `mae` is in `unit`, and `nmae` is that over the largest rating."""
    rated, value, low, high = predictions["rating", "value", "low", "high"].to_numpy().T
    mae = np.abs(rated - value).mean()
    return {
        "n": len(rated),
        "r2": 1 - np.square(rated - value).mean() / rated.var(),
        "r": np.corrcoef(rated, value)[0, 1] if np.ptp(value) else None,
        "mae": mae,
        "nmae": mae / rated.max() if rated.max() > 0 else None,
        "interval_coverage": ((low <= rated) & (rated <= high)).mean(),
        "unit": predictions["unit"][0],
    }
