"""Lemmas and content words from spaCy, as in the paper, in place of the dictionary's."""

from functools import cache, partial
from itertools import pairwise
from pathlib import Path
from typing import Any

import numpy as np
import polars as pl
from numpy.typing import NDArray

from lexage.corpus.corpus import OFFSET, TOKEN_ID, mapped
from lexage.errors import LexageError
from lexage.language.lemmas import ENGLISH_CLITICS
from lexage.language.normalise import APOSTROPHES, normalise
from lexage.parallel import worker_count
from lexage.progress import Advance, progress
from lexage.scheduler import spread

CONTENT_TAGS = ("NOUN", "VERB", "ADJ", "ADV")
SENTENCES_PER_TASK = 2000

_STRAIGHT = str.maketrans(dict.fromkeys(APOSTROPHES, "'"))


@cache
def load_tagger(name: str) -> Any:
    """A spaCy pipeline, by package name or folder. Nothing is downloaded."""
    try:
        import spacy
    except ImportError as error:
        raise LexageError("--tagger needs spaCy: install lexage with its [tagger] extra") from error
    try:
        return spacy.load(name, exclude=["parser", "ner", "senter"])
    except OSError as error:
        raise LexageError(
            f"spaCy has no pipeline {name!r}; install it with: python -m spacy download {name}"
        ) from error


def tagger_version(nlp: Any) -> str:
    return "spaCy {lang}_{name} {version}".format(**nlp.meta)


def retag(folder: Path, types: pl.DataFrame, tagger: str, workers: int | None) -> pl.DataFrame:
    """Rewrite the token file so that each reading of a surface form is a type of its own.

    `saw` the tool and `saw` the verb get different ids, and lemmas stay a look-up by id.
    """
    tokens = mapped(folder / "tokens.u32", TOKEN_ID)
    sentences = mapped(folder / "sentences.i64", OFFSET)
    runs = [
        sentences[first : first + SENTENCES_PER_TASK + 1]
        for first in range(0, len(sentences) - 1, SENTENCES_PER_TASK)
    ]
    parts = ((types["surface"][tokens[run[0] : run[-1]]].to_list(), run - run[0]) for run in runs)
    workers = min(worker_count(workers), len(runs))
    # A worker elsewhere has another working folder.
    pipeline = str(Path(tagger).resolve()) if Path(tagger).is_dir() else tagger
    readings: dict[tuple[int, str, str], int] = {}
    counts = np.zeros(0, np.int64)
    with (folder / "tagged.u32").open("wb") as out, progress("tagging", len(tokens)) as advance:
        tagged = spread(partial(_tag, pipeline), parts, workers, advance, holds_gil=True)
        for run, found in zip(runs, tagged, strict=True):
            keys = zip(tokens[run[0] : run[-1]].tolist(), *found, strict=True)
            ids = np.array([readings.setdefault(key, len(readings)) for key in keys], TOKEN_ID)
            counts = np.pad(counts, (0, len(readings) - len(counts)))
            counts += np.bincount(ids, minlength=len(readings))
            out.write(ids.data)
    del tokens  # Windows cannot replace a file that is mapped
    (folder / "tagged.u32").replace(folder / "tokens.u32")

    old_ids, lemmas, tags = (pl.Series(column) for column in zip(*readings, strict=True))
    if (tags == "").all():
        raise LexageError(f"the spaCy pipeline {tagger!r} gives no parts of speech; choose another")
    return types[old_ids].with_columns(
        lemma=pl.when(lemmas != "").then(normalise(pl.lit(lemmas))).otherwise("lemma"),
        is_name=pl.col("is_word") & (tags == "PROPN"),
        is_content=pl.col("is_word") & tags.is_in(CONTENT_TAGS),
        count=counts,
    )


def _tag(
    tagger: str, part: tuple[list[str], NDArray[np.int64]], advance: Advance
) -> tuple[list[str], list[str]]:
    """A lemma and a part of speech for each of the part's tokens, given its sentences' starts."""
    from spacy.tokens import Doc

    nlp, (surfaces, starts) = load_tagger(tagger), part
    docs, heads = [], []
    for start, end in pairwise(starts):
        # spaCy learned `did n't` as two tokens. Ours takes the tags of the first.
        parts = [
            ENGLISH_CLITICS.split(surface.translate(_STRAIGHT))[:2]
            for surface in surfaces[start:end]
        ]
        heads.append(np.cumsum([0, *map(len, parts)])[:-1].tolist())
        docs.append(Doc(nlp.vocab, [piece for token in parts for piece in token]))
    tagged = [doc[i] for doc, at in zip(nlp.pipe(docs), heads, strict=True) for i in at]
    advance(len(tagged))
    return [token.lemma_ for token in tagged], [token.pos_ for token in tagged]
