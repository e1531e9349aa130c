"""The main commands. Each imports what it needs only when it runs."""

from pathlib import Path
from typing import Annotated

from typer import Argument, Option

import lexage
from lexage.cli import options as shared
from lexage.errors import LexageError
from lexage.progress import counted, log


def train(
    corpus: Annotated[
        list[Path], Argument(help="Files, folders or globs: text, JSON Lines, CSV, Parquet, CHAT.")
    ],
    out: shared.ModelOut,
    lang: Annotated[str, Option(help="The corpus's language, such as en or it.")] = "en",
    text_column: Annotated[str | None, Option(help="The column of text in tables.")] = None,
    encoding: shared.Encoding = None,
    speakers: Annotated[
        str, Option(help="In CHAT files: adults, children, all, or codes such as MOT,FAT.")
    ] = "adults",
    tagger: Annotated[
        str | None,
        Option(metavar="PIPELINE", help="Tag with spaCy; the paper used en_core_web_lg. Slow."),
    ] = None,
    passage_tokens: Annotated[int, Option(help="Longer documents are cut into passages.")] = 500,
    order: Annotated[
        str, Option(help="flesch (easiest first), random, or a metadata column (lowest first).")
    ] = "flesch",
    descending: Annotated[bool, Option("--descending", help="Reverse the order.")] = False,
    growth: Annotated[str, Option(help="linear or exponential.")] = "linear",
    stages: Annotated[int, Option(help="Cumulative stages, the mature one included.")] = 10,
    dimensions: Annotated[int, Option(help="The length of a vector.")] = 300,
    window: Annotated[int, Option(help="Words of context on each side, at most.")] = 5,
    epochs: Annotated[int, Option(help="Passes over each stage.")] = 5,
    negatives: Annotated[int, Option(help="Negative samples for each word.")] = 5,
    subsample: Annotated[
        float, Option(help="Thin out words commoner than this; 0 for none.")
    ] = 1e-3,
    min_count: Annotated[int, Option(help="Rarer words get no vector.")] = 5,
    skip_gram: Annotated[bool, Option("--skip-gram", help="Skip-gram in place of CBOW.")] = False,
    wordnet: Annotated[bool, Option(help="Add WordNet's features, in English.")] = True,
    seed: shared.Seed = 0,
    workers: shared.Workers = None,
) -> None:
    """Make an Exposure: features for every word of a corpus. Run again to resume."""
    exposure = lexage.train(**locals())
    log.info(
        "saved %s: %s, %s with a trajectory",
        *(out, counted(exposure.features.height, "word"), f"{len(exposure.space.words):,}"),
    )


def evaluate(
    ratings: shared.RatingsFile,
    exposure: shared.ExposureFolder,
    testing: shared.Testing,
    output: shared.Output,
    model: shared.Models = ["forest"],  # noqa: B006
    features: shared.Features = "paper",
    all_words: Annotated[
        bool,
        Option("--all-words", help="Test rare and function words too, not only the paper's kind."),
    ] = False,
) -> None:
    """Cross-validate a model on the rated words."""
    output.show(
        lexage.evaluate(
            ratings,
            exposure=exposure,
            model=model,
            features=features,
            all_words=all_words,
            **testing.options,
        )
    )


def fit(
    ratings: shared.RatingsFile,
    exposure: shared.ExposureFolder,
    out: shared.ModelOut,
    reading: shared.Reading,
    model: shared.Model = "forest",
    features: shared.Features = "paper",
) -> None:
    """Make a Lexicon: an age for every word of an Exposure."""
    entries = lexage.fit(
        ratings, out, exposure=exposure, model=model, features=features, **reading.options
    ).entries
    rated = entries.filter(basis="rated").height
    log.info(
        "saved %s: %s, %s estimated", out, counted(rated, "rated word"), f"{len(entries) - rated:,}"
    )


def word(
    lexicon: Annotated[Path, Option(metavar="DIR", help="Made by `lexage fit`.")],
    output: shared.Output,
    words: Annotated[list[str] | None, Argument(metavar="WORD...")] = None,
    file: Annotated[
        Path | None, Option(help="More words: one to a line, or a table. - reads standard input.")
    ] = None,
    word_column: shared.WordColumn = None,
    encoding: shared.Encoding = None,
    lang: shared.ModelLang = None,
) -> None:
    """Look up words: a row each, with the age and its 90% interval."""
    if not words and file is None:
        raise LexageError("give some words, or a list of them with --file")
    opened, asked = lexage.Lexicon.load(lexicon), list(words or [])
    if file is not None:
        from lexage.files.word_lists import read_words

        asked += read_words(file, word_column=word_column, encoding=encoding, lang=opened.lang)
    output.show(lexage.ages(asked, lexicon=opened, lang=lang))


def export(
    folder: Annotated[Path, Argument(help="A Lexicon or an Exposure.")], output: shared.Output
) -> None:
    """Print a whole Lexicon, or all of an Exposure's features."""
    from lexage.files.saved import open_saved

    is_lexicon = open_saved(folder).kind == "lexicon"
    output.show(
        lexage.Lexicon.load(folder).table if is_lexicon else lexage.Exposure.load(folder).features
    )
