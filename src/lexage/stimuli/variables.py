"""The variables that come with lexage, other than age."""

from collections.abc import Callable
from functools import cache

import polars as pl

from lexage.data import bundled, has_bundled
from lexage.language.dictionary import headwords, lemma_zipf
from lexage.language.frequencies import as_listed, listed_forms
from lexage.language.lemmas import lemmatise
from lexage.language.search import find
from lexage.language.syllables import syllables
from lexage.lexicon.lexicon import Lexicon
from lexage.stimuli.old20 import NEIGHBOURS, reference_words, summed_distances

ALIASES = {
    "aoa": "age",
    "frequency": "zipf",
    "length": "letters",
    "part of speech": "pos",
    "old": "old20",
    "old 20": "old20",
}


def _zipf(words: pl.Series, lang: str) -> pl.Series:
    """Of the form as it is spelled. Unknown, if wordfreq does not list it."""
    forms = as_listed(words, lang).to_frame("word")
    shares = forms.join(
        listed_forms(lang).unique("word", keep="first"), "word", "left", maintain_order="left"
    )
    return (shares["form_share"].log10() + 9).round(2)


def _lemma_zipf(words: pl.Series, lang: str) -> pl.Series:
    values = lemma_zipf(headwords(words, lang), lang).round(2)
    return values.set(
        _zipf(words, lang).is_null() & _zipf(headwords(words, lang), lang).is_null(), None
    )


@cache
def _stored(lang: str) -> pl.DataFrame:
    """Its rows are those of the bundled Lexicon, which saves storing the words again."""
    if not has_bundled(f"stimuli/{lang}"):
        return pl.DataFrame(
            schema={
                "word": pl.String,
                "distances": pl.UInt16,
                "pos": pl.String,
                "to_lemma": pl.Int32,
            }
        )
    return Lexicon.load(None, lang).entries.select("word").hstack(bundled(f"stimuli/{lang}"))


def lemmas(words: pl.Series, lang: str) -> pl.Series:
    """`glasses`, `colours` and `bikers` go with `glass`, `color` and `biker`.

    Some inflections are entries of their own. `to_lemma` leads from their rows to their lemma's.
    """
    stored, heads = _stored(lang), headwords(lemmatise(words, lang), lang)
    rows = find(heads, stored["word"])
    return stored["word"].gather(rows + stored["to_lemma"].gather(rows)).fill_null(heads)


def _part_of_speech(words: pl.Series, lang: str) -> pl.Series:
    stored = _stored(lang)
    rows = find(words, stored["word"])
    if len(places := rows.is_null().arg_true()):
        rows = rows.scatter(places, find(headwords(words.gather(places), lang), stored["word"]))
    return stored["pos"].cast(pl.String).gather(rows)


def _old20(words: pl.Series, lang: str) -> pl.Series:
    stored = _stored(lang)
    sums = stored["distances"].gather(find(words, stored["word"]))
    if len(places := sums.is_null().arg_true()):
        sums = sums.scatter(places, summed_distances(words.gather(places), reference_words(lang)))
    return (sums / NEIGHBOURS).round(2)


# Each takes normalised words and their language.
VARIABLES: dict[str, Callable[[pl.Series, str], pl.Series]] = {
    "zipf": _zipf,
    "letters": lambda words, _: words.str.count_matches(r"\p{L}").cast(pl.Int64),
    "syllables": lambda words, lang: pl.select(syllables(pl.lit(words), lang)).to_series(),
    "pos": _part_of_speech,
    "old20": _old20,
    "lemma_zipf": _lemma_zipf,
}
