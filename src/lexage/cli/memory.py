"""`lexage memory`: four tasks that test spaces against people."""

from dataclasses import dataclass
from pathlib import Path
from typing import Annotated, Any

from typer import Argument, Option

import lexage
from lexage.cli import options as shared
from lexage.errors import LexageError, require_one_of

TABLES = ("summary", "intervals", "pairs", "items")

ValueColumn = Annotated[str | None, Option(help="The column of numbers, if that is not obvious.")]


def _task(columns: str) -> Any:
    return Argument(metavar="TASK", help=f"A table with the columns {columns}.")


@dataclass
class Taking(shared.Group):
    space: Annotated[
        list[Path], Option(metavar="DIR|FILE", help=f"{shared.SPACE} Repeat it to compare spaces.")
    ]
    dimensions: Annotated[
        list[str] | None, Option(metavar="50,100", help="Test each LSA space at these sizes.")
    ] = None
    sheet: shared.SheetName = None
    encoding: shared.Encoding = None
    decimal: shared.Decimal = None
    lang: shared.ModelLang = None
    seed: shared.Seed = 0

    @property
    def options(self) -> dict[str, Any]:
        from lexage.files.records import comma_separated

        sizes = comma_separated(self.dimensions or ())
        if not all(size.isdecimal() for size in sizes):
            raise LexageError(f"--dimensions takes numbers such as 50,100, not {','.join(sizes)}")
        options = super().options
        return {"spaces": options.pop("space"), **options, "dimensions": list(map(int, sizes))}


@dataclass
class TakingPairs(Taking):
    cue_column: Annotated[
        str | None, Option(help="The column of cues or categories, if that is not obvious.")
    ] = None
    word_column: Annotated[
        str | None, Option(help="The column of responses, if that is not obvious.")
    ] = None
    value_column: ValueColumn = None


@dataclass
class Report(shared.Report):
    table: Annotated[
        str,
        Option("--show", help="summary; every measure's intervals; all pairs' tests; or items."),
    ] = "summary"

    def check(self) -> None:
        super().check()
        require_one_of("table to show", self.table, TABLES)

    def tell(self, result: lexage.TaskResult) -> None:
        self.show_and_draw(getattr(result, self.table), "tasks.task", result)


def vocabulary(
    task: Annotated[Path, _task("word, correct, and close, far, unrelated or distractor1...")],
    taking: Taking,
    report: Report,
    children: Annotated[
        Path | None, Option(metavar="FILE", help="Percent correct by grade, to name the nearest.")
    ] = None,
    word_column: shared.WordColumn = None,
) -> None:
    """Which of a word's definitions does the space choose?"""
    options: dict[str, Any] = {"children": children, "word_column": word_column}
    report.tell(lexage.vocabulary_task(task, **options, **taking.options))


def association(
    task: Annotated[Path, _task("cue, response and count")],
    taking: TakingPairs,
    report: Report,
    best_known: Annotated[
        float, Option(help="The share of pairs, with the commonest words, to report apart.")
    ] = 0.2,
) -> None:
    """Are stronger associates nearer to their cue?"""
    report.tell(lexage.association_task(task, best_known=best_known, **taking.options))


def recall(
    task: Annotated[Path, _task("recall, score and source")],
    taking: Taking,
    report: Report,
    source: Annotated[
        Path | None, Option(metavar="FILE", help="The text that everyone recalled.")
    ] = None,
    text_column: shared.TextColumn = None,
    value_column: ValueColumn = None,
) -> None:
    """Are better recalls nearer to their source? Beside a word count."""
    options: dict[str, Any] = {"text_column": text_column, "value_column": value_column}
    report.tell(lexage.recall_task(task, source=source, **options, **taking.options))


def category(
    task: Annotated[Path, _task("category, exemplar and frequency")],
    taking: TakingPairs,
    report: Report,
) -> None:
    """Are the exemplars that people name most the nearest to their category?"""
    report.tell(lexage.category_task(task, **taking.options))


COMMANDS = (vocabulary, association, recall, category)
