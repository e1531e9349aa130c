"""Which entry of a Lexicon answers for a form.

Plain Python: the steps are many and small, and a page of text would spend its time starting them.
"""

import re
import unicodedata
from collections.abc import Iterator
from functools import cached_property

import numpy as np
import polars as pl

from lexage.data import has_bundled
from lexage.language.dictionary import english_headword
from lexage.language.languages import language
from lexage.language.lemmas import lemmatiser
from lexage.language.search import Lookup

# Quotation marks and stops round a word. A hyphen marks an affix, which is no word.
_EDGES = "\"'“”„«»¿¡()[]{}.,;:!?…*_ "
SHORTEST_PART, SHORTEST_COMPOUND, LONGEST_COMPOUND = 3, 7, 80
EARLY_SHARE = 0.1  # of a lexicon
_COMPOUND = re.compile(r"(.*\w[- ])(\w.*)")


class Index:
    def __init__(self, entries: pl.DataFrame, ratings: set[int], lang: str, by_parts: bool) -> None:
        """`ratings` are the rows that hold people's own numbers, not the model's."""
        self.rows = Lookup(entries["word"], pl.int_range(entries.height, eager=True))
        self.values = entries["value"]
        self.ratings, self.lang, self.by_parts = ratings, lang, by_parts
        self.lemma_of, self.about = lemmatiser(lang), language(lang)
        self.prefers_early = by_parts and has_bundled(f"lemmas/{lang}")

    def answer(self, form: str | None) -> tuple[int | None, str | None, bool]:
        """The row, the lemma unless the row gives it, and whether the row is that of a part."""
        if form is None:
            return None, None, False
        row = self._row(form)
        if row is None and (self.lang == "tr" or not (form.isascii() and form.isalpha())):
            for spelling in self._spellings(form):
                if spelling != form and (row := self._row(spelling)) is not None:
                    break
        if row is not None:
            return row, None, False
        row = self._latest_part(form) if self.by_parts else None
        return row, self.lemma_of(form), row is not None

    def _row(self, form: str) -> int | None:
        if self.lang == "en":
            return self._english_row(form)
        own: int | None = self.rows.get(form)
        if own is not None and (own in self.ratings or not self.prefers_early):
            return own
        # Dutch katten is a rated verb, but it is far more often the plural that every child knows.
        rows = [row for row in (own, self.rows.get(self.lemma_of(form))) if row is not None]
        return min(rows, key=self.values.item) if len(rows) > 1 else next(iter(rows), None)

    def _english_row(self, form: str) -> int | None:
        """Its headword's, but a user's own rating of the form or its lemma comes first."""
        lemma = self.lemma_of(form)
        head = english_headword(form, lemma)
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
        """For "dog," and dogs', ice-creams and teddy-bear, l'albero, and in English café."""
        plain = form.strip(_EDGES)
        if self.lang == "en" and not plain.isascii():
            parts = unicodedata.normalize("NFD", plain)
            plain = "".join(part for part in parts if unicodedata.category(part)[0] != "M")
        yield plain
        if self.lang == "tr":  # its capital I is ı, which lower case made an i
            yield from (plain.replace("i", "ı", 1), plain.replace("i", "ı"))
        if self.about.elision:
            yield re.sub(f"^(?:(?:{self.about.elision})' ?)+", "", plain)
        if compound := _COMPOUND.match(plain):
            for spelling in (plain, compound[1] + self.lemma_of(compound[2])):
                yield spelling.replace("-", " ")
                yield spelling.replace(" ", "-")

    def _latest_part(self, form: str) -> int | None:
        """A compound such as dog-friendly or Hasenmama is understood once all of its parts are."""
        if "-" not in form and not self.about.links:
            return None
        parts = [self._parts(part) for part in form.strip(_EDGES).split("-")]
        rows = [row for found in parts for row in found]
        return max(rows, key=lambda row: (self.values[row], row)) if all(parts) else None

    def _parts(self, form: str) -> list[int]:
        """The form's row, or the rows of the two or three words that it joins. Or else none."""
        if (row := self._row(form)) is not None:
            return [row]
        if not SHORTEST_COMPOUND <= len(form) <= LONGEST_COMPOUND or not self.about.links:
            return []
        splits = [
            [*first, last]
            for cut in range(SHORTEST_PART, len(form) - SHORTEST_PART + 1)
            if (first := self._modifiers(form[:cut], nested=True))
            and (last := self._row(form[cut:])) is not None
            and self._is_part(form[cut:], last)
        ]
        return min(
            splits, key=lambda rows: (len(rows), max(map(self.values.item, rows))), default=[]
        )

    def _modifiers(self, start: str, nested: bool) -> list[int]:
        """Hasen is Hase with a link, and Schul and Spring have lost their endings."""
        stems = [start.removesuffix(link) for link in self.about.links if start.endswith(link)]
        if self.prefers_early and start.endswith(("e", "er", "en")):  # a plural: Mäuse, poppen
            stems.append(self.lemma_of(start))
        rows = [
            row
            for stem in (*stems, start + "e", start + "en")
            if (row := self.rows.get(stem)) is not None and self._is_part(stem, row)
        ]
        if rows:
            return [min(rows, key=self.values.item)]
        for cut in range(SHORTEST_PART + 1, (len(start) - SHORTEST_PART) * nested):
            if (first := self._modifiers(start[:cut], False)) and (
                second := self._modifiers(start[cut:], False)
            ):
                return first + second
        return []

    def _is_part(self, part: str, row: int) -> bool:
        """A short word is found by chance in many a name, unless it is an early one."""
        return len(part) > SHORTEST_PART or (
            len(part) >= SHORTEST_PART and self.values[row] <= self.early
        )

    @cached_property
    def early(self) -> float:
        return float(np.quantile(self.values.to_numpy(), EARLY_SHARE))
