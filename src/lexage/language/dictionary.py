"""A language's real words, and the one among them under which a form is looked up."""

import polars as pl

from lexage.data import bundled
from lexage.language.lemmas import is_in_dictionary, lemmatise
from lexage.language.search import bundled_lookup, find


def dictionary_words(lang: str) -> pl.Series:
    """Sorted. Only English has a list."""
    return bundled("english_words")["word"] if lang == "en" else pl.Series("word", [], pl.String)


def is_real_word(forms: pl.Series, lang: str) -> pl.Series:
    """Whether each normalised form belongs to a word of the dictionary."""
    if lang != "en":
        return is_in_dictionary(forms, lang)
    return find(headwords(forms, lang), dictionary_words(lang)).is_not_null()


def headwords(forms: pl.Series, lang: str, lemmas: pl.Series | None = None) -> pl.Series:
    lemmas = lemmatise(forms, lang) if lemmas is None else lemmas
    pairs = zip(forms.to_list(), lemmas.to_list(), strict=True)
    return pl.Series(forms.name, [headword(form, lemma, lang) for form, lemma in pairs], pl.String)


def headword(form: str, lemma: str, lang: str) -> str:
    """A normalised form's lemma in its main spelling: colours gives color.

    A form whose own meaning dominates (glasses) is its own headword.
    """
    if lang != "en":
        return lemma
    main = bundled_lookup("english_headwords")
    return form if main.get(form) == form else str(main.get(lemma, lemma))
