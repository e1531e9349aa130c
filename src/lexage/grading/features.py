"""Features of texts for a grader: Russo's (2020) four sets, and our own."""

from dataclasses import dataclass

import numpy as np
import polars as pl

from lexage.errors import require_one_of
from lexage.files.output import whole
from lexage.lexicon.lexicon import Lexicon
from lexage.parallel import side_by_side
from lexage.ratings.units import PER_YEAR
from lexage.reading.running import running_words
from lexage.reading.score import score
from lexage.reading.texts import Batch, Texts, numbered
from lexage.reading.vocabulary import Vocabulary

OWN = "lexage"
SETS = ("set1", "set2", "set3", "set4", OWN)
RUSSO = ("set1", "set2", "set3", "set4", "set1+set3", "set1+set4")  # the rows of her table
YEARS = range(1, 15)
MOST_CHARACTERS = 2_000_000_000


@dataclass(frozen=True)
class Measured:
    rows: pl.DataFrame  # id, the kept columns, and a `fingerprint` that equal texts share
    scores: pl.DataFrame
    counts: pl.DataFrame  # text (a row of `scores`), form, is_function, count; no names

    @classmethod
    def of(cls, texts: Texts, lexicon: Lexicon | None, workers: int | None) -> Measured:
        lang = texts.reading.lang
        held, vocabulary = texts.held(MOST_CHARACTERS), Vocabulary.load(lexicon, lang)

        def counted(batch: Batch) -> tuple[Batch, pl.DataFrame]:
            words = running_words(batch.rows["text"], vocabulary)
            at = np.flatnonzero(words.is_word & ~words.is_name)
            uses = words.types.select("form", "is_function")[words.tokens.ids[at]]
            uses = uses.with_columns(text=words.text[at])
            return batch, uses.group_by(pl.all(), maintain_order=True).len("count")

        counts = numbered(side_by_side(counted, held, workers))
        fingerprint = pl.col("text").str.strip_chars().hash()
        rows = whole(
            batch.rows.with_columns(fingerprint=fingerprint).drop("text")
            for batch in held
            if not batch.goes_on
        )
        return cls(rows, score(held, lexicon=lexicon, lang=lang, workers=workers), counts)

    def ages_by(self, lexicon: Lexicon) -> pl.DataFrame:
        """`counts`, with an `age` that is null for words that the lexicon lacks."""
        forms = self.counts["form"].unique()
        ages = lexicon.entries["value"].gather(lexicon.answers(forms)[0]).cast(pl.Float64)
        ages /= PER_YEAR.get(lexicon.unit, 1)
        return self.counts.join(
            pl.DataFrame({"form": forms, "age": ages}), on="form", maintain_order="left"
        )

    def features(self, sets: str, lexicon: Lexicon) -> pl.DataFrame:
        """A row for each text. `sets` are joined by `+`. A text with no known word has nulls."""
        uses = self.ages_by(lexicon).drop_nulls()
        texts = pl.int_range(self.scores.height, eager=True).to_frame("text")
        columns = []
        for name in split_sets(sets):
            if name == OWN:
                columns += _own(self.scores)
            else:
                table = uses.group_by("text").agg(**_russo(name))
                table = texts.join(table, on="text", how="left", maintain_order="left")
                columns.extend(table.drop("text"))
        return pl.DataFrame(columns).cast(pl.Float64)


def split_sets(sets: str) -> list[str]:
    names = list(dict.fromkeys(sets.lower().replace(" ", "").split("+")))
    for name in names:
        require_one_of("feature set", name, SETS)
    return names


def _russo(name: str) -> dict[str, pl.Expr]:
    age, count = pl.col("age"), pl.col("count")
    total, size = (age * count).sum(), count.sum()
    if name == "set1":
        return {
            "aoa_sum": total,
            "aoa_mean": total / size,
            "aoa_std": (((age - total / size) ** 2 * count).sum() / size).sqrt(),
            "aoa_max": age.max(),
            "aoa_min": age.min(),
            "aoa_range": age.max() - age.min(),
        }
    year = age.floor().clip(YEARS[0], YEARS[-1])
    label, weight = {
        "set2": ("count", count),
        "set3": ("share", count / size),
        "set4": ("sum", age * count),
    }[name]
    return {f"{label}_{n}": (weight * (year == n)).sum() for n in YEARS}


def _own(scores: pl.DataFrame) -> list[pl.Series]:
    own = scores.select(
        "mean_age",
        "sd_age",
        "vocabulary_age",
        "coverage",
        "reading_age",
        "difficulty",
        "flesch",
        length=pl.col("words").log(),
        sentence_length=(pl.col("words") / pl.col("sentences")).log(),
        name_share=pl.col("names") / pl.col("words"),
    )
    # Some are empty in languages other than English.
    return [
        column for column in own if column.null_count() < len(column) or column.name == "mean_age"
    ]
