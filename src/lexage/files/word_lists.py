"""Lists of words: one to a line, or a table's word column."""

from collections.abc import Sequence
from pathlib import Path

import polars as pl

from lexage.errors import LexageError
from lexage.files import limits
from lexage.files.columns import choose_word_column
from lexage.files.decoding import format_suffix, read_text, rereadable
from lexage.files.rows import is_workbook
from lexage.files.saved import PathLike
from lexage.files.tables import read_table

TABLES = (".csv", ".tsv", ".parquet")


def read_words(
    file: PathLike, *, word_column: str | None = None, encoding: str | None = None, lang: str = "en"
) -> list[str]:
    """The words in order, as written. Blank lines and cells are left out. `-` is stdin."""
    with rereadable(Path(file).expanduser()) as path:
        return _words(path, word_column, encoding, lang)


def read_every_cell(file: PathLike, *, lang: str = "en") -> list[str]:
    """All the text in a list, a text, or a table of any layout with its header."""
    path = Path(file).expanduser()
    if not (is_workbook(path) or format_suffix(path) in TABLES):
        text = read_text(path, None, lang)
        return text.replace("\\n", "\n").splitlines()  # as JSON writes a line's end
    cells = read_table(path, lang=lang).cells
    return [*cells.columns, *(cell for column in cells for cell in column.unique())]


def _words(path: Path, word_column: str | None, encoding: str | None, lang: str) -> list[str]:
    if not (word_column or is_workbook(path) or format_suffix(path) in TABLES):
        lines = read_text(path, encoding, lang).splitlines()
        if sum("\t" in line.strip() for line in lines) <= len(lines) / 2:
            return _checked(path, range(1, len(lines) + 1), [line.strip() for line in lines])
    table = read_table(path, encoding=encoding, lang=lang, word_column=word_column)
    column = choose_word_column(table.cells, table.textual, table.place, word_column, lang)
    return _checked(table.place, table.lines, table.cells[column].to_list())


def _checked(place: object, lines: Sequence[int] | pl.Series, words: list[str]) -> list[str]:
    if len(longest := max(words, key=len, default="")) > limits.WORD_CHARACTERS:
        raise LexageError(
            f"{place}, line {lines[words.index(longest)]}: {len(longest):,} characters are too "
            "many for a word; put each word on a line of its own"
        )
    return list(filter(None, words))
