"""What a file of checklists holds, whatever its layout."""

from dataclasses import dataclass, replace

import numpy as np
import polars as pl
from numpy.typing import NDArray

from lexage.errors import LexageError, require_one_of

Floats = NDArray[np.floating]
Answers = NDArray[np.int8]

PRODUCTION, COMPREHENSION = MEASURES = ("production", "comprehension")
NOT_ASKED, NO, YES = -1, 0, 1

_WORDBANK_MEASURES = {"produces": PRODUCTION, "understands": COMPREHENSION}


def checked_measure(measure: str) -> str:
    measure = _WORDBANK_MEASURES.get(measure.lower(), measure.lower())
    require_one_of("measure", measure, MEASURES)
    return measure


@dataclass(frozen=True)
class ByAge:
    """Of the children `asked` about each of the `items` at each of the `ages`, so many said `yes`.

    Both are ages by items. A file of proportions has no counts, so each of its cells counts once.
    """

    place: str
    items: pl.DataFrame
    ages: Floats
    yes: Floats
    asked: Floats
    is_counted: bool = True

    @property
    def shares(self) -> Floats:
        """NaN where nobody was asked."""
        return self.yes / np.where(self.asked > 0, self.asked, np.nan)


@dataclass(frozen=True)
class Checklists:
    """One measure of some children's checklists.

    `visits` has a row for each checklist: `child`, `visit`, `age` in months, `sex`, `form`,
    `language`, `total`, its `line` in the file, and the `problem` that makes it unusable.
    `items` has `item_id`, `item` and `category`, and no rows if the file has only totals.
    `answers` is visits by items: 1 for yes, 0 for no, -1 for not asked.
    """

    place: str
    measure: str
    visits: pl.DataFrame
    items: pl.DataFrame
    answers: Answers

    def rows_where(self, is_kept: pl.Series) -> Checklists:
        if is_kept.all():
            return self
        answers = self.answers[is_kept.to_numpy()]
        return replace(self, visits=self.visits.filter(is_kept), answers=answers)

    @property
    def ages(self) -> Floats:
        return self.visits["age"].to_numpy()

    @property
    def has_ids(self) -> bool:
        return self.visits["child"].null_count() < self.visits.height

    @property
    def children(self) -> NDArray[np.int64]:
        """A number from 0 for each visit's child. A visit with no id is a child of its own."""
        rows = self.visits.with_row_index()
        first = pl.first("index").over("child")
        own = pl.when(pl.col("child").is_null()).then("index").otherwise(first)
        return rows.select(own.rank("dense").cast(pl.Int64) - 1).to_series().to_numpy()

    def by_age(self) -> ByAge:
        self.require_items()
        ages, group = np.unique(self.ages, return_inverse=True)
        parts = [self.answers[group == number] for number in range(len(ages))]
        yes = np.array([(part == YES).sum(0, dtype=np.int32) for part in parts], float)
        asked = np.array([(part != NOT_ASKED).sum(0, dtype=np.int32) for part in parts], float)
        return ByAge(self.place, self.items, ages, yes, asked)

    def require_items(self) -> None:
        if self.items.is_empty():
            raise LexageError(f"{self.place}: has only totals; this needs each word's answers")


def whole_ages(ages: pl.Series) -> pl.Series:
    """As integers, if they all are."""
    return ages.cast(pl.Int64, strict=False) if (ages.drop_nulls() % 1 == 0).all() else ages


def by_age(data: Checklists | ByAge) -> ByAge:
    return data if isinstance(data, ByAge) else data.by_age()
