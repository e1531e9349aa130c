"""Writing a table of results as text, CSV, JSON, Parquet or a workbook."""

import io
import shutil
import sys
from collections.abc import Iterable, Iterator, Mapping
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import polars as pl
import polars.selectors as cs

from lexage.errors import LexageError, require_one_of
from lexage.files.atomic import replacing, writing

FORMATS = ("table", "csv", "json", "jsonl")
BINARY_FORMATS = ("xlsx", "parquet")
SUFFIX_FORMATS = {f".{form}": form for form in ("csv", "tsv", "json", "jsonl", *BINARY_FORMATS)}
SUFFIX_FORMATS |= {".ndjson": "jsonl", ".txt": "table"}
FEW_ROWS = 3
SHEET_ROWS, CELL_CHARACTERS = 1_048_576, 32_767


def write_table(
    table: pl.DataFrame | Iterable[pl.DataFrame], form: str | None = None, out: Path | None = None
) -> None:
    """To stdout, or to `out`, whose suffix gives the format unless `form` does.

    A table that comes in parts is written as they come, except as aligned text or a workbook.
    """
    if form is not None:
        require_one_of("format", form, FORMATS)
    parts = map(_exact, [table] if isinstance(table, pl.DataFrame) else table)
    if out is None:
        width = shutil.get_terminal_size().columns if sys.stdout.isatty() else None
        sys.stdout.writelines(_as_text(parts, form or "table", width))
        return
    by_suffix = SUFFIX_FORMATS.get(out.suffix.lower(), "csv")
    form = by_suffix if form is None or by_suffix in BINARY_FORMATS else form
    if form == "xlsx":
        write_workbook({"Sheet1": whole(map(_flat, parts))}, out)
        return
    with replacing(out) as temporary:
        if form == "parquet":
            _write_parquet(parts, temporary)
        else:
            with temporary.open("w", encoding="utf-8") as stream:
                stream.writelines(_as_text(parts, form))


def whole(parts: Iterable[pl.DataFrame]) -> pl.DataFrame:
    """One table. The parts may differ in their columns and types, as rows of JSON do."""
    return pl.concat(parts, how="diagonal_relaxed")


def _exact(table: pl.DataFrame) -> pl.DataFrame:
    # Through text, so that the float32 0.1 is not written as 0.10000000149.
    table = table.with_columns(cs.by_dtype(pl.Float32).cast(pl.String).cast(pl.Float64))
    return table.with_columns(cs.float().fill_nan(None))


def _as_text(parts: Iterator[pl.DataFrame], form: str, width: int | None = None) -> Iterator[str]:
    parts = (part.with_columns(cs.binary().bin.encode("base64")) for part in parts)
    if form == "jsonl":
        yield from (part.write_ndjson() for part in parts)
    elif form == "json":
        before = "["
        for part in parts:
            if part.height:
                yield before + part.write_json()[1:-1]
                before = ","
        yield "[]\n" if before == "[" else "]\n"
    elif form == "table":
        yield _plain(whole(parts), width)
    else:
        yield from _delimited(map(_flat, parts), "\t" if form == "tsv" else ",")


def _plain(table: pl.DataFrame, width: int | None) -> str:
    """Aligned columns. A few rows too wide for the terminal are turned on their side."""
    cells = _cells(_flat(table.select(~cs.nested())))
    lines = _aligned(cells, [dtype.is_numeric() for dtype in table.select(~cs.nested()).dtypes])
    lists = _flat(table.select(cs.nested()))
    if width and 0 < table.height <= FEW_ROWS and len(lines[0]) > width:
        lines = _aligned(cells.transpose(), [False] * cells.height)
        below = (
            f"{name}: {cell}" for row in lists.to_dicts() for name, cell in row.items() if cell
        )
        return "\n".join([*lines, *below]) + "\n"
    # What a cell could not hold goes on lines of its own, under its row.
    for column in lists:
        under = pl.concat([pl.Series([None], dtype=pl.String), column.replace("", None)])
        lines += (f"\n    {column.name}: " + under).fill_null("")
    return "\n".join(lines) + "\n"


def _delimited(parts: Iterable[pl.DataFrame], separator: str) -> Iterator[str]:
    header: pl.DataFrame | None = None
    for part in parts:
        if header is None:
            header = part.clear()
            yield _as_cells(pl.DataFrame([tuple(part.columns)], orient="row"), separator)
        if late := [name for name in part.columns if name not in header.columns]:
            raise LexageError(
                f"column {late[0]!r} is missing from the first rows; name it in --keep-columns"
            )
        yield _as_cells(whole([header, part]), separator)


def _as_cells(rows: pl.DataFrame, separator: str) -> str:
    # A spreadsheet would run `=A1` as a formula. After an apostrophe it stays text.
    texts = (cs.string() | cs.categorical() | cs.enum()).cast(pl.String)
    safe = rows.with_columns(texts.str.replace(r"^(\s*[=+\-@])", "'${1}"))
    return safe.write_csv(separator=separator, include_header=False)


def _flat(table: pl.DataFrame) -> pl.DataFrame:
    """Lists as text: `childes 310, wikipedia 12`."""

    def text(cell: object) -> str:
        if isinstance(cell, list):
            return ", ".join(map(text, cell))
        parts = cell.values() if isinstance(cell, dict) else [cell]
        return " ".join(str(part) for part in parts if part is not None)

    joined = cs.by_dtype(pl.List(pl.String)).list.join(", ")
    table = table.with_columns(joined.replace("", None), cs.duration().dt.to_string())
    return table.with_columns(
        pl.Series(column.name, list(map(text, column.to_list())), pl.String)
        for column in table.select(cs.nested())
    )


def _write_parquet(parts: Iterable[pl.DataFrame], path: Path) -> None:
    """By way of the disk, since a column's type is not known until the last part."""
    with TemporaryDirectory() as folder:
        scans = []
        for number, part in enumerate(parts):
            with writing(Path(folder)):
                part.write_ipc(file := Path(folder, str(number)), compression="lz4")
            scans.append(pl.scan_ipc(file))
        pl.concat(scans, how="diagonal_relaxed").sink_parquet(path)


def _cells(table: pl.DataFrame) -> pl.DataFrame:
    """As text, under a row of names."""
    columns = []
    for column in table:
        if column.dtype.is_float():
            # Numbers that were rounded to a few figures keep them all.
            is_short = (column.round_sig_figs(5) == column).all()
            exact = (
                n for n in range(2, 10 if is_short else 3) if (column.round(n) == column).all()
            )
            digits = next(exact, 3)
            texts = ["" if x is None else f"{x:.{digits}f}" for x in column.to_list()]
            cells = pl.Series(texts, dtype=pl.String)
        else:
            cells = column.cast(pl.String).fill_null("").str.replace_all(r"\p{Cc}", " ")
        columns.append(pl.concat([pl.Series(column.name, [column.name]), cells]))
    return pl.DataFrame(columns)


def _aligned(cells: pl.DataFrame, to_right: list[bool]) -> pl.Series:
    columns = []
    for column, is_right in zip(cells, to_right, strict=True):
        pad = column.str.pad_start if is_right else column.str.pad_end
        columns.append(pl.lit(pad(max(column.str.len_chars()))))
    lines = pl.select(pl.concat_str(columns, separator="  ").str.strip_chars_end())
    return lines.to_series()


def write_workbook(sheets: Mapping[str, pl.DataFrame], out: Path) -> None:
    from xlsxwriter import Workbook

    # In memory, or a full disk would leave xlsxwriter's temporary files and an open archive.
    options = {"strings_to_formulas": False, "strings_to_urls": False, "in_memory": True}
    with Workbook(content := io.BytesIO(), options) as book:
        for name, table in sheets.items():
            _fill(book.add_worksheet(name), table)
    with replacing(out) as temporary:
        temporary.write_bytes(content.getvalue())


def _fill(sheet: Any, table: pl.DataFrame) -> None:
    longest = max(
        (
            column.str.len_chars().fill_null(0).to_numpy().max(initial=0)
            for column in table.select(cs.string())
        ),
        default=0,
    )
    if table.height >= SHEET_ROWS or longest > CELL_CHARACTERS:
        raise LexageError(
            f"a workbook holds only {SHEET_ROWS:,} rows and {CELL_CHARACTERS:,} characters in a "
            "cell; write CSV or Parquet"
        )
    table = table.with_columns(cs.temporal().cast(pl.String), cs.binary().bin.encode("base64"))
    for number, row in enumerate([table.columns, *table.rows()]):
        for column, cell in enumerate(row):
            # `write` would take `{=A1}` for a formula, whatever the options.
            (sheet.write_string if isinstance(cell, str) else sheet.write)(number, column, cell)
