"""Finding words in a sorted list. A join would hash the whole list to look up a single word."""

import numpy as np
import polars as pl


def find(words: pl.Series, among: pl.Series) -> pl.Series:
    """Each word's place in the sorted series `among`, or null."""
    if among.is_empty():
        return pl.Series(words.name, [], pl.UInt32).clear(len(words))
    # NumPy does the small steps, since each call to Polars takes a tenth of a millisecond.
    places = pl.Series(
        words.name, np.minimum(among.search_sorted(words).to_numpy(), len(among) - 1)
    )
    return places.set(among.gather(places).ne_missing(words), None)
