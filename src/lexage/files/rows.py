"""The cells of a delimited file or a workbook, as text. No cell is interpreted here."""

import csv
import io
import re
import zlib
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from itertools import chain, islice
from pathlib import Path
from zipfile import BadZipFile

import polars as pl

from lexage.errors import LexageError
from lexage.files import limits
from lexage.files.archives import check_sheet_sizes, read_archive
from lexage.files.decoding import format_suffix, open_text

WORKBOOKS = (".xlsx", ".xlsm", ".xlsb", ".xls", ".ods")
# On a tie the comma loses, since in `dog;3,5` it is a decimal mark.
DELIMITERS = "\t;|,"
SAMPLE_LINES = 200
HEADER_WITHIN = 50  # rows

Row = tuple[int, list[str]]  # the line number, and the cells
IsHeader = Callable[[list[str]], bool]

csv.field_size_limit(2**31 - 1)  # a cell may hold a whole book


def is_workbook(path: Path) -> bool:
    return format_suffix(path) in WORKBOOKS


def workbook_rows(path: Path) -> dict[str, list[Row]]:
    """The rows of each sheet that has any."""
    import fastexcel

    try:
        content = read_archive(path, limits.WORKBOOK_MEGABYTES)
        check_sheet_sizes(content, path)
        book = fastexcel.read_excel(content)
        sheets = {
            name: book.load_sheet(name, header_row=None, skip_rows=0, dtypes="string").to_polars()
            for name in book.sheet_names
        }
    except (fastexcel.FastExcelError, BadZipFile, zlib.error, EOFError, RuntimeError) as error:
        raise LexageError(f"{path}: not a readable workbook; save it again, or as CSV") from error
    return {
        name: [(line, list(cells)) for line, cells in enumerate(sheet.fill_null("").rows(), 1)]
        for name, sheet in sheets.items()
        if sheet.height
    }


def sheets_with_header(sheets: Iterable[list[Row]], is_header: IsHeader) -> list[list[Row]]:
    return [rows for rows in sheets if any(is_header(cells) for _, cells in rows[:HEADER_WITHIN])]


def take_header(
    rows: Iterator[Row], is_header: IsHeader, refusal: Callable[[list[str]], LexageError]
) -> list[str] | None:
    """Use up `rows` as far as the header. Without one, the first is refused, if there is any."""
    first = None
    for cells in islice((c for _, c in rows if any(map(str.strip, c))), HEADER_WITHIN + 1):
        if is_header(cells):
            return cells
        first = first or cells
    if first:
        raise refusal(first)
    return None


def delimited_rows(
    path: Path, encoding: str | None, lang: str, is_header: IsHeader
) -> Iterator[Row]:
    """Stream the rows. `is_header` may recognise the row of names, which shows the delimiter."""
    with open_text(path, encoding, lang) as text:
        sample = _sample(text, path)
        sample[:1] = [line.removeprefix("\ufeff") for line in sample[:1]]
        delimiter = _header_delimiter(sample, is_header) or _steadiest_delimiter(sample)
        lines: Iterable[str] = chain(sample, text)
        if delimiter == " ":
            lines = (line.strip() for line in lines)
        yield from _split(lines, delimiter, path)


def regular_grid(
    path: Path, encoding: str | None, lang: str, is_header: IsHeader
) -> pl.DataFrame | None:
    """What `delimited_rows` would give, many times faster, if each line is one well-quoted row."""
    with open_text(path, encoding, lang) as text:
        sample = _sample(text, path)
        content = ("".join(sample) + text.read()).removeprefix("\ufeff").encode()
    delimiter = _header_delimiter(sample, is_header) or _steadiest_delimiter(sample)
    if delimiter == " ":
        return None
    mark = re.escape(delimiter)
    cell = f'(?:[^"{mark}]*|"(?:[^"]|"")*")'
    try:
        lines = pl.read_lines(content).to_series()
        width = sample[0].count(delimiter) + 1  # at most; Polars pads every row to the first
        padding = width * len(lines) - len(content)
        if width > limits.TABLE_COLUMNS or padding > limits.PADDING_CELLS:
            return None
        if not lines.str.contains(f"^{cell}(?:{mark}{cell})*$").all():
            return None
        grid = pl.read_csv(content, has_header=False, separator=delimiter, infer_schema=False)
    except pl.exceptions.PolarsError:
        return None
    return grid.fill_null("") if grid.height == len(lines) else None


def _sample(text: Iterable[str], path: Path) -> list[str]:
    sample = list(islice(text, SAMPLE_LINES))
    for number, line in enumerate(sample, 1):
        if len(line) > limits.ROW_CELLS and max(map(line.count, DELIMITERS)) > limits.ROW_CELLS:
            raise too_wide(path, number, limits.ROW_CELLS)
    return sample


def too_wide(place: object, line: int, most: int) -> LexageError:
    return LexageError(
        f"{place}, line {line}: has over {most:,} cells; put each row on a line of its own"
    )


def _header_delimiter(sample: list[str], is_header: IsHeader) -> str | None:
    for line in sample[:HEADER_WITHIN]:
        splits = {mark: next(csv.reader([line], delimiter=mark)) for mark in DELIMITERS}
        if widths := {mark: len(cells) for mark, cells in splits.items() if is_header(cells)}:
            return max(widths, key=widths.__getitem__)
    return None


def _steadiest_delimiter(sample: list[str]) -> str:
    """The delimiter that cuts the most rows into one number of cells."""

    def agreeing_rows(delimiter: str) -> int:
        rows = csv.reader(sample, delimiter=delimiter, skipinitialspace=True)
        widths = Counter(len(row) for row in rows if any(row))
        width, count = widths.most_common(1)[0] if widths else (0, 0)
        return count if width > 1 else 0

    best = max(DELIMITERS, key=agreeing_rows)
    # Spaces part cells only beside numbers: `ice cream` is one cell.
    has_number = sum(bool(re.search(r"\S +-?[\d.]+\s*$|^ *\d+ \S+\s*$", line)) for line in sample)
    return " " if not agreeing_rows(best) and 2 * has_number > len(sample) else best


def _split(lines: Iterable[str], delimiter: str, path: Path) -> Iterator[Row]:
    record: list[str] = []
    width = size = 0

    def never_closed() -> LexageError:
        return LexageError(
            f"{path}, line {line}: a quotation mark is never closed; close or remove it"
        )

    def remembered() -> Iterator[str]:
        nonlocal size
        for text in lines:
            size = size + len(text) if record else 0
            if size > limits.LINE_MEGABYTES << 20:
                raise never_closed()
            record.append(text)
            yield text

    def are_rows() -> bool:
        """Plain TSV has no quoting, so speech that opens on one row may close on another."""
        widths = {text.count("\t") + 1 for text in record if text.strip()}
        return delimiter == "\t" and min(widths) > 1 and widths == {width or max(widths)}

    # Strict, since a quotation mark left open would silently swallow the rows after it.
    reader = csv.reader(remembered(), delimiter=delimiter, skipinitialspace=True, strict=True)
    while True:
        line = reader.line_num + 1
        record.clear()
        try:
            cells = next(reader, None)
        except csv.Error as error:
            if len(record) > 1 and not are_rows():
                raise never_closed() from error
            # The marks opened and closed on one line, so they are part of the text.
            cells = next(csv.reader(io.StringIO(record[0]), delimiter=delimiter))
        if cells is None:
            return
        if len(record) > 1 and are_rows():
            yield from ((line + i, text.rstrip("\n").split("\t")) for i, text in enumerate(record))
        else:
            width = max(width, len(cells))
            yield line, cells
