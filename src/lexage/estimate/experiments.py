"""The paper's analyses that train the stages again.

`corpus` is needed only if the Exposure's files have moved. With `keep`, the new Exposures are
saved in that folder and reused by later calls.
"""

from collections.abc import Sequence
from typing import Any

import polars as pl

from lexage.corpus.sources import Sources
from lexage.errors import require_one_of
from lexage.estimate.evaluate import accuracy, cross_validate, model_names, tested_by
from lexage.estimate.method import Method
from lexage.exposure.exposure import HAS_TRAJECTORY, Exposure
from lexage.exposure.variants import variants_of
from lexage.files.saved import PathLike
from lexage.ratings.ratings import RatingsLike


def reliability(
    exposure: PathLike | Exposure,
    *,
    corpus: Sources | None = None,
    keep: PathLike | None = None,
    workers: int | None = None,
) -> pl.DataFrame:
    """Spearman's correlation of each feature between two halves of the corpus (Table 3)."""
    exposure = Exposure.load(exposure)
    with variants_of(exposure, corpus, keep, workers) as variants:
        first, second = (variants.half(half).features.filter(HAS_TRAJECTORY) for half in (1, 2))
    both, whole = first.join(second, on="word"), exposure.features.filter(HAS_TRAJECTORY)
    from_corpus = [name for name in exposure.columns("lexical") if name.startswith("frequency")]
    rows = []
    for name in [*exposure.columns("trajectory"), *from_corpus]:
        pairs = both.select(first=name, second=f"{name}_right").drop_nulls()
        spearman = pairs.select(pl.corr("first", "second", method="spearman")).item()
        rows.append((name, whole[name].mean(), whole[name].std(), spearman, pairs.height))
    schema = ["feature", "mean", "sd", "spearman", "n"]
    return pl.DataFrame(rows, schema, orient="row").fill_nan(None)


def compare(
    ratings: RatingsLike,
    setting: str,
    values: Sequence[Any],
    *,
    exposure: PathLike | Exposure,
    corpus: Sources | None = None,
    keep: PathLike | None = None,
    model: str | Sequence[str] = "forest",
    features: str | None = None,
    folds: int = 10,
    lang: str | None = None,
    seed: int = 0,
    workers: int | None = None,
    **selection: Any,
) -> pl.DataFrame:
    """Accuracy at each value of `order` (Table 4), `growth` (Table 10) or `dimensions` (Table 11).

    Every value is tested on the same words and folds.
    """
    require_one_of("setting", setting, ["order", "growth", "dimensions"])
    exposure = Exposure.load(exposure, lang)
    methods = [Method(name, features, seed=seed) for name in model_names(model)]
    rated = tested_by(methods, ratings, exposure, folds=folds, **selection)
    table = []
    with variants_of(exposure, corpus, keep, workers) as variants:
        for value in values:  # so that a bad value stops the run before any training
            variants.recipe(**{setting: value})
        for value in values:
            changed = variants.changed(setting, value)
            table += [
                {setting: value, "model": method.model}
                | accuracy(cross_validate(rated, changed, method, folds, workers))
                for method in methods
            ]
    return pl.DataFrame(table)
