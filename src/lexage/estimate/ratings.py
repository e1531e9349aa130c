"""Human ratings, from a file or a frame to one number per normalised word."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from os import PathLike as OsPath
from pathlib import Path
from typing import Any

import numpy as np
import polars as pl

from lexage.errors import LexageError
from lexage.files.columns import choose_value_column, choose_word_column
from lexage.files.frames import as_frame
from lexage.files.numbers import is_missing, parse_numbers
from lexage.files.saved import PathLike, file_digest
from lexage.files.tables import Table, frame_table, read_table
from lexage.language.normalise import normalise
from lexage.progress import counted

SENSE = r"\s*\([^()]*\)$"
NOTE = r"^#|:(?:\s|$)|^(?:\S+\s+){6}"
SUMMARY_WORDS = ["total", "totals", "grand total", "sum", "mean", "average"]
MISSING_CODES = [sign * code for sign in (1, -1) for code in (9, 99, 999, 9999)]


@dataclass(frozen=True)
class Ratings:
    """`table` has `word` and `rating`, one row per word. `report` says what became of the rows."""

    table: pl.DataFrame
    report: str
    provenance: dict[str, Any]


# A file, a Polars or pandas frame, a dict from word to rating, or (word, rating) pairs.
RatingsLike = Ratings | PathLike | pl.DataFrame | Mapping[str, float] | Iterable[tuple[str, float]]


def read_ratings(
    source: RatingsLike,
    *,
    word_column: str | None = None,
    value_column: str | None = None,
    sheet: str | None = None,
    encoding: str | None = None,
    decimal: str | None = None,
    measure: str = "age",
    lang: str = "en",
) -> Ratings:
    """Rows for one word, whether repeats or senses such as `bank (river)`, are averaged."""
    if isinstance(source, Ratings):
        return source
    provenance: dict[str, Any] = {}
    if isinstance(source, str | OsPath):
        path = Path(source).expanduser()
        table = read_table(path, sheet=sheet, encoding=encoding, lang=lang, word_column=word_column)
        provenance = {"path": path.as_posix(), "sha256": file_digest(path)}
    else:
        table = frame_table(_frame(source), "the ratings")
    if table.cells.is_empty():
        raise LexageError(f"{table.place}: holds no ratings")
    words = choose_word_column(table.cells, table.textual, table.place, word_column, lang)
    numeric = [name for name in table.numeric if name != words]
    values = choose_value_column(table.cells.columns, numeric, table.place, value_column, measure)

    rows = _judged_rows(table, words, values, decimal)
    kept = rows.filter(pl.col("problem").is_null())
    if kept.is_empty():
        raise LexageError(f"{table.place}: column {values!r} holds no numbers")
    merged = (
        kept.sort("word", "rating").group_by("word", maintain_order=True).agg(pl.mean("rating"))
    )

    parts = [f"{counted(merged.height, 'word')} from columns {words!r} and {values!r}"]
    if repeats := kept.height - merged.height:
        parts.append(f"averaged {counted(repeats, 'row')} with others for the same word")
    if table.blank_rows:
        parts.append(f"dropped {counted(table.blank_rows, 'blank row')}")
    dropped = rows.drop_nulls("problem").group_by("problem", maintain_order=True)
    for problem, number, line in dropped.agg(pl.len(), pl.first("line")).iter_rows():
        parts.append(f"dropped {counted(number, 'row')} {problem} (first at line {line})")
    provenance |= {"word_column": words, "value_column": values, "words": merged.height}
    return Ratings(merged, f"{table.place}: {'; '.join(parts)}", provenance)


def _frame(source: Any) -> pl.DataFrame:
    if (frame := as_frame(source)) is not None:
        return frame
    pairs = list(source.items() if hasattr(source, "items") else source)
    columns = {"word": [word for word, _ in pairs], "rating": [rating for _, rating in pairs]}
    return pl.DataFrame(columns, strict=False)


def _judged_rows(table: Table, words: str, values: str, decimal: str | None) -> pl.DataFrame:
    """`word`, `rating`, `line`, and the `problem` of each row that must be dropped."""
    cells = table.cells[values]
    rows = pl.DataFrame({"cell": cells, "line": table.lines, "overflow": table.overflow})
    rows = rows.with_columns(
        word=normalise(pl.lit(table.cells[words])).str.replace(rf"(.){SENSE}", "${1}"),
        rating=parse_numbers(cells, f"{table.place}, column {values!r}", decimal),
    )
    word, rating, cell = pl.col("word"), pl.col("rating"), pl.col("cell")
    is_note = word.str.contains(NOTE)

    is_garbled = rating.is_null() & cell.str.contains(r"\d") & ~is_missing(cell) & (cell != values)
    for is_faulty, fault in [
        (pl.col("overflow"), "more cells than the header has names; is a decimal comma unquoted?"),
        (is_garbled, "{cell!r} is not a number; correct it, or leave the cell empty"),
    ]:
        for row in rows.filter(is_faulty & (word != "") & ~is_note).head(1).iter_rows(named=True):
            raise LexageError(f"{table.place}, line {row['line']}: " + fault.format(**row))

    rows = rows.with_columns(
        problem=pl.when(word == "")
        .then(pl.lit("with no word"))
        .when(is_note)
        .then(pl.lit("of notes"))
        .when(rating.is_null())
        .then(pl.lit("with no rating"))
    )
    usable = rows.filter(pl.col("problem").is_null())
    summaries = _summary_lines(usable)
    codes = _missing_codes(usable.filter(~pl.col("line").is_in(summaries))["rating"])
    return rows.with_columns(
        problem=pl.coalesce(
            "problem",
            pl.when(pl.col("line").is_in(summaries)).then(pl.lit("summing up the others")),
            pl.when(rating.is_in(codes)).then(pl.format("coded {} for missing", cell)),
        )
    )


def _summary_lines(rows: pl.DataFrame) -> list[int]:
    """The closing `Total` or `Mean` rows. Those are words too, so the number has to agree."""
    end = rows.height
    while end > 2 and rows["word"][end - 1] in SUMMARY_WORDS:
        end -= 1
    above = rows["rating"][:end].to_numpy()
    return [
        line
        for line, rating in rows[end:].select("line", "rating").iter_rows()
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
