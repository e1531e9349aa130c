"""Taking Polars and pandas frames alike, without depending on pandas or PyArrow."""

from collections.abc import Mapping
from os import PathLike
from typing import Any

import polars as pl

from lexage.errors import LexageError


def as_table(value: Any) -> pl.DataFrame | None:
    """A frame, a dict of columns or a list of rows as dicts. None, if it is a path."""
    if isinstance(value, str | PathLike):
        return None
    if (frame := as_frame(value)) is not None:
        return frame
    if isinstance(value, Mapping) and all(isinstance(c, list | tuple) for c in value.values()):
        if len({len(column) for column in value.values()}) > 1:
            lengths = ", ".join(f"{name} {len(column)}" for name, column in value.items())
            raise LexageError(f"the columns differ in length: {lengths}")
        return pl.DataFrame(dict(value), strict=False)
    if is_records(value):
        return pl.from_dicts(value, infer_schema_length=None, strict=False)
    raise LexageError(f"give a file, a frame, or a list of rows as dicts, not {value!r:.60}")


def each_table(given: Any) -> list[Any]:
    """One table or file, or a list of them, as a list. A list of rows is one table."""
    is_rows = is_records(given) and not any(isinstance(c, list) for c in given[0].values())
    return list(given) if isinstance(given, list | tuple) and not is_rows else [given]


def is_records(value: Any) -> bool:
    return isinstance(value, list | tuple) and all(isinstance(row, Mapping) for row in value or [0])


def as_frame(value: Any) -> pl.DataFrame | None:
    """`value` as a Polars frame, or None if it is no kind of frame."""
    if isinstance(value, pl.DataFrame | pl.LazyFrame):
        return value.lazy().select(pl.exclude(pl.Binary, pl.Object)).collect()
    if not (hasattr(value, "columns") and hasattr(value, "isna")):
        return None
    if any(value.index.names):
        value = value.reset_index()
    cells = value.astype(object).where(value.notna(), None)
    columns: dict[str, Any] = {}
    for place, name in enumerate(map(str, cells.columns)):
        columns[f"{name} (column {place + 1})" if name in columns else name] = cells.iloc[
            :, place
        ].tolist()
    return pl.DataFrame(columns, strict=False)
