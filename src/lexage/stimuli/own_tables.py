"""The user's tables of words, whose columns are variables too."""

from dataclasses import dataclass
from typing import Any

import polars as pl

from lexage.files.columns import choose_word_column, named_column, split_column, without_options
from lexage.files.frames import as_table, each_table
from lexage.files.numbers import is_missing
from lexage.files.saved import file_digest
from lexage.files.tables import Table, frame_table, read_table
from lexage.language.normalise import normalise
from lexage.progress import counted, log
from lexage.ratings.rows import NOTE, SENSE, judged_rows


@dataclass(frozen=True)
class OwnTable:
    """`name` is its file's stem, which tells apart two tables' columns of one name."""

    name: str
    source: str
    table: Table
    word_column: str
    columns: list[str]

    @property
    def words(self) -> pl.Series:
        entries = normalise(pl.lit(self.table.cells[self.word_column]))
        return pl.select(word=entries.str.replace(rf"(.){SENSE}", "${1}")).to_series()

    def _decimal(self, column: str) -> str | None:
        """Beside another column's 4,5, a count of 1.200 is over a thousand."""
        cells = self.table.cells
        has_commas = any(
            cells[name].str.contains(r"^-?\d+,\d\d?$").any() for name in self.table.numeric
        )
        is_grouped = (
            cells[column].str.contains(r"^[^.]*$|^-?[1-9]\d{0,2}(?:\.\d{3})+(?:,\d+)?$").all()
        )
        return "," if has_commas and is_grouped else None

    def values(self, column: str) -> pl.DataFrame:
        """`word` and `value`. A word's rows are averaged; categories that disagree are unknown."""
        value = pl.col("value")
        if column in self.table.numeric:
            rows = judged_rows(
                self.table, self.word_column, column, self._decimal(column), [], None
            )
            rows = rows.filter(pl.col("problem").is_null()).select("word", value="rating")
            merged = rows.group_by("word").agg(value.mean().round(9))
            if (merged["value"] % 1 == 0).all():
                merged = merged.with_columns(value.cast(pl.Int64, strict=False))
        else:
            rows = pl.DataFrame({"word": self.words, "value": self.table.cells[column]})
            rows = rows.filter(~is_missing(value), ~pl.col("word").str.contains(NOTE))
            agreed = pl.when(normalise(value).n_unique() == 1).then(value.first())
            merged = rows.group_by("word").agg(agreed)
        if repeats := rows.height - merged.height:
            log.warning(
                "%s: merged %s of %r into the same word's",
                self.table.place,
                counted(repeats, "row"),
                column,
            )
        return merged


def read_own_tables(given: Any, lang: str) -> list[OwnTable]:
    sources = [] if given is None else each_table(given)
    return [_read(source, number, lang) for number, source in enumerate(sources, 1)]


def _read(source: Any, number: int, lang: str) -> OwnTable:
    name, wanted = f"table{number}", None
    if (frame := as_table(source)) is not None:
        table, origin = frame_table(frame, name), "a table of your own"
    else:
        path, wanted = split_column(source)
        with without_options():
            table, name = read_table(path, lang=lang), path.name.partition(".")[0]
        origin = f"{path.name} (SHA-256 {file_digest(path)})"
    with without_options():
        words = choose_word_column(table.cells, table.textual, table.place, None, lang)
    columns = [column for column in table.cells.columns if column != words]
    if wanted is not None:
        columns = [named_column(wanted, columns, table.place, "the column")]
    return OwnTable(name, origin, table, words, columns)
