"""The main commands. Each imports what it needs only when it runs."""

from pathlib import Path
from typing import Annotated, Any

from typer import Argument, Option

import lexage
from lexage.cli import options as shared
from lexage.errors import LexageError
from lexage.progress import counted, log


@shared.on_cluster
def train(
    corpus: shared.CorpusPaths,
    out: shared.ModelOut,
    reading: shared.CorpusReading,
    prediction: shared.Prediction,
    order: Annotated[
        str, Option(help="flesch (easiest first), random, or a metadata column (lowest first).")
    ] = "flesch",
    descending: Annotated[bool, Option("--descending", help="Reverse the order.")] = False,
    growth: Annotated[str, Option(help="linear or exponential.")] = "linear",
    stages: Annotated[int, Option(help="Cumulative stages, the mature one included.")] = 10,
    model: Annotated[
        str, Option(help="For the stages: word2vec, lsa, beagle, maturity or lda.")
    ] = "word2vec",
    dimensions: Annotated[
        int | None, Option(help="The length of a vector: 300 for word2vec.")
    ] = None,
    min_count: Annotated[int, Option(help="Rarer words get no vector.")] = 5,
    binding: Annotated[
        str | None, Option(help="For BEAGLE: convolution, permutation or none.")
    ] = None,
    wordnet: Annotated[bool, Option(help="Add WordNet's features, in English.")] = True,
    vectors: Annotated[
        str | None,
        Option(metavar="FILE", help="Add pretrained vectors: a text file, or a spaCy pipeline."),
    ] = None,
    encoder: shared.Encoder = None,
    seed: shared.Seed = 0,
    workers: shared.Workers = None,
) -> None:
    """Make an Exposure: features for every word of a corpus. Run again to resume."""
    own = {name: value for name, value in locals().items() if value is not None}
    exposure = lexage.train(**own.pop("reading").options, **own.pop("prediction").options, **own)
    log.info(
        "saved %s: %s, %s with a trajectory",
        *(out, counted(exposure.features.height, "word"), f"{len(exposure.space.words):,}"),
    )


@shared.on_cluster
def evaluate(
    ratings: shared.RatingsFile,
    testing: shared.Testing,
    output: shared.Output,
    covariates: shared.Covariates,
    exposure: shared.ExposureFolder = None,
    encoder: shared.Encoder = None,
    model: shared.Models = ["gp"],  # noqa: B006
    features: shared.Features = None,
    prior: shared.Prior = None,
    all_words: Annotated[
        bool, Option("--all-words", help="Test the paper's models on rare and function words too.")
    ] = False,
) -> None:
    """Cross-validate a model on the rated words."""
    choice: dict[str, Any] = {"model": model, "features": features, "prior": prior}
    choice |= {"encoder": encoder} | covariates.options
    output.show(
        lexage.evaluate(
            ratings, exposure=exposure, all_words=all_words, **choice, **testing.options
        )
    )


@shared.on_cluster
def fit(
    out: shared.ModelOut,
    reading: shared.Reading,
    covariates: shared.Covariates,
    ratings: Annotated[
        Path | None,
        Argument(metavar="[RATINGS]", help="Without them, ages are transferred to --lang."),
    ] = None,
    exposure: shared.ExposureFolder = None,
    encoder: shared.Encoder = None,
    model: shared.Model = "gp",
    features: shared.Features = None,
    prior: shared.Prior = None,
    rated: Annotated[
        str, Option(help="For rated words: keep the rating, or a smooth or out-of-fold estimate.")
    ] = "keep",
) -> None:
    """Extend ratings to every word, as a Lexicon."""
    options: dict[str, Any] = {"exposure": exposure, "encoder": encoder} | reading.options
    choice: dict[str, Any] = {"features": features, "prior": prior} | covariates.options
    lexicon = lexage.fit(ratings, out, model=model, rated=rated, **choice, **options)
    kept = lexicon.entries.filter(basis="rated").height
    log.info(
        "saved %s: %s, %s estimated (features: %s)",
        *(out, counted(kept, "rated word"), f"{lexicon.entries.height - kept:,}"),
        lexicon.settings["features"],
    )


def ratings(
    file: shared.RatingsFile,
    sheet: shared.Sheet,
    output: shared.Output,
    measure: shared.Measure = "age",
    lang: Annotated[str, Option(help="The words' language.")] = "en",
) -> None:
    """Summarise ratings or a raw sheet: each word's mean, SD, n and reliability."""
    read = lexage.read_ratings(file, measure=measure, lang=lang, **sheet.options)
    log.warning("%s", read.report)
    output.show(read.summary)


def word(
    output: shared.Output,
    sheet: shared.Sheet,
    words: Annotated[list[str] | None, Argument(metavar="WORD...")] = None,
    file: Annotated[
        Path | None, Option(help="More words: one to a line, or a table. - reads standard input.")
    ] = None,
    lexicon: shared.LexiconFolder = None,
    ratings: Annotated[
        Path | None, Option(metavar="FILE", help="Human ratings to put before the lexicon's.")
    ] = None,
    explain: Annotated[
        bool, Option("--explain", help="Add counts, trajectory and nearest rated words.")
    ] = False,
    exposure: shared.ExposureFolder = None,
    draws: Annotated[
        int | None, Option(metavar="N", help="Add N random draws from each estimate.")
    ] = None,
    seed: shared.Seed = 0,
    lang: shared.ModelLang = None,
) -> None:
    """Look up words: a row each, with the age and its 90% interval."""
    if not words and file is None:
        raise LexageError("give some words, or a list of them with --file")
    if explain and draws is not None:
        raise LexageError("give --explain or --draws, not both")
    opened, asked = lexage.Lexicon.load(lexicon, lang), list(words or [])
    if file is not None:
        from lexage.files.word_lists import read_words

        how = {"word_column": sheet.word_column, "encoding": sheet.encoding}
        asked += read_words(file, lang=opened.lang, **how)
    options: dict[str, Any] = {"lexicon": opened}
    given = {name for name, value in sheet.options.items() if value} - {"word_column", "encoding"}
    if ratings is not None:
        options |= {"ratings": ratings} | sheet.options
    elif given:
        raise LexageError(f"--{min(given).replace('_', '-')} describes --ratings; give those too")
    if explain:
        output.show(lexage.explain(asked, exposure=exposure, **options))
    elif draws is not None:
        output.show(lexage.draws(asked, draws, seed=seed, **options))
    else:
        output.show(lexage.ages(asked, **options))


def export(
    output: shared.Output,
    folder: Annotated[
        Path | None, Argument(help="A Lexicon or an Exposure. Otherwise the bundled Lexicon.")
    ] = None,
    lang: shared.ModelLang = None,
) -> None:
    """Print a whole Lexicon, or an Exposure's features from the corpus."""
    from lexage.files.saved import open_saved

    if folder is None or open_saved(folder).kind == "lexicon":
        output.show(lexage.Lexicon.load(folder, lang).table)
    else:
        output.show(lexage.Exposure.load(folder, lang).table)
