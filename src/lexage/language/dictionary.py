"""A language's real words, and the one among them under which a form is looked up."""

import polars as pl

from lexage.data import bundled
from lexage.language.lemmas import lemmatise
from lexage.language.search import find


def dictionary_words(lang: str) -> pl.Series:
    """Sorted. Only English has a list."""
    return bundled("english_words")["word"] if lang == "en" else pl.Series("word", [], pl.String)


def headwords(forms: pl.Series, lang: str, lemmas: pl.Series | None = None) -> pl.Series:
    """Each normalised form's lemma in its main spelling: colours gives color.

    A form whose own meaning dominates (glasses) is its own headword.
    """
    lemmas = lemmatise(forms, lang) if lemmas is None else lemmas
    if lang != "en":
        return lemmas
    table = bundled("english_headwords")
    of_form, of_lemma = (table["headword"].gather(find(k, table["form"])) for k in (forms, lemmas))
    return forms.zip_with(of_form.eq_missing(forms), of_lemma.fill_null(lemmas))
