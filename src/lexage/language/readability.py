"""Each language's readability formula. Higher is easier, and a text without words gets NaN."""

import numpy as np
from numpy.typing import NDArray

from lexage.language.languages import language

Counts = NDArray[np.int64]


def flesch_reading_ease(
    words: Counts, sentences: Counts, syllables: Counts, lang: str = "en"
) -> NDArray[np.float64]:
    """Flesch's formula as adapted to the language. NaN where it has not been."""
    constant, by_sentence, by_word = language(lang).flesch or (np.nan,) * 3
    known = np.where(words > 0, words, np.nan)
    per_sentence = by_sentence * known / np.maximum(sentences, 1)
    return np.asarray(constant - per_sentence - by_word * syllables / known)


def gulpease(words: Counts, sentences: Counts, letters: Counts) -> NDArray[np.float64]:
    """For Italian. Lucisano & Piemontese (1988)."""
    known = np.where(words > 0, words, np.nan)
    return np.asarray(89 + (300 * np.maximum(sentences, 1) - 10 * letters) / known)
