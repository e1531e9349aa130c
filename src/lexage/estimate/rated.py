"""Pairing ratings with an Exposure's words, and cutting them into folds."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from typing import Any

import polars as pl

from lexage.data import bundled_languages
from lexage.errors import LexageError, require_at_least
from lexage.exposure.exposure import HAS_TRAJECTORY, Exposure
from lexage.files.saved import PathLike
from lexage.folds import fold_numbers
from lexage.language.dictionary import dictionary_words, headwords
from lexage.language.families import family
from lexage.language.lemmas import lemmatise
from lexage.progress import log
from lexage.ratings.ratings import Ratings, RatingsLike, listed_words, read_ratings

FEWEST_RATED = 30
MOST = 0.7  # of the words


@dataclass(frozen=True)
class Rated:
    """`rows` has `word`, `rating`, `raters` and `group`, in alphabetical order.

    The words of a group share a fold, since one's rating would give the other's away.
    """

    rows: pl.DataFrame
    ratings: Ratings

    def bounded(self, estimates: pl.DataFrame, seen: pl.DataFrame) -> pl.DataFrame:
        low, high = self.ratings.bounds(seen["rating"])
        return estimates.with_columns(pl.col("value", "low", "high").clip(low, high))

    def in_folds(self, folds: int, seed: int) -> pl.DataFrame:
        group = self.rows["group"].rank("dense").to_numpy() - 1
        if (groups := int(group.max()) + 1) < folds:
            raise LexageError(f"{groups} rated lemmas cannot fill {folds} folds; use fewer")
        return self.rows.with_columns(fold=fold_numbers(groups, folds, seed)[group] + 1)


def rated_words(
    ratings: RatingsLike,
    exposure: Exposure,
    for_paper: bool,
    *,
    only_words: PathLike | Iterable[str] | None = None,
    judged: pl.Series | None = None,
    **reading: Any,
) -> Rated:
    """Every rated word. The paper's models take only those that have the paper's features.

    For them, a form that the Exposure lacks (teeth) stands for its lemma, unless that is rated too.
    `judged` are the words that have every covariate, if a model needs those.
    """
    read = read_ratings(ratings, lang=exposure.lang, **reading)
    rows, word = read.summary.select("word", rating="mean", raters="n"), pl.col("word")
    if for_paper:
        lemma, has_row = pl.lit(lemmatise(rows["word"], exposure.lang)), _among(exposure.features)
        stands_in = ~has_row & ~lemma.is_in(word.implode())
        rows = rows.with_columns(word=pl.when(stands_in).then(lemma).otherwise(word))
        rows = rows.filter(has_row).group_by("word").mean().sort("word").with_columns(group=word)
    else:
        rows = rows.with_columns(group=headwords(rows["word"], exposure.lang))
    if only_words is not None:
        rows = rows.filter(word.is_in(listed_words(only_words, exposure.lang).implode()))

    if judged is not None:
        rows = rows.filter(word.is_in(judged.implode()))
        usable, kind = rows, "in every covariate's table"
    elif for_paper:
        usable, kind = rows.filter(has_trajectory(exposure)), "common enough for a trajectory"
    else:
        usable = rows.filter(pl.col("group").is_in(exposure.words.implode()))
        kind = "in the corpus or its dictionary" if exposure.corpus_words else "in the dictionary"
    _check_language(read, exposure)
    if usable.height < FEWEST_RATED:
        raise LexageError(
            f"too few rated words are {kind}: {usable.height} of {read.summary.height:,}, and "
            f"{FEWEST_RATED} are needed; add ratings or text, and check that column "
            f"{read.provenance['word_column']!r} is in the right language (--lang {exposure.lang})"
        )
    if usable["rating"].n_unique() == 1:
        raise LexageError("every word has the same rating; choose another --value-column")
    log.warning("%s", read.report)
    log.warning("%s of them are %s", f"{usable.height:,}", kind)
    return Rated(rows, read)


def _check_language(read: Ratings, exposure: Exposure) -> None:
    """Related languages share enough spellings for a list in the wrong one to give a result."""
    words = read.summary["word"].gather_every(read.summary.height // 500 + 1)

    def share(among: pl.Series) -> float:
        return float(words.is_in(among.implode()).to_numpy().mean())

    if (own := share(exposure.words)) >= MOST:
        return
    shares = {lang: share(dictionary_words(lang)) for lang in bundled_languages("lexicon")}
    best = max(shares, key=shares.__getitem__)
    if best != exposure.lang and shares[best] > max(MOST, own + 0.25):
        raise LexageError(
            f"{shares[best]:.0%} of the rated words are in language {best!r}, and {own:.0%} in "
            f"{exposure.lang!r}; give --lang {best}, or choose another --word-column"
        )


def words_to_test(
    ratings: RatingsLike,
    exposure: Exposure,
    for_paper: bool,
    *,
    folds: int = 10,
    all_words: bool = False,
    by_family: bool = False,
    **selection: Any,
) -> Rated:
    """As in the paper, its models are tested on words with a trajectory, unless `all_words`."""
    require_at_least(2, folds=folds)
    rated = rated_words(ratings, exposure, for_paper, **selection)
    rows = rated.rows
    if for_paper and not all_words:
        rows = rows.filter(has_trajectory(exposure))
    if by_family:
        rows = rows.with_columns(group=family(rows["group"], exposure.lang))
    return replace(rated, rows=rows)


def has_trajectory(exposure: Exposure) -> pl.Expr:
    return _among(exposure.features.filter(HAS_TRAJECTORY))


def _among(table: pl.DataFrame) -> pl.Expr:
    return pl.col("word").is_in(table["word"].implode())
