"""What the templates show of each text: its figures, marked words, curve and glossary."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from typing import Any

import numpy as np
import polars as pl

from lexage.files.saved import PathLike
from lexage.lexicon.lexicon import Lexicon
from lexage.reading.glossary import easy_enough
from lexage.reading.hard import hard_uses
from lexage.reading.hardness import Hardness
from lexage.reading.score import score
from lexage.reading.texts import Texts, numbered, read_texts
from lexage.reading.vocabulary import Vocabulary

YOUNGEST, OLDEST = 3, 18  # the slider's ends
DEFAULT_AGE = 8
_DETAILS = ["lemma", "age", "low", "high", "basis", "senses_differ", "choices", "definition"]

# A browser lays out one long block far more slowly than many short ones.
FEWEST_PARTS, MOST_PARTS = 400, 4000

# Plain text, or a word with its entry and whether it is hard.
Part = str | tuple[str, int, bool]


@dataclass(frozen=True)
class TextView:
    figures: dict[str, Any]  # a row of `score`
    blocks: list[list[Part]]
    entries: list[dict[str, Any]]
    glossary: list[dict[str, Any]]
    curve: list[tuple[float, float]]  # an age, and the share of words known by then


def text_views(
    texts: Texts,
    age: float,
    known: PathLike | Iterable[str] | None,
    lexicon: Lexicon | PathLike | None,
    percentile: float = 95,
) -> Iterator[TextView]:
    """`texts` must be held, since they are read more than once."""
    lang = texts.reading.lang
    vocabulary = Vocabulary.load(lexicon, lang)
    # Every word that some age would find hard, so that the slider needs no server.
    hardness = Hardness.of(0, known, vocabulary)
    uses = numbered((batch, hard_uses(batch, vocabulary, hardness)) for batch in texts)
    by_text = uses.partition_by("text", as_dict=True)
    scores = score(
        texts, age=age, known=hardness.known, lexicon=lexicon, lang=lang, percentile=percentile
    )
    for number, (figures, text) in enumerate(
        zip(scores.iter_rows(named=True), read_texts(texts)["text"], strict=True)
    ):
        own = by_text.get((number,), uses.clear()) if text else uses.clear()
        yield _view(figures, text or "", own, age)


def _view(figures: dict[str, Any], text: str, uses: pl.DataFrame, age: float) -> TextView:
    uses = uses.with_columns(entry=pl.struct("form", "cue").rank("dense") - 1)
    # The glossary lists lemmas, so it prefers a use whose easier words are not inflected.
    lemmas = (
        uses.with_columns(pl.len().over("lemma").alias("count"))
        .sort("lemma", pl.col("form") != pl.col("lemma"), "start")
        .unique("lemma", keep="first", maintain_order=True)
        .filter(pl.col("age") > min(age, YOUNGEST))
        .sort("form")
    )
    counted = (figures["words"] or 0) - (figures["names"] or 0)
    steps = np.arange(YOUNGEST, OLDEST + 0.1, 0.25)
    later = uses.height - np.searchsorted(uses["age"].sort().to_numpy(), steps, "right")
    has_curve = figures["mean_age"] is not None
    return TextView(
        figures=figures,
        blocks=_blocks(text, uses, age),
        entries=uses.unique("entry").sort("entry").select(_DETAILS).to_dicts(),
        glossary=lemmas.select(
            "form",
            "entry",
            "age",
            "count",
            "basis",
            "senses_differ",
            "definition",
            easier=easy_enough(age),
        ).to_dicts(),
        curve=list(zip(steps, 1 - later / counted, strict=True)) if has_curve else [],
    )


def _blocks(text: str, uses: pl.DataFrame, age: float) -> list[list[Part]]:
    """The text, cut after a line break every few hundred words."""
    blocks: list[list[Part]] = [[]]
    done = 0
    for start, end, entry, is_hard in uses.select(
        "start", "end", "entry", pl.col("age") > age
    ).rows():
        cut = text.rfind("\n", done, start) + 1
        if len(blocks[-1]) >= (FEWEST_PARTS if cut else MOST_PARTS):
            blocks[-1].append(text[done : cut or start])
            blocks.append([])
            done = cut or start
        blocks[-1] += [text[done:start], (text[start:end], entry, is_hard)]
        done = end
    blocks[-1].append(text[done:])
    return blocks if text.strip() else []
