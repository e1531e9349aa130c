"""The commands for texts: score, hard and serve."""

import sys
from dataclasses import dataclass
from pathlib import Path
from typing import Annotated, Any

from typer import Argument, Option

import lexage
from lexage.cli import options as shared
from lexage.errors import LexageError
from lexage.progress import log

Paths = Annotated[
    list[Path] | None,
    Argument(
        metavar="PATH...",
        help="Files or folders: text, Markdown, HTML, docx, EPUB, PDF, CHAT, or tables with a text "
        "column. - reads standard input.",
    ),
]
KeepColumns = Annotated[
    list[str] | None, Option(metavar="A,B", help="A table's columns to copy to the output, or all.")
]
Known = Annotated[
    Path | None, Option(metavar="FILE", help="Words already taught, which are never hard.")
]
Html = Annotated[Path | None, Option(metavar="FILE", help="Also write a report to read or print.")]


@dataclass
class TextReading(shared.Group):
    text_column: shared.TextColumn = None
    id_column: Annotated[str | None, Option(help="The column that names each row, if not id.")] = (
        None
    )
    input_format: Annotated[
        str | None,
        Option(help="Of standard input, if not txt or jsonl: csv, html, pdf..."),
    ] = None
    encoding: shared.Encoding = None
    speakers: shared.Speakers = "adults"


@dataclass
class Scoring(shared.Group):
    lexicon: shared.LexiconFolder = None
    lang: shared.ModelLang = None
    workers: shared.Workers = None


def given_or_piped(paths: list[Path] | None) -> list[Path]:
    if not paths and sys.stdin.isatty():
        raise LexageError("give some files or folders, or pipe a text in")
    return paths or [Path("-")]


def _texts(
    paths: list[Path] | None, reading: dict[str, Any], html: Path | None, **shown: Any
) -> Any:
    """The texts, ready to be scored. Their report is written first, if one is wanted."""
    from lexage.reading.texts import Texts

    texts = Texts.of(given_or_piped(paths), shown["lexicon"].lang, **reading)
    if html is not None:
        from lexage.web.pages import MOST_CHARACTERS

        texts = texts.held(MOST_CHARACTERS)
        lexage.report(texts, html, **shown)
        log.info("saved %s", html)
    return texts


def score(
    output: shared.Output,
    reading: TextReading,
    scoring: Scoring,
    paths: Paths = None,
    age: Annotated[float | None, Option(help="Also count the words hard at this age.")] = None,
    known: Known = None,
    html: Html = None,
    percentile: Annotated[
        float, Option(help="vocabulary_age is when this share of the words is known.")
    ] = 95,
    min_age: Annotated[float | None, Option(help="Leave out texts for younger readers.")] = None,
    max_age: Annotated[float | None, Option(help="Leave out texts for older readers.")] = None,
    filter_by: Annotated[
        str | None, Option(help="For those limits: reading_age, vocabulary_age or mean_age.")
    ] = None,
    keep_columns: KeepColumns = None,
) -> None:
    """Say who can read each text: its reading age, vocabulary age and difficulty."""
    shown: dict[str, Any] = {"age": age, "known": known, "percentile": percentile}
    shown["lexicon"] = lexage.Lexicon.load(scoring.lexicon, scoring.lang)
    texts = _texts(paths, reading.options | {"keep_columns": keep_columns}, html, **shown)
    limits: dict[str, Any] = {"min_age": min_age, "max_age": max_age, "filter_by": filter_by}
    output.show(lexage.score_batches(texts, workers=scoring.workers, **shown, **limits))


def hard(
    age: Annotated[float, Option(help="The reader's age in years.")],
    output: shared.Output,
    reading: TextReading,
    scoring: Scoring,
    paths: Paths = None,
    unique: Annotated[
        bool, Option("--unique", help="Each word once, in the order in which to teach them.")
    ] = False,
    top: Annotated[int | None, Option(metavar="N", help="Only the first N of those.")] = None,
    known: Known = None,
    context: Annotated[bool, Option("--context", help="Add the words around each.")] = False,
    html: Html = None,
    keep_columns: KeepColumns = None,
) -> None:
    """List the words that are too hard at an age, with easier words or a definition."""
    shown: dict[str, Any] = {"age": age, "known": known}
    shown["lexicon"] = lexage.Lexicon.load(scoring.lexicon, scoring.lang)
    texts = _texts(paths, reading.options | {"keep_columns": keep_columns}, html, **shown)
    choice: dict[str, Any] = {"unique": unique, "top": top, "context": context}
    output.show(lexage.hard_batches(texts, workers=scoring.workers, **shown, **choice))


def serve(
    port: Annotated[int, Option(help="0 takes any that is free.")] = 8000,
    lexicon: shared.LexiconFolder = None,
    open_browser: Annotated[bool, Option("--open", help="Open the page in a browser.")] = False,
) -> None:
    """Run a page on this computer, for marking texts and looking up words."""
    from lexage.web.server import HOST, local_server

    server = local_server(port, lexicon)
    print(address := f"http://{HOST}:{server.port}/", flush=True)
    log.info("open that address in a browser; Ctrl-C stops it")
    if open_browser:
        import webbrowser

        webbrowser.open(address)
    server.serve_forever()
