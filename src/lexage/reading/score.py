"""A row of figures for each text."""

import math
from collections.abc import Iterable, Iterator
from dataclasses import replace
from typing import Any

import polars as pl

from lexage.errors import LexageError, require_one_of
from lexage.files.output import whole
from lexage.files.saved import PathLike
from lexage.language.languages import language
from lexage.language.readability import flesch_reading_ease, gulpease
from lexage.lexicon.lexicon import Lexicon
from lexage.parallel import side_by_side
from lexage.reading import status
from lexage.reading.hardness import Hardness
from lexage.reading.levels import COLUMNS, FLOOR_PERCENTILE, bundled_levels, level_columns
from lexage.reading.rows import with_kept
from lexage.reading.running import aged, running_words
from lexage.reading.tally import Tally
from lexage.reading.texts import Batch, Texts
from lexage.reading.vocabulary import Vocabulary

FILTERS = ("reading_age", "vocabulary_age", "mean_age")


def score(texts: Any, **options: Any) -> pl.DataFrame:
    """A row per text, in order. The options are those of `score_batches`.

    >>> score("The cat sat on the mat.")["status"].item()
    'short'
    """
    return whole(score_batches(texts, **options))


def score_batches(
    texts: Any,
    *,
    age: float | None = None,
    known: PathLike | Iterable[str] | None = None,
    percentile: float = 95,
    min_age: float | None = None,
    max_age: float | None = None,
    filter_by: str | None = None,
    lexicon: PathLike | Lexicon | None = None,
    lang: str | None = None,
    workers: int | None = None,
    **reading: Any,
) -> Iterator[pl.DataFrame]:
    """The table of `score` in parts, so that a data set of any size fits in memory.

    `texts` is a text or a list of them; a path, folder or glob, or several; or a frame.
    `age` adds the count and share of the words that are hard at that age and not `known`.
    `min_age` and `max_age` keep the texts whose `reading_age`, or `filter_by`, is within them.
    `reading` takes `text_column`, `id_column`, `keep_columns`, `encoding` and `speakers`.
    """
    if not (percentile == 0 or 1 <= percentile <= 100):
        raise LexageError(f"percentile must be out of 100, such as 95, not {percentile}")
    if age is None and known is not None:
        raise LexageError("--known leaves words out of those that are hard at --age; give that too")
    vocabulary = Vocabulary.load(lexicon, lang)
    hardness = None if age is None else Hardness.of(age, known, vocabulary)
    is_wanted = _age_filter(min_age, max_age, filter_by, vocabulary.lang)
    tallies = side_by_side(
        lambda batch: (batch, _tally(batch, vocabulary, hardness)),
        Texts.of(texts, vocabulary.lang, **reading),
        workers,
    )
    for batch, tally in _of_whole_texts(tallies):
        table = _table(tally, batch.rows, percentile, vocabulary.lang)
        yield with_kept(table, batch.rows).filter(is_wanted)


def _age_filter(least: float | None, most: float | None, column: str | None, lang: str) -> pl.Expr:
    choices = FILTERS if bundled_levels(lang) else FILTERS[1:]
    if column in FILTERS and column not in choices:
        raise LexageError(f"{column} is for English only; filter by {' or '.join(choices)}")
    require_one_of("age to filter by", column or choices[0], choices)
    if least is not None and most is not None and least > most:
        raise LexageError(f"--min-age {least:g} is above --max-age {most:g}")
    if least is None and most is None:
        return pl.lit(True)
    return pl.col(column or choices[0]).is_between(least or 0, math.inf if most is None else most)


def _tally(batch: Batch, vocabulary: Vocabulary, hardness: Hardness | None) -> Tally:
    words = running_words(batch.rows["text"], vocabulary)
    tally = Tally.of(words, hardness.flags(words) if hardness else None)
    if (levels := bundled_levels(vocabulary.lang)) is None:
        return tally
    # The levels were fitted to the bundled ages, so they take no others.
    bundled = Vocabulary.load(None, vocabulary.lang)
    as_fitted = words if vocabulary is bundled else aged(words.tokens, bundled)
    return replace(tally, totals=tally.totals.hstack(levels.totals(as_fitted)))


def _of_whole_texts(tallies: Iterable[tuple[Batch, Tally]]) -> Iterator[tuple[Batch, Tally]]:
    earlier: Tally | None = None
    for batch, tally in tallies:
        tally = tally if earlier is None else Tally.of_pieces([earlier, tally])
        earlier = tally if batch.goes_on else None
        if not batch.goes_on:
            yield batch, tally


def _table(tally: Tally, rows: pl.DataFrame, percentile: float, lang: str) -> pl.DataFrame:
    totals = tally.totals
    sizes = (totals["words"].to_numpy(), totals["sentences"].to_numpy())
    formulas = {"flesch": flesch_reading_ease(*sizes, totals["syllables"].to_numpy(), lang)}
    if lang == "it":
        formulas["gulpease"] = gulpease(*sizes, totals["letters"].to_numpy())
    figures = tally.ages(vocabulary_age=percentile, floor=FLOOR_PERCENTILE)
    figures = figures.hstack(totals).with_columns(rows["id"], rows["problem"])
    figures = figures.with_columns(
        *level_columns(figures, bundled_levels(lang)),
        **{name: pl.Series(scores, nan_to_null=True) for name, scores in formulas.items()},
        unknown_words=tally.unknown_words(),
        is_scored=status.why_unscored().is_null(),
        status=status.status(has_function_words=bool(language(lang).function_words)),
    )
    hard = []
    if "hard_words" in totals.columns:
        share = pl.col("hard_words") / (pl.col("words") - pl.col("names"))
        hard = [pl.col("hard_words"), share.fill_nan(None).round(3).alias("hard_share")]
    measures = [
        pl.col("mean_age", "sd_age", "vocabulary_age").round(2),
        pl.col(COLUMNS),
        pl.col(*formulas).round(1),
        *hard,
    ]
    is_read = pl.col("problem").is_null()
    return figures.select(
        "id",
        pl.when(is_read).then(pl.col("words", "sentences", "names")),
        pl.when(is_read).then(status.coverage().round(3)).alias("coverage"),
        *(pl.when("is_scored").then(measure) for measure in measures),
        "status",
        pl.when("is_scored").then("unknown_words"),
    )
