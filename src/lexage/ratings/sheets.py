"""Wide sheets of raw ratings, turned into a row for each response."""

import re
from collections import Counter
from dataclasses import replace
from itertools import takewhile

import numpy as np
import polars as pl

from lexage.errors import LexageError
from lexage.files.columns import WORD_NAMES, choose_word_column, name_key
from lexage.files.numbers import parse_numbers
from lexage.files.tables import Table
from lexage.progress import log
from lexage.ratings.rows import SUMMARY_WORDS, summary_rows

RATER = r"(?:participant|subject|subj|rater|respondent|worker|person|response id|pp|id)"
RATER_COLUMN = rf"{RATER}(?: ?(?:id|no|number|code|name))?"
NUMBERED_RATER = rf"(?:{RATER}|[prsvx]|sub|rating|response) ?\d+|\d+"
# These are words too, so they count as facts about the rater only before the first other column.
ABOUT_RATER = "age sex gender education group list condition date time duration language".split()
STATISTICS = [*SUMMARY_WORDS, "m", "median", "sd", "n"]
FEWEST_COLUMNS = 3


def as_long(table: Table, word_column: str | None, lang: str, is_wide: bool) -> Table | None:
    """The `word` and `response` of every cell, or None if the table does not look wide.

    `is_wide` insists that it is, whatever its columns are called.
    """
    cells = table.cells
    keys = {name: name_key(name) for name in cells.columns}
    has_words = word_column is not None or any(keys[n] in WORD_NAMES for n in table.textual)
    ids = [
        name
        for name in cells.columns
        if re.fullmatch(RATER_COLUMN, keys[name]) or _lists_raters(cells[name])
        if cells[name].is_unique().all()
    ][:1]  # a later `person` or `subject` is a rated word
    numbered = [name for name in cells.columns if re.fullmatch(NUMBERED_RATER, keys[name])]
    with_numbers = [n for n in cells.columns if n in table.numeric or _holds_numbers(cells[n])]

    if len(numbered) >= FEWEST_COLUMNS or (is_wide and (has_words or not ids)):
        words = choose_word_column(cells, table.textual, table.place, word_column, lang)
        raters = [
            name
            for name in numbered or with_numbers
            if name not in [words, *ids] and keys[name] not in STATISTICS
        ]
        table = _without(table, _closing_rows(table, words, raters))
        return _melted(table, raters, words)
    others = [name for name in with_numbers if name not in ids]
    # A list of words with an `id` column has a column of varied text. A sheet of raters has none.
    varied = [n for n in table.textual if n not in [*ids, *others] and _is_varied(cells[n])]
    if has_words or not ids or not (is_wide or (len(others) >= FEWEST_COLUMNS and not varied)):
        return None
    if about := list(takewhile(lambda name: keys[name] in ABOUT_RATER, others)):
        log.warning("%s: not taken for rated words: %s", table.place, ", ".join(about))
    table = _without(table, cells[ids[0]].str.to_lowercase().is_in(STATISTICS))
    return _melted(table, others[len(about) :], None)


def _closing_rows(table: Table, words: str, raters: list[str]) -> pl.Series:
    """Rows such as `Mean` that sum up most raters' columns."""
    labels, votes = table.cells[words].str.to_lowercase(), Counter[int]()
    for name in raters if labels[-1] in SUMMARY_WORDS else []:
        ratings = parse_numbers(table.cells[name], f"{table.place}, column {name!r}")
        rows = pl.DataFrame({"word": labels, "rating": ratings}).with_row_index().drop_nulls()
        votes.update(summary_rows(rows))
    return pl.Series([2 * votes[row] > len(raters) for row in range(len(labels))])


def _without(table: Table, is_summary: pl.Series) -> Table:
    if lines := table.lines.filter(is_summary).to_list():
        log.warning(
            "%s: dropped the rows from line %d that sum up the others", table.place, lines[0]
        )
    parts = ("cells", "lines", "overflow")
    return replace(table, **{part: getattr(table, part).filter(~is_summary) for part in parts})


def _lists_raters(column: pl.Series) -> bool:
    return bool(column.str.contains(rf"(?i)^(?:{RATER}|[prs])[ _-]?\d+$").all())


def _is_varied(column: pl.Series) -> bool:
    return column.n_unique() > max(2, len(column) / 2)


def _holds_numbers(column: pl.Series) -> bool:
    return bool(column.str.contains(r"^\d+(?:[.,]\d+)?$").any())


def _melted(table: Table, columns: list[str], words: str | None) -> Table:
    """A cell's word is in the column `words`, or else is the name of the cell's own column."""
    if not columns:
        raise LexageError(f"{table.place}: no column holds ratings")
    column, row = np.divmod(np.arange(len(columns) * table.cells.height), table.cells.height)
    names = pl.Series(columns).str.replace(r" \(column \d+\)$", "")
    cells = pl.DataFrame(
        {
            "word": names[column] if words is None else table.cells[words][row],
            "response": pl.concat([table.cells[name] for name in columns]),
        }
    )
    lines, overflow = table.lines[row], table.overflow[row]
    return Table(table.place, cells, lines, ["response"], ["word"], overflow, table.blank_rows)
