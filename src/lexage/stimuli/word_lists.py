"""The lists of words that a design gives: in files, in frames, or written out."""

import re
from os import PathLike as OsPath
from pathlib import Path
from typing import Any

import polars as pl

from lexage.errors import LexageError
from lexage.files.columns import choose_word_column, without_options
from lexage.files.frames import as_frame
from lexage.files.rows import is_workbook, workbook_rows
from lexage.files.tables import Table, frame_table, read_table
from lexage.ratings.ratings import listed_words

LONG_SHEET = "long"
_FILE_NAME = re.compile(r".+\.(?:txt|csv|tsv|xlsx?|ods|parquet)(?:\.\w{2,3})?", re.IGNORECASE)


def is_file_name(text: str) -> bool:
    return bool(_FILE_NAME.fullmatch(text))


def word_list(given: Any, lang: str) -> pl.Series:
    """Distinct and normalised, in their order. A list may mix words with files and frames."""
    is_one = isinstance(given, str | OsPath) or as_frame(given) is not None
    parts = [] if given is None else [given] if is_one else list(given)
    words = []
    for part in parts:
        if isinstance(part, str) and not is_one and not is_file_name(part):
            words.append(part)
        elif isinstance(part, str | OsPath) or as_frame(part) is not None:
            words += _read(part, lang)
        elif part is not None and part == part:  # pandas marks a gap with NaN
            raise LexageError(f"a list of words cannot hold {part!r:.40}")
    listed = listed_words(words, lang)
    return listed.filter(listed != "").unique(maintain_order=True)


def _read(source: Any, lang: str) -> list[str]:
    with without_options():
        if (frame := as_frame(source)) is not None:
            return _words(frame_table(frame, "a list of words"), lang)
        path = Path(source).expanduser()
        if is_workbook(path) and LONG_SHEET in workbook_rows(path):  # an earlier study's stimuli
            return _words(read_table(path, sheet=LONG_SHEET), lang)
        return listed_words(path, lang).to_list()


def _words(table: Table, lang: str) -> list[str]:
    return table.cells[
        choose_word_column(table.cells, table.textual, table.place, None, lang)
    ].to_list()
