"""Reading numbers as people write them: 3.5, 3,5, 1,234.5, 1 234,5, −2, 45%."""

import polars as pl

from lexage.errors import LexageError, require_one_of


def _grammar(decimal: str, grouping: str) -> str:
    whole = rf"(?:\d+|[1-9]\d{{0,2}}(?:[{grouping}' ]\d{{3}})+)"
    return rf"^[+-]?(?:{whole}(?:[{decimal}]\d*)?|[{decimal}]\d+)(?:[eE][+-]?\d+)?$"


def _reading(cells: pl.Expr, decimal: str) -> pl.Expr:
    grouping = "," if decimal == "." else "."
    tidy = cells.str.normalize("NFKC").str.replace_many({"−": "-", "’": "'"})
    tidy = tidy.str.strip_chars().str.strip_suffix("%").str.strip_chars(" '")
    plain = tidy.str.replace_all(f"[{grouping}' ]", "").str.replace(",", ".", literal=True)
    number = plain.cast(pl.Float64, strict=False)
    return pl.when(tidy.str.contains(_grammar(decimal, grouping)) & number.is_finite()).then(number)


def is_number(cells: pl.Expr) -> pl.Expr:
    return _reading(cells, ".").is_not_null() | _reading(cells, ",").is_not_null()


def is_missing(cells: pl.Expr) -> pl.Expr:
    """Blank, or one of the marks that programs and people put for no value."""
    return cells.str.contains(r"(?i)^(?:[-–—.?]*|#?n/?a|nan|null|none|#[a-z/0]+[!?])$")


def parse_numbers(cells: pl.Series, place: str, decimal: str | None = None) -> pl.Series:
    """A column of text as floats, null where a cell is no number.

    A cell such as `1,234` takes the decimal mark that the column's other cells show.
    """
    if decimal is not None:
        require_one_of("decimal mark", decimal, [".", ","])
        return pl.select(_reading(pl.lit(cells), decimal)).to_series()
    point, comma = pl.select(p=_reading(pl.lit(cells), "."), c=_reading(pl.lit(cells), ","))
    shows_point = (point.is_not_null() & comma.is_null()).any()
    shows_comma = (comma.is_not_null() & point.is_null()).any()
    doubtful = cells.filter(point != comma)
    if shows_point == shows_comma and (
        len(doubtful) if shows_point else doubtful.str.contains(",").any()
    ):
        raise LexageError(
            f"{place}: {doubtful[0]!r} could be a decimal or thousands; "
            "say which mark is the decimal one with --decimal . or --decimal ,"
        )
    return comma.fill_null(point) if shows_comma else point.fill_null(comma)
