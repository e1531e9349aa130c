"""Orthographic neighbourhood: the mean edit distance to the 20 nearest words."""

from functools import cache

import numpy as np
import polars as pl
from rapidfuzz.distance import Levenshtein
from rapidfuzz.process import cdist

from lexage.language.dictionary import is_real_word
from lexage.language.frequencies import listed_forms

NEIGHBOURS = 20
REFERENCE_WORDS, FORMS_TRIED = 40_000, 120_000
WORDS_AT_ONCE = 1000


@cache
def reference_words(lang: str) -> list[str]:
    """The commonest real words, inflections included."""
    forms = listed_forms(lang)["word"].head(FORMS_TRIED)
    forms = forms.filter(forms.str.contains(r"^[\p{L}\p{M}]+$"))
    return forms.filter(is_real_word(forms, lang)).head(REFERENCE_WORDS).to_list()


def summed_distances(words: pl.Series, reference: list[str]) -> pl.Series:
    """OLD20 times 20. A word is not its own neighbour. Null, if the reference is too short."""
    if len(reference) <= NEIGHBOURS or words.is_empty():
        return pl.Series([None] * len(words), dtype=pl.UInt16)
    sums = []
    for start in range(0, len(words), WORDS_AT_ONCE):
        some = words.slice(start, WORDS_AT_ONCE).str.head(200).to_list()
        distances = cdist(some, reference, scorer=Levenshtein.distance, dtype=np.int16, workers=-1)
        distances[distances == 0] = np.iinfo(np.int16).max
        distances.partition(NEIGHBOURS, axis=1)
        sums.append(distances[:, :NEIGHBOURS].sum(1))
    return pl.Series(np.concatenate(sums), dtype=pl.UInt16)
