"""The Lexicon: an estimate and an interval for each word."""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import cache, cached_property
from typing import TYPE_CHECKING, Any

import polars as pl

from lexage.data import bundled_model
from lexage.errors import require_same_language
from lexage.files.saved import PathLike, open_saved, workspace
from lexage.language.dictionary import headwords
from lexage.language.lemmas import lemmatise
from lexage.language.normalise import normalise
from lexage.language.search import find

if TYPE_CHECKING:
    from lexage.ratings.ratings import RatingsLike

# Quotation marks and stops round a word. A hyphen marks an affix, which is no word.
_EDGES = "\"'“”«»()[]{}.,;:!?…*_ "


@dataclass(frozen=True, repr=False)
class Lexicon:
    """`entries` has `word` (sorted), `value`, `low`, `high`, `basis` and `senses_differ`."""

    entries: pl.DataFrame
    settings: dict[str, Any]
    provenance: dict[str, Any]

    def __repr__(self) -> str:
        return f"Lexicon({self.measure} of {self.entries.height:,} words)"

    @classmethod
    def load(cls, folder: "PathLike | Lexicon | None" = None, lang: str | None = None) -> "Lexicon":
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
        rows, lemmas = self._rows(forms)
        from_parts = pl.zeros(len(rows), pl.Boolean, eager=True)
        if len(missing := rows.is_null().arg_true()):
            respelled = self._respelled_rows(forms[missing])
            rows.scatter(missing, respelled)
        lemmas = self.entries["word"].gather(rows).fill_null(lemmas)
        if self.measure == "age" and len(missing := rows.is_null().arg_true()):
            rows.scatter(missing, self._latest_part_rows(forms[missing]))
            from_parts.scatter(missing, True)

        found = self.table.drop("word").select(pl.all().gather(rows))
        basis = pl.when(from_parts & rows.is_not_null()).then(pl.lit("estimated"))
        found = found.with_columns(
            basis=basis.otherwise("basis"), senses_differ=pl.when(~from_parts).then("senses_differ")
        )
        found = pl.DataFrame({"word": distinct, "lemma": lemmas}).hstack(found)
        table = asked.to_frame().join(found, on="word", how="left", maintain_order="left")
        return table.with_columns(pl.col("basis").fill_null("unknown"), unit=pl.lit(self.unit))

    def _rows(self, forms: pl.Series) -> tuple[pl.Series, pl.Series]:
        """Each form's row, and its lemma. A user's own rating of the form comes first."""
        lemmas = lemmatise(forms, self.lang)
        main, of_lemma, own = (
            find(keys, self.entries["word"])
            for keys in (headwords(forms, self.lang, lemmas), lemmas, forms)
        )
        rows = main.fill_null(of_lemma).fill_null(own)
        is_headword = (main == own).fill_null(False)
        for other in (of_lemma, own):
            rows = other.zip_with(
                self._is_rating.gather(other).fill_null(False) & ~is_headword, rows
            )
        return rows, lemmas

    @cached_property
    def _is_rating(self) -> pl.Series:
        """Whether each entry is people's own number, not the model's."""
        is_kept = (pl.col("basis") == "rated") & (self.settings["rated"] == "keep")
        if "source" in self.entries.columns:
            is_kept |= pl.col("source") == "ratings"
        return self.entries.select(is_kept).to_series()

    def _respelled_rows(self, forms: pl.Series) -> pl.Series:
        """For "dog," and dogs', ice-creams and teddy-bear, and in English café."""
        plain = forms.str.strip_chars(_EDGES)
        if self.lang == "en":
            plain = plain.str.normalize("NFD").str.replace_all(r"\p{M}", "")
        rows = self._rows(plain)[0]
        compounds = (rows.is_null() & plain.str.contains(r"\w[- ]\w")).arg_true()
        if len(compounds):
            start, last = plain[compounds].str.extract_groups("(.*[- ])(.*)").struct.unnest()
            found = rows[compounds]
            for spelling in (start + last, start + lemmatise(last, self.lang)):
                for joint in (" ", "-"):
                    found = found.fill_null(self._rows(spelling.str.replace_all("[- ]", joint))[0])
            rows.scatter(compounds, found)
        return rows

    def _latest_part_rows(self, forms: pl.Series) -> pl.Series:
        """A compound such as dog-friendly is understood once all of its parts are."""
        parts = forms.str.strip_chars(_EDGES).str.split("-").to_frame("part").with_row_index()
        parts = parts.filter(pl.col("part").list.len() > 1).explode("part")
        rows = self._rows(parts["part"])[0]
        latest = (
            parts.with_columns(row=rows, value=self.entries["value"].gather(rows))
            .filter(pl.col("row").is_not_null().all().over("index"))
            .group_by("index")
            .agg(pl.col("row").sort_by("value", "row").last())
        )
        return rows.clear(len(forms)).scatter(latest["index"], latest["row"])


@cache
def _bundled(lang: str) -> Lexicon:
    return Lexicon.load(bundled_model("lexicon", lang))


def ages(
    words: Iterable[str | None],
    *,
    lexicon: PathLike | Lexicon | None = None,
    lang: str | None = None,
    ratings: "RatingsLike | None" = None,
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
