"""Every variable that a design may name, and its value for any word."""

from dataclasses import dataclass, field
from functools import cached_property

import polars as pl

from lexage.data import bundled_languages
from lexage.errors import LexageError
from lexage.files.columns import listed, name_key
from lexage.lexicon.lexicon import Lexicon
from lexage.lexicon.overlay import with_ratings
from lexage.ratings.ratings import read_list
from lexage.stimuli.design import Design
from lexage.stimuli.own_tables import OwnTable, read_own_tables
from lexage.stimuli.variables import ALIASES, VARIABLES

RESERVED = ("set", "condition", "word")  # the output's own columns
ABOUT_AGES = ("low", "high", "basis")


@dataclass
class Catalogue:
    """`own` has the variables that have been found in the user's `tables` so far."""

    lang: str
    lexicon: Lexicon | None
    is_bundled: bool
    tables: list[OwnTable]
    own: dict[str, tuple[OwnTable, str]] = field(default_factory=dict)

    @classmethod
    def of(cls, design: Design) -> Catalogue:
        """A language with no Lexicon will do, if the user brings the words."""
        lang, lexicon = design.lang or "en", None
        has_words = design.tables is not None or design.include is not None
        if (
            design.lexicon
            or lang in bundled_languages("lexicon")
            or design.ratings is not None
            or not has_words
        ):
            lexicon = Lexicon.load(design.lexicon, design.lang)
            lang = lexicon.lang
        is_bundled = bool(lexicon and lexicon.is_bundled)
        if lexicon and design.ratings is not None:
            lexicon = with_ratings(lexicon, read_list(design.ratings, lang))
        return cls(lang, lexicon, is_bundled, read_own_tables(design.tables, lang))

    @cached_property
    def from_lexicon(self) -> list[str]:
        return [self.lexicon.measure, *ABOUT_AGES] if self.lexicon else []

    def resolve(self, asked: str) -> str:
        """The variable's name in the output. A user's column comes before a bundled variable."""
        key = name_key(asked)
        found = [
            (table, column)
            for table in self.tables
            for column in table.columns
            if key in (name_key(column), name_key(f"{table.name} {column}"))
        ]
        exact = [pair for pair in found if pair[1] == asked]
        if len(found := exact or found) > 1:
            choices = listed(f"{table.name}.{column}" for table, column in found)
            raise LexageError(f"several tables have {asked!r}; call it one of {choices}")
        if found:
            ((table, column),) = found
            is_plain = key == name_key(column) and column not in RESERVED
            self.own[name := column if is_plain else f"{table.name}.{column}"] = table, column
            return name
        names = {name_key(name): name for name in (*self.from_lexicon, *VARIABLES)}
        if name := names.get(key) or names.get(ALIASES.get(key, "")) or "":
            return name
        known = [*names.values(), *(column for table in self.tables for column in table.columns)]
        raise LexageError(
            f"unknown variable {asked!r}; add its --table, quote a name with a dot in TOML, "
            f"or choose from {listed(known)}"
        )

    def with_variables(self, rows: pl.DataFrame, names: list[str]) -> pl.DataFrame:
        """Add to rows that have a normalised `word`."""
        missing, words = [name for name in dict.fromkeys(names) if name not in rows], rows["word"]
        for name in (name for name in missing if name in self.own):
            table, column = self.own[name]
            values = table.values(column).rename({"value": name})
            rows = rows.join(values, "word", "left", maintain_order="left")
        if looked_up := [
            name for name in missing if name not in rows and name in self.from_lexicon
        ]:
            rows = rows.hstack(self.looked_up(words).select(looked_up))
        computed = (name for name in missing if name not in rows)
        return rows.with_columns(VARIABLES[name](words, self.lang).alias(name) for name in computed)

    def looked_up(self, words: pl.Series) -> pl.DataFrame:
        """The Lexicon's columns. Its own entries are joined, which is faster than looking up."""
        assert self.lexicon
        entries = self.lexicon.table
        others = self.lexicon.look_up(words.filter(~words.is_in(entries["word"].implode())))
        both = pl.concat([entries, others.select(entries.columns)], how="vertical_relaxed")
        return words.to_frame("word").join(both, "word", "left", maintain_order="left")
