"""Reading checklists in any layout, and saying what became of their rows."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import numpy as np
import polars as pl

from lexage.cdi.checklists import COMPREHENSION, MEASURES, NO, NOT_ASKED, YES, ByAge, Checklists
from lexage.cdi.choices import Choices
from lexage.cdi.codes import code, no_comprehension, refusal
from lexage.cdi.forms import Form, form_of_items
from lexage.cdi.items import Instrument, names_items
from lexage.cdi.lab_maps import read_codes, read_fields
from lexage.cdi.long import read_long
from lexage.cdi.proportions import age_columns, read_by_columns, read_by_rows
from lexage.cdi.sheets import columns_for, key, open_sheet
from lexage.cdi.wide import read_wide
from lexage.corpus.conditions import satisfied
from lexage.errors import LexageError
from lexage.files.columns import listed
from lexage.files.frames import each_table
from lexage.progress import counted, log
from lexage.ratings.tasks import TableLike

Data = Checklists | ByAge
# A file, a frame or what `read` gave; or a list of them.
Source = TableLike | Data
Sources = Source | Sequence[Source]

MOST_COLUMNS_OF_A_LIST = 8  # of the words that each child knows, with no column of answers
FEWEST_TO_SUSPECT = 30  # words: a child may well know all of a shorter list


def read(sources: Sources, **choices: Any) -> Data:
    """The usable rows of one file, or of several on one form. `choices` are as for `Choices`."""
    first, *others = read_each_form(sources, Choices(**choices))
    if others:
        raise LexageError(
            f"{first.place} and {others[0].place} have different words; give one form"
        )
    return first


def read_each_form(sources: Sources, choices: Choices) -> list[Data]:
    """Files with the same words are pooled. An id that is in two of them is one child."""
    forms: list[Data] = []
    for source in each(sources):
        data = usable(read_all(source, choices))
        for number, earlier in enumerate(forms):
            if pooled := _pooled(earlier, data):
                forms[number] = pooled
                break
        else:
            forms.append(data)
    return forms


def each(sources: Any) -> list[Any]:
    if not (several := each_table(sources)):
        raise LexageError("give a file of checklists")
    return several


def read_all(source: Source, choices: Choices) -> Data:
    """With the rows that have a problem."""
    if isinstance(source, ByAge):
        return source
    if isinstance(source, Checklists):
        if choices.measure == COMPREHENSION != source.measure:
            raise LexageError(f"{source.place}: was read for production; give the measure to read")
        return source.rows_where(satisfied(source.visits, choices.where))
    fields, codes = read_fields(source, choices), read_codes(source, choices)
    given = {
        key(name)
        for name in (choices.age_column, *(fields.roles.values() if fields else ()))
        if name
    }

    def is_header(cells: list[str]) -> bool:
        has_age = (
            given & set(map(key, cells)) or columns_for("age", cells) or columns_for("born", cells)
        )
        return sum(map(bool, cells)) > 1 and bool(has_age or names_items(cells))

    sheet = open_sheet(source, choices, is_header, "the checklists")
    table, columns = sheet.table, sheet.table.cells.columns
    has_answers = any(columns_for(role, columns) for role in ("answer", *MEASURES))
    has_whose = (
        choices.child_column or columns_for("child", columns) or columns_for("visit", columns)
    )
    is_by_item = not fields and names_items(columns)
    instrument = None if choices.instrument is None else Instrument(choices)
    data: Data
    if is_by_item and not has_answers and age_columns(columns):
        data = _described(read_by_columns(sheet, choices), instrument)
    elif is_by_item and has_whose and (has_answers or len(columns) <= MOST_COLUMNS_OF_A_LIST):
        data = _described(read_long(table, codes, choices), instrument)
    elif is_by_item and has_answers:
        data = _described(read_by_rows(sheet, choices), instrument)
    else:
        data = read_wide(table, fields, codes, instrument, choices)
    if choices.measure == COMPREHENSION:
        form = form_of_items(data.items, choices.lang, choices.form)
        if form and form.name == "WS":
            raise no_comprehension(f"{data.place}, as {form}")
    if isinstance(data, ByAge):
        if data.items.is_empty():
            raise LexageError(f"{data.place}: no row has a word, an age and a share")
        return data
    return _totalled(data, choices) if data.items.height else data


def usable(data: Data) -> Data:
    """Without the rows that have a problem, which are counted. An unknown code is refused."""
    if isinstance(data, ByAge):
        return data
    faulty = data.visits.drop_nulls("problem")
    for line, problem in faulty.select("line", "problem").iter_rows():
        if problem.startswith("unknown code"):
            raise refusal(data.place, line, problem)
    kinds = faulty.group_by(pl.col("problem").str.extract("^[^:]*", 0), maintain_order=True)
    dropped = [
        f"{counted(number, 'checklist')} ({problem}; first at line {line})"
        for problem, number, line in kinds.agg(pl.len(), pl.min("line")).iter_rows()
    ]
    if faulty.height == data.visits.height:
        raise LexageError(f"{data.place}: nothing is usable: {', '.join(dropped)}")
    if dropped:
        log.warning("%s: left out %s", data.place, ", ".join(dropped))
    data = data.rows_where(data.visits["problem"].is_null())
    require_one_form(data)
    if data.items.height and not (data.answers == NO).any():
        raise LexageError(
            f"{data.place}: has only ticks; if a word that is not listed is a no, give --blank no, "
            "or name the code for it, as in --code=-=no"
        )
    return data


def require_one_form(data: Checklists) -> None:
    for column, remedy in {"language": "--where language=…", "form": "--form"}.items():
        kinds = {code(kind): kind for kind in data.visits[column].drop_nulls().unique().sort()}
        if len(kinds) > 1:
            raise LexageError(f"{data.place}: mixes {listed(kinds.values())}; choose with {remedy}")


def stated_form(data: Checklists, choices: Choices) -> tuple[str | None, str | None]:
    """The language and the form's name: as the file has them, or else as given."""
    language, name = (next(iter(data.visits[c].drop_nulls()), None) for c in ("language", "form"))
    return choices.lang or language, choices.form or name


def form_of(data: Checklists, choices: Choices) -> Form | None:
    return form_of_items(data.items, *stated_form(data, choices))


def _described(data: Data, instrument: Instrument | None) -> Data:
    if instrument is None:
        return data
    items, is_listed = instrument.describe(data.items, data.place)
    if isinstance(data, ByAge):
        return replace(
            data, items=items, yes=data.yes[:, is_listed], asked=data.asked[:, is_listed]
        )
    return replace(data, items=items, answers=data.answers[:, is_listed])


def _totalled(data: Checklists, choices: Choices) -> Checklists:
    """With each visit's total, and the categories of a bundled form."""
    items = data.items
    if items["category"].is_null().all() and (form := form_of(data, choices)):
        items = form.categorised(items)
    total = (data.answers == YES).sum(1, dtype=np.int32)
    is_empty = pl.Series((data.answers == NOT_ASKED).all(1))
    visits = data.visits.with_columns(
        pl.coalesce("problem", pl.when(is_empty).then(pl.lit("no answers"))),
        total=pl.Series(total, dtype=pl.Int64),
    )
    full = visits.filter(pl.col("problem").is_null(), total=items.height)
    if full.height and items.height >= FEWEST_TO_SUSPECT:
        who = full.select(pl.coalesce("child", "visit", pl.format("line {}", "line"))).to_series()
        log.warning(
            "%s: every word is ticked on %s, which may be a ceiling or a careless parent: %s",
            *(
                data.place,
                counted(full.height, "checklist"),
                listed(who[:5]) + " …" * (len(who) > 5),
            ),
        )
    return replace(data, items=items, visits=visits)


def _pooled(first: Data, second: Data) -> Checklists | None:
    if isinstance(first, ByAge) or isinstance(second, ByAge):
        return None
    ours, theirs = (data.items.select("item_id", "item").rows() for data in (first, second))
    if set(ours) != set(theirs):
        return None
    places = {item: place for place, item in enumerate(theirs)}
    answers = np.vstack([first.answers, second.answers[:, [places[item] for item in ours]]])
    visits = pl.concat([first.visits, second.visits])
    pooled = Checklists(
        f"{first.place}, {second.place}", first.measure, visits, first.items, answers
    )
    require_one_form(pooled)
    return pooled
