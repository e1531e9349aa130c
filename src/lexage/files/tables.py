"""Finding the table in a file as people save it: under titles, among blank rows, on any sheet."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path

import polars as pl
import polars.selectors as cs

from lexage.errors import LexageError
from lexage.files import limits
from lexage.files.columns import WORD_NAMES, name_key
from lexage.files.decoding import checked_size
from lexage.files.numbers import is_missing, is_number
from lexage.files.rows import (
    HEADER_WITHIN,
    IsHeader,
    Row,
    delimited_rows,
    is_workbook,
    regular_grid,
    too_wide,
    workbook_rows,
)

SAMPLE_CELLS = 300
LARGE_BYTES = 1 << 19


@dataclass(frozen=True)
class Table:
    """Cells as stripped text, with what each column mostly holds."""

    place: str  # for messages
    cells: pl.DataFrame
    lines: pl.Series  # each row's line in the file
    numeric: list[str]
    textual: list[str]
    overflow: pl.Series  # whether a row has more cells than the header has names
    blank_rows: int = 0

    def rows_where(self, is_kept: pl.Series) -> Table:
        parts = {
            name: getattr(self, name).filter(is_kept) for name in ("cells", "lines", "overflow")
        }
        return replace(self, **parts)


def read_table(
    path: Path,
    *,
    sheet: str | None = None,
    encoding: str | None = None,
    lang: str = "en",
    word_column: str | None = None,
    is_header: IsHeader | None = None,
) -> Table:
    """Of a workbook's sheets, the one that has both words and numbers is read.

    A caller that knows its header by the names in it says so with `is_header`.
    """

    def names_columns(cells: list[str]) -> bool:
        return len(cells) > 1 and (
            is_header(cells) if is_header else _names_words(cells, word_column)
        )

    if path.suffix.lower() == ".parquet":
        try:
            return frame_table(pl.read_parquet(path, glob=False), str(path))
        except (OSError, pl.exceptions.PolarsError) as error:
            raise LexageError(f"{path}: not a readable Parquet file") from error
    if not is_workbook(path):
        is_large = path.is_file() and checked_size(path, limits.TABLE_MEGABYTES) > LARGE_BYTES
        cells = regular_grid(path, encoding, lang, names_columns) if is_large else None
        if cells is None:
            grid = _grid(list(delimited_rows(path, encoding, lang, names_columns)), path)
        else:
            grid = _Grid(cells, range(1, cells.height + 1), [cells.width] * cells.height)
        return _table(grid, str(path), word_column, is_header)
    sheets = workbook_rows(path)
    chosen = [name for name in sheets if sheet is None or name_key(name) == name_key(sheet)]
    tables = {
        name: _table(_grid(sheets[name], path), f"{path}, sheet {name!r}", word_column, is_header)
        for name in chosen
    }
    usable = [
        name
        for name, table in tables.items()
        if (is_header(table.cells.columns) if is_header else table.numeric and table.textual)
    ] or chosen
    if len(usable) > 1 and not is_header:  # a page of notes may hold a few numbers too
        tallest = max(tables[name].cells.height for name in usable)
        usable = [name for name in usable if tables[name].cells.height > min(20, tallest / 10)]
    if len(usable) != 1:
        names = ", ".join(map(repr, usable or sheets))
        raise LexageError(
            f"{path}: " + (f"choose a --sheet from: {names}" if names else "is empty")
        )
    return tables[usable[0]]


def frame_table(frame: pl.DataFrame, place: str) -> Table:
    flat = frame.select(~cs.nested() & ~cs.binary())
    if flat.is_empty():
        raise LexageError(f"{place}: is empty")
    cells = flat.select(pl.all().cast(pl.String).fill_null("").str.strip_chars())
    lines = pl.int_range(1, cells.height + 1, eager=True)
    return Table(place, cells, lines, *column_kinds(cells), overflow=lines < 0)


@dataclass(frozen=True)
class _Grid:
    """Rows padded to one width, with each one's line in the file and its own width."""

    cells: pl.DataFrame
    lines: Sequence[int]
    widths: Sequence[int]


def _grid(rows: Sequence[Row], path: Path) -> _Grid:
    widths = [len(cells) for _, cells in rows]
    width = max(widths, default=0)
    if width > limits.TABLE_COLUMNS:
        raise too_wide(path, rows[widths.index(width)][0], limits.TABLE_COLUMNS)
    if width * len(rows) - sum(widths) > max(limits.PADDING_CELLS, sum(widths)):
        raise LexageError(
            f"{path}, line {rows[widths.index(width)][0]}: has {width:,} cells, far more than the "
            "other rows; delete the stray ones"
        )
    padded = (cells + [""] * (width - len(cells)) for _, cells in rows)
    columns = {str(i): column for i, column in enumerate(zip(*padded, strict=True))}
    return _Grid(pl.DataFrame(columns), [line for line, _ in rows], widths)


def _table(whole: _Grid, place: str, word_column: str | None, is_header: IsHeader | None) -> Table:
    grid = whole.cells.select(pl.all().str.strip_chars())
    filled = grid.select(pl.any_horizontal(pl.all() != "")).to_series() if grid.width else None
    if filled is None or not filled.any():
        raise LexageError(f"{place}: is empty")
    grid, kept = grid.filter(filled), filled.arg_true()

    header = (is_header and _known_header(grid, is_header)) or _header_rows(grid, word_column)
    names = _column_names([grid.row(i) for i in header], grid.width)
    start = header[-1] + 1 if header else 0
    named = whole.widths[kept[header[-1]]] if header else grid.width
    overflow = grid[start:].select(
        pl.any_horizontal(
            pl.first().is_null(), *(pl.nth(i) != "" for i in range(named, grid.width))
        )
    )
    cells = grid[start:].rename(dict(zip(grid.columns, names, strict=True)))[:, :named]
    lines = pl.Series(whole.lines, dtype=pl.Int64).gather(kept[start:])
    blank_rows = len(filled) - len(kept)
    return Table(place, cells, lines, *column_kinds(cells), overflow.to_series(), blank_rows)


def column_kinds(cells: pl.DataFrame) -> tuple[list[str], list[str]]:
    """The columns that hold mostly numbers, and those that hold mostly other text."""
    given = (column.filter(column != "") for column in cells)
    sample = pl.concat(
        column.gather_every(len(column) // SAMPLE_CELLS + 1)
        .to_frame("cell")
        .with_columns(name=pl.lit(column.name))
        for column in given
    )
    shares = (
        sample.filter(~is_missing(pl.col("cell")))
        .group_by("name", maintain_order=True)
        .agg(numeric=is_number(pl.col("cell")).mean() >= 0.5)
    )
    numeric, textual = (shares.filter(numeric=kind)["name"].to_list() for kind in (True, False))
    return numeric, textual


def _names_words(cells: Sequence[str], word_column: str | None) -> bool:
    return not {*WORD_NAMES, name_key(word_column or "word")}.isdisjoint(map(name_key, cells))


def _numbers_raters(row: Sequence[str]) -> bool:
    """`word, 1, 2, 3`: a header, though it reads like a row of data."""
    numbers = [int(cell) for cell in row[1:] if cell.isdecimal()]
    is_rising = len(numbers) == len(row) - 1 > 2 and numbers == sorted(set(numbers))
    return is_rising and name_key(row[0]) in ["", *WORD_NAMES]


def _known_header(grid: pl.DataFrame, is_header: IsHeader) -> list[int]:
    """A title may have a column's name in it too, but has fewer cells."""
    rows = enumerate(grid.head(HEADER_WITHIN).iter_rows())
    filled = {i: sum(map(bool, row)) for i, row in rows if is_header(list(row))}
    return [i for i in filled if 3 * filled[i] > 2 * max(filled.values())][:1]


def _header_rows(grid: pl.DataFrame, word_column: str | None) -> list[int]:
    """No row, one, or two where a row of groups (`AoA`) stands over a row of parts (`M`, `SD`)."""
    numeric, textual = column_kinds(grid)
    top = grid.head(HEADER_WITHIN)
    rows = top.rows()
    has_number = has_label = [False] * len(rows)
    if numeric:
        number = is_number(pl.col(numeric))
        label = ~number & ~is_missing(pl.col(numeric))
        flags = top.select(number=pl.any_horizontal(number), label=pl.any_horizontal(label))
        has_number, has_label = (column.to_list() for column in flags)
    filled = [sum(map(bool, row)) for row in rows]
    if _numbers_raters(rows[0]):
        return [0]
    labels = [i for i in range(len(rows)) if has_label[i] and filled[i] > 1]

    could_name = labels if numeric else [i for i, n in enumerate(filled) if n == max(filled)][:1]
    naming = [i for i in could_name if _names_words(rows[i], word_column)]
    data_start = next((i for i in range(len(rows)) if all(has_number[i : i + 3])), len(rows))
    above_data = [i for i in labels if i <= data_start]
    if not naming and not above_data:
        return [] if numeric or grid.width == 1 else [0]
    at = naming[0] if naming else max(above_data, key=lambda i: (filled[i], not has_number[i], i))

    def names_no_text_column(i: int) -> bool:
        return not any(top[i, column] for column in textual)

    continues = at + 1 < len(rows) and has_label[at + 1] and not has_number[at + 1]
    if continues and names_no_text_column(at + 1):
        return [at, at + 1]
    repeats_names = len(set(filter(None, rows[at]))) < filled[at]
    if at - 1 in labels and (repeats_names or names_no_text_column(at)):
        return [at - 1, at]
    return [at]


def _column_names(header: list[tuple[str, ...]], width: int) -> list[str]:
    names: list[str] = []
    group = ""
    for i in range(width):
        parts = [row[i] for row in header]
        if len(parts) == 2:
            group = parts[0] or (
                group if parts[1] else ""
            )  # a merged cell is blank after its start
            parts[0] = group
        name = " ".join(" ".join(parts).split()).lstrip("^") or f"column {i + 1}"
        names.append(f"{name} (column {i + 1})" if name in names else name)
    return names
