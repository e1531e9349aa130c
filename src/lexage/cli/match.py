"""`lexage match`: matched word lists for experiments."""

from dataclasses import dataclass
from pathlib import Path
from typing import Annotated, Any

from typer import Argument, Option

import lexage
from lexage.cli import options as shared
from lexage.errors import require_one_of
from lexage.progress import log

TABLES = {"long": "table", "wide": "wide", "balance": "balance", "sources": "sources"}


def _flag(name: str, meaning: str) -> Any:
    return Option(name, help=meaning, show_default=False)


def _lists(meaning: str) -> Any:
    return Option(metavar="FILE", help=f"{meaning} May be repeated.")


@dataclass
class Design(shared.Group):
    """What is not given is left to the design's file."""

    split: Annotated[
        list[str] | None,
        Option(
            metavar="VARIABLE=LEVELS", help="As age=2:6,10:20 or pos=noun,verb. Repeat it to cross."
        ),
    ] = None
    control: Annotated[
        list[str] | None,
        Option(metavar="VARIABLE=TOLERANCE", help="As zipf=0.1, pos=exact or old20=distribution."),
    ] = None
    n: Annotated[
        int | None,
        Option("-n", "--n", help="Words in each condition. Otherwise as many as possible."),
    ] = None
    items: Annotated[list[Path] | None, _lists("Find matches for these words.")] = None
    tables: Annotated[
        list[Path] | None,
        Option(
            "--table", metavar="FILE[:COLUMN]", help="More variables, by word. May be repeated."
        ),
    ] = None
    where: Annotated[
        list[str] | None,
        Option(metavar="CONDITION", help="Only words with pos=noun, say, or 'zipf>3'."),
    ] = None
    include: Annotated[list[Path] | None, _lists("Choose only among these words.")] = None
    exclude: Annotated[list[Path] | None, _lists("Never these words, or their inflections.")] = None
    rated_only: Annotated[bool | None, _flag("--rated-only", "Only words that people rated.")] = (
        None
    )
    separate_ages: Annotated[
        bool | None, _flag("--separate-ages", "The conditions' age intervals must not overlap.")
    ] = None
    allow_names: Annotated[bool | None, _flag("--allow-names", "Keep likely names.")] = None
    allow_slurs: Annotated[bool | None, _flag("--allow-slurs", "Keep slurs and obscenities.")] = (
        None
    )
    allow_same_lemma: Annotated[
        bool | None, _flag("--allow-same-lemma", "Two words may be forms of one lemma.")
    ] = None
    ratings: Annotated[
        Path | None, Option(metavar="FILE[:COLUMN]", help="Human ratings, in place of estimates.")
    ] = None
    lexicon: shared.LexiconFolder = None
    lang: shared.ModelLang = None
    seed: Annotated[int | None, Option(help="The same seed gives the same lists: 0.")] = None


def match(
    options: Design,
    report: shared.Report,
    file: Annotated[
        Path | None, Argument(metavar="[DESIGN]", help="A TOML file of these options.")
    ] = None,
    show: Annotated[
        str | None, Option(help="long, wide, balance or sources. Otherwise long; in .xlsx, all.")
    ] = None,
) -> None:
    """Choose words that differ in some variables and are matched on others.

    The bundled ones are age, zipf, lemma_zipf, letters, syllables, pos and old20.
    """
    require_one_of("table to show", show or "long", TABLES)
    design = lexage.Design.read(file, **options.options)
    shared.protect_inputs({"files": design.files, "out": report.out, "plot": report.plot})
    stimuli = lexage.match(design)
    if show is None and report.out and report.out.suffix.lower() == ".xlsx":
        report.draw("stimuli.balance", stimuli)
        stimuli.save(report.out)
    else:
        report.show_and_draw(getattr(stimuli, TABLES[show or "long"]), "stimuli.balance", stimuli)
    if show in (None, "long", "wide"):
        log.info("%s", stimuli.summary)
