"""Lists of words: one to a line, or a table's word column."""

from pathlib import Path

from lexage.files.columns import choose_word_column
from lexage.files.decoding import format_suffix, open_text, rereadable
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
        with open_text(path, None, lang) as text:
            return text.read().replace("\\n", "\n").splitlines()  # as JSON writes a line's end
    cells = read_table(path, lang=lang).cells
    return [*cells.columns, *(cell for column in cells for cell in column.unique())]


def _words(path: Path, word_column: str | None, encoding: str | None, lang: str) -> list[str]:
    if not (word_column or is_workbook(path) or format_suffix(path) in TABLES):
        with open_text(path, encoding, lang) as text:
            lines = text.read().lstrip("\ufeff").splitlines()
        if sum("\t" in line.strip() for line in lines) <= len(lines) / 2:
            return [word for line in lines if (word := line.strip())]
    table = read_table(path, encoding=encoding, lang=lang, word_column=word_column)
    column = choose_word_column(table.cells, table.textual, table.place, word_column, lang)
    return [word for word in table.cells[column].to_list() if word]
