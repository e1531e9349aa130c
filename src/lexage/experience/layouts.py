"""Telling which columns of a user's table hold the sections, the words and the counts."""

import re
from dataclasses import dataclass
from typing import NamedTuple

import polars as pl

from lexage.errors import LexageError
from lexage.experience.table import ROLES
from lexage.files.columns import WORD_NAMES, listed, name_key
from lexage.files.tables import column_kinds
from lexage.progress import log

SECTION_NAMES = "section|author|book|document|doc id|doc|file|subcorpus|source".split("|")
TERM_NAMES = [*WORD_NAMES, "term", "token", "feature"]
COUNT_NAMES = ["count", "frequency", "freq", "n"]
NO_SECTION = re.compile(r"rank|id|index|")
ROW_NUMBERS = re.compile(r"unnamed 0|x|1|index|id|")  # as pandas and R name them
SAMPLE_ROWS = 20
NAMES_WITHIN = 20  # columns


class Layout(NamedTuple):
    """Where `section` or `word` is None, the names of the `counts` columns stand for it."""

    section: str | None
    word: str | None
    counts: list[str]


@dataclass(frozen=True)
class Layouts:
    place: str
    by: str | None

    @property
    def _section_names(self) -> list[str]:
        return [name_key(self.by)] if self.by else SECTION_NAMES

    def is_header(self, cells: list[str]) -> bool:
        names, keys = {*TERM_NAMES, *self._section_names}, map(name_key, cells[:NAMES_WITHIN])
        return sum(map(bool, cells)) > 1 and not names.isdisjoint(keys)

    def unknown(self, names: list[str]) -> LexageError:
        return LexageError(
            f"{self.place}: needs the columns section, word and count; or a first column named "
            f"word or section, and counts in the others; it has {listed(names[:10])}"
        )

    def of(self, first: pl.DataFrame) -> Layout:
        """From the first batch of rows."""
        sample = first.head(SAMPLE_ROWS).select(pl.all().cast(pl.String).fill_null(""))
        numeric, textual = map(set, column_kinds(sample))
        names = sample.columns[_numbers_rows(sample[:, 0]) :]
        keys = {name_key(name): name for name in reversed(names[:NAMES_WITHIN])}
        # Among columns of counts, `word` and `book` are only words.
        word = next((keys[k] for k in TERM_NAMES if k in keys and keys[k] not in numeric), None)
        may_name = textual | {*names[:1]} if not (word or self.by) else set(names)
        named = (keys[key] for key in self._section_names if key in keys)
        section = next((name for name in named if name in may_name), None)
        counts = [name for name in names if name not in textual and name not in (word, section)]
        if section:
            counts = [name for name in counts if not _holds_years(sample[name])]
        if section and word:
            counts = [keys[key] for key in COUNT_NAMES if key in keys][:1] or counts
            is_clear = len(counts) == 1
        elif word:
            counts = [name for name in counts if not NO_SECTION.fullmatch(name_key(name))]
            # Words that come again and again beside some other label are a long table.
            is_long = len(textual) > 1 and first[word].n_unique() < 0.7 * first.height
            is_clear = len(counts) > 1 and not is_long
            if is_clear and (others := [n for n in names if n != word and n not in counts]):
                log.info("%s: these columns are not sections: %s", self.place, listed(others))
        else:
            is_clear = section is not None and len(counts) > 2
        if not is_clear:
            raise self.unknown(names)
        return Layout(section, word, counts)


def _numbers_rows(cells: pl.Series) -> bool:
    numbers = cells.cast(pl.Int64, strict=False)
    is_named = ROW_NUMBERS.fullmatch(name_key(cells.name)) is not None
    return is_named and not numbers.null_count() and bool((numbers.diff() > 0).all())


def _holds_years(cells: pl.Series) -> bool:
    """`born` may be a word, but then its counts do not all look like years."""
    if not re.fullmatch(ROLES["birth_year"], key := name_key(cells.name)):
        return False
    return " " in key or cells.str.contains(r"^(?:[12]\d{3}(?:\.0)?|NA|)$").all()
