"""Sheets that give each child's score, and not the words."""

import polars as pl

from lexage.cdi.checklists import COMPREHENSION
from lexage.cdi.choices import Choices
from lexage.cdi.codes import no_comprehension
from lexage.cdi.sheets import columns_for
from lexage.errors import LexageError
from lexage.files.columns import listed, named_column
from lexage.files.numbers import is_missing, parse_numbers
from lexage.files.tables import Table


def read_totals(table: Table, visits: pl.DataFrame, choices: Choices) -> pl.DataFrame:
    """The visits with their `total`, and the problems of those whose score is no score."""
    name = _score_column(table, choices)
    cells = pl.lit(table.cells[name])
    place = f"{table.place}, column {name!r}"
    # A score is whole, so the decimal mark matters only after it.
    whole = table.cells[name].str.replace(r"[.,]0{1,2}$", "")
    total = pl.lit(parse_numbers(whole, place, choices.decimal or "."))
    # For forms that ask only about saying, Wordbank copies production into this column.
    is_copy = pl.col("form").str.contains("(?i)^WS") & (choices.measure == COMPREHENSION)
    problem = (
        pl.when(is_copy).then(pl.format("no comprehension: {} does not ask", "form"))
        .when(is_missing(cells)).then(pl.lit("no score"))
        .when(total.is_null() | cells.str.contains("%"))
        .then(pl.format("unreadable score: {}", cells))
        .when((total < 0) | (total != total.round()) | (total > 1e6))
        .then(pl.format("impossible score: {}", cells))
    )  # fmt: skip
    return visits.with_columns(
        pl.coalesce("problem", problem),
        total=pl.when(problem.is_null()).then(total).cast(pl.Int64, strict=False),
    )


def _score_column(table: Table, choices: Choices) -> str:
    columns = table.cells.columns
    if choices.score_column is not None:
        return named_column(choices.score_column, columns, table.place, "--score-column")
    found = columns_for(choices.measure, columns)
    if not found and choices.measure == COMPREHENSION and columns_for("production", columns):
        raise no_comprehension(table.place)
    if not found and columns_for(COMPREHENSION, columns):
        raise LexageError(f"{table.place}: has only comprehension; give --measure comprehension")
    if len(found := found or columns_for("score", columns)) == 1:
        return found[0]
    raise LexageError(
        f"{table.place}: found no columns of ticks, so which column holds the score? "
        f"Give --score-column, or --words FIRST:LAST: {listed(found or columns[:30])}"
    )
