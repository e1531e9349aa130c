"""Fitting and cross-validating graders, and comparing word lists by how well they grade."""

from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Any

import numpy as np
import polars as pl
from numpy.typing import NDArray

from lexage.errors import LexageError, require_at_least
from lexage.files.saved import PathLike, check_destination
from lexage.grading.features import OWN, RUSSO, split_sets
from lexage.grading.grader import Grader, regression
from lexage.grading.labelled import Labelled, read_labelled
from lexage.lexicon.lexicon import Lexicon
from lexage.ratings.ratings import read_ratings

RESAMPLES = 1000


def fit_grader(
    texts: Any, out: PathLike | None = None, *, features: str = OWN, **options: Any
) -> Grader:
    """Learn to predict the texts' levels. The options are those of `read_labelled`."""
    split_sets(features)
    if out is not None:
        check_destination(out, "grader")
    labelled = read_labelled(texts, **options)
    table = labelled.features(features)
    weights, intercept = regression(table.to_numpy(), labelled.numbers, features)
    grader = Grader(
        pl.DataFrame({"feature": table.columns, "weight": weights}),
        intercept,
        labelled.levels,
        features,
        labelled.lang,
        labelled.lexicon,
    )
    if out is not None:
        grader.save(out)
    return grader


def grade(texts: Any, grader: PathLike | Grader, **options: Any) -> pl.DataFrame:
    """A row per text: `id`, `level`, `estimate` and `status`."""
    return Grader.load(grader).apply(texts, **options)


def evaluate_grader(
    texts: Any,
    *,
    features: str | Iterable[str] = OWN,
    folds: int = 10,
    seed: int = 0,
    **options: Any,
) -> pl.DataFrame:
    """A row of cross-validated figures for each choice of `features`.

    `russo` stands for the six choices in her table, and `all` for those and ours.
    """
    named = {"russo": RUSSO, "all": (*RUSSO, OWN)}
    asked = [features] if isinstance(features, str) else features
    choices = list(dict.fromkeys(choice for name in asked for choice in named.get(name, [name])))
    for choice in choices:
        split_sets(choice)
    labelled = read_labelled(texts, **options)
    fold = _folds(labelled.groups, folds, seed)
    rows = (
        {"features": choice} | _figures(labelled, labelled.features(choice), choice, fold, seed)
        for choice in choices
    )
    return _rounded(pl.DataFrame(rows))


def compare_lists(
    texts: Any,
    lists: Mapping[str, Any] | Iterable[PathLike] = (),
    *,
    features: str = "set1",
    folds: int = 10,
    seed: int = 0,
    **options: Any,
) -> pl.DataFrame:
    """A row for the lexicon, and one for each of `lists`: ratings, estimates or saved lexicons.

    `FILE:COLUMN` picks a list's column. `mean_age_rho` is Botarleanu's Spearman correlation of mean
    age with level. The other figures are Russo's, from a grader that knows only the list's words.
    """
    from scipy.stats import spearmanr

    if OWN in split_sets(features):
        raise LexageError("lists are compared on Russo's features; choose from set1 to set4")
    labelled = read_labelled(texts, **options)
    named = lists if isinstance(lists, Mapping) else {str(source): source for source in lists}
    lexicons = {"lexicon": Lexicon.load(labelled.lexicon, labelled.lang)}
    lexicons |= {name: _as_lexicon(source, labelled.lang) for name, source in named.items()}
    fold = _folds(labelled.groups, folds, seed)
    rows = []
    for name, lexicon in lexicons.items():
        uses = labelled.measured.ages_by(lexicon).filter(pl.col("text").is_in(labelled.usable))
        coverage = uses.select(
            (pl.col("count") * pl.col("age").is_not_null()).sum() / pl.sum("count")
        ).item()
        if not coverage:
            raise LexageError(f"{name}: has none of the texts' words; is it in their language?")
        # A text with none of the list's words gets the average, so that no list skips texts.
        table, summary = (
            labelled.features(sets, lexicon).fill_null(strategy="mean")
            for sets in (features, "set1")
        )
        rho = spearmanr(summary["aoa_mean"], labelled.numbers).statistic
        about = {
            "list": name,
            "entries": lexicon.entries.height,
            "coverage": coverage,
            "mean_age_rho": rho,
        }
        rows.append(about | _figures(labelled, table, features, fold, seed))
    return _rounded(pl.DataFrame(rows))


def _as_lexicon(source: Any, lang: str) -> Lexicon:
    """Only the list's own words, with its own numbers."""
    if isinstance(source, Lexicon) or (isinstance(source, str | Path) and Path(source).is_dir()):
        return Lexicon.load(source, lang)
    column = None
    if isinstance(source, str | Path) and not Path(source).exists() and ":" in str(source):
        source, _, column = str(source).rpartition(":")
    read = read_ratings(source, value_column=column, lang=lang)
    entries = (
        read.summary.select("word", value="mean", basis=pl.lit("rated")).drop_nulls().sort("word")
    )
    return Lexicon(
        entries, {"lang": lang, "measure": "age", "unit": read.unit, "rated": "keep"}, {}
    )


def _folds(groups: NDArray[np.int64], folds: int, seed: int) -> NDArray[np.int64]:
    require_at_least(2, folds=folds)
    require_at_least(0, seed=seed)
    if (count := groups.max() + 1) < 3:
        raise LexageError("cross-validation needs at least 3 groups of texts")
    return np.asarray(np.random.default_rng(seed).permutation(count)[groups] % folds)


def _figures(
    labelled: Labelled, table: pl.DataFrame, features: str, fold: NDArray[np.int64], seed: int
) -> dict[str, Any]:
    """With 95% intervals, from resampling the groups."""
    from scipy.stats import spearmanr

    values, truth, levels = table.to_numpy(), labelled.numbers, labelled.levels
    estimates = np.empty(len(truth))
    for held_out in (fold == number for number in np.unique(fold)):
        weights, intercept = regression(values[~held_out], truth[~held_out], features)
        estimates[held_out] = values[held_out] @ weights + intercept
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


def _rounded(table: pl.DataFrame) -> pl.DataFrame:
    figures = pl.col(pl.Float64, pl.Null).cast(pl.Float64)
    return table.with_columns(figures.fill_nan(None).round(3))
