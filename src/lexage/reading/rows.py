"""A table's rows as texts: each with an id, and the columns that are to be kept."""

import json
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from typing import Any

import polars as pl

from lexage.errors import LexageError
from lexage.files.records import (
    Reading,
    Record,
    cell_text,
    column_named,
    no_column,
    no_text_column,
    text_column,
)

KEPT = "kept "  # starts the name of each kept column, so that none is taken for one of ours
ALL = "all"
_CAUSE = "\0cause"
BATCH_CHARACTERS, BATCH_ROWS = 1_500_000, 15_000


@dataclass(frozen=True)
class Columns:
    id: str | None = None
    kept: tuple[str, ...] = ()


def record_frames(
    records: Iterable[Record], reading: Reading, columns: Columns
) -> Iterator[pl.DataFrame]:
    """Records in frames of a bounded size. If the file breaks off, those before it are kept."""
    waiting: list[dict[str, Any]] = []
    size, text = 0, None
    try:
        for record in records:
            if isinstance(record, LexageError):
                record = {_CAUSE: str(record)}
            waiting.append(record)
            text = text or text_column(record, reading)
            size += len(cell) if isinstance(cell := record.get(text or ""), str) else 0
            if size >= BATCH_CHARACTERS or len(waiting) >= BATCH_ROWS:
                yield _frame(waiting, text, columns)
                waiting, size = [], 0
    except LexageError as error:
        if not waiting:
            raise
        waiting.append({_CAUSE: str(error)})
    if waiting:
        yield _frame(waiting, text, columns)


def _frame(records: list[dict[str, Any]], text: str | None, columns: Columns) -> pl.DataFrame:
    names = dict.fromkeys(name for record in records for name in record)
    wanted = [columns.id or "id", *columns.kept, _CAUSE]

    def column(name: str) -> pl.Series:
        # The others are there only so that a message can list them.
        if name != text and ALL not in wanted and not column_named(wanted, [name]):
            return pl.Series(name, [None] * len(records))
        cells = [record.get(name) for record in records]
        return _series(name, list(map(cell_text, cells)) if name == text else cells)

    return pl.DataFrame(
        [column(name).alias(name) for name in names] or [pl.Series(_CAUSE, [None] * len(records))]
    )


def _series(name: str, cells: list[Any]) -> pl.Series:
    """Values of mixed kinds become JSON text, so that none is lost."""
    kinds = set(map(type, cells)) - {type(None)}
    if len(kinds) < 2 or kinds == {int, float}:
        try:
            if kinds <= {str, int, float, bool}:
                return pl.Series(name, cells, pl.Float64 if float in kinds else None)
            rows = [{name: cell} for cell in cells]
            return pl.from_dicts(rows, infer_schema_length=None).to_series()
        except TypeError, OverflowError, pl.exceptions.PolarsError:
            pass
    texts = (
        c if c is None or isinstance(c, str) else json.dumps(c, ensure_ascii=False) for c in cells
    )
    return pl.Series(name, list(texts), pl.String)


def table_rows(
    frames: Iterable[pl.DataFrame], name: str | None, reading: Reading, columns: Columns
) -> Iterator[pl.DataFrame]:
    """As in a `Batch`. A row without an id is known by its file and number: `a.csv:3`."""
    place, done = name or "the table", 0
    for frame in frames:
        text = text_column(frame.columns, reading)
        own_id = column_named([columns.id or "id"], frame.columns)
        names = [column for column in frame.columns if column != _CAUSE]
        kept = {wanted: column_named([wanted], names) for wanted in columns.kept}
        if ALL in kept and kept[ALL] is None:
            kept = {column: column for column in names if column != own_id} | kept
            del kept[ALL]
        if not done:  # later rows of JSON may lack any field
            if not names and frame[_CAUSE].null_count() < frame.height:
                raise LexageError(frame[_CAUSE].drop_nulls()[0])
            if text is None:
                raise no_text_column(place, names, reading)
            if columns.id and own_id is None:
                raise no_column(place, columns.id, "--id-column", names)
            if missing := [wanted for wanted, found in kept.items() if found is None]:
                raise no_column(place, missing[0], "--keep-columns", names)

        numbers = pl.int_range(done + 1, done + frame.height + 1, eager=True).cast(pl.String)
        ids = numbers if name is None else f"{name}:" + numbers
        causes = frame.get_column(_CAUSE, default=numbers.clear(frame.height)).cast(pl.String)
        if own_id and not frame[own_id].dtype.is_nested():
            ids = frame[own_id].cast(pl.String).replace("", None).fill_null(ids)
        yield pl.DataFrame(
            {
                "id": ids,
                "text": _texts(frame[text] if text else numbers.clear(frame.height), place),
                "problem": causes.str.replace(r"(?s).*", "unreadable"),
                "cause": causes,
            }
            | {
                KEPT + (found or wanted): frame[found] if found else None
                for wanted, found in kept.items()
            }
        )
        done += frame.height


def _texts(column: pl.Series, place: str) -> pl.Series:
    if column.dtype == pl.List(pl.String):
        column = column.list.join("\n")
    if column.dtype == pl.Binary:
        column = pl.Series(
            [(cell or b"").decode(errors="replace") for cell in column], dtype=pl.String
        )
    if column.dtype.is_nested() or column.dtype.is_numeric():
        raise LexageError(f"{place}: column {column.name!r} holds no text; give --text-column")
    return column.cast(pl.String).fill_null("")


def kept_names(rows: pl.DataFrame) -> list[str]:
    return [name.removeprefix(KEPT) for name in rows.columns if name.startswith(KEPT)]


def with_kept(table: pl.DataFrame, rows: pl.DataFrame) -> pl.DataFrame:
    """`table`, and the kept columns of its `rows`. One named like ours becomes `input_NAME`."""
    return table.with_columns(
        rows[KEPT + name].alias(f"input_{name}" if name in table.columns else name)
        for name in kept_names(rows)
        if name != "id" or not rows[KEPT + name].cast(pl.String).equals(rows["id"])
    )
