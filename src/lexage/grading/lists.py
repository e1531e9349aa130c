"""Comparing word lists by how well their ages follow the levels of texts."""

from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Any

import polars as pl

from lexage.errors import LexageError
from lexage.files.saved import PathLike
from lexage.grading.features import OWN, split_sets
from lexage.grading.labelled import Labelled, read_labelled
from lexage.grading.validation import assign_folds, cross_validate, rounded
from lexage.lexicon.lexicon import Lexicon
from lexage.ratings.ratings import read_list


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
    age with level, and `content_age_rho` leaves out function words, which some lists lack. The
    rest are Russo's, from a grader that knows only the list's words. A text with none of those
    gets the average, so that no list skips texts.
    """
    if OWN in split_sets(features):
        raise LexageError("lists are compared on Russo's features; choose from set1 to set4")
    labelled = read_labelled(texts, **options)
    named = lists if isinstance(lists, Mapping) else {str(source): source for source in lists}
    lexicons = {"lexicon": Lexicon.load(labelled.lexicon, labelled.lang)}
    lexicons |= {name: _as_lexicon(source, labelled.lang) for name, source in named.items()}
    fold = assign_folds(labelled.groups, folds, seed)
    rows = []
    for name, lexicon in lexicons.items():
        uses = labelled.measured.ages_by(lexicon).filter(pl.col("text").is_in(labelled.usable))
        coverage = uses.select(
            (pl.col("count") * pl.col("age").is_not_null()).sum() / pl.sum("count")
        ).item()
        if not coverage:
            raise LexageError(f"{name}: has none of the texts' words; is it in their language?")
        about: dict[str, Any] = {
            "list": name,
            "entries": lexicon.entries.height,
            "coverage": coverage,
        }
        about["mean_age_rho"] = _rho(uses, labelled)
        about["content_age_rho"] = _rho(uses.filter(~pl.col("is_function")), labelled)
        table = labelled.features(features, lexicon).fill_null(strategy="mean")
        rows.append(about | cross_validate(labelled, table, features, fold, seed))
    return rounded(pl.DataFrame(rows))


def _rho(uses: pl.DataFrame, labelled: Labelled) -> float:
    from scipy.stats import spearmanr

    mean = (pl.col("age") * pl.col("count")).sum() / pl.sum("count")
    means = dict(uses.drop_nulls().group_by("text").agg(mean).rows())
    ages = pl.Series([means.get(text) for text in labelled.usable], dtype=pl.Float64)
    return float(spearmanr(ages.fill_null(strategy="mean"), labelled.numbers).statistic)


def _as_lexicon(source: Any, lang: str) -> Lexicon:
    """Only the list's own words, with its own numbers."""
    if isinstance(source, Lexicon) or (isinstance(source, str | Path) and Path(source).is_dir()):
        return Lexicon.load(source, lang)
    read = read_list(source, lang)
    entries = (
        read.summary.select("word", value="mean", basis=pl.lit("rated")).drop_nulls().sort("word")
    )
    return Lexicon(
        entries, {"lang": lang, "measure": "age", "unit": read.unit, "rated": "keep"}, {}
    )
