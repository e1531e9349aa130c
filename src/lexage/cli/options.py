"""Options that several commands share, in groups."""

import inspect
from collections.abc import Callable
from dataclasses import asdict, dataclass, is_dataclass
from functools import wraps
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

from typer import Argument, Option

from lexage.errors import LexageError, require_one_of

if TYPE_CHECKING:
    import polars as pl

RatingsFile = Annotated[
    Path, Argument(metavar="RATINGS", help="CSV, TSV, Excel or Parquet, with a row per word.")
]
ExposureFolder = Annotated[
    Path, Option("--exposure", metavar="DIR", help="Made by `lexage train`.")
]
ModelOut = Annotated[Path, Option("--out", metavar="DIR", help="The folder to save.")]
Model = Annotated[str, Option(help="forest, svr, linear, lasso-aic or lasso-bic.")]
Models = Annotated[
    list[str], Option(help="forest, svr, linear, lasso-aic, lasso-bic, or all. May be repeated.")
]
Features = Annotated[
    str, Option(help="paper, or any of lexical, wordnet and trajectory joined by +.")
]
Encoding = Annotated[str | None, Option(help="Such as utf-8 or cp1252. Detected if not given.")]
WordColumn = Annotated[str | None, Option(help="The column of words, if that is not obvious.")]
Seed = Annotated[int, Option(help="The same seed gives the same result.")]
Workers = Annotated[int | None, Option(help="Cores to use. All, if not given.")]
ModelLang = Annotated[str | None, Option(help="Checked against the saved model's language.")]


@dataclass
class Group:
    @property
    def options(self) -> dict[str, Any]:
        return asdict(self)


@dataclass
class Reading(Group):
    word_column: WordColumn = None
    value_column: Annotated[
        str | None, Option(help="The column of ratings, if that is not obvious.")
    ] = None
    measure: Annotated[str, Option(help="The name of what was rated.")] = "age"
    sheet: Annotated[str | None, Option(help="The workbook's sheet, if that is not obvious.")] = (
        None
    )
    encoding: Encoding = None
    decimal: Annotated[str | None, Option(help="The decimal mark, if 1,234 is in doubt.")] = None
    lang: ModelLang = None
    seed: Seed = 0
    workers: Workers = None


@dataclass
class Testing(Reading):
    folds: Annotated[int, Option(help="Folds of cross-validation.")] = 10
    only_words: Annotated[
        Path | None, Option(metavar="FILE", help="Use only the words listed in this file.")
    ] = None


@dataclass
class Output:
    format: Annotated[
        str | None, Option(help="table, csv or json. Otherwise table, or by the suffix of --out.")
    ] = None
    out: Annotated[
        Path | None, Option(metavar="FILE", help="Write to this .csv, .tsv, .json or .xlsx file.")
    ] = None

    def check(self, inputs: list[Path]) -> None:
        """Refuse before the work, not after it."""
        from lexage.files.output import FORMATS

        require_one_of("format", self.format or "table", FORMATS)
        if self.out and self.out.is_dir():
            raise LexageError(f"{self.out}: is a folder; --out needs the name of a file")
        if self.out and self.out.exists() and any(map(self.out.samefile, inputs)):
            raise LexageError(f"{self.out}: is also an input; choose another --out")

    def show(self, table: "pl.DataFrame") -> None:
        from lexage.files.output import write_table

        write_table(table, self.format, self.out)


def with_groups(command: Callable[..., None]) -> Callable[..., None]:
    """Spread each parameter that is a dataclass into one option per field."""
    own = inspect.signature(command).parameters
    groups: dict[str, Any] = {n: p.annotation for n, p in own.items() if is_dataclass(p.annotation)}
    members = {name: inspect.signature(group).parameters for name, group in groups.items()}

    @wraps(command)
    def spread(**given: Any) -> None:
        paths = [
            value for name, value in given.items() if isinstance(value, Path) and name != "out"
        ]
        for name, group in groups.items():
            given[name] = group(**{member: given.pop(member) for member in members[name]})
            if isinstance(given[name], Output):
                given[name].check([path for path in paths if path.exists()])
        command(**given)

    flat = [p for name, p in own.items() if name not in groups]
    flat += [p for group in members.values() for p in group.values()]
    spread.__signature__ = inspect.Signature(  # type: ignore[attr-defined]
        [p.replace(kind=p.KEYWORD_ONLY) for p in flat]
    )
    spread.__annotations__ = {p.name: p.annotation for p in flat}
    return spread
