"""Finding words in a sorted list. A join would hash the whole list to look up a single word."""

import polars as pl


def find(words: pl.Series, among: pl.Series) -> pl.Series:
    """Each word's place in the sorted series `among`, or null."""
    if among.is_empty():
        return pl.Series(words.name, [], pl.UInt32).clear(len(words))
    places = among.search_sorted(words).clip(upper_bound=len(among) - 1)
    return places.set((among.gather(places) != words).fill_null(True), None)
