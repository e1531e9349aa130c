"""Word families: happy, happiness and unhappy are one."""

import polars as pl
import Stemmer

from lexage.language.lemmas import is_in_dictionary, lemmatise

_PREFIXED = r"^(?:un|non|dis|mis|over|under|re|in|im)-?([a-z]{4,})$"


def family(words: pl.Series, lang: str) -> pl.Series:
    """A key that relatives share: the lemma's Snowball stem, less a common English prefix.

    In a language that Snowball lacks, a family is a lemma and its inflections.
    """
    lemmas = lemmatise(words, lang)
    if lang == "en":
        rest = lemmas.str.replace(_PREFIXED, "$1")
        lemmas = rest.zip_with(is_in_dictionary(rest, lang), lemmas)
    try:
        stemmer = Stemmer.Stemmer(lang, 0)
    except KeyError:
        return lemmas
    return pl.Series(stemmer.stemWords(lemmas.to_list()), dtype=pl.String)
