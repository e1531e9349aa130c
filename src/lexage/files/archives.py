"""Measuring what a Word file, an EPUB or a workbook would unpack to, before it is unpacked."""

import io
from pathlib import Path
from typing import IO
from zipfile import ZipFile

import polars as pl

from lexage.errors import LexageError
from lexage.files import limits
from lexage.files.decoding import read_bytes, too_large

# A cell that is only formatted has no element inside it, and takes no room.
_FILLED_CELL = r"""<(?:\w+:)?c\s[^>]*?\br=["'][A-Z]{1,3}[0-9]{1,9}["'](?:[^>]*[^/>])?>\s*<[^/]"""


def read_archive(path: Path, megabytes: int) -> bytes:
    """The content, whether or not it is a ZIP archive."""
    content = read_bytes(path, megabytes)
    if sum(part.file_size for part in _opened(content).filelist) > megabytes << 20:
        raise too_large(path, "unpacks to", megabytes)
    return content


def check_sheet_sizes(content: bytes, path: Path) -> None:
    """A sheet is loaded as a rectangle, so one far-off cell can ask for hundreds of gigabytes."""
    archive = _opened(content)
    for name in archive.namelist():
        if "worksheets/" in name and name.endswith(".xml"):
            with archive.open(name) as sheet:
                letters, rows = _far_corner(sheet)
            columns = sum((ord(c) - 64) * 26**place for place, c in enumerate(reversed(letters)))
            if columns * rows > limits.SHEET_CELLS:
                raise LexageError(
                    f"{path}, {Path(name).stem}: its cells reach column {letters} and row {rows}, "
                    f"which makes over {limits.SHEET_CELLS:,}; delete any stray cell out there, "
                    "or save the table as CSV"
                )


def _opened(content: bytes) -> ZipFile:
    return ZipFile(io.BytesIO(content)) if content.startswith(b"PK") else ZipFile(io.BytesIO(), "w")


def _far_corner(sheet: IO[bytes]) -> tuple[str, int]:
    columns, rows, before = {""}, 0, b""
    while block := sheet.read(1 << 22):
        text = pl.Series([(before + block).decode("latin-1")])
        cells = text.str.extract_all(_FILLED_CELL).explode(empty_as_null=False)
        letters, numbers = cells.str.extract_groups(r"\br=.([A-Z]+)([0-9]+)").struct.unnest()
        columns.update(letters.unique())
        rows = int(numbers.cast(pl.Int64).to_numpy().max(initial=rows))
        before = block[-1000:]  # a cell may lie across two blocks
    return max(columns, key=lambda letters: (len(letters), letters)), rows
