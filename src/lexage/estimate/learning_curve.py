"""Accuracy by the number of ratings, to see how many to collect."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import polars as pl

from lexage.errors import LexageError
from lexage.estimate.evaluate import accuracy, held_out_estimates, tested_by
from lexage.estimate.method import Method
from lexage.estimate.rated import FEWEST_RATED
from lexage.exposure.exposure import Exposure
from lexage.files.saved import PathLike
from lexage.parallel import worker_count
from lexage.progress import log, progress
from lexage.ratings.ratings import RatingsLike
from lexage.ratings.units import PER_YEAR

SIZES = (0, 30, 100, 250, 500, 1000, 2000)


def learning_curve(
    ratings: RatingsLike,
    *,
    sizes: Sequence[int] = SIZES,
    exposure: PathLike | Exposure | None = None,
    folds: int = 10,
    lang: str | None = None,
    seed: int = 0,
    workers: int | None = None,
    **selection: Any,
) -> pl.DataFrame:
    """Accuracy on each fold from only so many `ratings` of the others, chosen at random.

    0 ratings is the transfer model.
    """
    for size in (size for size in sizes if size and size < FEWEST_RATED):
        raise LexageError(f"a size must be 0, or {FEWEST_RATED} or more, not {size}")
    exposure, method = Exposure.load(exposure, lang), Method(seed=seed)
    rated = tested_by([method], ratings, exposure, folds=folds, **selection)
    rows, table = rated.in_folds(folds, seed), []
    none, orders = rows["word"].clear(), {}
    for fold in rows["fold"].unique():
        others = rows["word"].filter(rows["fold"] != fold)
        orders[fold] = others.gather(np.random.default_rng(seed + fold).permutation(len(others)))
    if (most := min(map(len, orders.values()))) < max(sizes):
        log.warning("a fold has only %s ratings to learn from", f"{most:,}")

    if 0 in sizes and "translations" in exposure.groups("all") and rated.ratings.unit in PER_YEAR:
        transfer = Method("transfer").estimator(exposure, rated, none)
        estimates = held_out_estimates(rated, rows, transfer, lambda _: None)
        table.append({"ratings": 0} | accuracy(estimates))
    steps = sorted({min(size, most) for size in sizes} - {0})
    estimator, workers = method.estimator(exposure, rated, none), worker_count(workers)
    with progress("learning from ever more ratings", folds * len(steps)) as advance:
        for size in steps:
            firsts = {fold: order[:size] for fold, order in orders.items()}
            estimates = held_out_estimates(rated, rows, estimator, advance, workers, only=firsts)
            table.append({"ratings": size} | accuracy(estimates))
    if not table:
        raise LexageError("only ages in years or months can be had from 0 ratings; add a size")
    return pl.DataFrame(table)
