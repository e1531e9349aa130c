"""Reading ratings: a list of means, or a raw sheet with every rater's responses."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from math import inf
from os import PathLike as OsPath
from pathlib import Path
from typing import Any

import polars as pl

from lexage.errors import LexageError, require_one_of
from lexage.files.columns import (
    choose_raters_column,
    choose_spread_column,
    choose_value_column,
    choose_word_column,
    name_key,
    split_column,
)
from lexage.files.frames import as_frame, is_records
from lexage.files.numbers import parse_numbers
from lexage.files.saved import PathLike, file_digest
from lexage.files.tables import Table, frame_table, read_table
from lexage.files.word_lists import read_words
from lexage.language.normalise import normalise
from lexage.progress import counted
from lexage.ratings.rows import judged_rows
from lexage.ratings.sheets import as_long
from lexage.ratings.summary import summarise_means, summarise_responses
from lexage.ratings.units import AS_RATED, PER_YEAR, Scale, checked_scale, stated_unit, unit_of_ages

LAYOUTS = ("means", "long", "wide")


@dataclass(frozen=True)
class Ratings:
    """`summary` has a row per word, in alphabetical order. `report` says what became of the rows.

    Its columns are `word`, `mean`, `sd`, `n` (raters), `known` (the share who knew the word),
    `reliability`, `sense_gap` (between its first and last rated sense) and `unit`.
    For a checklist's ages, `limits` has each `word` known only to be `above` or `below` some age.
    """

    summary: pl.DataFrame
    report: str
    provenance: dict[str, Any]
    scale: Scale | None = None
    is_unit_inferred: bool = False
    limits: pl.DataFrame | None = None

    @property
    def table(self) -> pl.DataFrame:
        return self.summary.select("word", rating="mean")

    @property
    def unit(self) -> str:
        return str(self.summary["unit"][0])

    def bounds(self, seen: pl.Series) -> Scale:
        """Where estimates may lie, judged from the ratings `seen` alone, so that none leaks.

        A word may be learned earlier or later than any that was rated.
        """
        low, high = float(seen.to_numpy().min()), float(seen.to_numpy().max())
        unit = unit_of_ages(seen) if self.is_unit_inferred else self.unit
        return self.scale or ((min(low, PER_YEAR[unit]), inf) if unit in PER_YEAR else (low, high))


# A file, a Polars or pandas frame, a dict from word to rating, or (word, rating) pairs.
RatingsLike = Ratings | PathLike | pl.DataFrame | Mapping[str, float] | Iterable[tuple[str, float]]


def read_ratings(
    source: RatingsLike,
    *,
    word_column: str | None = None,
    value_column: str | None = None,
    raters_column: str | None = None,
    layout: str | None = None,
    dont_know: Sequence[str | float] | None = None,
    unit: str | None = None,
    scale: Scale | None = None,
    sheet: str | None = None,
    encoding: str | None = None,
    decimal: str | None = None,
    measure: str = "age",
    lang: str = "en",
) -> Ratings:
    """Rows for one word, whether repeats, raters or senses such as `bank (river)`, are averaged."""
    scale = checked_scale(scale)
    if layout is not None:
        require_one_of("layout", layout, LAYOUTS)
    if isinstance(source, Ratings):
        if unit or scale:
            raise TypeError("these ratings are already read; give unit and scale to read_ratings")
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

    may_be_wide = layout == "wide" or (layout is None and value_column is None)
    if may_be_wide and (long := as_long(table, word_column, lang, layout == "wide")):
        table, words, values, layout = long, "word", "response", "wide"
        origin = "a wide sheet"
    else:
        words = choose_word_column(table.cells, table.textual, table.place, word_column, lang)
        numeric = [name for name in table.numeric if name != words]
        values = choose_value_column(
            table.cells.columns, numeric, table.place, value_column, measure
        )
        origin = f"columns {words!r} and {values!r}"
    codes = [dont_know] if isinstance(dont_know, str | int | float) else dont_know or []
    rows = judged_rows(table, words, values, decimal, [str(code) for code in codes], scale)
    is_kept = rows["problem"].is_null()
    kept = rows.filter(is_kept)
    if kept.is_empty():
        raise LexageError(f"{table.place}: column {values!r} holds no numbers")

    raters = choose_raters_column(table.cells.filter(is_kept), values, table.place, raters_column)
    repeats = kept.group_by("word", "sense").len()["len"].to_numpy()
    if layout in ("long", "wide") or (not layout and not raters and (repeats > 1).mean() > 0.5):
        if measure == "age" and not codes and not scale and (kept["rating"] == 0).any():
            raise LexageError(
                f"{table.place}: is 0 an age, or a word not known? Give --dont-know 0, or a "
                "--scale that starts at 0"
            )
        summary = summarise_responses(rows.filter(is_kept | pl.col("is_dont_know")))
        details = [f"summarised {counted(kept.height, 'response')}"]
    else:
        spread = choose_spread_column(table.numeric, values)
        about = {"n": _numbers(table, raters, decimal), "sd": _numbers(table, spread, decimal)}
        summary = summarise_means(rows.with_columns(**about).filter(is_kept))
        details = [f"raters from {raters!r}"] if raters else []
        if merged := kept.height - summary.height:
            details.append(f"averaged {counted(merged, 'row')} with others for the same word")

    unit = stated_unit(unit or _unit_in_column(table, is_kept), values, scale)
    is_inferred = unit is None and measure == "age"
    unit = unit_of_ages(summary["mean"]) if is_inferred else unit or AS_RATED
    if (reliability := summary["reliability"].mean()) is not None:
        details.append(f"reliability {reliability!s:.4}")
    parts = [f"{counted(summary.height, 'word')} from {origin}", f"unit: {unit}", *details]
    provenance |= {"word_column": words, "value_column": values, "words": summary.height}
    report = f"{table.place}: {'; '.join(parts + _dropped(table, rows))}"
    summary = summary.with_columns(unit=pl.lit(unit))
    limits = _limits(table, rows, summary, decimal)
    return Ratings(summary, report, provenance, scale, is_inferred, limits)


def read_list(source: RatingsLike, lang: str = "en") -> Ratings:
    """Ratings that have no options of their own, so a file may be given as `FILE:COLUMN`."""
    column = None
    if isinstance(source, str | OsPath):
        source, column = split_column(source)
    return read_ratings(source, value_column=column, lang=lang)


def listed_words(words: PathLike | Iterable[str], lang: str) -> pl.Series:
    """A list of words, or a file of them, normalised."""
    listed = read_words(words, lang=lang) if isinstance(words, str | OsPath) else list(words)
    return pl.select(word=normalise(pl.lit(pl.Series(listed, dtype=pl.String)))).to_series()


def _frame(source: Any) -> pl.DataFrame:
    if (frame := as_frame(source)) is not None:
        return frame
    if is_records(source):
        return pl.from_dicts(source, infer_schema_length=None, strict=False)
    pairs = list(source.items() if hasattr(source, "items") else source)
    columns = {"word": [word for word, _ in pairs], "rating": [rating for _, rating in pairs]}
    return pl.DataFrame(columns, strict=False)


def _numbers(table: Table, column: str | None, decimal: str | None) -> pl.Series | pl.Expr:
    if column is None:
        return pl.lit(None, pl.Float64)
    return parse_numbers(table.cells[column], f"{table.place}, column {column!r}", decimal)


def _limits(
    table: Table, rows: pl.DataFrame, summary: pl.DataFrame, decimal: str | None
) -> pl.DataFrame | None:
    """Of the words that have a `bound` and no rating. Senses on both sides give no limit."""
    if "bound" not in map(name_key, table.cells.columns):
        return None
    column = next((name for name in table.numeric if name_key(name) == "limit"), None)
    bounded = rows.with_columns(limit=_numbers(table, column, decimal)).drop_nulls("bound")
    bounded = bounded.join(summary, "word", "anti").filter(pl.n_unique("bound").over("word") == 1)
    limit = pl.col("limit")
    return bounded.group_by("word").agg(
        above=limit.filter(bound="above").min(), below=limit.filter(bound="below").max()
    )


def _unit_in_column(table: Table, is_kept: pl.Series) -> str | None:
    """What a `unit` column says, as in the tables that lexage writes."""
    for name in table.textual:
        if name_key(name) == "unit":
            units = sorted(set(table.cells[name].filter(is_kept).str.to_lowercase()) - {""})
            if len(units) > 1:
                raise LexageError(f"{table.place}: mixes units ({', '.join(units)}); use one")
            return units[0] if units else None
    return None


def _dropped(table: Table, rows: pl.DataFrame) -> list[str]:
    parts = [f"dropped {counted(table.blank_rows, 'blank row')}"] if table.blank_rows else []
    dropped = rows.drop_nulls("problem").group_by("problem", maintain_order=True)
    for problem, number, line in dropped.agg(pl.len(), pl.min("line")).iter_rows():
        parts.append(f"dropped {counted(number, 'row')} {problem} (first at line {line})")
    return parts
