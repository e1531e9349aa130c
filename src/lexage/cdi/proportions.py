"""Tables of the share of children who know each word at each age."""

import re
from dataclasses import replace

import numpy as np
import polars as pl

from lexage.cdi.checklists import COMPREHENSION, ByAge
from lexage.cdi.choices import Choices
from lexage.cdi.codes import no_comprehension
from lexage.cdi.items import ITEM_ROLES, described_items
from lexage.cdi.sheets import as_text, columns_for, key
from lexage.cdi.visits import YOUNGEST, months, visit_columns
from lexage.corpus.conditions import satisfied
from lexage.errors import LexageError
from lexage.progress import counted, log
from lexage.ratings.tasks import Sheet

_AGE_HEADING = re.compile(r"(?:x|age[ _.]?|m)?(\d{1,2}(?:\.\d+)?)[ _]?(?:m|mos?|months?)?", re.I)


def age_columns(columns: list[str]) -> dict[str, float]:
    """`16`, R's `X16`, `age_16` or `16 months`."""
    return {name: float(age[1]) for name in columns if (age := _AGE_HEADING.fullmatch(name))}


def read_by_columns(sheet: Sheet, choices: Choices) -> ByAge:
    """A row per word and a column per age, as the Wordbank site gives them."""
    sheet = _chosen(sheet, choices)
    table, ages = sheet.table, age_columns(sheet.table.cells.columns)
    if {"downloaded", "num item id"} & set(map(key, table.cells.columns)):
        log.warning("%s: Wordbank's site counts a missing answer as no", table.place)
    if min(ages.values()) < YOUNGEST:
        raise LexageError(
            f"{table.place}: its numbered columns are not ages in months; if they are children, "
            "turn the sheet to give each child a row, with their age"
        )
    items, is_word = described_items(table.cells)
    sheet = replace(sheet, table=table.rows_where(is_word))
    names = sorted(ages, key=ages.__getitem__)
    shares = np.array([_shares(sheet, name).to_numpy() for name in names])
    is_given = ~np.isnan(shares)
    has_any = is_given.any(0)
    if dropped := table.cells.height - int(has_any.sum()):
        log.warning(
            "%s: left out %s with no word or no shares", table.place, counted(dropped, "row")
        )
    if gaps := int((~is_given[:, has_any]).sum()):
        log.warning("%s: left out %s with no share", table.place, counted(gaps, "cell"))
    yes, asked = np.nan_to_num(shares[:, has_any]), is_given[:, has_any].astype(float)
    in_order = np.array([ages[name] for name in names])
    return ByAge(table.place, items.filter(has_any), in_order, yes, asked, is_counted=False)


def read_by_rows(sheet: Sheet, choices: Choices) -> ByAge:
    """A row per word and age, with the number of children `n` if that is known."""
    sheet = _chosen(sheet, choices)
    table, columns = sheet.table, sheet.table.cells.columns
    if not (names := columns_for(choices.measure, columns) or columns_for("answer", columns)):
        if choices.measure == COMPREHENSION:
            raise no_comprehension(table.place)
        raise LexageError(f"{table.place}: has only comprehension; give --measure comprehension")
    age = table.cells[visit_columns(table, columns, choices).get("age") or columns[0]]
    about = [found[0] for role in ITEM_ROLES if (found := columns_for(role, columns))]
    counts = columns_for("n", columns)
    rows = table.cells.select(about).with_columns(
        _age=months(age, table.place, choices.decimal),
        _share=_shares(sheet, names[0]),
        _n=sheet.numbers(counts[0]) if counts else 1.0,
    )
    sheet.refuse(rows["_n"] < 0, "a number of children cannot be negative")
    is_answers = bool(rows["_share"].is_in([0.0, 1.0]).all())
    if not is_answers:
        sheet.refuse(
            rows.select(*about, "_age").is_duplicated() & ~rows.is_duplicated()
            & rows["_share"].is_not_null(),
            "this word has two shares at one age; tell homonyms apart by item_id, or choose a "
            "group with --where",
        )  # fmt: skip
    kept = rows.drop_nulls(["_age", "_share", "_n"])
    kept = kept if is_answers else kept.unique(maintain_order=True)
    distinct = rows.select(about).unique(maintain_order=True)
    items, is_word = described_items(distinct)
    kept = kept.join(distinct.filter(is_word).with_row_index("_item"), about)
    if dropped := rows.height - kept.height:
        log.warning("%s: left out %s, incomplete or repeated", table.place, counted(dropped, "row"))
    ages, at = np.unique(kept["_age"].to_numpy(), return_inverse=True)
    yes, asked = np.zeros((2, len(ages), items.height))
    np.add.at(asked, (at, kept["_item"].to_numpy()), kept["_n"].to_numpy())
    np.add.at(yes, (at, kept["_item"].to_numpy()), (kept["_n"] * kept["_share"]).to_numpy())
    return ByAge(table.place, items, ages, yes, asked, is_counted=bool(counts) or is_answers)


def _chosen(sheet: Sheet, choices: Choices) -> Sheet:
    table = replace(sheet.table, cells=as_text(sheet.table.cells))
    sheet.refuse(
        table.overflow, "more cells than the header has names; is a decimal comma unquoted?"
    )
    return replace(sheet, table=table.rows_where(satisfied(table.cells, choices.where)))


def _shares(sheet: Sheet, column: str) -> pl.Series:
    cells = sheet.table.cells[column]
    if cells.str.to_lowercase().is_in(["true", "false", ""]).all():
        return cells.str.to_lowercase().replace_strict({"true": 1.0, "false": 0.0, "": None})
    shares = sheet.numbers(column) / (1 + 99 * cells.str.contains("%").cast(pl.Float64))
    sheet.refuse(
        ~shares.is_between(0, 1),
        f"column {column!r} must hold shares from 0 to 1, or percentages with their % sign",
    )
    return shares
