"""The Lexicon: an estimate and an interval for each word."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any

import polars as pl

from lexage.errors import require_same_language
from lexage.files.saved import PathLike, open_saved, workspace
from lexage.language.lemmas import lemmatise
from lexage.language.normalise import normalise
from lexage.language.search import find


@dataclass(frozen=True, repr=False)
class Lexicon:
    """Made by `lexage.fit`. `entries` has `word` (sorted), `value`, `low`, `high` and `basis`."""

    entries: pl.DataFrame
    settings: dict[str, Any]
    provenance: dict[str, Any]

    def __repr__(self) -> str:
        return f"Lexicon({self.measure} of {self.entries.height:,} words)"

    @classmethod
    def load(cls, folder: "PathLike | Lexicon") -> "Lexicon":
        if isinstance(folder, Lexicon):
            return folder
        saved = open_saved(folder, "lexicon")
        entries = pl.read_parquet(saved.file("entries.parquet"), glob=False)
        return cls(entries, saved.settings, saved.provenance)

    def save(self, folder: PathLike) -> None:
        with workspace(folder, "lexicon") as work:
            self.entries.write_parquet(work.draft / "entries.parquet")
            work.publish(self.settings, self.provenance)

    @property
    def lang(self) -> str:
        return str(self.settings["lang"])

    @property
    def measure(self) -> str:
        return str(self.settings["measure"])

    @property
    def table(self) -> pl.DataFrame:
        """Every entry, with the value's column named after the measure."""
        return self.entries.rename({"value": self.measure})

    def look_up(self, words: Iterable[str | None]) -> pl.DataFrame:
        """A row per input, in order: `word`, `lemma`, the measure, `low`, `high` and `basis`.

        A form that was itself rated keeps its rating. Any other takes its lemma's entry.
        """
        if not isinstance(words, pl.Series):
            listed = [words] if isinstance(words, str) else words
            # pandas marks a gap with NaN, which must not become the word nan.
            words = pl.Series([word if isinstance(word, str) else None for word in listed])
        asked = words.cast(pl.String).alias("word")
        distinct = asked.unique()
        forms = pl.select(normalise(pl.lit(distinct))).to_series()
        lemmas = lemmatise(forms, self.lang)
        own, of_lemma = (find(keys, self.entries["word"]) for keys in (forms, lemmas))
        is_rated = self.entries["basis"].gather(own).eq_missing("rated")
        keeps_form = is_rated | (own.is_not_null() & of_lemma.is_null())
        found = self.table.drop("word").select(pl.all().gather(own.zip_with(keeps_form, of_lemma)))
        found = pl.DataFrame(
            {"word": distinct, "lemma": forms.zip_with(keeps_form, lemmas)}
        ).hstack(found)
        rows = asked.to_frame().join(found, on="word", how="left", maintain_order="left")
        return rows.with_columns(pl.col("basis").fill_null("unknown"))


def ages(
    words: Iterable[str | None], *, lexicon: PathLike | Lexicon, lang: str | None = None
) -> pl.DataFrame:
    """A row per word, in order. `basis` is `rated`, `estimated`, or `unknown` with null numbers."""
    lexicon = Lexicon.load(lexicon)
    require_same_language("lexicon", lexicon.lang, lang)
    return lexicon.look_up(words)


def age(word: str, *, lexicon: PathLike | Lexicon, lang: str | None = None) -> float | None:
    """One word's age, or None if it is unknown."""
    _, _, value, *_ = ages([word], lexicon=lexicon, lang=lang).row(0)
    return None if value is None else float(value)
