"""Russo's (2020) Tables 4 and 5: each combination of length and covariates."""

from itertools import combinations
from typing import Any

import polars as pl

from lexage.errors import LexageError
from lexage.estimate.covariates import Sources, carried, read_covariates
from lexage.estimate.evaluate import accuracy, held_out_estimates, tested_by
from lexage.estimate.method import Method
from lexage.estimate.russo import RussoEstimator, with_length
from lexage.exposure.exposure import Exposure
from lexage.exposure.links import wordnet_links
from lexage.files.saved import PathLike
from lexage.language.dictionary import commonest_lemmas
from lexage.lexicon.lexicon import Lexicon
from lexage.progress import log
from lexage.ratings.ratings import RatingsLike, read_list

MOST_FEATURES = 8
COMMON_LEMMAS = 8000
PARTS_OF_SPEECH = ("noun", "adjective", "verb")
# Age lists correlate with each other at least this well, and other measures do not.
AGE_LIKENESS = 0.75


def russo_table(
    ratings: RatingsLike,
    *,
    covariates: Sources = None,
    english_covariates: Sources = None,
    english_ages: RatingsLike | None = None,
    exposure: PathLike | Exposure | None = None,
    folds: int = 10,
    lang: str | None = None,
    seed: int = 0,
    workers: int | None = None,
    **selection: Any,
) -> pl.DataFrame:
    """A row for each combination, best first, cross-validated on the words that have all features.

    `english_ages` adds `r_noun`, `n_noun` and so on: how the estimates of the commonest unrated
    lemmas follow their translations' ages. Those are empty where a feature is an English age.
    """
    exposure = Exposure.load(exposure, lang)
    given = read_covariates(covariates, english_covariates, exposure.lang)
    method = Method("russo", seed=seed, covariates=given)
    features = with_length(method.table(exposure.lang))
    if len(names := features.columns[1:]) > MOST_FEATURES:
        raise LexageError(
            f"{len(names) - 1} covariates have too many combinations; give 7 or fewer"
        )
    rated = tested_by([method], ratings, exposure, folds=folds, **selection)
    rows, table = rated.in_folds(folds, seed), []
    if english_ages is not None:
        aligned = _aligned(english_ages, exposure.lang).join(rated.ratings.table, "word", "anti")
        circular = _english_ages_among(features, exposure.lang)
    for chosen in (c for size in range(len(names)) for c in combinations(names, size + 1)):
        estimator = RussoEstimator(features.select("word", *chosen))
        held_out = held_out_estimates(rated, rows, estimator, lambda _: None)
        error = held_out.select(((pl.col("value") - pl.col("rating")) ** 2).mean()).item()
        row = {"features": " + ".join(chosen), "mse": error} | accuracy(held_out)
        if english_ages is not None:
            new = estimator.estimate(rows, aligned["word"], 1, lambda _: None).join(aligned, "word")
            for pos in PARTS_OF_SPEECH:
                pairs = new.filter(pos=pos)
                r = pairs.select(pl.corr("value", "age")).item()
                row |= {f"r_{pos}": r if circular.isdisjoint(chosen) else None}
                row |= {f"n_{pos}": pairs.height}
        table.append(row)
    found = pl.DataFrame(table, infer_schema_length=None).drop("nmae", "interval_coverage")
    return found.fill_nan(None).sort("mse", "features")


def _aligned(english_ages: RatingsLike, lang: str) -> pl.DataFrame:
    """The commonest lemmas, each with the `pos` and the `age` of its likeliest translation."""
    ages = read_list(english_ages).summary.select("word", age="mean")
    common = commonest_lemmas(lang, COMMON_LEMMAS)
    links = wordnet_links(lang).join(common, "word", "semi").sort("weight", "english", "pos")
    likeliest = links.unique("word", keep="last").sort("word")
    return likeliest.join(ages, left_on="english", right_on="word").select("word", "pos", "age")


def _english_ages_among(features: pl.DataFrame, lang: str) -> set[str]:
    ages = carried(Lexicon.load().entries.select("word", "value"), lang)
    both = features.join(ages.select("word", _age=pl.nth(1)), "word")
    likeness = both.select(pl.corr(name, "_age").abs() for name in features.columns[1:])
    found = {column.name for column in likeness if column.item() >= AGE_LIKENESS}
    for name in sorted(found):
        log.warning("%s seems to be an English age, so its rows are not compared with those", name)
    return found
