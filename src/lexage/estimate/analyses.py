"""The paper's analyses that need only a finished Exposure. Each gives a table."""

from collections.abc import Iterable, Mapping
from typing import Any

import numpy as np
import polars as pl

from lexage.errors import LexageError
from lexage.estimate.collinearity import select_by_vif
from lexage.estimate.evaluate import accuracy, cross_validate, tested_by
from lexage.estimate.method import Method
from lexage.estimate.models import filled_matrix, regress
from lexage.exposure.exposure import HAS_TRAJECTORY, Exposure
from lexage.files.saved import PathLike
from lexage.language.lemmas import lemmatise
from lexage.language.normalise import normalise
from lexage.lexicon.lexicon import Lexicon
from lexage.parallel import worker_count
from lexage.progress import log
from lexage.ratings.ratings import RatingsLike

PAPER_ABLATIONS = ("lexical", "wordnet", "trajectory", "lexical+trajectory", "paper")
PROCESS_ABLATIONS = ("paper", "usage", "usage+trajectory", "usage+dictionary", "own", "all")


def correlations(exposure: PathLike | Exposure | None = None, *, vif: bool = False) -> pl.DataFrame:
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
    exposure: PathLike | Exposure | None = None,
    features: str = "paper",
    lang: str | None = None,
    seed: int = 0,
    workers: int | None = None,
    **selection: Any,
) -> pl.DataFrame:
    """Each feature's share of the forest's fall in error, and its r with the ratings (Figure 9)."""
    exposure = Exposure.load(exposure, lang)
    rated = tested_by([Method("forest", features, seed=seed)], ratings, exposure, **selection)
    rows = rated.rows.join(exposure.features, on="word", maintain_order="left")
    forest = regress("forest", rows, exposure.columns(features), seed, worker_count(workers))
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
    exposure: PathLike | Exposure | None = None,
    model: str = "forest",
    folds: int = 10,
    lang: str | None = None,
    seed: int = 0,
    workers: int | None = None,
    **selection: Any,
) -> pl.DataFrame:
    """Accuracy from each group of features, on the same words and folds (Table 9)."""
    exposure = Exposure.load(exposure, lang)
    methods = [
        Method(model, groups, seed=seed)
        for groups in (PROCESS_ABLATIONS if model == "gp" else PAPER_ABLATIONS)
        if (groups != "wordnet" or exposure.settings["wordnet"])
        and (groups != "all" or exposure.groups("all") != exposure.groups("own"))
        and (groups in ("own", "all") or exposure.corpus_words or model != "gp")
    ]
    rated = tested_by(methods, ratings, exposure, folds=folds, **selection)
    return pl.DataFrame(
        {"features": method.label, "model": model}
        | accuracy(cross_validate(rated, exposure, method, folds, workers))
        for method in methods
    )


def predictions(
    ratings: RatingsLike,
    *,
    exposure: PathLike | Exposure | None = None,
    model: str = "gp",
    features: str | None = None,
    prior: PathLike | Lexicon | None = None,
    folds: int = 10,
    lang: str | None = None,
    seed: int = 0,
    workers: int | None = None,
    **selection: Any,
) -> pl.DataFrame:
    """Each word's rating beside its held-out prediction (Figures 8 and 10 to 14)."""
    exposure, method = Exposure.load(exposure, lang), Method(model, features, prior, seed)
    rated = tested_by([method], ratings, exposure, folds=folds, **selection)
    return cross_validate(rated, exposure, method, folds, workers).rename({"value": "predicted"})


def disparity(exposures: Mapping[str, PathLike | Exposure]) -> pl.DataFrame:
    """Each stage's size and distance from the mature space, for named Exposures (Figure 5)."""
    return pl.concat(
        Exposure.load(exposure).stages.select(pl.lit(name).alias("exposure"), pl.all())
        for name, exposure in exposures.items()
    )


def trajectories(
    words: Iterable[str], *, exposure: PathLike | Exposure | None = None
) -> pl.DataFrame:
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
