"""Sheets with a row per checklist: a column per word, or just a score."""

import re
from collections import Counter
from dataclasses import dataclass, replace
from itertools import compress

import numpy as np
import polars as pl

from lexage.cdi.checklists import COMPREHENSION, Answers, Checklists
from lexage.cdi.choices import Choices
from lexage.cdi.codes import Codes, Mark, code, is_common, measured, refusal, unknown_code
from lexage.cdi.items import Instrument, item_table
from lexage.cdi.lab_maps import Fields
from lexage.cdi.sheets import as_text
from lexage.cdi.totals import read_totals
from lexage.cdi.visits import chosen_rows, read_visits, visit_columns
from lexage.cdi.word_columns import is_answer_like, word_columns
from lexage.errors import LexageError
from lexage.files.columns import listed
from lexage.files.tables import Table
from lexage.progress import counted, log

WORDS_AND_ROLES = "child baby kid infant name date dot doe alter eta mes".split()
_UNDERSTANDS = re.compile(r"(.+?)[ ._-]?(?:u|understands)", re.IGNORECASE)
_PRODUCES = re.compile(r"(.+?)[ ._-]?(?:p|produces|says)", re.IGNORECASE)


@dataclass(frozen=True)
class _Words:
    """The column of each item, and a second where understanding has its own."""

    items: pl.DataFrame
    columns: list[str]
    understood: list[str] | None = None
    has_suffixed_codes: bool = False

    def on(self, instrument: Instrument, place: str) -> _Words:
        items, is_listed = instrument.describe(self.items, place)
        understood = self.understood and list(compress(self.understood, is_listed))
        columns = list(compress(self.columns, is_listed))
        return _Words(items, columns, understood, self.has_suffixed_codes)


def read_wide(
    table: Table,
    fields: Fields | None,
    codes: Codes,
    instrument: Instrument | None,
    choices: Choices,
) -> Checklists:
    table = _without_sums(replace(table, cells=as_text(table.cells)))
    if fields:
        by_code = {code(name): name for name in reversed(table.cells.columns)}
        words = _mapped_words(fields, by_code, codes, table.place)
        mapped = {role: by_code[code(n)] for role, n in fields.roles.items() if code(n) in by_code}
        roles = visit_columns(table, [], choices, mapped)
    else:
        is_like = is_answer_like(table.cells, codes)
        roles = visit_columns(table, _about_visits(table, is_like), choices)
        named = [] if choices.score_column else word_columns(table, roles, is_like, choices)
        words = _paired(named) or _Words(item_table([_own_name(n) for n in named]), named)
    if instrument and words.columns:
        words = words.on(instrument, table.place)
    table = table.rows_where(chosen_rows(table, roles, choices))
    visits = read_visits(table, roles, codes, choices)
    if not words.columns:
        visits = read_totals(table, visits, choices)
        return Checklists(
            table.place, choices.measure, visits, words.items, _marks(table, [], codes)
        )

    suffixes = "pu" if words.has_suffixed_codes else ("", "")
    either = _marks(table, words.columns, codes, suffixes[0])
    problems = _unknown_codes(table, words.columns, either)
    understood = None
    if words.understood and choices.measure == COMPREHENSION:
        understood = _marks(table, words.understood, codes, suffixes[1])
        problems = problems.fill_null(_unknown_codes(table, words.understood, understood))
    answers = measured(either, understood, choices.measure, choices.blank, table.place)
    is_repeat = ~table.cells.select(pl.struct(pl.all()).is_first_distinct()).to_series()
    repeat = pl.when(is_repeat & visits["child"].is_not_null()).then(pl.lit("repeats another row"))
    visits = visits.with_columns(pl.coalesce("problem", problems, repeat))
    return Checklists(table.place, choices.measure, visits, words.items, answers)


def _without_sums(table: Table) -> Table:
    is_sum = table.cells.to_series().str.contains(
        r"(?i)^(?:(?:grand )?totals?|sum|mean|average):?$"
    )
    if is_sum.any():
        log.warning("%s: left out %s of totals", table.place, counted(int(is_sum.sum()), "row"))
    return table.rows_where(~is_sum)


def _about_visits(table: Table, is_like: dict[str, bool]) -> list[str]:
    """`child` and `baby` are words on the form too, and there they hold answers."""

    def holds_answers(name: str) -> bool:
        cells = table.cells[name]
        if name == table.cells.columns[0]:
            return bool(
                cells.is_in(["0", "1", "", "x"]).all() and 1 < cells.n_unique() < len(cells)
            )
        is_coded = (cells.str.len_chars() < 2).all() and 2 * cells.n_unique() < len(cells)
        return is_like[name] or bool(is_coded)

    return [n for n in table.cells.columns if not (code(n) in WORDS_AND_ROLES and holds_answers(n))]


def _own_name(column: str) -> str:
    return re.sub(r" \(column \d+\)$", "", column)


def _mapped_words(fields: Fields, by_code: dict[str, str], codes: Codes, place: str) -> _Words:
    is_suffixed = any(re.fullmatch(r"\d+[up]", cell) for cell in codes.marks)
    suffixes = "pu" if is_suffixed else [""]
    found = {
        item: name
        for item, name in fields.words.items()
        if all(code(name + suffix) in by_code for suffix in suffixes)
    }
    if not found:
        raise LexageError(f"{place}: has none of the word columns that its fields map names")
    if lost := [name for item, name in fields.words.items() if item not in found]:
        log.warning(
            "%s: has no column for %s: %s", place, counted(len(lost), "word"), listed(lost[:5])
        )
    columns = [[by_code[code(name + suffix)] for name in found.values()] for suffix in suffixes]
    items = item_table(list(found.values()), list(found))
    return _Words(items, columns[0], columns[1] if is_suffixed else None, is_suffixed)


def _paired(columns: list[str]) -> _Words | None:
    """`dog_u` beside `dog_p`, for nearly every word."""
    understood, produced = (
        {named[1]: name for name in columns if (named := pattern.fullmatch(name))}
        for pattern in (_UNDERSTANDS, _PRODUCES)
    )
    words = [word for word in produced if word in understood]
    if not words or 2 * len(words) < 0.8 * len(columns):
        return None
    return _Words(item_table(words), [produced[w] for w in words], [understood[w] for w in words])


def _marks(table: Table, columns: list[str], codes: Codes, suffix: str = "") -> Answers:
    if not columns:
        return np.zeros((table.cells.height, 0), np.int8)
    marks = codes.read(pl.concat([table.cells[name] for name in columns]), suffix)
    return np.ascontiguousarray(marks.reshape(len(columns), -1).T)


def _unknown_codes(table: Table, columns: list[str], marks: Answers) -> pl.Series:
    """The problem of each row that has one."""
    problems: list[str | None] = [None] * len(marks)
    rows_with: Counter[str] = Counter()
    for row in np.flatnonzero((marks == Mark.UNKNOWN).any(1)).tolist():
        names = [columns[i] for i in np.flatnonzero(marks[row] == Mark.UNKNOWN)]
        cells = table.cells.row(row, named=True)
        problems[row] = unknown_code(cells[names[0]], names[0])
        for cell, name in {code(cells[name]): name for name in reversed(names)}.items():
            rows_with[cell] += 1
            if is_common(rows_with[cell], len(marks)):
                raise refusal(table.place, table.lines[row], unknown_code(cells[name], name))
    return pl.Series(problems, dtype=pl.String)
