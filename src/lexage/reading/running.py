"""Texts as running words, each with the age at which it counts."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
import polars as pl
from numpy.typing import NDArray

from lexage.language.tokens import Tokens, tokenise
from lexage.reading.names import Flags, find_names
from lexage.reading.vocabulary import Vocabulary


@dataclass(frozen=True)
class RunningWords:
    """Every array has an item for each token. `types` has a row for each of `tokens.surfaces`."""

    lang: str
    tokens: Tokens
    types: pl.DataFrame
    is_word: Flags
    is_name: Flags
    is_sure_name: Flags
    is_unknown: Flags
    # NaN for names, numbers, punctuation, and unknown strings that do not look like words.
    age: NDArray[np.float32]

    def __getitem__(self, column: str) -> NDArray[Any]:
        return np.asarray(self.types[column].to_numpy().take(self.tokens.ids))

    def of_types(self, value: pl.Expr) -> NDArray[Any]:
        return np.asarray(self.types.select(value).to_series().to_numpy().take(self.tokens.ids))

    @property
    def texts(self) -> int:
        return len(self.tokens.text_starts)

    @cached_property
    def text(self) -> NDArray[np.int64]:
        """The number of each token's text."""
        lengths = np.diff(self.tokens.text_starts, append=len(self.age))
        return np.repeat(np.arange(self.texts), lengths)

    @cached_property
    def sentence_words(self) -> NDArray[np.int64]:
        return np.add.reduceat(self.is_word, self.tokens.sentence_starts, dtype=np.int64)

    def per_text(self, values: NDArray[Any]) -> NDArray[np.int64]:
        """Totals of flags or whole numbers."""
        starts = self.tokens.text_starts
        has_tokens = np.diff(starts, append=len(values)) > 0
        totals = np.zeros(self.texts, np.int64)
        totals[has_tokens] = np.add.reduceat(values, starts[has_tokens], dtype=np.int64)
        return totals


def running_words(texts: pl.Series, vocabulary: Vocabulary) -> RunningWords:
    tokens = tokenise(texts, vocabulary.lang, ignore_case=True)
    return aged(tokens, vocabulary)


def aged(tokens: Tokens, vocabulary: Vocabulary) -> RunningWords:
    types, ids = vocabulary.describe(tokens.surfaces), tokens.ids
    is_name, is_sure_name, is_caseless = find_names(tokens, types, vocabulary.lang)
    is_word = types["is_word"].to_numpy()
    age = np.where(is_word, types["age"].to_numpy(), np.nan).astype(np.float32)[ids]
    is_unknown = is_word[ids] & np.isnan(age) & ~is_name

    unknown = np.flatnonzero(is_unknown)
    # In capitals, a strange word may be a name, so only its ending can make it count as late.
    is_late = types[ids[unknown]].select(
        pl.col("is_sayable")
        & (pl.col("is_technical") | pl.col("has_ending") | ~pl.Series(is_caseless[unknown]))
    )
    age[unknown[is_late.to_series().to_numpy()]] = vocabulary.late_age
    age[is_name] = np.nan
    flags = (is_word[ids], is_name, is_sure_name, is_unknown)
    return RunningWords(vocabulary.lang, tokens, types, *flags, age)
