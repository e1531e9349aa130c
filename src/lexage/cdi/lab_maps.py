"""A lab's maps, as Wordbank takes them: `_fields` names the columns and `_values` the codes."""

import re
from dataclasses import dataclass, replace
from os import PathLike
from pathlib import Path

import polars as pl

from lexage.cdi.choices import Choices
from lexage.cdi.codes import MEANINGS, SEXES, Codes, Mark, code
from lexage.cdi.sheets import as_text, key, open_sheet
from lexage.errors import LexageError, require_one_of
from lexage.files.columns import listed
from lexage.ratings.tasks import TableLike

ROLES = {
    "study_id": "child",
    "data_age": "age",
    "date_of_birth": "born",
    "date_of_test": "tested",
    "sex": "sex",
}


@dataclass(frozen=True)
class Fields:
    """Names of columns as the lab gives them: for each role, and for each word's `item_id`."""

    roles: dict[str, str]
    words: dict[str, str]


def read_fields(source: TableLike, choices: Choices) -> Fields | None:
    if (given := _map("fields", source, choices.fields)) is None:
        return None
    rows = _rows(given, choices, ["field", "column", "type"]).filter(pl.col("column") != "").rows()
    return Fields(
        {ROLES[code(field)]: column for field, column, _ in rows if code(field) in ROLES},
        {field: column for field, column, kind in rows if code(kind) == "word"},
    )


def read_codes(source: TableLike, choices: Choices) -> Codes:
    """A lab's codes take the place of the usual ones."""
    if (given := _map("values", source, choices.values)) is None:
        return Codes().with_given(choices.codes)
    marks, sexes = {}, {}
    for kind, meaning, cell in _rows(given, choices, ["type", "value", "data value"]).rows():
        meaning = code(meaning)
        if code(kind) == "sex" and meaning in SEXES:
            sexes[code(cell)] = SEXES[meaning]
        elif code(kind) == "word":
            require_one_of("value for words", meaning or "no", MEANINGS)
            marks[code(cell)] = MEANINGS.get(meaning, Mark.NO)
    return Codes(marks or Codes().marks, sexes or SEXES).with_given(choices.codes)


def _map(kind: str, source: TableLike, given: TableLike | None) -> TableLike | None:
    """The one that is given, or else `X_fields.csv` beside `X_data.csv`."""
    if given is not None or not isinstance(source, str | PathLike):
        return given
    path = Path(source).expanduser()
    if not (named := re.fullmatch(r"(.*)_data\..*", path.name, re.IGNORECASE)) or not path.exists():
        return None
    start = f"{named[1]}_{kind}.".lower()
    beside = (file for file in path.parent.iterdir() if file.name.lower().startswith(start))
    return min(beside, key=lambda file: (file.suffix != path.suffix, file), default=None)


def _rows(source: TableLike, choices: Choices, needed: list[str]) -> pl.DataFrame:
    def is_header(cells: list[str]) -> bool:
        return set(needed) <= set(map(key, cells))

    table = open_sheet(source, replace(choices, sheet=None), is_header, "the map").table
    if not is_header(table.cells.columns):
        raise LexageError(f"{table.place}: a lab's map needs the columns {listed(needed)}")
    names = {key(name): name for name in reversed(table.cells.columns)}
    return as_text(table.cells.select(pl.col(names[name]).alias(name) for name in needed))
