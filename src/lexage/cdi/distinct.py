"""Numbering the distinct values among millions of answers."""

import numpy as np
import polars as pl

WIDEST_TABLE = 1 << 24
SAMPLE_ROWS, LONG_RUN = 1000, 10


def distinct(cells: pl.DataFrame) -> tuple[np.ndarray, np.ndarray]:
    """Each row's group, numbered in order of appearance; and each group's first row."""
    if cells.width > 1:
        return _numbered(_first_rows(cells))
    column = cells.to_series()
    # A long table is nearly always in order of child or of word, and the other goes round.
    if len(column) > SAMPLE_ROWS > LONG_RUN * len(column[:SAMPLE_ROWS].rle()):
        lengths, values = column.rle().struct.unnest()
        groups, firsts = _numbered(_keys(values))
        starts = (lengths.cum_sum() - lengths).to_numpy()
        return groups.repeat(lengths.to_numpy()), starts[firsts]
    if period := _period(column):
        groups, firsts = _numbered(_keys(column[:period]))
        return np.tile(groups, len(column) // period), firsts
    return _numbered(_keys(column))


def _period(column: pl.Series) -> int | None:
    """After how many rows a long column starts again, if it is the same each time round."""
    if len(column) <= SAMPLE_ROWS:
        return None
    period = int(column[1:].eq_missing(column[:1]).arg_max() or 0) + 1
    is_round = len(column) % period == 0 and column[period:].equals(column[:-period])
    return period if is_round else None


def _keys(column: pl.Series) -> pl.Series:
    """Small whole numbers that are equal where the cells are."""
    column = (column.cast(pl.Categorical) if column.dtype == pl.String else column).to_physical()
    low, high = (column.min(), column.max()) if column.dtype.is_integer() else (None, None)
    if isinstance(low, int) and isinstance(high, int) and low >= 0 and high < WIDEST_TABLE:
        return column.cast(pl.Int32).fill_null(high + 1)
    return _first_rows(column.to_frame())


def _first_rows(cells: pl.DataFrame) -> pl.Series:
    return cells.with_row_index(" row").select(pl.first(" row").over(cells.columns)).to_series()


def _numbered(keys: pl.Series) -> tuple[np.ndarray, np.ndarray]:
    firsts, places = keys.arg_unique().to_numpy(), keys.to_numpy()
    seen = places[firsts]
    numbers = np.zeros(seen.max(initial=0) + 1, np.min_scalar_type(len(firsts)))
    numbers[seen] = np.arange(len(firsts))
    return numbers[places], firsts
