"""Which words are too hard for a reader."""

import os
from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np
import polars as pl
from numpy.typing import NDArray

from lexage.errors import LexageError
from lexage.files.saved import PathLike
from lexage.reading.running import RunningWords
from lexage.reading.vocabulary import Vocabulary

OLDEST = 30


@dataclass(frozen=True)
class Hardness:
    age: float
    known: pl.Series  # lemmas

    @classmethod
    def of(
        cls, age: float, known: PathLike | Iterable[str] | None, vocabulary: Vocabulary
    ) -> Hardness:
        """`known` is a list of words that the reader has been taught, or a file of them."""
        if not 0 <= age <= OLDEST:
            raise LexageError(f"age must be in years, from 0 to {OLDEST}, not {age:g}")
        if isinstance(known, str | os.PathLike):
            from lexage.files.word_lists import read_words

            known = read_words(known, lang=vocabulary.lang)
        if known is None:
            return cls(age, pl.Series([], dtype=pl.String))
        # Whatever bullets, numbers and separators the list has.
        found = pl.Series(list(known), dtype=pl.String).str.extract_all(r"\p{L}+(?:['’-]\p{L}+)*")
        words = found.explode()
        return cls(age, vocabulary.lexicon.look_up(words)["lemma"].drop_nulls())

    def flags(self, words: RunningWords) -> NDArray[np.bool_]:
        is_exempt = words.of_types(pl.col("is_core") | pl.col("lemma").is_in(self.known.implode()))
        return np.asarray((words.age > np.float32(self.age)) & ~is_exempt)
