"""Finding people's words, phrases and texts among a space's own spellings."""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property

import numpy as np
import polars as pl

from lexage.language.lemmas import is_function_word, lemmatise
from lexage.language.normalise import normalise
from lexage.language.tokens import tokenise

PREPROCESSING = ("lemmas", "paper")


@dataclass(frozen=True)
class Entries:
    """`preprocess` is how the corpus was read, or None for vectors from elsewhere."""

    words: pl.Series
    lang: str
    preprocess: str | None

    @cached_property
    def _index(self) -> pl.DataFrame:
        """Of spellings that differ only in case, the one in lower case, or else the commonest."""
        table = pl.DataFrame({"word": self.words}).with_row_index("row")
        key = pl.col("word") if self.preprocess else normalise(pl.col("word"))
        ranked = table.with_columns(key=key).sort(pl.col("key") != pl.col("word"), "row")
        return ranked.unique("key", keep="first").select("key", "row")

    def _exact(self, keys: pl.Series) -> pl.Series:
        return keys.to_frame("key").join(self._index, "key", "left", maintain_order="left")["row"]

    def _rows(self, forms: pl.Series) -> pl.Series:
        rows = self._exact(forms)
        if self.preprocess == "paper":
            return rows
        by_lemma = self._exact(lemmatise(forms, self.lang))
        return by_lemma.fill_null(rows) if self.preprocess else rows.fill_null(by_lemma)

    def in_texts(self, texts: pl.Series) -> pl.DataFrame:
        """A row per word: `text` (its number), `row` (null if unknown) and `is_content`."""
        words = split_words(texts, self.lang)
        forms = words["form"].unique().to_frame()
        # An unknown compound is taken as its parts.
        is_known = self._rows(forms["form"]).is_not_null()
        parts = (
            pl.when(is_known).then(pl.concat_list("form")).otherwise(pl.col("form").str.split("-"))
        )
        forms = forms.with_columns(part=parts).explode("part")
        lemmas = pl.lit(lemmatise(forms["part"], self.lang))
        forms = forms.with_columns(
            row=self._rows(forms["part"]), is_content=~is_function_word(lemmas, self.lang)
        )
        return words.join(forms, "form", maintain_order="left_right").select(
            "text", "row", "is_content"
        )

    def in_phrases(self, phrases: pl.Series) -> pl.DataFrame:
        """The same, but a phrase with an entry of its own (ice_cream, ice-cream) is one word."""
        forms = pl.select(normalise(pl.lit(phrases))).to_series()
        rows = self._rows(forms)
        for joint in "_-":
            rows = rows.fill_null(self._exact(forms.str.replace_all(" ", joint, literal=True)))
        whole = pl.DataFrame({"row": rows, "is_content": True}).with_row_index("text").drop_nulls()
        return pl.concat([whole, self.in_texts(phrases.set(rows.is_not_null(), ""))])


def split_words(texts: pl.Series, lang: str) -> pl.DataFrame:
    """`text` (its number) and the normalised `form` of each word and number."""
    tokens = tokenise(texts, lang)
    forms = pl.select(normalise(pl.lit(tokens.surfaces))).to_series().gather(tokens.ids)
    numbers = np.searchsorted(tokens.text_starts, np.arange(len(forms)), side="right") - 1
    words = pl.DataFrame({"text": numbers.astype(np.uint32), "form": forms})
    return words.filter(pl.col("form").str.contains(r"[\p{L}\p{N}]"))


def spellings(texts: Iterable[str], lang: str) -> pl.Series:
    """Every entry that a search for these words, phrases or texts might find."""
    whole = pl.select(normalise(pl.lit(as_strings(texts)))).to_series()
    forms = split_words(whole, lang)["form"].unique()
    joined = whole.str.replace_all(" ", "-", literal=True)
    forms = pl.concat([forms, forms.str.split("-").explode(), joined]).drop_nulls().unique()
    return pl.concat([forms, lemmatise(forms, lang)]).unique()


def as_strings(texts: str | Iterable[str]) -> pl.Series:
    """Anything but text, such as pandas' NaN for a blank, is empty."""
    given = [texts] if isinstance(texts, str) else texts
    return pl.Series([text if isinstance(text, str) else "" for text in given], dtype=pl.String)
