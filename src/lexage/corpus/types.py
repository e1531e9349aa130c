"""What is known of each distinct token: its lemma, and whether it is a name or a content word."""

import polars as pl

from lexage.data import bundled
from lexage.language.languages import language
from lexage.language.lemmas import is_function_word, lemmatise
from lexage.language.normalise import normalise
from lexage.language.syllables import syllables
from lexage.language.tokens import is_word

NAME_RATIO = 4


def describe_types(counts: pl.DataFrame, lang: str) -> pl.DataFrame:
    """`counts` has `surface`, `count` and `mid_sentence`: the count after a lower-case word."""
    types = counts.with_columns(word=normalise(pl.col("surface")))
    types = types.with_columns(
        is_word=is_word(pl.col("word")), lemma=lemmatise(types["word"], lang)
    )
    types = types.with_columns(is_name=pl.col("is_word") & _is_name(lang))
    return types.select(
        "surface",
        "word",
        "lemma",
        "is_word",
        "is_name",
        is_content=pl.col("is_word")
        & ~pl.col("is_name")
        & ~is_function_word(pl.col("lemma"), lang),
        syllables=syllables(pl.col("word"), lang) * pl.col("is_word"),
        count="count",
    )


def _is_name(lang: str) -> pl.Expr:
    """A capitalised form whose lemma seldom lacks the capital inside a sentence: Jack, not King."""
    if language(lang).capitalises_nouns:
        return pl.lit(False)
    is_capitalised = pl.col("surface").str.contains(r"^\p{Lu}.*\p{Ll}")
    is_lower_case = pl.col("surface").str.contains(r"^\p{Ll}")
    with_capital = (pl.col("mid_sentence") * is_capitalised).sum().over("lemma")
    without = (pl.col("mid_sentence") * is_lower_case).sum().over("lemma")
    is_name = (
        is_capitalised
        & (with_capital > NAME_RATIO * without)
        & ~is_function_word(pl.col("lemma"), lang)
    )
    if lang != "en":
        return is_name
    return is_name & ~pl.col("lemma").is_in(
        bundled("wordnet").filter("capitalised")["word"].implode()
    )
