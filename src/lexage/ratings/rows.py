"""Telling a table's ratings from its notes, totals, gaps and codes."""

import numpy as np
import polars as pl

from lexage.errors import LexageError
from lexage.files.columns import name_key
from lexage.files.numbers import is_missing, parse_numbers
from lexage.files.tables import Table
from lexage.language.normalise import normalise
from lexage.ratings.units import Scale

SENSE = r"\s*\([^()]*\)$"
NOTE = r"^#|:(?:\s|$)|^(?:\S+\s+){6}"
SUMMARY_WORDS = ["total", "totals", "grand total", "sum", "mean", "average"]
MISSING_CODES = [sign * code for sign in (1, -1) for code in (9, 99, 999, 9999)]


def judged_rows(
    table: Table,
    words: str,
    values: str,
    decimal: str | None,
    dont_know: list[str],
    scale: Scale | None,
) -> pl.DataFrame:
    """`word`, `sense`, `rating`, `line`, `bound`, `is_dont_know`, and any `problem`."""
    cells = table.cells[values]
    rows = pl.DataFrame({"cell": cells, "line": table.lines, "overflow": table.overflow})
    rows = rows.with_columns(bound=_bounds(table))
    entry = normalise(pl.lit(table.cells[words]))
    rows = rows.with_row_index().with_columns(
        word=entry.str.replace(rf"(.){SENSE}", "${1}"),
        sense=entry.str.extract(rf".({SENSE})").str.strip_chars().fill_null(""),
        rating=parse_numbers(cells, f"{table.place}, column {values!r}", decimal),
    )
    word, rating, cell = pl.col("word"), pl.col("rating"), pl.col("cell")
    is_note = word.str.contains(NOTE)
    given = pl.Series(dont_know, dtype=pl.String).str.to_lowercase()
    is_given = cell.str.to_lowercase().is_in(given.implode())
    is_given |= rating.is_in(given.cast(pl.Float64, strict=False).implode()).fill_null(False)

    def refuse(is_faulty: pl.Expr, fault: str) -> None:
        for row in rows.filter(is_faulty & (word != "") & ~is_note).head(1).iter_rows(named=True):
            raise LexageError(f"{table.place}, line {row['line']}: " + fault.format(**row))

    is_garbled = rating.is_null() & cell.str.contains(r"\d") & ~is_missing(cell) & (cell != values)
    refuse(pl.col("overflow"), "more cells than the header has names; is a decimal comma unquoted?")
    refuse(is_garbled & ~is_given, "{cell!r} is not a number; correct it, or leave the cell empty")

    rows = rows.with_columns(
        problem=pl.when(word == "")
        .then(pl.lit("with no word"))
        .when(is_note)
        .then(pl.lit("of notes"))
        .when(pl.col("bound").is_not_null())
        .then(pl.format("known only to be {} the range observed", "bound"))
        .when(is_given)
        .then(pl.format("coded {} for don't know", cell))
        .when(rating.is_null())
        .then(pl.lit("with no rating"))
    )
    usable = rows.filter(pl.col("problem").is_null())
    is_summary = pl.col("index").is_in(summary_rows(usable))
    is_code = rating.is_in(_missing_codes(usable.filter(~is_summary)["rating"])).fill_null(False)
    # A blank was not asked. A mark such as x or ? is an answer.
    is_mark = rating.is_null() & (cell != values) & (~is_missing(cell) | (cell == "?"))
    is_dont_know = (is_given | is_code | is_mark) & (word != "") & ~is_note
    rows = rows.with_columns(
        problem=pl.coalesce(
            "problem",
            pl.when(is_summary).then(pl.lit("summing up the others")),
            pl.when(is_code).then(pl.format("coded {} for missing", cell)),
        ),
        is_dont_know=is_dont_know,
        rating=pl.when(~is_dont_know).then(rating),
    )
    if scale:
        refuse(
            pl.col("problem").is_null() & ~rating.is_between(*scale),
            f"{{cell}} is outside --scale {scale[0]:g} {scale[1]:g}; if it is a code, give it "
            "as --dont-know",
        )
    return rows


def _bounds(table: Table) -> pl.Expr:
    """What a `bound` column says, as in the ages that `lexage cdi aoa` writes."""
    for name in table.cells.columns:
        if name_key(name) == "bound":
            side = pl.col(name).str.to_lowercase()
            return pl.lit(
                table.cells.select(pl.when(side.is_in(["below", "above"])).then(side))[name]
            )
    return pl.lit(None, pl.String)


def summary_rows(rows: pl.DataFrame) -> list[int]:
    """The closing `Total` or `Mean` rows. Those are words too, so the number has to agree."""
    end = rows.height
    while end > 2 and rows["word"][end - 1] in SUMMARY_WORDS:
        end -= 1
    above = rows["rating"][:end].to_numpy()
    return [
        index
        for index, rating in rows[end:].select("index", "rating").iter_rows()
        if np.isclose(rating, [above.sum(), above.mean()], rtol=0.002).any()
    ]


def _missing_codes(ratings: pl.Series) -> list[float]:
    """Codes such as -99 or 999 that lie well outside all the real values."""
    real = ratings.filter(~ratings.is_in(list(map(float, MISSING_CODES)))).to_numpy()
    if len(real) < 10:
        return []
    low, high = real.min(), real.max()
    is_impossible = {code: code < 0 <= low for code in MISSING_CODES}
    return [
        float(code)
        for code in MISSING_CODES
        if is_impossible[code] or (abs(code) > 9 and not 2 * low - high <= code <= 2 * high - low)
    ]
