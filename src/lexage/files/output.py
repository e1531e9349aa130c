"""Writing a table of results as text, CSV, JSON or a workbook."""

import json
import sys
from pathlib import Path

import polars as pl
import polars.selectors as cs

from lexage.errors import require_one_of
from lexage.files.saved import replacing

FORMATS = ("table", "csv", "json")
SUFFIX_FORMATS = {".csv": "csv", ".tsv": "tsv", ".json": "json", ".xlsx": "xlsx", ".txt": "table"}


def write_table(table: pl.DataFrame, form: str | None = None, out: Path | None = None) -> None:
    """To stdout, or to `out`, whose suffix gives the format unless `form` does."""
    if form is not None:
        require_one_of("format", form, FORMATS)
    # Through text, so that the float32 0.1 is not written as 0.10000000149.
    table = table.with_columns(cs.by_dtype(pl.Float32).cast(pl.String).cast(pl.Float64))
    table = table.with_columns(cs.float().fill_nan(None))
    if out is None:
        sys.stdout.write(_as_text(table, form or "table"))
        return
    by_suffix = SUFFIX_FORMATS.get(out.suffix.lower(), "csv")
    form = by_suffix if form is None or by_suffix == "xlsx" else form
    with replacing(out) as temporary:
        if form == "xlsx":
            _write_workbook(_flat(table), temporary)
        else:
            temporary.write_text(_as_text(table, form), "utf-8")


def _as_text(table: pl.DataFrame, form: str) -> str:
    if form == "json":
        return json.dumps(table.to_dicts(), ensure_ascii=False) + "\n"
    if form == "table":
        lines = _aligned(table.select(~cs.nested()))
        # What a cell could not hold goes on lines of its own, under its row.
        for column in _flat(table.select(cs.nested())):
            below = pl.concat([pl.Series([None], dtype=pl.String), column.replace("", None)])
            lines += (f"\n    {column.name}: " + below).fill_null("")
        return "\n".join(lines) + "\n"
    # A spreadsheet would run `=A1` as a formula. After an apostrophe it stays text.
    safe = _flat(table).with_columns(cs.string().str.replace(r"^(\s*[=+\-@])", "'${1}"))
    return safe.write_csv(separator="\t" if form == "tsv" else ",")


def _flat(table: pl.DataFrame) -> pl.DataFrame:
    """Lists as text: `childes 310, wikipedia 12`."""

    def text(item: object) -> str:
        parts = item.values() if isinstance(item, dict) else [item]
        return " ".join(str(part) for part in parts if part is not None)

    return table.with_columns(
        pl.Series(
            column.name, [", ".join(map(text, cell or [])) for cell in column.to_list()], pl.String
        )
        for column in table.select(cs.nested())
    )


def _aligned(table: pl.DataFrame) -> pl.Series:
    columns = []
    for column in table:
        if column.dtype.is_float():
            digits = 2 if (column.round(2) == column).all() else 3
            texts = ["" if x is None else f"{x:.{digits}f}" for x in column.to_list()]
            cells = pl.Series(texts, dtype=pl.String)
        else:
            cells = column.cast(pl.String).fill_null("").str.replace_all(r"\p{Cc}", " ")
        cells = pl.concat([pl.Series([column.name]), cells])
        pad = cells.str.pad_start if column.dtype.is_numeric() else cells.str.pad_end
        columns.append(pl.lit(pad(max(cells.str.len_chars()))))
    lines = pl.select(pl.concat_str(columns, separator="  ").str.strip_chars_end())
    return lines.to_series()


def _write_workbook(table: pl.DataFrame, path: Path) -> None:
    from xlsxwriter import Workbook

    with Workbook(path, {"strings_to_formulas": False, "strings_to_urls": False}) as book:
        sheet = book.add_worksheet()
        for number, row in enumerate([table.columns, *table.rows()]):
            for column, cell in enumerate(row):
                # `write` would take `{=A1}` for a formula, whatever the options.
                (sheet.write_string if isinstance(cell, str) else sheet.write)(number, column, cell)
