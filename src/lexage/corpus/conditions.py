"""Choosing documents or sections by their metadata: `country=US|CA, birth_year<1850`."""

import operator
import re
from collections.abc import Callable, Sequence

import polars as pl

from lexage.errors import LexageError
from lexage.files.columns import named_column
from lexage.files.numbers import is_missing, is_number, parse_numbers
from lexage.language.normalise import normalise

Conditions = str | Sequence[str] | None

_ORDERS = {"<": operator.lt, "<=": operator.le, ">": operator.gt, ">=": operator.ge}
_CLAUSE = re.compile(r"\s*([^<>=!]+?)\s*(<=|>=|!=|==?|<|>)\s*([^<>=]+?)\s*")
# Only before another clause, so that `author=Austen, Jane` stays whole.
_JOINT = re.compile(r"(?:,|&| and )(?=(?:(?! and )[^,&])*[<>=])")


def labels(cells: pl.Series) -> pl.Series:
    """For comparing: `UK` and ` u.k.` are one label, and a blank or N/A is none."""
    text = normalise(pl.lit(cells.cast(pl.String))).str.replace_all(r"(\p{L})\.", "${1}")
    return pl.select(pl.when(~is_missing(text)).then(text)).to_series().alias(cells.name)


def numbers(cells: pl.Series) -> pl.Series:
    """A column of metadata that should hold numbers. Blanks are null."""
    if cells.dtype.is_numeric():
        return cells.cast(pl.Float64).fill_nan(None)
    text = labels(cells)
    parsed = parse_numbers(text.fill_null(""), f"column {cells.name!r}")
    for cell in cells.filter(parsed.is_null() & text.is_not_null()).head(1):
        raise LexageError(
            f"column {cells.name!r} has {cell!r}, which is not a number; correct it, or empty it"
        )
    return parsed.alias(cells.name)


def satisfied(table: pl.DataFrame, conditions: Conditions) -> pl.Series:
    """Whether each row meets all the conditions. A row whose cell is empty meets none."""
    given, holds = _clauses(conditions), pl.repeat(True, table.height, eager=True)
    for clause in given:
        holds &= _clause(table, clause).fill_null(False)
    if not holds.any():
        raise LexageError(f"nothing meets the condition {', '.join(given)}")
    return holds


def renamed(conditions: Conditions, rename: Callable[[str], str]) -> tuple[list[str], list[str]]:
    """The clauses with their columns renamed, and those columns."""
    parts = [
        (rename(name), sign + value) for name, sign, value in map(_parts, _clauses(conditions))
    ]
    return [name + rest for name, rest in parts], [name for name, _ in parts]


def _clauses(conditions: Conditions) -> list[str]:
    given = [conditions] if isinstance(conditions, str) else conditions or ()
    return [clause.strip() for text in given for clause in _JOINT.split(text)]


def _parts(clause: str) -> tuple[str, ...]:
    if not (parts := _CLAUSE.fullmatch(clause)):
        raise LexageError(f"{clause!r} is not a condition such as country=UK or birth_year<1850")
    return parts.groups()


def _clause(table: pl.DataFrame, clause: str) -> pl.Series:
    name, sign, value = _parts(clause)
    cells = table[named_column(name, table.columns, "the metadata", "a condition's column")]
    wanted = labels(pl.Series([part.strip(" \"'") for part in value.split("|")]))
    is_numeric = pl.select(is_number(pl.lit(wanted)).all(ignore_nulls=False)).item()
    if sign in _ORDERS:
        if not is_numeric or len(wanted) > 1:
            raise LexageError(f"{clause!r}: {sign} needs a number")
        return pl.Series(_ORDERS[sign](numbers(cells), numbers(wanted)[0]))
    text, is_among = labels(cells), pl.repeat(False, len(cells), eager=True)
    for label in wanted.fill_null(""):
        is_this = text == label
        if is_numeric:  # a sheet may hold 1850 as 1850.0
            is_this |= text.cast(pl.Float64, strict=False).eq_missing(numbers(pl.Series([label])))
        if not is_this.any():  # most likely a slip, which != and | would hide
            known = cells.drop_nulls().unique(maintain_order=True).head(12).cast(pl.String)
            raise LexageError(f"no {cells.name} is {label!r}; some are {', '.join(known)}")
        is_among |= is_this
    return ~is_among if sign == "!=" else is_among
