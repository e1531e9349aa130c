"""Syllables and Flesch reading ease."""

import numpy as np
import polars as pl
from numpy.typing import NDArray

_CONSONANT = "[b-df-hj-np-tv-xz]"
# Spellings in which a run of vowels is no syllable, and in which it is two.
_SILENT = (
    rf"[aeiouy]{_CONSONANT}*[b-df-hjkmnp-tv-xz]e\b",  # make
    r"[aeiouy][lrw]?les?\b",  # whole, but not table
    rf"[aeiouy]{_CONSONANT}*(?:[bdfjkmnp-rtvw]|[gpt]h)es\b",  # makes, but not boxes
    rf"[aeiouy]{_CONSONANT}*[bcf-hjkmnpqsv-xz]ed\b|[aeiouy][lrw]?[lr]ed\b",  # asked, not wanted
    r"[aeiouy][a-z]*[gq]ue[ds]?\b",  # tongue
    rf"[aeiouy]{_CONSONANT}{{1,2}}e(?:ly|ments?|ful|fully|less|ness)\b",  # lately
    r"\b(?:some|there|where|home|fire|life|house|fore)[bcdfhklmnpqstw][a-z]{2}|\bevery|e're\b",
)
_SPLIT = (
    r"[^cghlnstx]io|[^cglst]ia|\bli[ao]|[cgst]i(?:at|o\b)|iu|[^gq]u[ao]|eo[^pu]",  # radio, lion
    r"[aeiouy]ing|[aeiou]y[aeiou][a-z]*[^ds]\b|[aeiou]ye[r]",  # going, player
    rf"[aeiouy]{_CONSONANT}+(?:ie(?:r|rs|st)|ea|eas)\b|iet|scien|creat[ei]|[^gq]ue[lnt]",
    rf"(?:sm|thm)s?\b|[dsz]n't|{_CONSONANT}(?:[bcdfgkptz])le(?:ment|ness)|(?:[sxz]|[cs]h)'s\b",
)


def syllables(words: pl.Expr, lang: str = "en") -> pl.Expr:
    """Estimated from normalised spelling: runs of vowels, with corrections for English."""
    if lang != "en":
        plain = words.str.normalize("NFD").str.replace_all(r"\p{M}", "")
        return plain.str.count_matches("[aeiouyæøœıаеиоуыэюяієαεηιουω]+").clip(1).cast(pl.Int32)
    count = words.str.count_matches("[aeiouyà-æè-ïò-öù-ü]+").cast(pl.Int32)
    for step, patterns in ((-1, _SILENT), (1, _SPLIT)):
        for pattern in patterns:
            count += step * words.str.count_matches(pattern).cast(pl.Int32)
    return count.clip(1)


def flesch_reading_ease(
    words: NDArray[np.int64], sentences: NDArray[np.int64], syllables: NDArray[np.int64]
) -> NDArray[np.float64]:
    """Higher is easier; NaN for a text without words. Flesch (1948)."""
    known = np.where(words > 0, words, np.nan)
    return np.asarray(206.835 - 1.015 * known / np.maximum(sentences, 1) - 84.6 * syllables / known)
