"""Opening a table of checklists, and the names that its columns go by."""

import re
from collections.abc import Iterable
from functools import cache
from pathlib import Path

import polars as pl
import polars.selectors as cs

from lexage.cdi.choices import Choices
from lexage.errors import LexageError
from lexage.files.columns import name_key
from lexage.files.decoding import rereadable
from lexage.files.frames import as_table
from lexage.files.rows import IsHeader
from lexage.files.tables import Table, read_table
from lexage.ratings.tasks import Sheet, TableLike

_WHO = "(child|subject|participant|kid|baby|infant|subj)"
_MONTHS = "(months?|mos?|mesi|meses|monate|mois)"
_AGE = "(age|eta|edad|alter)"
_FILLED = "(test|testing|visit|cdi|completion|completed|assessment|administration|session)"
_WORDS = "(total|score|words?|vocab|vocabulary|size|raw|cdi|n|number|of)"

# For each role, patterns of `name_key`s in order of preference.
NAMES = {
    "child": [f"{_WHO} ?(id|code|number|no)", "study ?id", f"{_WHO}|id|pid", f"({_WHO} )?name"],
    "visit": ["data id|admin(istration)? id", "(visit|wave|session|time ?point)( id| no| number)?"],
    "age": [
        f"({_WHO} |data |cdi )?{_AGE} ?(at {_FILLED} ?)?(in |en )?{_MONTHS}?",
        f"{_AGE} ?(in )?(days|weeks|years|yrs)",
        _MONTHS,
    ],
    "born": [f"({_WHO} )?(dob|date of birth|birth ?(date|day)|born)",
             "data di nascita|fecha de nacimiento|geburtsdatum"],
    "tested": [f"dot|doe|tested|date (of )?{_FILLED}|{_FILLED} ?date", "date|fecha"],
    "sex": [f"({_WHO} )?(sex|gender)|sesso|sexo|geschlecht|sexe"],
    "form": ["(cdi )?form|instrument"],
    "language": ["language|lang"],
    "completed": ["completed"],
    "opted out": ["opt out"],
    "production": [f"({_WORDS} )*(produc(es|ed|tion|tive)|says|said|expressive)( {_WORDS})*"],
    "comprehension": [f"({_WORDS} )*(underst(ands|ood)|comprehension|receptive)( {_WORDS})*"],
    "score": [f"({_WORDS} )*(total|score|words|vocab|vocabulary)( {_WORDS})*",
              r"(?!.*\b(percentile|age|date|id|form)\b)(.* )?(total|score|cdi|prod|vocab)( .*)?"],
    "item_id": ["(num )?item ?id"],
    "item": ["(item )?definition", "item|word"],
    "category": ["category"],
    "kind": ["(item )?(kind|type)"],
    "answer": ["value|response|answer|proportion|prop|share"],
    "n": ["n|n children|children|asked"],
}  # fmt: skip
VISIT_ROLES = ["opted out", *"child visit age born tested sex form language completed".split()]

key = cache(name_key)


def columns_for(role: str, columns: Iterable[str]) -> list[str]:
    """Those that match the first of the role's patterns that any matches."""
    columns = list(columns)
    matches = ([name for name in columns if re.fullmatch(p, key(name))] for p in NAMES[role])
    return next(filter(None, matches), [])


def as_text(cells: pl.DataFrame) -> pl.DataFrame:
    return cells.select(pl.all().cast(pl.String).fill_null("").str.strip_chars())


def open_sheet(source: TableLike, choices: Choices, is_header: IsHeader, name: str) -> Sheet:
    """Frames and Parquet keep their types: to make text of millions of answers would be slow."""
    if (cells := as_table(source)) is None:
        path = Path(str(source)).expanduser()
        if path.suffix.lower() != ".parquet":
            return Sheet(_text_table(path, choices, is_header), choices.decimal)
        name, cells = str(path), _parquet(path, choices)
    cells = cells.select(~cs.nested() & ~cs.binary())
    if cells.is_empty():
        raise LexageError(f"{name}: is empty")
    lines = pl.int_range(1, cells.height + 1, dtype=pl.UInt32, eager=True)
    overflow = pl.repeat(False, cells.height, eager=True)
    return Sheet(Table(name, cells, lines, [], [], overflow), choices.decimal)


def _text_table(path: Path, choices: Choices, is_header: IsHeader) -> Table:
    with rereadable(path) as readable:
        table = read_table(
            readable,
            sheet=choices.sheet,
            encoding=choices.encoding,
            lang=choices.lang or "en",
            is_header=is_header,
        )
    # Files that were joined end to end repeat their header.
    named = [name for name in table.cells.columns[:4] if not name.startswith("column ")]
    if named:
        is_repeat = table.cells.select(pl.all_horizontal(pl.col(name) == name for name in named))
        table = table.rows_where(~is_repeat.to_series())
    if table.cells.is_empty():
        raise LexageError(f"{table.place}: has no rows under its header")
    return table


def _parquet(path: Path, choices: Choices) -> pl.DataFrame:
    try:
        scan = pl.scan_parquet(path, glob=False)
        columns = scan.collect_schema().names()
        if columns_for("item_id", columns) and columns_for("age", columns):
            # A long table repeats each text thousands of times.
            scan = scan.with_columns(cs.string().cast(pl.Categorical))
            if not (choices.where or choices.child_column or choices.age_column):
                scan = scan.select(n for n in columns if any(columns_for(r, [n]) for r in NAMES))
        return scan.collect(engine="streaming")
    except (OSError, pl.exceptions.PolarsError) as error:
        raise LexageError(f"{path}: not a readable Parquet file") from error
