"""Reading a table with named columns, such as a task's: their roles, and the usable rows."""

import re
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import polars as pl

from lexage.errors import LexageError
from lexage.files.columns import listed, name_key, named_column
from lexage.files.decoding import rereadable
from lexage.files.frames import as_table
from lexage.files.numbers import is_missing, parse_numbers
from lexage.files.saved import PathLike
from lexage.files.tables import Table, frame_table, read_table
from lexage.language.normalise import normalise
from lexage.progress import counted, log

# A file, a Polars or pandas frame, or a list of rows as dicts.
TableLike = PathLike | pl.DataFrame | Sequence[Mapping[str, Any]]


def filled_down(cells: pl.Series) -> pl.Series:
    """A cue or source that is written only once, as in merged cells, holds for the rows below."""
    given = cells.replace("", None)
    return cells if given.drop_nulls().is_duplicated().any() else given.forward_fill().fill_null("")


@dataclass(frozen=True)
class Sheet:
    """A task's table. `roles` has the columns that have been given a part so far."""

    table: Table
    decimal: str | None = None
    roles: dict[str, str] = field(default_factory=dict)

    @classmethod
    def read(
        cls,
        task: TableLike,
        lang: str,
        heading: str,
        *,
        sheet: str | None = None,
        encoding: str | None = None,
        decimal: str | None = None,
    ) -> Sheet:
        """`heading` is a likely name of a column, which helps to tell the header from titles."""
        if (frame := as_table(task)) is not None:
            return cls(frame_table(frame, "the table"), decimal)
        with rereadable(Path(str(task)).expanduser()) as path:
            table = read_table(path, sheet=sheet, encoding=encoding, lang=lang, word_column=heading)
        if table.cells.is_empty():
            raise LexageError(f"{table.place}: has no rows under its header")
        read = cls(table, decimal)
        read.refuse(table.overflow, "more cells than the header has names; quote text with commas")
        # Files that were joined end to end repeat their header.
        is_header = table.cells.select(
            pl.all_horizontal(pl.col(n) == n for n in table.cells.columns[:2])
        )
        return cls(table.rows_where(~is_header.to_series()), decimal)

    def matching(self, pattern: str) -> list[str]:
        """The columns without a role whose whole names match, ignoring case and punctuation."""
        free = (name for name in self.table.cells.columns if name not in self.roles.values())
        return [name for name in free if re.fullmatch(pattern, name_key(name))]

    def choose(
        self,
        role: str,
        given: str | None,
        option: str,
        patterns: Sequence[str],
        among: Collection[str] | None = None,
    ) -> str:
        """The `given` column, or the only one to match the first pattern that any matches."""
        place, columns = self.table.place, self.table.cells.columns
        if given is not None:
            found = [named_column(given, columns, place, option)]
        else:
            matches = (
                [n for n in self.matching(p) if among is None or n in among] for p in patterns
            )
            found = next(filter(None, matches), [])
        if len(found) != 1:
            raise LexageError(
                f"{place}: which column holds the {role}? Name it {role}, or give {option}: "
                + listed(found or columns)
            )
        self.roles[role] = found[0]
        return found[0]

    def words(self, role: str) -> pl.Series:
        """Normalised, so that `Dog.` and `dog` are one cue."""
        cells = self.table.cells[self.roles[role]]
        cells = filled_down(cells) if role == next(iter(self.roles)) else cells
        bare = normalise(pl.lit(cells)).str.replace(r'^["“]?(\w.*?)[ .,;:!?"”]*$', "${1}")
        return pl.select(bare).to_series()

    def numbers(self, column: str) -> pl.Series:
        """Null where a cell is blank."""
        cells = self.table.cells[column]
        numbers = parse_numbers(cells, f"{self.table.place}, column {column!r}", self.decimal)
        is_garbled = numbers.is_null() & ~pl.select(is_missing(pl.lit(cells))).to_series()
        for cell in cells.filter(is_garbled).head(1):
            self.refuse(
                is_garbled, f"{cell!r} is not a number; correct it, or leave the cell empty"
            )
        return numbers

    def refuse(self, is_faulty: pl.Series, fault: str) -> None:
        for line in self.table.lines.filter(is_faulty).head(1):
            raise LexageError(f"{self.table.place}, line {line}: {fault}")

    def usable(self, rows: pl.DataFrame, *needed: str) -> pl.DataFrame:
        """The rows that have all the `needed` cells. Notes and totals lack some."""
        is_filled = pl.all_horizontal(pl.col(needed).cast(pl.String).fill_null("") != "")
        kept, place = rows.filter(is_filled), self.table.place
        if self.roles:
            log.info("%s", ", ".join(f"{role} is {name!r}" for role, name in self.roles.items()))
        if kept.is_empty():
            raise LexageError(f"{place}: no row has all of {', '.join(needed)}")
        if dropped := rows.height - kept.height:
            log.warning(
                "%s: left out %s with no %s", place, counted(dropped, "row"), " or ".join(needed)
            )
        return kept

    def counted_pairs(self) -> pl.DataFrame:
        """The three roles, which are two words and a count, with the rows of one pair added up."""
        first, second, count = self.roles
        counts = self.numbers(self.roles[count])
        self.refuse(counts < 0, f"a {count} cannot be negative; if it is a code, empty the cell")
        words = pl.DataFrame({role: self.words(role) for role in (first, second)})
        rows = self.usable(words.with_columns(counts.replace(0, None).alias(count)), *self.roles)
        pairs = rows.group_by(first, second, maintain_order=True).sum()
        if repeats := rows.height - pairs.height:
            log.warning(
                "%s: added %s to the same pair's", self.table.place, counted(repeats, "row")
            )
        return pairs
