"""Which entry of a Lexicon answers for a form.

Plain Python: the steps are many and small, and a page of text would spend its time starting them.
"""

import re
import unicodedata
from collections.abc import Iterator

import polars as pl

from lexage.language.dictionary import headword
from lexage.language.lemmas import lemmatiser
from lexage.language.search import Lookup

# Quotation marks and stops round a word. A hyphen marks an affix, which is no word.
_EDGES = "\"'“”«»()[]{}.,;:!?…*_ "
_COMPOUND = re.compile(r"(.*\w[- ])(\w.*)")


class Index:
    def __init__(self, entries: pl.DataFrame, ratings: set[int], lang: str, by_parts: bool) -> None:
        """`ratings` are the rows that hold people's own numbers, not the model's."""
        self.rows = Lookup(entries["word"], pl.int_range(entries.height, eager=True))
        self.values = entries["value"]
        self.ratings, self.lang, self.by_parts = ratings, lang, by_parts
        self.lemma_of = lemmatiser(lang)

    def answer(self, form: str | None) -> tuple[int | None, str | None, bool]:
        """The row, the lemma unless the row gives it, and whether the row is that of a part."""
        if form is None:
            return None, None, False
        row = self._row(form)
        if row is None and not (form.isascii() and form.isalpha()):
            for spelling in self._spellings(form):
                if spelling != form and (row := self._row(spelling)) is not None:
                    break
        if row is not None:
            return row, None, False
        row = self._latest_part(form) if self.by_parts and "-" in form else None
        return row, self.lemma_of(form), row is not None

    def _row(self, form: str) -> int | None:
        """Its headword's, but a user's own rating of the form or its lemma comes first."""
        lemma = self.lemma_of(form)
        head = headword(form, lemma, self.lang)
        row: int | None = self.rows.get(head)
        if row is not None and (head == form or not self.ratings):
            return row
        if form == lemma == head:
            return None
        own, of_lemma = self.rows.get(form), self.rows.get(lemma)
        for other in (own, of_lemma):
            if other in self.ratings:
                return int(other)
        return next((other for other in (row, of_lemma, own) if other is not None), None)

    def _spellings(self, form: str) -> Iterator[str]:
        """For "dog," and dogs', ice-creams and teddy-bear, and in English café."""
        plain = form.strip(_EDGES)
        if self.lang == "en" and not plain.isascii():
            parts = unicodedata.normalize("NFD", plain)
            plain = "".join(part for part in parts if unicodedata.category(part)[0] != "M")
        yield plain
        if compound := _COMPOUND.match(plain):
            for spelling in (plain, compound[1] + self.lemma_of(compound[2])):
                yield spelling.replace("-", " ")
                yield spelling.replace(" ", "-")

    def _latest_part(self, form: str) -> int | None:
        """A compound such as dog-friendly is understood once all of its parts are."""
        parts = [self._row(part) for part in form.strip(_EDGES).split("-")]
        rows = [row for row in parts if row is not None]
        return max(rows, key=lambda row: (self.values[row], row)) if rows == parts else None
