"""The words on a checklist: their names, and what an instrument's list adds."""

import re
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import replace

import polars as pl

from lexage.cdi.choices import Choices
from lexage.cdi.sheets import as_text, columns_for, key, open_sheet
from lexage.errors import LexageError
from lexage.files.columns import listed
from lexage.language.normalise import normalise
from lexage.progress import counted, log

ITEM_ROLES = ("item_id", "item", "category", "kind")
FEWEST_AGREEING = 0.2  # of the names, which labs abbreviate
_SCHEMA = dict.fromkeys(["item_id", "item", "category"], pl.String)


def item_table(
    names: Sequence[str],
    ids: Sequence[str] | None = None,
    categories: Sequence[str | None] | None = None,
) -> pl.DataFrame:
    """Without `ids`, a name is its own, and a homonym's is numbered."""
    if ids is None:
        ids = [name if n == 1 else f"{name} {n}" for name, n in _numbered(names)]
    return pl.DataFrame([ids, names, categories or [None] * len(names)], _SCHEMA, orient="col")


def described_items(cells: pl.DataFrame) -> tuple[pl.DataFrame, pl.Series]:
    """From a table with a row per item: its words, and which rows those are."""
    text = as_text(cells)
    found = {role: text[n[0]] for role in ITEM_ROLES if (n := columns_for(role, text.columns))}
    names = found["item"] if "item" in found else found["item_id"]
    if "item_id" in found:
        names = names.zip_with(names != "", found["item_id"])
    is_word = names != ""
    if "kind" in found and (kinds := found["kind"].str.to_lowercase() == "word").any():
        is_word &= kinds
    kept = {role: column.filter(is_word).to_list() for role, column in found.items()}
    ids = kept.get("item_id") if all(kept.get("item_id", [])) else None
    categories = [None if c in ("", "NA") else c for c in kept.get("category", [])]
    return item_table(names.filter(is_word).to_list(), ids, categories), is_word


def names_items(columns: list[str]) -> bool:
    return bool(columns_for("item", columns) or columns_for("item_id", columns))


class Instrument:
    """A form's list of items. A sheet may call one by its id, its definition or its short name."""

    def __init__(self, choices: Choices) -> None:
        assert choices.instrument is not None
        options = replace(choices, sheet=None)
        sheet = open_sheet(choices.instrument, options, names_items, "the instrument")
        self.place = sheet.table.place
        if not names_items(sheet.table.cells.columns):
            raise LexageError(f"{self.place}: needs a column named item, definition or item_id")
        self.items, is_word = described_items(sheet.table.cells)
        short = [name for name in sheet.table.cells.columns if key(name) == "item"]
        spellings = [*as_text(sheet.table.cells.select(short)).filter(is_word if short else True)]
        self.rows = {
            numbered: row
            for names in [
                plain_words(self.items["item"]).fill_null(""),
                *spellings,
                self.items["item"],
                self.items["item_id"],
            ]
            for row, numbered in enumerate(_numbered(map(spelling, names)))
        }

    def describe(self, items: pl.DataFrame, place: str) -> tuple[pl.DataFrame, list[bool]]:
        """The instrument's rows for these items, and which of the items it lists as words."""
        ids = (re.sub(r"^(?=\d+$)", "item", spelling(name)) for name in items["item_id"])
        pairs = zip(_numbered(ids), _numbered(map(spelling, items["item"])), strict=True)
        rows = [self.rows.get(by_id, self.rows.get(by_name)) for by_id, by_name in pairs]
        # `country` may be a question about the child too, and those come first.
        rows = [row if nth == 1 else None for row, nth in reversed(_numbered(reversed(rows)))]
        if not (found := [row for row in rows if row is not None]):
            raise LexageError(f"{place}: has none of the words of {self.place}")
        is_listed = [row is not None for row in rows]
        named = [
            spelling(name) for name in items["item"].filter(is_listed) if not re.search(r"\d", name)
        ]
        if sum((name, 1) in self.rows for name in named) < FEWEST_AGREEING * len(named):
            raise LexageError(
                f"{place}: has the ids of {self.place}, but other words; is it that form?"
            )
        if others := items["item"].filter(~pl.Series(is_listed)).to_list():
            log.info("%s: not words: %s", place, listed(others[:20]) + " …" * (len(others) > 20))
        if lacking := self.items.height - len(found):
            log.warning("%s: lacks %s of the instrument", place, counted(lacking, "word"))
        return self.items[found], is_listed


def spelling(name: str) -> str:
    """`baa baa`, `baa_baa` and `BAABAA` are one. Web-CDI calls `country` `country_word`."""
    return key(name).removesuffix(" word").replace(" ", "")


def plain_words(items: pl.Series) -> pl.Series:
    """For looking up: `chicken (food)`, `chicken.food`, `daddy*` and `soda/pop` lose their ends."""
    word = normalise(pl.lit(items)).str.replace(r"(.)\s*\(.*$|/.*$", "${1}")
    word = word.str.replace(r"(\w)\.\w+$", "${1}").str.replace_all("_", " ")
    word = word.str.strip_chars(" *!?¡¿.()")
    return pl.select(word=pl.when(~word.str.contains(r"\d")).then(word)).to_series()


def _numbered[Name](names: Iterable[Name]) -> list[tuple[Name, int]]:
    seen: Counter[Name] = Counter()
    numbered = []
    for name in names:
        seen[name] += 1
        numbered.append((name, seen[name]))
    return numbered
