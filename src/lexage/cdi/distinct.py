"""Numbering the distinct values among millions of answers."""

import numpy as np
import polars as pl

WIDEST_TABLE = 1 << 24


def distinct(cells: pl.DataFrame) -> tuple[np.ndarray, np.ndarray]:
    """Each row's group, numbered in order of appearance; and each group's first row."""
    column = cells.to_series()
    if column.dtype == pl.String:
        column = column.cast(pl.Categorical)
    column = column.to_physical()
    is_small = column.dtype == pl.Boolean or (
        column.dtype.is_integer() and column.is_between(0, WIDEST_TABLE).all()
    )
    if cells.width == 1 and is_small:
        keys = (column.cast(pl.Int32) + 1).fill_null(0)
    else:
        rows = cells.with_row_index(" row")
        keys = rows.select(pl.first(" row").over(cells.columns)).to_series()
    firsts, places = keys.arg_unique().to_numpy(), keys.to_numpy()
    numbers = np.zeros(places.max(initial=0) + 1, np.int32)
    numbers[places[firsts]] = np.arange(len(firsts))
    return numbers[places], firsts
