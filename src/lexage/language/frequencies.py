"""How common each form is, from wordfreq."""

from functools import cache

import polars as pl

# Where its code for a language is not the lemmatiser's.
CODES = {"hbs": "sh", "tl": "fil"}
# Just under the rarest word of wordfreq's large lists, and of its small ones.
LOWEST_FREQUENCY, LOWEST_IN_SMALL_LIST = 5e-9, 2e-7
PHRASE_SHARE = 0.05


@cache
def has_frequencies(lang: str) -> bool:
    import wordfreq

    return CODES.get(lang, lang) in wordfreq.available_languages()


@cache
def listed_forms(lang: str) -> pl.DataFrame:
    """Each `word`'s `form_share` of all tokens, commonest first. Empty if there is no list."""
    import wordfreq

    listed = wordfreq.get_frequency_dict(CODES.get(lang, lang)) if has_frequencies(lang) else {}
    schema = {"word": pl.String, "form_share": pl.Float64}
    forms = pl.DataFrame({"word": list(listed), "form_share": list(listed.values())}, schema)
    # Case folding took away the final sigma.
    return forms.with_columns(pl.col("word").str.replace(r"\Bσ$", "ς")) if lang == "el" else forms


def as_listed(words: pl.Series, lang: str) -> pl.Series:
    """Normalised words as wordfreq spells them: straße is strasse, and Arabic is unpointed."""
    if lang in ("en", "el") or not has_frequencies(lang):
        return words
    from wordfreq.preprocess import preprocess_text

    code = CODES.get(lang, lang)
    spelled = [word if word.isascii() else preprocess_text(word, code) for word in words.to_list()]
    return pl.Series(words.name, spelled, pl.String)


def phrase_shares(words: pl.Series, lang: str) -> pl.Series:
    """wordfreq splits peut-être and mal di denti, so each gets a part of its rarest word's share.

    Null for a single word.
    """
    table = words.to_frame("phrase").with_row_index()
    parts = table.filter(pl.col("phrase").str.contains("[- ]"))
    parts = parts.select("index", word=pl.col("phrase").str.extract_all("[^-' ]+")).explode("word")
    parts = parts.drop_nulls().with_columns(as_listed(parts["word"].drop_nulls(), lang))
    share = (pl.col("form_share").fill_null(0).min() * PHRASE_SHARE).round_sig_figs(2)
    rarest = parts.join(listed_forms(lang), "word", "left").group_by("index").agg(share=share)
    return table.join(rarest, "index", "left", maintain_order="left")["share"]


@cache
def has_small_list(lang: str) -> bool:
    """Such a list stops at once per million words."""
    import wordfreq

    is_large = CODES.get(lang, lang) in wordfreq.available_languages("large")
    return has_frequencies(lang) and not is_large


def zipf(share: pl.Expr, lang: str) -> pl.Expr:
    """log10 of uses per billion words: 3 is once per million."""
    lowest = LOWEST_IN_SMALL_LIST if has_small_list(lang) else LOWEST_FREQUENCY
    return share.fill_null(0).clip(lowest).log10() + 9
