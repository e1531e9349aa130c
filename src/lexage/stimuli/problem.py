"""Matching as numbers: words in conditions, at places that a set's words must be near."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import numpy as np
import polars as pl
import scipy
from numpy.typing import NDArray

from lexage.corpus.conditions import labels
from lexage.errors import LexageError
from lexage.stimuli.factors import Control
from lexage.stimuli.pool import CELL, LEMMA

Sets = NDArray[np.int64]  # sets by conditions, of words' numbers

REACH = 1 + 1e-9  # 4.3 - 4.2 is a little over 0.1
BINS_IN_AN_SD = 5
_APART = 3.0


@dataclass(frozen=True)
class Problem:
    """`places` are in tolerances, so a set is good if it spans at most 1 in each.

    The first place stands for all that must be equal. `bins` has a column for each variable that
    is matched by distribution. `rows` are the words' rows in the pool.
    """

    conditions: int
    rows: NDArray[np.int64]
    condition: NDArray[np.int64]
    lemma: NDArray[np.int64]
    places: NDArray[np.float64]
    bins: NDArray[np.int64]

    @classmethod
    def of(cls, pool: pl.DataFrame, conditions: int, controls: Sequence[Control]) -> Problem:
        """Of the words that have every control."""
        pool = pool.with_row_index(" row").drop_nulls([CELL, *(c.variable for c in controls)])
        equal, near, bins = [np.zeros(pool.height)], [], []
        for control in controls:
            values = pool[control.variable]
            if not values.dtype.is_numeric():
                if control.tolerance:
                    raise LexageError(
                        f"{control.variable} holds categories, so it takes no tolerance"
                    )
                values = labels(values).rank("dense")
            numbers = values.cast(pl.Float64).to_numpy()
            if control.is_by_distribution:
                bins.append(
                    _binned(
                        numbers,
                        control.tolerance,
                        values.dtype.is_float() or len(np.unique(numbers)) > 30,
                    )
                )
            elif control.tolerance:
                near.append(numbers / control.tolerance)
            else:
                equal.append(numbers)
        return cls(
            conditions,
            pool[" row"].cast(pl.Int64).to_numpy(),
            pool[CELL].to_numpy(),
            pool[LEMMA].rank("dense").cast(pl.Int64).to_numpy() - 1,
            np.column_stack([_APART * groups(np.column_stack(equal))[0], *near]),
            np.array(bins, np.int64).reshape(len(bins), pool.height).T,
        )

    @cached_property
    def sizes(self) -> NDArray[np.int64]:
        return np.bincount(self.condition, minlength=self.conditions)

    @property
    def no_sets(self) -> Sets:
        return np.zeros((0, self.conditions), np.int64)

    def with_equal_bins(self) -> Problem:
        equal = groups(np.column_stack([self.places[:, 0], self.bins]))[0]
        places = np.column_stack([_APART * equal, self.places[:, 1:]])
        return replace(self, places=np.asarray(places, np.float64), bins=self.bins[:, :0])

    def spans(self, sets: Sets) -> NDArray[np.float64]:
        """Sets by places."""
        return np.asarray(np.ptp(self.places[sets], axis=1))


class Kinds:
    """Words at one place are alike to a solver, and a lexicon has far fewer places than words."""

    def __init__(self, problem: Problem, words: NDArray[np.int64]) -> None:
        self.words = words
        self.of_word, firsts = groups(problem.places[words])
        self.places = problem.places[words[firsts]]
        self.tree = scipy.spatial.KDTree(self.places)

    def __len__(self) -> int:
        return len(self.places)


def groups(rows: NDArray[Any]) -> tuple[NDArray[np.int64], NDArray[np.int64]]:
    """A number for each row that equal rows share, and each number's first row."""
    order = np.lexsort(rows.T[::-1])
    is_first = np.ones(len(rows), bool)
    is_first[1:] = (rows[order[1:]] != rows[order[:-1]]).any(1)
    numbers = np.empty(len(rows), np.int64)
    numbers[order] = is_first.cumsum() - 1
    return numbers, order[is_first]


def members(group: NDArray[np.int64], words: NDArray[np.int64], size: int) -> list[list[int]]:
    """The words of each group, in their order."""
    lists: list[list[int]] = [[] for _ in range(size)]
    for number, word in zip(group.tolist(), words.tolist(), strict=True):
        lists[number].append(word)
    return lists


def _binned(numbers: NDArray[np.float64], width: float, is_continuous: bool) -> NDArray[np.int64]:
    if not width and is_continuous and len(numbers):
        width = float(numbers.std()) / BINS_IN_AN_SD
    return groups((np.floor(numbers / width + 1e-9) if width else numbers)[:, None])[0]
