"""Options that several commands share, in groups."""

import inspect
from collections.abc import Callable, Iterable
from dataclasses import asdict, dataclass, is_dataclass
from functools import wraps
from glob import glob
from importlib import import_module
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
    Path | None,
    Option("--exposure", metavar="DIR", help="Made by `lexage train`. Otherwise the bundled one."),
]
ModelOut = Annotated[Path, Option("--out", metavar="DIR", help="The folder to save.")]
_MODELS = (
    "gp (a Gaussian process); Age of Exposure's forest, svr, linear, lasso-aic or lasso-bic; "
    "russo (a line on length and covariates); or transfer (from other languages alone)."
)
Model = Annotated[str, Option(help=_MODELS)]
Models = Annotated[list[str], Option(help=f"{_MODELS} May be repeated, or be all.")]
Features = Annotated[
    str | None,
    Option(
        help="all (for gp), paper (for the others), own (none pretrained), or groups joined by +."
    ),
]
Prior = Annotated[
    str | None,
    Option(
        metavar="bundled|DIR",
        help="Add a Lexicon's ages as a feature. This leaks on the lists that made it.",
    ),
]
Encoder = Annotated[
    str | None,
    Option(metavar="MODEL", help="Add a transformer's vectors: a folder, or a name to download."),
]
Measure = Annotated[str, Option(help="The name of what was rated.")]
Encoding = Annotated[str | None, Option(help="Such as utf-8 or cp1252. Detected if not given.")]
WordColumn = Annotated[str | None, Option(help="The column of words, if that is not obvious.")]
TextColumn = Annotated[str | None, Option(help="The column of text in tables.")]
Speakers = Annotated[
    str, Option(help="In CHAT files: adults, children, all, or codes such as MOT,FAT.")
]
LexiconFolder = Annotated[
    Path | None, Option(metavar="DIR", help="Made by `lexage fit`. Otherwise the bundled one.")
]
SheetName = Annotated[str | None, Option(help="The workbook's sheet, if that is not obvious.")]
Decimal = Annotated[str | None, Option(help="The decimal mark, if 1,234 is in doubt.")]
CorpusPaths = Annotated[
    list[Path], Argument(help="Files, folders or globs: text, JSON Lines, CSV, Parquet, CHAT.")
]
SPACE = "Made by `lexage space` or `train`, or a word2vec, GloVe or fastText file."
Where = Annotated[
    list[str] | None,
    Option(metavar="CONDITION", help="Only those with country=UK, say, or 'birth_year<1850'."),
]
OnlyWords = Annotated[
    Path | None, Option(metavar="FILE", help="Use only the words listed in this file.")
]
Metadata = Annotated[
    Path | None, Option(metavar="FILE", help="A sheet with a row per book or author.")
]
Seed = Annotated[int, Option(min=0, help="The same seed gives the same result.")]
Workers = Annotated[int | None, Option(help="Cores to use. All, if not given.")]
Scheduler = Annotated[
    str | None,
    Option(metavar="ADDRESS", help="Run the long tasks on this Dask scheduler's workers."),
]
ModelLang = Annotated[
    str | None, Option(help="Such as it or de. Otherwise the saved model's, or en.")
]


@dataclass
class Group:
    @property
    def options(self) -> dict[str, Any]:
        return asdict(self)


@dataclass
class Sheet(Group):
    word_column: WordColumn = None
    value_column: Annotated[
        str | None, Option(help="The column of ratings, if that is not obvious.")
    ] = None
    raters_column: Annotated[
        str | None, Option(help="The column with each word's number of raters.")
    ] = None
    layout: Annotated[
        str | None, Option(help="means, or for raw responses long or wide, if that is not obvious.")
    ] = None
    dont_know: Annotated[
        list[str] | None, Option(metavar="CODE", help="Marks an unknown word. May be repeated.")
    ] = None
    unit: Annotated[str | None, Option(help="Such as years or months.")] = None
    scale: Annotated[
        tuple[float, float] | None,
        Option(metavar="LOW HIGH", help="The ends of the rating scale. Estimates stay inside."),
    ] = None
    sheet: SheetName = None
    encoding: Encoding = None
    decimal: Decimal = None


@dataclass
class Reading(Sheet):
    measure: Measure = "age"
    lang: ModelLang = None
    seed: Seed = 0
    workers: Workers = None


@dataclass
class Testing(Reading):
    folds: Annotated[int, Option(help="Folds of cross-validation.")] = 10
    only_words: OnlyWords = None
    by_family: Annotated[
        bool, Option("--by-family", help="Keep relatives (happy, happiness) in one fold.")
    ] = False


@dataclass
class CorpusReading(Group):
    lang: Annotated[str, Option(help="The corpus's language, such as en or it.")] = "en"
    text_column: TextColumn = None
    encoding: Encoding = None
    speakers: Speakers = "adults"
    tagger: Annotated[
        str | None,
        Option(metavar="PIPELINE", help="Tag with spaCy; the paper used en_core_web_lg. Slow."),
    ] = None
    passage_tokens: Annotated[int, Option(help="Longer documents are cut into passages.")] = 500


@dataclass
class Prediction(Group):
    """word2vec's options. Those that are not given are left to the model."""

    window: Annotated[int | None, Option(help="Words of context on each side, at most: 5.")] = None
    epochs: Annotated[int | None, Option(help="Passes over the text: 5.")] = None
    negatives: Annotated[int | None, Option(help="Negative samples for each word: 5.")] = None
    subsample: Annotated[
        float | None, Option(help="Thin out words commoner than this: 0.001. 0 for none.")
    ] = None
    skip_gram: Annotated[bool | None, Option("--skip-gram", help="Skip-gram in place of CBOW.")] = (
        None
    )

    @property
    def options(self) -> dict[str, Any]:
        return {name: value for name, value in asdict(self).items() if value is not None}


@dataclass
class Covariates(Group):
    covariate: Annotated[
        list[Path] | None,
        Option(metavar="FILE[:COLUMN]", help="Any table of words, or zipf. May be repeated."),
    ] = None
    english_covariate: Annotated[
        list[Path] | None,
        Option(metavar="FILE[:COLUMN]", help="An English one, to carry over by WordNet."),
    ] = None

    @property
    def options(self) -> dict[str, Any]:
        return {"covariates": self.covariate, "english_covariates": self.english_covariate}


@dataclass
class Output:
    format: Annotated[
        str | None,
        Option(help="table, csv, json or jsonl. Otherwise table, or by the suffix of --out."),
    ] = None
    out: Annotated[
        Path | None,
        Option(
            metavar="FILE", help="Write to a .csv, .tsv, .json, .jsonl, .xlsx or .parquet file."
        ),
    ] = None

    def check(self) -> None:
        """Refuse before the work, not after it."""
        from lexage.files.output import FORMATS

        require_one_of("format", self.format or "table", FORMATS)

    def show(self, table: pl.DataFrame | Iterable[pl.DataFrame]) -> None:
        from lexage.files.output import write_table

        write_table(table, self.format, self.out)


@dataclass
class Report(Output):
    plot: Annotated[
        Path | None, Option(metavar="FILE", help="Also draw it, to this .png, .svg or .pdf file.")
    ] = None

    def check(self) -> None:
        super().check()
        if self.plot:
            from lexage.plots.figures import image_format

            image_format(self.plot)

    def show_and_draw(self, table: pl.DataFrame, figure: str, *results: object) -> None:
        """`figure` is a function in `lexage.plots`, of the `results` or else of the table."""
        self.draw(figure, *results or [table])
        self.show(table)

    def draw(self, figure: str, *results: object) -> None:
        if self.plot:
            from lexage.plots.figures import save

            module, _, name = figure.rpartition(".")
            draw = getattr(import_module(f"lexage.plots.{module or 'figures'}"), name)
            save(draw(*results), self.plot)


def protect_inputs(given: dict[str, Any]) -> None:
    """No output may replace a file that the command reads, or its other output."""
    from lexage.files.columns import split_column
    from lexage.files.saved import is_part_of_model

    outputs = {
        name: given[name] for name in ("out", "html", "plot", "frequencies") if given.get(name)
    }
    values = (v if isinstance(v, list) else [v] for n, v in given.items() if n not in outputs)
    inputs = [split_column(item)[0] for value in values for item in value if isinstance(item, Path)]
    if len({path.resolve() for path in outputs.values()}) < len(outputs):
        raise LexageError(f"--{' and --'.join(outputs)} need different files")
    for name, path in outputs.items():
        if path.is_dir():
            raise LexageError(f"{path}: is a folder; --{name} needs the name of a file")
        if is_part_of_model(path):
            raise LexageError(f"{path}: is part of a saved model; choose another --{name}")
        if path.is_file() and any(_holds(source, path) for source in inputs):
            raise LexageError(
                f"{path}: is also an input, or in an input folder; choose another --{name}"
            )


def _holds(source: Path, file: Path) -> bool:
    """Whether a path, folder or pattern takes in the file."""
    from lexage.files.saved import is_ours

    matches = [source] if source.exists() else map(Path, glob(str(source), recursive=True))  # noqa: PTH207
    return any(
        match.samefile(file) or (match.resolve() in file.resolve().parents and not is_ours(match))
        for match in matches
    )


def on_cluster(command: Callable[..., None]) -> Callable[..., None]:
    """Give a command `--scheduler`."""

    @wraps(command)
    def scheduled(scheduler: str | None, **given: Any) -> None:
        from lexage.scheduler import cluster

        with cluster(scheduler):
            command(**given)

    added = inspect.Parameter(
        "scheduler", inspect.Parameter.KEYWORD_ONLY, default=None, annotation=Scheduler
    )
    own = inspect.signature(command)
    scheduled.__signature__ = own.replace(parameters=[*own.parameters.values(), added])  # type: ignore[attr-defined]
    return scheduled


def with_groups(command: Callable[..., None]) -> Callable[..., None]:
    """Spread each parameter that is a dataclass into one option per field."""
    own = inspect.signature(command).parameters
    groups: dict[str, Any] = {n: p.annotation for n, p in own.items() if is_dataclass(p.annotation)}
    members = {name: inspect.signature(group).parameters for name, group in groups.items()}

    @wraps(command)
    def spread(**given: Any) -> None:
        if any(issubclass(group, Output) for group in groups.values()):
            protect_inputs(given)
        for name, group in groups.items():
            given[name] = group(**{member: given.pop(member) for member in members[name]})
            if isinstance(given[name], Output):
                given[name].check()
        command(**given)

    flat = [p for name, p in own.items() if name not in groups]
    flat += [p for group in members.values() for p in group.values()]
    spread.__signature__ = inspect.Signature(  # type: ignore[attr-defined]
        [p.replace(kind=p.KEYWORD_ONLY) for p in flat]
    )
    spread.__annotations__ = {p.name: p.annotation for p in flat}
    return spread
