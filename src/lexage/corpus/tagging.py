"""Lemmas and content words from spaCy, as in the paper, in place of the dictionary's."""

from functools import cache
from itertools import pairwise
from pathlib import Path
from typing import Any

import numpy as np
import polars as pl
from joblib import Parallel, delayed
from numpy.typing import NDArray

from lexage.corpus.corpus import OFFSET, TOKEN_ID, mapped
from lexage.errors import LexageError
from lexage.language.lemmas import ENGLISH_CLITICS
from lexage.language.normalise import APOSTROPHES, normalise
from lexage.parallel import worker_count
from lexage.progress import progress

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
    tasks = (
        delayed(_tag)(tagger, types["surface"][tokens[run[0] : run[-1]]].to_list(), run - run[0])
        for run in runs
    )
    # Processes, since much of spaCy's work holds the GIL.
    pool = Parallel(min(worker_count(workers), len(runs)), return_as="generator")
    readings: dict[tuple[int, str, str], int] = {}
    counts = np.zeros(0, np.int64)
    with (folder / "tagged.u32").open("wb") as out, progress("tagging", len(tokens)) as advance:
        for run, (lemmas, tags) in zip(runs, pool(tasks), strict=True):
            keys = zip(tokens[run[0] : run[-1]].tolist(), lemmas, tags, strict=True)
            ids = np.array([readings.setdefault(key, len(readings)) for key in keys], TOKEN_ID)
            counts = np.pad(counts, (0, len(readings) - len(counts)))
            counts += np.bincount(ids, minlength=len(readings))
            out.write(ids.data)
            advance(len(ids))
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
    tagger: str, surfaces: list[str], starts: NDArray[np.int64]
) -> tuple[list[str], list[str]]:
    """A lemma and a part of speech for each of our tokens."""
    from spacy.tokens import Doc

    nlp = load_tagger(tagger)
    docs, heads = [], []
    for start, end in pairwise(starts):
        # spaCy learned `did n't` as two tokens. Ours takes the tags of the first.
        parts = [
            ENGLISH_CLITICS.split(surface.translate(_STRAIGHT))[:2]
            for surface in surfaces[start:end]
        ]
        heads.append(np.cumsum([0, *map(len, parts)])[:-1].tolist())
        docs.append(Doc(nlp.vocab, [part for token in parts for part in token]))
    tagged = [doc[i] for doc, at in zip(nlp.pipe(docs), heads, strict=True) for i in at]
    return [token.lemma_ for token in tagged], [token.pos_ for token in tagged]
