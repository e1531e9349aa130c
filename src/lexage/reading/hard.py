"""The words of a text that are too hard at an age, with what to write instead."""

from collections.abc import Iterable, Iterator
from typing import Any

import numpy as np
import polars as pl

from lexage.errors import require_at_least
from lexage.files.output import whole
from lexage.files.saved import PathLike
from lexage.language.tokens import token_spans
from lexage.lexicon.lexicon import Lexicon
from lexage.parallel import side_by_side
from lexage.progress import log
from lexage.reading import status
from lexage.reading.glossary import cues, easy_enough, glossed
from lexage.reading.hardness import Hardness
from lexage.reading.rows import with_kept
from lexage.reading.running import running_words
from lexage.reading.tally import count_totals
from lexage.reading.texts import Batch, Texts
from lexage.reading.vocabulary import Vocabulary

COLUMNS = "id start end word age easier lemma low high basis senses_differ".split()
# A word this many years beyond the reader must be twice as frequent to be as worth teaching.
YEARS_TO_HALVE = 3
CONTEXT = 40  # characters on each side


def hard_words(texts: Any, age: float, **options: Any) -> pl.DataFrame:
    """A row per hard word: `text[start:end]` is `word`. The options are those of `hard_batches`.

    >>> hard_words("The physician came.", 7)["easier"].item()
    'doctor'
    """
    return whole(hard_batches(texts, age, **options))


def hard_batches(
    texts: Any,
    age: float,
    *,
    unique: bool = False,
    top: int | None = None,
    known: PathLike | Iterable[str] | None = None,
    context: bool = False,
    lexicon: PathLike | Lexicon | None = None,
    lang: str | None = None,
    workers: int | None = None,
    **reading: Any,
) -> Iterator[pl.DataFrame]:
    """The table of `hard_words` in parts. `texts` and `reading` are as in `score_batches`.

    `unique` gives each text's lemmas once, with a `count`, in the order in which to teach them;
    `top` keeps the first few of those. `known` is a list or file of words to leave out.
    """
    if top is not None:
        require_at_least(1, top=top)
    unique = unique or top is not None
    vocabulary = Vocabulary.load(lexicon, lang)
    hardness = Hardness.of(age, known, vocabulary)
    found = side_by_side(
        lambda batch: (batch, hard_uses(batch, vocabulary, hardness, context=context)),
        Texts.of(texts, vocabulary.lang, **reading),
        workers,
    )
    columns = [*COLUMNS, *["count"] * unique, "definition", *["context"] * context]
    earlier: list[pl.DataFrame] = []
    for batch, uses in found:
        if unique:
            uses = _first_uses(pl.concat([*earlier, uses]))
            earlier = [uses] if batch.goes_on else []
            if batch.goes_on:
                continue
            uses = _in_teaching_order(uses, age, top)
        rows = batch.rows[uses["text"]]
        table = uses.with_columns(rows["id"], easier=easy_enough(age)).select(columns)
        yield with_kept(table, rows)


def hard_uses(
    batch: Batch, vocabulary: Vocabulary, hardness: Hardness, *, context: bool = False
) -> pl.DataFrame:
    """A row for each hard token, with the number of its `text` in the batch."""
    texts = batch.rows["text"]
    words = running_words(texts, vocabulary)
    totals = count_totals(words).with_columns(batch.rows["problem"])
    is_foreign = totals.select(status.why_unscored()).to_series().eq_missing(status.OTHER_LANGUAGE)
    for name in batch.rows["id"].filter(is_foreign):
        log.warning(
            "%s: skipped, since it does not seem to be in language %r; check --lang",
            name,
            vocabulary.lang,
        )
    at = np.flatnonzero(hardness.flags(words) & ~is_foreign.to_numpy()[words.text])
    starts, ends, spelled = token_spans(texts, at, vocabulary.lang)

    types = words.types.select("form", "lemma", "entry", "age", "is_compound")[words.tokens.ids[at]]
    entries = vocabulary.lexicon.entries.select(pl.all().gather(types["entry"]))
    basis = pl.when("is_compound").then(pl.lit("estimated")).otherwise(entries["basis"])
    uses = types.select(
        "form",
        "lemma",
        text=words.text[at],
        start=starts + batch.offset,
        end=ends + batch.offset,
        word=spelled,
        age=pl.col("age").fill_null(vocabulary.late_age),
        low=(entries["low"].cast(pl.Float64) / vocabulary.per_year).round(2),
        high=(entries["high"].cast(pl.Float64) / vocabulary.per_year).round(2),
        basis=basis.fill_null("assumed"),
        senses_differ=pl.when(~pl.col("is_compound")).then(entries["senses_differ"]),
        cue=cues(words, at),
        count=np.ones_like(at),
    )
    if context:
        listed = texts.to_list()
        places = zip(words.text[at], (starts - CONTEXT).clip(0), ends + CONTEXT, strict=True)
        around = [" ".join(listed[text][start:end].split()) for text, start, end in places]
        uses = uses.with_columns(context=pl.Series(around, dtype=pl.String))
    return glossed(uses, vocabulary)


def _first_uses(uses: pl.DataFrame) -> pl.DataFrame:
    counted = uses.with_columns(pl.col("count").sum().over("text", "lemma"))
    return counted.unique(["text", "lemma"], keep="first", maintain_order=True)


def _in_teaching_order(lemmas: pl.DataFrame, age: float, top: int | None) -> pl.DataFrame:
    """Words that recur, and are nearly within reach, come first."""
    worth = pl.col("count") / (1 + (pl.col("age") - age) / YEARS_TO_HALVE)
    ranked = lemmas.sort("text", -worth, "start")
    return ranked if top is None else ranked.filter(pl.int_range(pl.len()).over("text") < top)
