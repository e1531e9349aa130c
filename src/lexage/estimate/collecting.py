"""Planning a rating study: how many words to rate, and which."""

from collections.abc import Iterable, Sequence
from functools import partial
from typing import Any

import numpy as np
import polars as pl

from lexage.errors import LexageError, require_at_least
from lexage.estimate.evaluate import accuracy, held_out_estimates, tested_by
from lexage.estimate.method import Method
from lexage.estimate.process.estimator import ProcessEstimator
from lexage.estimate.rated import FEWEST_RATED, listed_words
from lexage.exposure.exposure import Exposure
from lexage.exposure.pretrained import with_encoder
from lexage.files.saved import PathLike
from lexage.language.dictionary import dictionary_words, headwords, lemma_zipf
from lexage.language.lemmas import is_function_word
from lexage.parallel import worker_count
from lexage.progress import log, progress
from lexage.ratings.ratings import RatingsLike, read_ratings
from lexage.ratings.units import PER_YEAR

SIZES = (0, 30, 100, 250, 500, 1000, 2000)
COMMON_LEMMAS = 20_000
LARGEST_POOL = 5000


def suggest(
    count: int,
    ratings: RatingsLike | None = None,
    *,
    exposure: PathLike | Exposure | None = None,
    encoder: PathLike | None = None,
    only_words: PathLike | Iterable[str] | None = None,
    lang: str | None = None,
    seed: int = 0,
    **reading: Any,
) -> pl.DataFrame:
    """The `rank`, `word` and `zipf` of the words most worth rating, beside any that are rated.

    They come from the commonest lemmas, or from `only_words`. Rate them in order.
    """
    require_at_least(1, suggest=count)
    require_at_least(0, seed=seed)
    exposure = Exposure.load(exposure, lang)
    lang, word = exposure.lang, pl.col("word")
    rated = pl.Series("word", [], pl.String)
    if ratings is not None:
        rated = read_ratings(ratings, lang=lang, **reading).summary["word"]
    if only_words is None:
        words = real if len(real := dictionary_words(lang)) else exposure.words
        table = pl.DataFrame({"word": words, "zipf": lemma_zipf(words, lang)})
        table = table.filter(~is_function_word(word, lang), word.str.contains(r"^\w{3,}$"))
        pool = table.sort("zipf", "word", descending=True)["word"][:COMMON_LEMMAS]
    else:
        pool = headwords(listed_words(only_words, lang), lang).unique().sort()
        pool = pool.filter(pool.is_in(exposure.words.implode()))
    pool = pool.filter(~pool.is_in(rated.implode()))
    if count > (most := min(len(pool), LARGEST_POOL)):
        raise LexageError(
            f"cannot suggest {count:,} words: the most is {most:,}, and {len(pool):,} on offer are "
            "unrated lemmas of the dictionary"
        )
    pool, rated = (_sample(words, seed) for words in (pool, rated))
    exposure = with_encoder(exposure, encoder, pl.concat([rated, pool]))
    estimator = ProcessEstimator(exposure, pool, rated, exposure.groups("all"), None, None, seed)
    chosen = estimator.most_informative(rated, pool, count)
    table = pl.DataFrame({"word": chosen, "zipf": lemma_zipf(chosen, lang).round(2)})
    return table.with_row_index("rank", 1)


def _sample(words: pl.Series, seed: int) -> pl.Series:
    return words.gather(np.random.default_rng(seed).permutation(len(words))[:LARGEST_POOL])


def learning_curve(
    ratings: RatingsLike,
    *,
    sizes: Sequence[int] = SIZES,
    suggested: bool = False,
    exposure: PathLike | Exposure | None = None,
    folds: int = 10,
    lang: str | None = None,
    seed: int = 0,
    workers: int | None = None,
    **selection: Any,
) -> pl.DataFrame:
    """Accuracy on each fold from only so many `ratings` of the others, chosen at random.

    `suggested` adds rows for the choice that `suggest` makes. 0 ratings is the transfer model.
    """
    for size in (size for size in sizes if size and size < FEWEST_RATED):
        raise LexageError(f"a size must be 0, or {FEWEST_RATED} or more, not {size}")
    exposure = Exposure.load(exposure, lang)
    rated = tested_by([Method(seed=seed)], ratings, exposure, folds=folds, **selection)
    rows = rated.in_folds(folds, seed)
    words, groups = rows["word"], exposure.groups("all")
    per_year = PER_YEAR.get(rated.ratings.unit)
    estimator = ProcessEstimator(exposure, words, words.clear(), groups, None, None, seed, per_year)
    pools = {
        fold: _sample(words.filter(rows["fold"] != fold), seed + fold)
        for fold in rows["fold"].unique()
    }
    most = min(max(sizes), *map(len, pools.values()))
    if most < max(sizes):
        log.warning("a fold has only %s ratings to learn from", f"{most:,}")
    orders = {"random": pools}
    if suggested and most:
        choose = partial(estimator.most_informative, words.clear(), count=most)
        orders["suggested"] = {fold: choose(pool) for fold, pool in pools.items()}

    table = []
    steps = sorted({min(size, most) for size in sizes} - {0})
    with progress("learning from ever more ratings", folds * len(steps) * len(orders)) as advance:
        if 0 in sizes and "translations" in groups and per_year:
            transfer = Method("transfer").estimator(exposure, rated, words.clear())
            estimates = held_out_estimates(rated, rows, transfer, lambda _: None)
            table += [{"choice": choice, "ratings": 0} | accuracy(estimates) for choice in orders]
        for choice, order in orders.items():
            for size in steps:
                firsts = {fold: of_fold[:size] for fold, of_fold in order.items()}
                estimates = held_out_estimates(
                    rated, rows, estimator, advance, worker_count(workers), only=firsts
                )
                table.append({"choice": choice, "ratings": size} | accuracy(estimates))
    if not table:
        raise LexageError("only ages in years or months can be had from 0 ratings; add a size")
    return pl.DataFrame(table).sort("choice", "ratings")
