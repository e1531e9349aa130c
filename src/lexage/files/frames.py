"""Taking Polars and pandas frames alike, without depending on pandas or PyArrow."""

from typing import Any

import polars as pl


def as_frame(value: Any) -> pl.DataFrame | None:
    """`value` as a Polars frame, or None if it is no kind of frame."""
    if isinstance(value, pl.DataFrame | pl.LazyFrame):
        return value.lazy().select(pl.exclude(pl.Binary, pl.Object)).collect()
    if not (hasattr(value, "columns") and hasattr(value, "isna")):
        return None
    if any(value.index.names):
        value = value.reset_index()
    cells = value.astype(object).where(value.notna(), None)
    return pl.DataFrame({str(name): cells[name].tolist() for name in cells.columns}, strict=False)
