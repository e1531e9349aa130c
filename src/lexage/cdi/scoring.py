"""A lab's sheet in; each checklist's total, counts by category and percentile out."""

from dataclasses import replace
from typing import Any

import polars as pl

from lexage.cdi.checklists import COMPREHENSION, NOT_ASKED, YES, Checklists, whole_ages
from lexage.cdi.choices import Choices
from lexage.cdi.forms import Form, form_of_ages, forms_like, no_such_form
from lexage.cdi.norms import (
    CAUTION,
    Norms,
    bundled_norms,
    fitted_norms,
    groups_of,
    sample_of,
    with_known_sexes,
    with_unanswered,
)
from lexage.cdi.reading import Sources, each, form_of, read, read_all, require_one_form, stated_form
from lexage.errors import LexageError
from lexage.progress import counted, log

COLUMNS = "child visit age sex total percentile norms unanswered status line".split()
# A row with any other problem keeps its total, and lacks only a percentile.
_UNCOUNTABLE = (
    "^(?:unknown code|no answers|not completed|opted out|more cells|impossible score|two answers)"
)


def score(
    checklists: Sources,
    *,
    by_sex: bool = False,
    norms: Sources | None = None,
    max_score: int | None = None,
    **reading: Any,
) -> pl.DataFrame:
    """A row per checklist: `child`, `visit`, `age`, `sex`, `total`, `percentile`, and so on.

    `status` is `ok`, or says why the row has no percentile. The counts by category come last.
    `norms` is a sample to compare with, in place of the bundled one. `reading` is as for `Choices`.
    """
    choices, own = Choices(**reading), None
    if norms is not None:
        shared = {
            "measure": choices.measure,
            "lang": choices.lang,
            "form": choices.form,
            "codes": choices.codes,
        }
        sample, words = sample_of(read(norms, **shared), choices, max_score)
        own = fitted_norms(groups_of(sample, by_sex), words)
    elif max_score is not None:
        raise LexageError(
            "--max-score is for your own --norms; the bundled ones are for whole forms"
        )
    elif choices.form and not forms_like(choices.lang or None, choices.form):
        log.warning("%s", no_such_form(choices.lang, choices.form))
    tables = []
    for source in (sources := each(checklists)):
        data = read_all(source, choices)
        if not isinstance(data, Checklists):
            raise LexageError(
                f"{data.place}: has shares of children, or no child column; it cannot be scored"
            )
        if by_sex:
            data = with_known_sexes(data)
        table = _scored(data, replace(choices, measure=data.measure), own, by_sex)
        tables.append(table.with_columns(source=pl.lit(data.place)) if len(sources) > 1 else table)
    table = pl.concat(tables, how="diagonal_relaxed")
    if table["percentile"].is_not_null().any():
        log.warning(CAUTION)
    if refused := table.filter(pl.col("status") != "ok").height:
        log.warning(
            "no percentile for %s of %s; see status",
            f"{refused:,}",
            counted(table.height, "checklist"),
        )
    return table


def _scored(data: Checklists, choices: Choices, own: Norms | None, by_sex: bool) -> pl.DataFrame:
    if data.items.height or own:
        require_one_form(data)
    # Bare scores may be on several forms.
    data = replace(data, visits=data.visits.with_row_index("order"))
    kinds = data.visits.select(pl.first("order").over("language", "form")).to_series()
    parts = [
        _compared(data.rows_where(kinds == kind), choices, own, by_sex) for kind in kinds.unique()
    ]
    rows = pl.concat(parts).sort("order").with_columns(status=pl.col("problem").fill_null("ok"))
    is_counted = ~pl.col("status").str.contains(_UNCOUNTABLE)
    counts = _by_category(data)
    table = rows.with_columns(*counts).with_columns(
        pl.when(is_counted)
        .then(pl.col("total", "unanswered", *(c.name for c in counts)))
        .name.keep()
    )
    table = table.with_columns(whole_ages(table["age"]))
    return table.select(*COLUMNS, *(column.name for column in counts))


def _compared(data: Checklists, choices: Choices, own: Norms | None, by_sex: bool) -> pl.DataFrame:
    form = None if own else _form(data, choices)
    if form and not (choices.measure == COMPREHENSION and form.name == "WS"):
        own = bundled_norms(form, choices.measure, by_sex)
    if own and data.items.height > own.words:
        raise LexageError(
            f"{data.place}: has {data.items.height} words, and {own.name} has {own.words}"
        )
    if own:
        return own.compare(with_unanswered(data, own.words))
    return with_unanswered(data, data.items.height).with_columns(
        pl.col("problem").fill_null("no norms for this form"),
        percentile=pl.lit(None, pl.Float64),
        norms=pl.lit(None, pl.String),
    )


def _form(data: Checklists, choices: Choices) -> Form | None:
    if data.items.is_empty():
        return form_of_ages(data.visits["age"], choices, *stated_form(data, choices))
    if not (form := form_of(data, choices)):
        alike = [
            f"--lang {f.lang} for {f}"
            for f in forms_like(None, None)
            if f.words == data.items.height
        ]
        remedy = " or ".join(alike) or "--form and --lang if it is part of a bundled one"
        log.warning(
            "%s: which form has these %d words? For percentiles give %s, or your own --norms",
            *(data.place, data.items.height, remedy),
        )
    return form


def _by_category(data: Checklists) -> list[pl.Series]:
    """Empty where none of a category's words was asked."""
    categories = data.items["category"]
    if data.items.height and categories.is_null().all():
        log.info("%s: for counts by category, give --instrument", data.place)
    counts = []
    for category in categories.drop_nulls().unique(maintain_order=True):
        answers = data.answers[:, categories.eq_missing(category).to_numpy()]
        name = (
            f"category {category}"
            if category in (*COLUMNS, "source", "problem", "order")
            else category
        )
        count = pl.Series(name, (answers == YES).sum(1), pl.Int64)
        counts.append(count.set(pl.Series((answers == NOT_ASKED).all(1)), None))
    return counts
