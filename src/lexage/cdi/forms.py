"""The forms whose norms are bundled, and telling which of them a file is on."""

import re
from dataclasses import dataclass
from functools import cache

import polars as pl

from lexage.cdi.choices import Choices
from lexage.cdi.items import spelling
from lexage.cdi.sheets import key
from lexage.data import bundled
from lexage.errors import LexageError

_FORM_NAMES = {"words sentences": "ws", "words gestures": "wg"}


@dataclass(frozen=True)
class Form:
    """Its words are not bundled: only the first and last, and how many each category has."""

    lang: str
    language: str
    name: str
    youngest: int
    oldest: int
    first_number: int
    ends: list[str]
    categories: list[str]
    category_sizes: list[int]

    def __str__(self) -> str:
        return f"{self.language} {self.name}"

    @property
    def words(self) -> int:
        return sum(self.category_sizes)

    def is_in(self, language: str) -> bool:
        return key(language) in (self.lang, key(self.language), key(self.language).split()[0])

    def is_named(self, name: str) -> bool:
        plain = key(name).replace(" and ", " ")
        return _FORM_NAMES.get(plain, plain) == self.name.lower()

    def span(self, names: list[str]) -> slice | None:
        """Where its words stand among these names, if they are all there in order."""
        spelled = [spelling(name) for name in names]
        for start in range(len(names) - self.words + 1):
            if [spelled[start], spelled[start + self.words - 1]] == self.ends:
                return slice(start, start + self.words)
        return None

    def categorised(self, items: pl.DataFrame) -> pl.DataFrame:
        """Add categories to its items, if they have Wordbank's ids or are in the form's order."""
        each = [
            c for c, n in zip(self.categories, self.category_sizes, strict=True) for _ in range(n)
        ]
        by_id = {f"item_{self.first_number + i}": category for i, category in enumerate(each)}
        if self.span(items["item"].to_list()) == slice(0, items.height):
            return items.with_columns(category=pl.Series(each))
        if set(items["item_id"]) <= set(by_id):
            return items.with_columns(category=pl.col("item_id").replace_strict(by_id))
        return items


@cache
def bundled_forms() -> list[Form]:
    return [Form(**row) for row in bundled("cdi_forms").iter_rows(named=True)]


def forms_like(language: str | None, name: str | None) -> list[Form]:
    return [
        form
        for form in bundled_forms()
        if (not language or form.is_in(language)) and (not name or form.is_named(name))
    ]


def form_of_items(items: pl.DataFrame, language: str | None, name: str | None) -> Form | None:
    """Many languages' forms are equally long, so a length needs a language or a word to agree."""
    names = {spelling(item) for item in items["item"]}
    as_long = [form for form in bundled_forms() if form.words == items.height]
    shown = [form for form in as_long if names & set(form.ends)]
    is_unnamed = all(re.search(r"\d", item) for item in names)
    if not language:
        language = shown[0].lang if len(shown) == 1 else "en" if is_unnamed or name else None
    if not language or (len(shown) == 1 and not shown[0].is_in(language)):
        return None
    # A form that is named may lack some words, which then count as unanswered.
    fitting = (
        f for f in forms_like(language, name) if f in as_long or (name and items.height < f.words)
    )
    return next(fitting, None)


def form_of_ages(
    ages: pl.Series, choices: Choices, language: str | None, name: str | None
) -> Form | None:
    """For bare scores: the form that is named, or else the one that is for most of these ages."""
    forms = forms_like(language or "en", name)
    if choices.measure == "comprehension" and not name:
        forms = [form for form in forms if form.name == "WG"]
    covered = [ages.floor().is_between(form.youngest, form.oldest).sum() for form in forms]
    best = [form for form, count in zip(forms, covered, strict=True) if count == max(covered)]
    if len(best) > 1 and max(covered):
        raise LexageError(
            "either form could be meant; give --form WG or --form WS, or a column named form"
        )
    return best[-1] if best else None


def no_such_form(language: str | None, name: str | None) -> LexageError:
    known = ", ".join(f"--lang {form.lang} --form {form.name}" for form in bundled_forms())
    asked = " ".join(filter(None, [language, name]))
    return LexageError(f"no norms are bundled for {asked}; give your own sample, or one of {known}")
