"""Pairing ratings with an Exposure's words, and estimating the words that have none."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
import polars as pl

from lexage.errors import LexageError, require_at_least, require_one_of, require_same_language
from lexage.estimate.intervals import Intervals
from lexage.estimate.models import MODELS, held_out_predictions, regress
from lexage.estimate.ratings import Ratings, RatingsLike, read_ratings
from lexage.exposure.exposure import HAS_TRAJECTORY, Exposure, is_trajectory_feature
from lexage.language.lemmas import lemmatise
from lexage.progress import log

FEWEST_RATED = 30
ENOUGH_RARE = 300


def rated_rows(
    ratings: RatingsLike, exposure: Exposure, *, lang: str | None = None, **reading: Any
) -> tuple[pl.DataFrame, Ratings]:
    """The Exposure's rated rows, in alphabetical order with a `rating` column; and all the ratings.

    A rated form that the Exposure lacks (teeth) stands for its lemma, unless that is rated too.
    """
    require_same_language("exposure", exposure.lang, lang)
    read = read_ratings(ratings, lang=exposure.lang, **reading)
    word, table = pl.col("word"), read.table
    lemma = pl.lit(lemmatise(table["word"], exposure.lang))
    stands_in = ~word.is_in(exposure.features["word"].implode()) & ~lemma.is_in(word.implode())
    by_entry = table.with_columns(word=pl.when(stands_in).then(lemma).otherwise(word))
    merged = by_entry.group_by("word").agg(pl.mean("rating"))
    return exposure.features.join(merged, on="word").sort("word"), read


def require_enough(rows: pl.DataFrame, ratings: Ratings, at_least: int = FEWEST_RATED) -> None:
    """Stop if too few rated words have a trajectory. Otherwise say what was read and matched."""
    usable = rows.filter(HAS_TRAJECTORY)
    if usable.height < at_least:
        raise LexageError(
            f"too few rated words are common enough in the corpus: {usable.height} of "
            f"{ratings.table.height:,}, and {at_least} are needed; add ratings or text, and check "
            f"that column {ratings.provenance['word_column']!r} is in the corpus's language"
        )
    if usable["rating"].n_unique() == 1:
        raise LexageError("every word has the same rating; choose another --value-column")
    log.warning("%s", ratings.report)
    log.warning(
        "%s of them are common enough in the corpus to have a trajectory", f"{usable.height:,}"
    )


@dataclass(frozen=True)
class Estimator:
    model: str
    columns: Sequence[str]
    seed: int = 0

    def __post_init__(self) -> None:
        require_one_of("model", self.model, MODELS)
        require_at_least(0, seed=self.seed)

    def estimate(
        self, rated: pl.DataFrame, targets: pl.DataFrame, workers: int = 1
    ) -> tuple[pl.DataFrame, Intervals]:
        """`word`, `value`, `low` and `high` for the `targets`, and the main model's intervals.

        Rare words and function words have no trajectory. They get a model of their own, from the
        features that they do have, and no row if they have none.
        """
        estimates, intervals = self._one_model(
            rated.filter(HAS_TRAJECTORY), targets.filter(HAS_TRAJECTORY), self.columns, workers
        )
        rare = targets.filter(~HAS_TRAJECTORY)
        if rare.height and (columns := [c for c in self.columns if not is_trajectory_feature(c)]):
            rated_rare = rated.filter(~HAS_TRAJECTORY)
            examples = rated_rare if rated_rare.height >= ENOUGH_RARE else rated
            estimates = estimates.vstack(self._one_model(examples, rare, columns, workers)[0])
        return estimates, intervals

    def _one_model(
        self, rated: pl.DataFrame, targets: pl.DataFrame, columns: Sequence[str], workers: int
    ) -> tuple[pl.DataFrame, Intervals]:
        ratings = rated["rating"].to_numpy()
        fitted = regress(self.model, rated, columns, self.seed, workers)
        held_out = held_out_predictions(self.model, fitted, rated, columns, self.seed)
        intervals = Intervals.calibrate(held_out, ratings)
        values = fitted.predict(targets) if targets.height else np.zeros(0)
        values = values.clip(ratings.min(), ratings.max())
        low, high = intervals.around(values)
        return targets.select("word", value=values, low=low, high=high), intervals
