"""The levels of labelled texts, in order, as numbers that a regression can predict."""

import re
from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np
import polars as pl
from numpy.typing import NDArray

from lexage.errors import LexageError

# More numbers than this are a continuous scale, and nothing is rounded.
MOST_CLASSES = 30
USUAL_ORDERS = (
    "beginner elementary pre-intermediate intermediate upper-intermediate advanced".split(),
    "easy medium hard".split(),
    "low medium high".split(),
    "a1 a2 b1 b2 c1 c2".split(),
    ["k", *map(str, range(1, 13))],
)


@dataclass(frozen=True)
class Levels:
    """`names` and `values` are in rising order. Both are empty for a continuous scale."""

    names: list[str]
    values: list[float]

    @classmethod
    def of(cls, labels: pl.Series, order: str | Iterable[str] | None = None) -> Levels:
        """Numbers stand for themselves. Names count from 1, in the `order` given or usual."""
        spelled = {label.lower(): label for label in labels.str.strip_chars().unique().sort()}
        if len(spelled) < 2:
            raise LexageError("the texts need at least two different levels")
        if order is not None:
            names = [
                name.strip() for name in (order.split(",") if isinstance(order, str) else order)
            ]
            keys = [name.lower() for name in names]
            if len(set(keys)) < len(keys):
                raise LexageError("--levels names a level twice")
            if missing := [label for key, label in spelled.items() if key not in keys]:
                raise LexageError(f"level {missing[0]!r} is not in --levels; add it in its place")
        elif (numbers := _numbers(labels)).null_count() == 0:
            values = numbers.unique().sort().to_list()
            values = values if len(values) <= MOST_CLASSES else []
            return cls([f"{value:g}" for value in values], values)
        else:
            names = [spelled[key] for key in _usual_order(list(spelled))]
        return cls(names, list(map(float, range(1, len(names) + 1))))

    @property
    def is_numeric(self) -> bool:
        return self.names == [f"{value:g}" for value in self.values]

    def numbers(self, labels: pl.Series) -> NDArray[np.float64]:
        if self.is_numeric:
            return _numbers(labels).to_numpy()
        keys = [name.lower() for name in self.names]
        return (
            labels.str.strip_chars().str.to_lowercase().replace_strict(keys, self.values).to_numpy()
        )

    def classes(self, estimates: NDArray[np.float64]) -> NDArray[np.int64]:
        """The place of the level nearest to each estimate."""
        values = np.array(self.values)
        return np.searchsorted((values[1:] + values[:-1]) / 2, estimates)

    def rounded(self, estimates: NDArray[np.float64]) -> pl.Series:
        """Each estimate's level, as the labels gave it. NaN gives null."""
        if not self.values:
            return pl.Series(estimates, nan_to_null=True).round(3)
        levels = pl.Series(self.values if self.is_numeric else self.names)
        if self.is_numeric and all(value.is_integer() for value in self.values):
            levels = levels.cast(pl.Int64)
        return levels.gather(self.classes(estimates)).set(pl.Series(np.isnan(estimates)), None)


def _numbers(labels: pl.Series) -> pl.Series:
    # No scale of levels runs into thousands, so a comma is a decimal mark.
    numbers = labels.str.strip_chars().str.replace(",", ".").cast(pl.Float64, strict=False)
    return numbers.set(~numbers.is_finite().fill_null(False), None)


def _usual_order(keys: list[str]) -> list[str]:
    for order in USUAL_ORDERS:
        if set(keys) <= set(order):
            return [key for key in order if key in keys]
    if len({re.sub(r"\d+", "0", key) for key in keys}) == 1:  # level 2, level 10; 5-7, 8-11
        return sorted(keys, key=lambda key: [int(digits) for digits in re.findall(r"\d+", key)])
    listed = ",".join(keys[:12]) + (",..." if len(keys) > 12 else "")
    raise LexageError(f"the levels have no obvious order; give --levels, easiest first: {listed}")
