"""Extending ages from toddlers' checklists, which stop where the children's ages do."""

import numpy as np
import polars as pl
import scipy

from lexage.data import bundled_languages
from lexage.lexicon.lexicon import Lexicon
from lexage.progress import counted, log
from lexage.ratings.units import PER_YEAR

LATEST_SHARE = 0.99  # of a checklist's words; the last few have a later sense, or are misread
NUMBERS = ("value", "low", "high")


def within_limits(entries: pl.DataFrame, limits: pl.DataFrame) -> pl.DataFrame:
    """A word that is known to lie below or above some age keeps that part of its estimate."""
    rows = entries.join(limits, "word").filter(pl.coalesce("above", "below").is_not_null())
    if rows.is_empty():
        return entries
    value, low, high = rows.select(NUMBERS).to_numpy().T
    sd = np.maximum(high - low, 1e-6) / (2 * scipy.special.ndtri(0.95))
    ends = rows["above"].fill_null(0).to_numpy(), rows["below"].fill_null(np.inf).to_numpy()
    cut = scipy.stats.truncnorm(*((end - value) / sd for end in ends), value, sd)
    quantiles = dict(zip(NUMBERS, cut.ppf([[0.5], [0.05], [0.95]]), strict=True))
    moved = rows.select("word", **quantiles).cast({name: entries[name].dtype for name in NUMBERS})
    return entries.update(moved.drop_nans(), on="word")


def past_the_checklist(
    entries: pl.DataFrame, listed: pl.Series, unit: str, lang: str
) -> pl.DataFrame:
    """No checklist has a word like `kinase`, so the model would put it among toddlers' words.

    Each year by which its bundled age passes those of the listed words makes it a year later.
    """
    if unit not in PER_YEAR or lang not in bundled_languages("lexicon"):
        log.warning("a word that is learned years after these will be estimated far too early")
        return entries
    adults = Lexicon.load(None, lang).entries.select(
        "word", adult=pl.col("value") * PER_YEAR[unit], latest=pl.col("high") * PER_YEAR[unit]
    )
    is_listed = pl.col("word").is_in(listed.implode())
    edge = adults.filter(is_listed)["adult"].quantile(LATEST_SHARE)
    rows = entries.join(adults, "word", "left", maintain_order="left").with_columns(
        later=pl.when(~is_listed).then(pl.col("adult") - pl.lit(edge)).fill_null(0).clip(0)
    )
    log.warning(
        "%s come later than any on the checklist; their ages roughly follow the bundled ones",
        counted(int((rows["later"] > 0).sum()), "word"),
    )
    moved = pl.col(NUMBERS) + pl.col("later")
    high = pl.when(pl.col("later") > 0).then(pl.max_horizontal("high", "latest")).otherwise("high")
    return rows.with_columns(moved).with_columns(high=high).select(entries.columns)
