"""From rows to a mean, spread, number of raters and reliability for each word."""

import polars as pl

COLUMNS = ("word", "mean", "sd", "n", "known", "reliability", "sense_gap")


def summarise_responses(rows: pl.DataFrame) -> pl.DataFrame:
    """A row is one person's `rating` of a `word`. It is null if they did not know the word."""
    rating = pl.col("rating")
    words = _by_word(rows).agg(
        mean=rating.mean(),
        sd=rating.std(),
        n=rating.count(),
        known=rating.count() / pl.len(),
    )
    return _finished(words.drop_nulls("mean"), rows)


def summarise_means(rows: pl.DataFrame) -> pl.DataFrame:
    """A row is a panel's mean `rating`, with its `sd` and `n` where those are known."""
    words = _by_word(rows).agg(
        mean=pl.mean("rating"),
        sd=pl.col("sd").pow(2).mean().sqrt(),
        n=pl.mean("n").round(),
        known=pl.lit(None, pl.Float64),
    )
    return _finished(words, rows)


def _by_word(rows: pl.DataFrame) -> pl.dataframe.group_by.GroupBy:
    # Sorted, so that sums do not depend on the order of the file.
    return rows.sort("word", "rating").group_by("word", maintain_order=True)


def _finished(words: pl.DataFrame, rows: pl.DataFrame) -> pl.DataFrame:
    """`reliability` is the share of variance in means from `n` raters that is not their noise."""
    n, sd = pl.col("n"), pl.col("sd")
    within = (sd.pow(2) * (n - 1)).sum() / (n - 1).filter(sd.is_not_null()).sum()
    between = (pl.col("mean").var() - (within / n).mean()).clip(0)
    senses = rows.filter(pl.col("sense") != "").group_by("word", "sense").agg(pl.mean("rating"))
    gaps = senses.group_by("word").agg(sense_gap=pl.max("rating") - pl.min("rating"))
    words = words.with_columns(
        n.cast(pl.Int64), reliability=(between / (between + within / n)).fill_nan(None)
    )
    return words.join(gaps, on="word", how="left", maintain_order="left").select(COLUMNS)
