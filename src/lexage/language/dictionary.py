"""A language's real words, and the one among them under which a form is looked up."""

from functools import cache

import polars as pl

from lexage.data import bundled, has_bundled
from lexage.language.frequencies import as_listed, listed_forms, phrase_shares, zipf
from lexage.language.lemmas import is_in_dictionary, lemmatise
from lexage.language.readings import commonest_readings, lemma_shares
from lexage.language.search import bundled_lookup, find

MOST_FORMS = 200_000
ONE_LETTER_WORD = 1e-3  # a letter this common is a word


def dictionary_words(lang: str) -> pl.Series:
    """Sorted. Empty in a language that wordfreq lacks."""
    return (bundled("english_words") if lang == "en" else _lemmas(lang))["word"]


@cache
def _lemmas(lang: str) -> pl.DataFrame:
    """`word` and `share`, for a language other than English. Only five are stored."""
    if has_bundled(f"lemmas/{lang}"):
        return bundled(f"lemmas/{lang}").drop_nulls("share").select("word", "share")
    forms = listed_forms(lang).head(MOST_FORMS)
    is_letter = (pl.col("word").str.len_chars() == 1) & (pl.col("form_share") < ONE_LETTER_WORD)
    forms = forms.filter(pl.col("word").str.contains(r"^\p{L}[\p{L}\p{M}'-]*$") & ~is_letter)
    if not has_bundled(f"translations/{lang}"):
        return forms.rename({"form_share": "share"}).clear()
    vouched = bundled(f"translations/{lang}")["word"].unique()
    shares = lemma_shares(commonest_readings(forms, vouched.to_list(), lang))
    unlisted = vouched.filter(~vouched.is_in(pl.concat([forms["word"], shares["word"]]).implode()))
    return pl.concat([shares, unlisted.to_frame().with_columns(share=0.0)]).sort("word")


@cache
def frequencies(lang: str) -> pl.DataFrame:
    """wordfreq's `form_share` of each `word`, and the `share` of all the forms that it heads."""
    forms = listed_forms(lang)
    if lang == "en":
        # Summed in whole billionths, so that the order of the additions cannot matter.
        total = (pl.col("form_share") * 1e9).round().cast(pl.Int64).sum() / 1e9
        heads = forms.group_by(word=headwords(forms["word"], lang)).agg(share=total)
    else:
        heads = _lemmas(lang)
    return forms.join(heads, on="word", how="full", coalesce=True)


def commonest_lemmas(lang: str, count: int) -> pl.DataFrame:
    """Their rows of `frequencies`."""
    return frequencies(lang).drop_nulls("share").top_k(count, by=["share", "word"])


def lemma_zipf(words: pl.Series, lang: str) -> pl.Series:
    """The Zipf frequency of each normalised word, with all the forms that it heads."""
    listed = frequencies(lang)
    own, whole = (
        keys.to_frame("word").join(listed, "word", "left", maintain_order="left")[column]
        for keys, column in ((as_listed(words, lang), "form_share"), (words, "share"))
    )
    if lang != "en":
        own = own.fill_null(phrase_shares(words, lang))
    return pl.select(zipf=zipf(pl.max_horizontal(own, whole), lang)).to_series()


def is_real_word(forms: pl.Series, lang: str) -> pl.Series:
    """Whether each normalised form belongs to a word of the dictionary."""
    if lang != "en":
        return is_in_dictionary(lemmatise(forms, lang), lang)
    return find(headwords(forms, lang), dictionary_words(lang)).is_not_null()


def headwords(forms: pl.Series, lang: str, lemmas: pl.Series | None = None) -> pl.Series:
    """Each normalised form's lemma, unless the form is a word of the dictionary itself."""
    lemmas = lemmatise(forms, lang) if lemmas is None else lemmas
    if lang != "en":
        return forms.zip_with(find(forms, dictionary_words(lang)).is_not_null(), lemmas)
    pairs = zip(forms.to_list(), lemmas.to_list(), strict=True)
    return pl.Series(forms.name, [english_headword(*pair) for pair in pairs], pl.String)


def english_headword(form: str, lemma: str) -> str:
    """The lemma in its main spelling: colours gives color.

    A form whose own meaning dominates (glasses) is its own headword.
    """
    main = bundled_lookup("english_headwords")
    return form if main.get(form) == form else str(main.get(lemma, lemma))
