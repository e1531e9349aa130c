"""`lexage experience`: counts by section, and the frequencies that fit a population."""

from dataclasses import dataclass
from pathlib import Path
from typing import Annotated, Any

from typer import Argument, Option

import lexage
from lexage.cli import options as shared
from lexage.errors import LexageError, require_one_of
from lexage.progress import log

Folder = Annotated[Path, Argument(metavar="DIR", help="Made by `lexage experience count`.")]
Subcorpora = Annotated[
    list[str] | None,
    Option(
        "--subcorpus",
        metavar="[NAME:]CONDITION",
        help="A rival, such as 'old:birth_year<1850'. May be repeated. Else countries and periods.",
    ),
]


@dataclass
class Norms(shared.Sheet):
    only_words: shared.OnlyWords = None
    where: shared.Where = None
    subcorpora: Subcorpora = None
    seed: shared.Seed = 0
    workers: shared.Workers = None


@shared.on_cluster
def count(
    out: shared.ModelOut,
    reading: shared.CorpusReading,
    corpus: Annotated[
        list[Path] | None, Argument(help="Files, folders or globs of text, as for `lexage train`.")
    ] = None,
    by: Annotated[
        str | None,
        Option(metavar="COLUMN", help="Such as author or folder. Else each text is a section."),
    ] = None,
    sentences: Annotated[
        int | None, Option(metavar="N", help="Cut into sections of so many sentences.")
    ] = None,
    metadata: shared.Metadata = None,
    table: Annotated[
        Path | None, Option(metavar="FILE", help="Your own counts, in place of a corpus.")
    ] = None,
    lemmas: Annotated[bool, Option("--lemmas", help="Count lemmas, not word forms.")] = False,
    workers: shared.Workers = None,
) -> None:
    """Count each word in each section: an author, a book, or so many sentences."""
    options: dict[str, Any] = {"by": by, "metadata": metadata}
    if bool(corpus) == (table is not None):
        raise LexageError("give either a corpus, or your own counts with --table")
    if table is None:
        options |= {"sentences": sentences, "lemmas": lemmas, "workers": workers}
        counts = lexage.count_experience(corpus or [], out, **options, **reading.options)
    elif sentences or lemmas:
        raise LexageError("--sentences and --lemmas need a corpus, not a --table")
    else:
        options |= {"encoding": reading.encoding, "lang": reading.lang}
        counts = lexage.import_counts(table, out, **options)
    log.info("saved %s: %s", out, counts)


def export(
    folder: Folder,
    output: shared.Output,
    where: shared.Where = None,
    show: Annotated[
        str, Option(help="words, with per million, Zipf and range; sections; or their counts.")
    ] = "words",
) -> None:
    """A frequency list for the corpus or a part of it."""
    require_one_of("table to show", show, ["words", "sections", "counts"])
    experience = lexage.Experience.load(folder)
    if show == "sections":
        output.show(experience.sections.filter(experience.meets(where)))
    else:
        output.show(experience.frequencies(where) if show == "words" else experience.long(where))


def similarity(
    folder: Folder,
    report: shared.Report,
    by: Annotated[
        list[str] | None,
        Option(metavar="COLUMN", help="Otherwise country, generation and genre. May be repeated."),
    ] = None,
    where: shared.Where = None,
    vocabulary: Annotated[int, Option(help="How many of the commonest words to use.")] = 100_000,
    generation: Annotated[float, Option(help="The most years between two of a generation.")] = 30,
    size: Annotated[
        int | None, Option(metavar="WORDS", help="Sample so many from each; leave out the smaller.")
    ] = None,
    show: Annotated[str, Option(help="summary, or pairs.")] = "summary",
    seed: shared.Seed = 0,
    workers: shared.Workers = None,
) -> None:
    """Do authors of one country, generation or genre use more similar words?"""
    options = {k: v for k, v in locals().items() if k not in ("folder", "report", "show")}
    require_one_of("table to show", show, ["summary", "pairs"])
    result = lexage.vocabulary_similarity(folder, **options)
    report.show_and_draw(getattr(result, show), "experience.similarity", result)


def compare(
    folder: Folder,
    norms: Norms,
    report: shared.Report,
    ratings: Annotated[
        list[Path] | None, Argument(metavar="RATINGS...", help="Each a FILE or FILE:COLUMN.")
    ] = None,
    by: Annotated[str | None, Option(metavar="COLUMN", help="A subcorpus for each value.")] = None,
    match: Annotated[
        str | None,
        Option(metavar="COLUMN", help="Also match two subcorpora on birth_year, say, and size."),
    ] = None,
    within: Annotated[float, Option(help="How far apart matched sections may be.")] = 10,
    own_words: Annotated[
        bool, Option("--own-words", help="Test each set of norms on all its words, not the shared.")
    ] = False,
    categories: Annotated[
        list[Path] | None,
        Option(metavar="TASK", help="Category production, for BEAGLE spaces. May be repeated."),
    ] = None,
    corpus: Annotated[
        list[Path] | None, Option(help="For --categories, the corpus if it has moved.")
    ] = None,
) -> None:
    """Each subcorpus's correlation with each set of norms, and its unique variance."""
    options = {
        k: v for k, v in locals().items() if k not in ("folder", "norms", "report", "ratings")
    }
    table = lexage.compare_subcorpora(folder, ratings or [], **options, **norms.options)
    report.show_and_draw(table, "experience.comparison")


@dataclass
class Searching(shared.Group):
    min_words: Annotated[int, Option(help="Smaller sections are left out.")] = 50_000
    size: Annotated[int, Option(help="Each section is resampled to so many words.")] = 1_000_000
    starts: Annotated[int, Option(help="Climbs from random sections.")] = 50
    tolerance: Annotated[float, Option(help="Stop when no section adds more to r.")] = 1e-4
    max_steps: Annotated[int | None, Option(help="The most sections to choose.")] = None
    direction: Annotated[
        str | None, Option(help="rises or falls with frequency. Otherwise as in the whole corpus.")
    ] = None
    congruent: Annotated[
        str | None,
        Option(metavar="CONDITION", help="The participants' own, such as country=UK: two phases."),
    ] = None
    incongruent: Annotated[
        str | None, Option(metavar="CONDITION", help="The other phase's. Otherwise all the rest.")
    ] = None
    phase_steps: Annotated[int, Option(help="Sections chosen in each phase.")] = 20


@shared.on_cluster
def optimize(
    folder: Folder,
    ratings: Annotated[Path, Argument(metavar="RATINGS", help="A FILE or FILE:COLUMN.")],
    searching: Searching,
    norms: Norms,
    report: shared.Report,
    frequencies: Annotated[
        Path | None, Option(metavar="FILE", help="Write the optimised frequency list here.")
    ] = None,
    show: Annotated[str, Option(help="summary, sections, steps or phases.")] = "summary",
) -> None:
    """Choose the sections whose frequencies fit the ratings best, and test on unseen words."""
    require_one_of("table to show", show, ["summary", "sections", "steps", "phases"])
    if show == "phases" and not searching.congruent:
        raise LexageError("--show phases needs --congruent")
    result = lexage.optimize(folder, ratings, **searching.options, **norms.options)
    if frequencies:
        shared.Output(out=frequencies).show(result.frequencies)
    report.show_and_draw(getattr(result, show), "experience.optimization", result)


COMMANDS = (count, export, similarity, compare, optimize)
