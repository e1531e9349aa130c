"""`lexage grade`: a text grader from the user's own labelled texts."""

from dataclasses import dataclass
from pathlib import Path
from typing import Annotated

from typer import Argument, Option

import lexage
from lexage.cli import options as shared
from lexage.cli.texts import KeepColumns, Paths, Scoring, TextReading, given_or_piped
from lexage.progress import log

LabelledPaths = Annotated[
    list[Path],
    Argument(metavar="TEXTS...", help="A table of texts and levels, or a folder for each level."),
]
_SETS = "lexage (our own), or Russo's set1 to set4, joined by +."
Folds = Annotated[int, Option(help="Folds of cross-validation.")]


@dataclass
class Labels(TextReading, Scoring):
    level_column: Annotated[
        str | None, Option(help="The column of levels, if not level, grade, label or age.")
    ] = None
    levels: Annotated[str | None, Option(metavar="A,B,C", help="Named levels, easiest first.")] = (
        None
    )


@dataclass
class Testing(Labels):
    group_column: Annotated[
        str | None, Option(help="Texts that share this, such as a book, stay in one fold.")
    ] = None
    folds: Folds = 10
    seed: shared.Seed = 0


def fit(
    texts: LabelledPaths,
    out: shared.ModelOut,
    labels: Labels,
    features: Annotated[str, Option(help=_SETS)] = "lexage",
) -> None:
    """Learn to predict the texts' levels, and save the grader."""
    log.info(
        "saved %s: %s", out, lexage.fit_grader(texts, out, features=features, **labels.options)
    )


def evaluate(
    texts: LabelledPaths,
    testing: Testing,
    output: shared.Output,
    features: Annotated[
        list[str], Option(help=f"{_SETS} May be repeated, or be russo (her table) or all.")
    ] = ["lexage"],  # noqa: B006
) -> None:
    """Cross-validate a grader: a row for each choice of features."""
    output.show(lexage.evaluate_grader(texts, features=features, **testing.options))


def apply(
    grader: Annotated[Path, Argument(help="Made by `lexage grade fit`.")],
    reading: TextReading,
    output: shared.Output,
    paths: Paths = None,
    keep_columns: KeepColumns = None,
    workers: shared.Workers = None,
) -> None:
    """Give each text a level."""
    options = reading.options | {"keep_columns": keep_columns, "workers": workers}
    output.show(lexage.grade(given_or_piped(paths), grader, **options))


def lists(
    texts: LabelledPaths,
    testing: Testing,
    output: shared.Output,
    lists: Annotated[
        list[Path] | None,
        Option("--list", metavar="FILE[:COLUMN]", help="Ratings or a Lexicon. May be repeated."),
    ] = None,
    features: Annotated[str, Option(help="Russo's set1 to set4, joined by +.")] = "set1",
) -> None:
    """Compare word lists by how well their ages follow the texts' levels."""
    output.show(lexage.compare_lists(texts, lists or [], features=features, **testing.options))


COMMANDS = (fit, evaluate, apply, lists)
