"""Finding words in a sorted list. A join would hash the whole list to look up a single word."""

from bisect import bisect_left
from collections.abc import Callable
from functools import cache
from typing import Any

import numpy as np
import polars as pl

from lexage.data import bundled


def find(words: pl.Series, among: pl.Series) -> pl.Series:
    """Each word's place in the sorted series `among`, or null."""
    if among.is_empty():
        return pl.Series(words.name, [], pl.UInt32).clear(len(words))
    # NumPy does the small steps, since each call to Polars takes a tenth of a millisecond.
    places = pl.Series(
        words.name, np.minimum(among.search_sorted(words).to_numpy(), len(among) - 1)
    )
    return places.set(among.gather(places).ne_missing(words), None)


class Lookup:
    """From sorted `keys` to their `values`, one word at a time.

    A few words are found by bisection. Once they are many, it pays to build a dict.
    """

    BISECTIONS = 500

    def __init__(self, keys: pl.Series, values: pl.Series) -> None:
        self._keys, self._values, self._asked = keys, values, 0
        self.get: Callable[..., Any] = self._bisected

    def _bisected(self, key: str, default: Any = None) -> Any:
        self._asked += 1
        if self._asked == self.BISECTIONS:
            self.get = dict(zip(self._keys.to_list(), self._values.to_list(), strict=True)).get
        at = bisect_left(range(len(self._keys)), key, key=self._keys.item)
        return self._values[at] if at < len(self._keys) and self._keys[at] == key else default


@cache
def bundled_lookup(name: str) -> Lookup:
    """From a bundled table's first column to its second."""
    return Lookup(*bundled(name).get_columns()[:2])
