"""Whose each checklist is, at what age, and whether it can be used."""

import re
from collections.abc import Mapping, Sequence

import polars as pl

from lexage.cdi.choices import Choices
from lexage.cdi.codes import Codes, Mark, code
from lexage.cdi.dates import completed_months
from lexage.cdi.distinct import distinct
from lexage.cdi.sheets import VISIT_ROLES, columns_for, key
from lexage.corpus.conditions import labels, satisfied
from lexage.errors import LexageError
from lexage.files.columns import listed, named_column
from lexage.files.numbers import is_missing, parse_numbers
from lexage.files.tables import Table

MONTHS_IN = {"days": 12 / 365.25, "weeks": 84 / 365.25, "years": 12.0, "yrs": 12.0}
YEARS = "^(age (in )?)?(years|yrs)$"
YOUNGEST, OLDEST = 5, 120  # months
AGES_AGREE_WITHIN = 1.5  # months


def visit_columns(
    table: Table, among: Sequence[str], choices: Choices, mapped: Mapping[str, str] | None = None
) -> dict[str, str]:
    """The column that has each role: the one asked for, `mapped` by a lab, or so named."""
    found = {role: columns_for(role, among) for role in VISIT_ROLES}
    found |= {role: [name] for role, name in (mapped or {}).items()}
    for role, given in {"child": choices.child_column, "age": choices.age_column}.items():
        option = f"--{role}-column"
        if given is not None:
            found[role] = [named_column(given, table.cells.columns, table.place, option)]
        elif len(found[role]) > 1:
            raise LexageError(
                f"{table.place}: which is the {role} column? Give {option}: {listed(found[role])}"
            )
    if not choices.age_column and (years := [n for n in among if re.search(YEARS, key(n))]):
        found["years"] = [name for name in years if name not in found["age"]]
    if choices.age_column or not (found["born"] and found["tested"]):
        found["born"] = []
    if not found["age"] and not found["born"]:
        raise LexageError(
            f"{table.place}: needs a column named age, in months, or two named birth date and "
            f"test date; or give --age-column. It has {listed(among[:12])}"
        )
    return {role: names[0] for role, names in found.items() if names}


def chosen_rows(table: Table, roles: Mapping[str, str], choices: Choices) -> pl.Series:
    """Those that meet `where`, and are of the `form` if the file has several."""
    is_chosen = satisfied(table.cells, choices.where)
    if choices.form and "form" in roles and labels(table.cells[roles["form"]]).n_unique() > 1:
        is_chosen &= satisfied(table.cells, f"{roles['form']}={choices.form}")
    return is_chosen


def read_visits(
    table: Table, roles: Mapping[str, str], codes: Codes, choices: Choices
) -> pl.DataFrame:
    """The `visits` of `Checklists`, but for `total`. The table's cells are text."""

    def cells(role: str) -> pl.Series:
        if role not in roles:
            return pl.repeat(None, table.cells.height, dtype=pl.String, eager=True)
        text = pl.lit(table.cells[roles[role]])
        return pl.select(pl.when(~is_missing(text)).then(text)).to_series()

    def is_marked(role: str, mark: Mark) -> pl.Expr:
        return pl.lit(role in roles and pl.Series(Codes().read(cells(role)) == mark))

    written = {cell: code(cell) for cell in cells("sex").drop_nulls().unique()}
    is_spanish = set(written.values()) == {"h", "m"} and "h" not in codes.sexes  # hombre, mujer
    known = {"h": "M", "m": "F"} if is_spanish else codes.sexes
    sexes = {cell: known.get(plain, cell) for cell, plain in written.items()}
    visits = pl.DataFrame(
        {role: cells(role) for role in ("child", "visit", "form", "language", "born", "tested")}
    ).with_columns(
        sex=cells("sex").replace(sexes), written=cells("age"), line=table.lines.cast(pl.Int64)
    )
    stated = dated = pl.lit(None, pl.Float64)
    if "age" in roles:
        stated = pl.lit(months(_with_years(table, roles), table.place, choices.decimal))
    if "born" in roles:
        born, tested = (table.cells[roles[role]].to_list() for role in ("born", "tested"))
        from_dates = completed_months(born, tested, choices.date_order, table.place)
        dated = pl.lit(pl.Series(from_dates, dtype=pl.Float64))

    age, has_dates = pl.coalesce(stated, dated), pl.any_horizontal(pl.col("born").is_not_null())
    problem = (
        pl.when(table.overflow).then(pl.lit("more cells than the header has names"))
        .when(is_marked("opted out", Mark.YES)).then(pl.lit("opted out"))
        .when(is_marked("completed", Mark.NO)).then(pl.lit("not completed"))
        .when(dated < 0).then(pl.lit("tested before birth"))
        .when(stated.is_null() & pl.col("written").is_not_null())
        .then(pl.format("unreadable age: {}", "written"))
        .when(age.is_null() & has_dates & pl.col("tested").is_not_null())
        .then(pl.format("unreadable date: {} or {}", "born", "tested"))
        .when(age.is_null()).then(pl.lit("no age"))
        .when((stated - dated).abs() > AGES_AGREE_WITHIN)
        .then(pl.format("age and dates disagree: the dates give {} months", dated.cast(pl.Int64)))
        .when((age <= 0) | (age > OLDEST)).then(pl.format("impossible age: {} months", age))
    )  # fmt: skip
    return visits.select(
        "child",
        pl.coalesce("visit", "tested").str.replace(r"[ T]00:00:00(\.0+)?$", ""),
        *("sex", "form", "language", "line"),
        age=age,
        problem=problem,
    )


def _with_years(table: Table, roles: Mapping[str, str]) -> pl.Series:
    """Whole years beside months under 12 are two parts of one age."""
    ages = table.cells[roles["age"]]
    if "years" not in roles or (ages.cast(pl.Float64, strict=False) >= 12).any():
        return ages
    years = table.cells[roles["years"]]
    return (years + ";" + ages).alias(ages.name) if years.str.contains(r"^\d?$").all() else ages


def months(cells: pl.Series, place: str, decimal: str | None) -> pl.Series:
    """Ages as numbers, or as 2;03. They are in months unless the column's name has another unit."""
    kind, firsts = distinct(cells.to_frame())
    cells = cells.gather(firsts)
    plain = cells.str.replace(r"(?i)\s*(?:months?|mos?|m)\.?$", "")
    ages = parse_numbers(plain, f"{place}, column {cells.name!r}", decimal)
    unit = next((MONTHS_IN[part] for part in key(cells.name).split() if part in MONTHS_IN), 1.0)
    years, rest = cells.str.extract_groups(r"^(\d);(\d\d?)(?:\.\d*)?$").struct.unnest()
    ages = (ages * unit).round(2).fill_null(12 * years.cast(pl.Float64) + rest.cast(pl.Float64))
    given = ages.drop_nulls().to_numpy()
    if len(given) and ((given < YOUNGEST).all() or (given > OLDEST).all()):
        raise LexageError(
            f"{place}: the ages in column {cells.name!r} do not look like months; "
            "name it age_years, age_weeks or age_days"
        )
    return ages.gather(kind)
