"""The Lexicon: an estimate and an interval for each word."""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import cache, cached_property
from typing import TYPE_CHECKING, Any

import polars as pl

from lexage.data import bundled_languages, bundled_model
from lexage.errors import require_same_language
from lexage.files.saved import PathLike, open_saved, workspace
from lexage.language.normalise import normalise
from lexage.lexicon.index import Index

if TYPE_CHECKING:
    from lexage.ratings.ratings import RatingsLike


@dataclass(frozen=True, repr=False)
class Lexicon:
    """`entries` has `word` (sorted), `value`, `low`, `high`, `basis` and `senses_differ`."""

    entries: pl.DataFrame
    settings: dict[str, Any]
    provenance: dict[str, Any]

    def __repr__(self) -> str:
        return f"Lexicon({self.measure} of {self.entries.height:,} words)"

    @classmethod
    def load(cls, folder: PathLike | Lexicon | None = None, lang: str | None = None) -> Lexicon:
        """One that `lexage.fit` saved. Without a folder, the bundled one."""
        if folder is None:
            return _bundled(lang or "en")
        if not isinstance(folder, Lexicon):
            saved = open_saved(folder, "lexicon")
            entries = pl.read_parquet(saved.file("entries.parquet"), glob=False)
            folder = cls(entries, saved.settings, saved.provenance)
        require_same_language("lexicon", folder.lang, lang)
        return folder

    def save(self, folder: PathLike) -> None:
        with workspace(folder, "lexicon") as work:
            self.entries.write_parquet(work.draft / "entries.parquet")
            work.publish(self.settings, self.provenance)

    @property
    def lang(self) -> str:
        return str(self.settings["lang"])

    @property
    def is_bundled(self) -> bool:
        return self.lang in bundled_languages("lexicon") and self is _bundled(self.lang)

    @property
    def measure(self) -> str:
        return str(self.settings["measure"])

    @property
    def unit(self) -> str:
        return str(self.settings["unit"])

    @property
    def table(self) -> pl.DataFrame:
        """Every entry, with the value's column named after the measure."""
        return self.entries.rename({"value": self.measure}).with_columns(unit=pl.lit(self.unit))

    def look_up(self, words: Iterable[str | None]) -> pl.DataFrame:
        """A row per input, in order: `word`, `lemma`, and the other columns of `table`."""
        if not isinstance(words, pl.Series):
            listed = [words] if isinstance(words, str) else words
            # pandas marks a gap with NaN, which must not become the word nan.
            words = pl.Series([word if isinstance(word, str) else None for word in listed])
        asked = words.cast(pl.String).alias("word")
        distinct = asked.unique()
        forms = pl.select(normalise(pl.lit(distinct))).to_series()
        rows, lemmas, from_parts = self.answers(forms)
        found = self.table.drop("word").select(pl.all().gather(rows))
        basis = pl.when(from_parts).then(pl.lit("estimated"))
        found = found.with_columns(
            basis=basis.otherwise("basis"), senses_differ=pl.when(~from_parts).then("senses_differ")
        )
        found = pl.DataFrame({"word": distinct, "lemma": lemmas}).hstack(found)
        table = asked.to_frame().join(found, on="word", how="left", maintain_order="left")
        return table.with_columns(pl.col("basis").fill_null("unknown"), unit=pl.lit(self.unit))

    def answers(self, forms: pl.Series) -> tuple[pl.Series, pl.Series, pl.Series]:
        """For each normalised form: its row or null, its lemma, and whether a part answered."""
        found = list(map(self.index.answer, forms.to_list()))
        kinds = (pl.UInt32, pl.String, pl.Boolean)
        rows, lemmas, from_parts = (
            pl.Series([answer[i] for answer in found], dtype=kind) for i, kind in enumerate(kinds)
        )
        return rows, lemmas.fill_null(self.entries["word"].gather(rows)), from_parts

    @cached_property
    def index(self) -> Index:
        is_kept = (pl.col("basis") == "rated") & (self.settings["rated"] == "keep")
        if "source" in self.entries.columns:
            is_kept |= pl.col("source") == "ratings"
        ratings = self.entries.select(is_kept.arg_true()).to_series().to_list()
        return Index(self.entries, set(ratings), self.lang, by_parts=self.measure == "age")


@cache
def _bundled(lang: str) -> Lexicon:
    return Lexicon.load(bundled_model("lexicon", lang))


def ages(
    words: Iterable[str | None],
    *,
    lexicon: PathLike | Lexicon | None = None,
    lang: str | None = None,
    ratings: "RatingsLike | None" = None,  # noqa: UP037 - or inspect.signature would fail
    **reading: Any,
) -> pl.DataFrame:
    """A row per word, in order. `basis` is `rated`, `estimated`, or `unknown` with null numbers.

    `ratings` come before the lexicon's numbers. `reading` takes the options of `read_ratings`.
    """
    lexicon = Lexicon.load(lexicon, lang)
    if ratings is not None:
        from lexage.lexicon.overlay import with_ratings

        return with_ratings(lexicon, ratings, **reading).look_up(words)
    if reading:
        raise TypeError(f"these options need ratings: {', '.join(reading)}")
    return lexicon.look_up(words)


def age(word: str, **options: Any) -> float | None:
    """One word's age, or None if it is unknown. The options are those of `ages`."""
    _, _, value, *_ = ages([word], **options).row(0)
    return None if value is None else float(value)
