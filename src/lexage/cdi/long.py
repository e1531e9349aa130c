"""Tables with a row for each checklist and word."""

from collections import Counter
from dataclasses import replace

import numpy as np
import polars as pl

from lexage.cdi.checklists import (
    COMPREHENSION,
    MEASURES,
    NO,
    NOT_ASKED,
    PRODUCTION,
    YES,
    Checklists,
)
from lexage.cdi.choices import Choices
from lexage.cdi.codes import (
    Codes,
    Mark,
    is_common,
    measured,
    no_comprehension,
    refusal,
    unknown_code,
)
from lexage.cdi.distinct import distinct
from lexage.cdi.items import ITEM_ROLES, described_items
from lexage.cdi.sheets import as_text, columns_for
from lexage.cdi.visits import chosen_rows, read_visits, visit_columns
from lexage.errors import LexageError
from lexage.files.tables import Table
from lexage.language.normalise import normalise
from lexage.progress import counted, log

NO_ROW = -2


def read_long(table: Table, codes: Codes, choices: Choices) -> Checklists:
    columns = table.cells.columns
    roles = visit_columns(table, columns, choices)
    whose = ("child", "visit", "age", "born", "tested", "form", "language")
    visit, firsts = distinct(table.cells.select(_identifying(table, roles, whose)))
    by_visit = _rows(table, firsts)
    is_chosen = chosen_rows(by_visit, roles, choices)
    if not is_chosen.all():
        by_visit, is_kept = by_visit.rows_where(is_chosen), is_chosen.to_numpy()[visit]
        table = table.rows_where(pl.Series(is_kept))
        visit = (np.cumsum(is_chosen.to_numpy()) - 1)[visit[is_kept]]
    visits = read_visits(by_visit, roles, codes, choices)

    about = {role: names[0] for role in ITEM_ROLES if (names := columns_for(role, columns))}
    keys = [about["item_id"]] if "item_id" in about else list(about.values())
    item, firsts = distinct(table.cells.select(keys))
    # DOG and dog are one word.
    same, chosen = distinct(as_text(table.cells.select(keys)[firsts]).select(normalise(pl.all())))
    if len(chosen) < len(firsts):
        item, firsts = same.take(item), firsts[chosen]
    items, is_word = described_items(table.cells.select(about.values())[firsts])
    if not is_word.all():
        is_kept = is_word.to_numpy()[item]
        log.info("%s: left out %s of other items", table.place, counted((~is_kept).sum(), "row"))
        table, visit = table.rows_where(pl.Series(is_kept)), visit[is_kept]
        item = (np.cumsum(is_word.to_numpy()) - 1)[item[is_kept]]

    given, problems = _answers(table, codes, choices, visit, visits.height)
    shape = (visits.height, items.height)
    if (answers := _as_grid(given, visit, item, shape)) is None:
        answers = np.full(shape, NO_ROW, np.int8)
        answers[visit, item] = given
        is_absent = answers == NO_ROW
        if repeats := len(given) - (answers.size - np.count_nonzero(is_absent)):
            differs = answers[visit, item] != given
            problems = problems.fill_null(
                _conflicts(table, visit, item, differs, int(repeats), visits.height)
            )
        answers[is_absent] = NO if choices.blank == "no" else NOT_ASKED
    visits = visits.with_columns(pl.coalesce("problem", problems))
    return Checklists(table.place, choices.measure, visits, items, answers)


def _as_grid(
    given: np.ndarray, visit: np.ndarray, item: np.ndarray, shape: tuple[int, int]
) -> np.ndarray | None:
    """Visits by items, if the rows are just those, visit by visit or item by item."""
    if len(given) != shape[0] * shape[1]:
        return None
    visits, items = (np.arange(size, dtype=np.min_scalar_type(size)) for size in shape)
    for order in ("C", "F"):
        by_visit, by_item, answers = (a.reshape(shape, order=order) for a in (visit, item, given))
        if (by_visit == visits[:, None]).all() and (by_item == items).all():
            return np.ascontiguousarray(answers)
    return None


def _identifying(table: Table, roles: dict[str, str], whose: tuple[str, ...]) -> list[str]:
    """Wordbank's `data_id` is enough alone, and much faster."""
    if roles.get("visit") == "data_id" and not table.cells["data_id"].has_nulls():
        return ["data_id"]
    return [roles[role] for role in whose if role in roles]


def _rows(table: Table, rows: np.ndarray) -> Table:
    lines, overflow = table.lines.gather(rows), table.overflow.gather(rows)
    return replace(table, cells=as_text(table.cells[rows]), lines=lines, overflow=overflow)


def _answers(
    table: Table, codes: Codes, choices: Choices, visit: np.ndarray, visits: int
) -> tuple[np.ndarray, pl.Series]:
    """Each row's answer, and each visit's problem."""
    found = {role: columns_for(role, table.cells.columns)[:1] for role in ("answer", *MEASURES)}
    if not any(found.values()):  # a list of the words that each child knows
        return np.full(len(visit), YES, np.int8), pl.Series([None] * visits, dtype=pl.String)
    if choices.measure == COMPREHENSION and found[PRODUCTION] and not found["answer"]:
        if not found[COMPREHENSION]:
            raise no_comprehension(table.place)
        names = found[PRODUCTION] + found[COMPREHENSION]
    elif not (names := found[choices.measure] if not found["answer"] else found["answer"]):
        raise LexageError(f"{table.place}: has only comprehension; give --measure comprehension")
    marks = [codes.read(table.cells[name]) for name in names]
    if len(marks) == 2 and np.isin(marks[1], [Mark.BLANK, Mark.UNASKED]).all():
        raise no_comprehension(table.place)

    problems: list[str | None] = [None] * visits
    for name, column in zip(names, marks, strict=True):
        rows = np.flatnonzero(column == int(Mark.UNKNOWN))
        faulty, firsts = np.unique(visit[rows], return_index=True)
        visits_with: Counter[str] = Counter()
        for number, row in zip(faulty.tolist(), rows[firsts].tolist(), strict=True):
            problems[number] = problem = unknown_code(table.cells[row, name], name)
            visits_with[problem] += 1
            if is_common(visits_with[problem], visits):
                raise refusal(table.place, table.lines[row], problem)
    for row in table.overflow.arg_true():
        problems[visit[row]] = "more cells than the header has names"
    understood = marks[1] if len(marks) == 2 else None
    answers = measured(marks[0], understood, choices.measure, choices.blank, table.place)
    return answers, pl.Series(problems, dtype=pl.String)


def _conflicts(
    table: Table,
    visit: np.ndarray,
    item: np.ndarray,
    differs: np.ndarray,
    repeats: int,
    visits: int,
) -> pl.Series:
    """The problem of each visit that has two answers for a word. Repeats that agree do no harm."""
    rows = np.bincount(item)
    is_faulty = np.bincount(visit[differs], minlength=visits) > 0
    is_homonym = rows.min() <= visits and rows.max() >= 2 * visits
    if is_homonym or is_common(int(is_faulty.sum()), visits):
        row = differs.argmax() if differs.any() else (item == rows.argmax()).argmax()
        raise LexageError(
            f"{table.place}, line {table.lines[int(row)]}: this word has two answers for a child "
            "at one age; tell homonyms apart by item_id, and visits by a visit column"
        )
    log.warning("%s: left out %s", table.place, counted(repeats, "repeated row"))
    return pl.select(
        pl.when(pl.Series(is_faulty)).then(pl.lit("two answers for a word"))
    ).to_series()
