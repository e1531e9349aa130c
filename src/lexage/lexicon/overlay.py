"""Putting a user's own ratings in front of a Lexicon's estimates."""

from dataclasses import replace
from typing import Any

import polars as pl

from lexage.errors import LexageError
from lexage.lexicon.draws import Z
from lexage.lexicon.lexicon import Lexicon
from lexage.progress import log
from lexage.ratings.ratings import RatingsLike, read_ratings
from lexage.ratings.units import AS_RATED, PER_YEAR

# Two panels' means differ by up to this many of one's standard errors, nine times in ten.
ERRORS_APART = Z * 2**0.5
ENOUGH_SHARED = 10
LIKELY_RATIOS = (0.7, 1.5)


def with_ratings(lexicon: Lexicon, ratings: RatingsLike, **reading: Any) -> Lexicon:
    """Its `source` column says whether a number is from the `ratings` or from the `lexicon`."""
    read = read_ratings(ratings, measure=lexicon.measure, lang=lexicon.lang, **reading)
    log.warning("%s", read.report)
    known = lexicon.look_up(read.summary["word"]).rename({lexicon.measure: "value"})
    rows = known.hstack(read.summary.select("mean", "sd", "n"))
    rows = rows.with_columns(pl.col("mean", "sd") * _conversion(rows, read.unit, lexicon.unit))

    mean, margin = pl.col("mean"), ERRORS_APART * pl.col("sd") / pl.col("n").sqrt()
    shift, floor = mean - pl.col("value"), pl.min_horizontal(mean, lexicon.settings["bounds"][0])
    rated = rows.select(
        "word",
        value=mean.round(6),
        low=pl.coalesce(mean - margin, pl.col("low") + shift).round(2).clip(floor, mean),
        high=pl.coalesce(mean + margin, pl.col("high") + shift).round(2).clip(mean),
        basis=pl.lit("rated"),
        senses_differ="senses_differ",
        source=pl.lit("ratings"),
    )
    others = lexicon.entries.join(rated, on="word", how="anti").with_columns(
        source=pl.lit("lexicon")
    )
    return replace(lexicon, entries=pl.concat([rated, others]).sort("word"))


def _conversion(rows: pl.DataFrame, given: str, wanted: str) -> float:
    """The factor from one unit to the other. Ratings with no unit must look like the lexicon's."""
    if given in PER_YEAR and wanted in PER_YEAR:
        return PER_YEAR[wanted] / PER_YEAR[given]
    shared = rows.drop_nulls("value")
    is_alike = shared.height < ENOUGH_SHARED or bool(
        shared.select((pl.mean("mean") / pl.mean("value")).is_between(*LIKELY_RATIOS)).item()
    )
    is_possible = wanted != "years" or not (rows["mean"] > 30).any()
    if given == wanted or (given == AS_RATED and is_alike and is_possible):
        return 1.0
    raise LexageError(
        f"the ratings do not seem to be in the lexicon's unit ({wanted}); if they are ages, give "
        "--unit years or --unit months, and otherwise extend them with lexage fit"
    )
