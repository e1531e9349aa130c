"""The paper's analyses that need only a finished Exposure. Each gives a table."""

from collections.abc import Iterable, Mapping
from typing import Any

import numpy as np
import polars as pl

from lexage.errors import LexageError
from lexage.estimate.collinearity import select_by_vif
from lexage.estimate.estimator import Estimator
from lexage.estimate.evaluate import accuracy, cross_validate, words_to_test
from lexage.estimate.models import filled_matrix, regress
from lexage.estimate.ratings import RatingsLike
from lexage.exposure.exposure import HAS_TRAJECTORY, Exposure
from lexage.files.saved import PathLike
from lexage.language.lemmas import lemmatise
from lexage.language.normalise import normalise
from lexage.parallel import worker_count
from lexage.progress import log

ABLATIONS = ("lexical", "wordnet", "trajectory", "lexical+trajectory", "paper")


def correlations(exposure: PathLike | Exposure, *, vif: bool = False) -> pl.DataFrame:
    """Pearson's r between features (Figure 6), or between those that VIF keeps (Figure 7)."""
    exposure = Exposure.load(exposure)
    columns = exposure.columns()
    x, _ = filled_matrix(exposure.features.filter(HAS_TRAJECTORY), columns)
    kept = select_by_vif(x) if vif else np.flatnonzero(np.ptp(x, axis=0)).tolist()
    names = [columns[i] for i in kept]
    matrix = pl.DataFrame(
        np.atleast_2d(np.corrcoef(x[:, kept], rowvar=False)), schema=names, orient="row"
    )
    return matrix.insert_column(0, pl.Series("feature", names))


def importance(
    ratings: RatingsLike,
    *,
    exposure: PathLike | Exposure,
    features: str = "paper",
    seed: int = 0,
    workers: int | None = None,
    **selection: Any,
) -> pl.DataFrame:
    """Each feature's share of the forest's fall in error, and its r with the ratings (Figure 9)."""
    exposure = Exposure.load(exposure)
    estimator = Estimator("forest", exposure.columns(features), seed)
    rows = words_to_test(ratings, exposure, **selection).filter(HAS_TRAJECTORY)
    forest = regress(estimator.model, rows, estimator.columns, seed, worker_count(workers))
    table = {
        "feature": forest.columns,
        "importance": forest.regressor.feature_importances_,
        "r": rows.select(pl.corr(name, "rating").cast(pl.Float64) for name in forest.columns).row(
            0
        ),
    }
    return pl.DataFrame(table).fill_nan(None).sort("importance", descending=True)


def ablation(
    ratings: RatingsLike,
    *,
    exposure: PathLike | Exposure,
    model: str = "forest",
    folds: int = 10,
    seed: int = 0,
    workers: int | None = None,
    **selection: Any,
) -> pl.DataFrame:
    """Accuracy from each group of features, on the same words and folds (Table 9)."""
    exposure = Exposure.load(exposure)
    estimators = {
        groups: Estimator(model, exposure.columns(groups), seed)
        for groups in ABLATIONS
        if groups != "wordnet" or exposure.settings["wordnet"]
    }
    rows = words_to_test(ratings, exposure, folds=folds, **selection).filter(HAS_TRAJECTORY)
    return pl.DataFrame(
        {"features": groups, "model": model}
        | accuracy(cross_validate(rows, estimator, folds, workers))
        for groups, estimator in estimators.items()
    )


def predictions(
    ratings: RatingsLike,
    *,
    exposure: PathLike | Exposure,
    model: str = "forest",
    features: str = "paper",
    folds: int = 10,
    seed: int = 0,
    workers: int | None = None,
    **selection: Any,
) -> pl.DataFrame:
    """Each word's rating beside its held-out prediction (Figures 8 and 10 to 14)."""
    exposure = Exposure.load(exposure)
    estimator = Estimator(model, exposure.columns(features), seed)
    rows = words_to_test(ratings, exposure, folds=folds, **selection)
    return cross_validate(rows, estimator, folds, workers).rename({"value": "predicted"})


def disparity(exposures: Mapping[str, PathLike | Exposure]) -> pl.DataFrame:
    """Each stage's size and distance from the mature space, for named Exposures (Figure 5)."""
    return pl.concat(
        Exposure.load(exposure).stages.select(pl.lit(name).alias("exposure"), pl.all())
        for name, exposure in exposures.items()
    )


def trajectories(words: Iterable[str], *, exposure: PathLike | Exposure) -> pl.DataFrame:
    """For each word and stage, the cosine to its mature vector and its frequency (Figure 15)."""
    exposure = Exposure.load(exposure)
    asked = pl.Series([words] if isinstance(words, str) else list(words), dtype=pl.String)
    forms = pl.select(normalise(pl.lit(asked))).to_series()
    rows = exposure.features.filter(HAS_TRAJECTORY).rows_by_key("word", named=True, unique=True)
    last = exposure.stages.height
    table, missing = [], []
    for word, form, lemma in zip(asked, forms, lemmatise(forms, exposure.lang), strict=True):
        lemma = lemma if lemma in rows else form
        missing += [word] * (lemma not in rows)
        row = rows[lemma] | {f"cosine_{last}": 1.0} if lemma in rows else {}
        table += [
            (word, lemma, stage, row.get(f"cosine_{stage}"), row.get(f"frequency_{stage}"))
            for stage in range(1, last + 1)
        ]
    message = f"no trajectory for {', '.join(missing)}: only common content words have one"
    if len(missing) == len(asked):
        raise LexageError(message)
    if missing:
        log.warning("%s", message)
    schema = ["word", "lemma", "stage", "cosine", "per_million"]
    return pl.DataFrame(table, schema, orient="row", infer_schema_length=None)
