"""The bundled models of `difficulty` and `reading_age`. recipes/english_levels.py fits them."""

from dataclasses import dataclass
from functools import cache

import numpy as np
import polars as pl

from lexage.data import FOLDER
from lexage.reading.profile import PASSAGE, Floats, Profile
from lexage.reading.running import RunningWords

# The middle of a Lexile band, and the age of the US grade whose range holds it.
AGE_OF_LEXILE = {
    0: 5,
    100: 5.5,
    300: 6.5,
    500: 7.5,
    700: 8.5,
    900: 10.5,
    1100: 13,
    1300: 16,
    1500: 18,
}
# However short its sentences, a text is not for a reader who lacks a tenth of its words.
FLOOR_PERCENTILE = 90
# Between these lengths the Gaussian process takes over from the linear model. A few words are
# unlike any excerpt, so their likeness to the excerpts says nothing.
FEWEST_WORDS, ENOUGH_WORDS = 40, 140
DIFFICULTY_RANGE = (-3, 7)  # beyond any prose; a table of numbers could go further
PASSAGES_AT_ONCE = 128  # so that their likenesses stay in the cache
COLUMNS = ("reading_age", "reading_low", "reading_high", "us_grade", "uk_year", "difficulty")


@dataclass(frozen=True)
class LevelModel:
    """Shapes: `weights` (features, 3), `axes` (features, n), `examples` (excerpts, n)."""

    weights: Floats  # for Lexile, linear difficulty, and the linear part of the Gaussian process
    intercepts: Floats
    axes: Floats
    origin: Floats
    examples: Floats
    influences: Floats  # of the examples
    # Nine errors in ten, in Lexile units: of the model, and of a sample of one word.
    margins: Floats

    def totals(self, words: RunningWords) -> pl.DataFrame:
        """For each text, `lexile` and `difficulty` summed over its words."""
        profile = Profile.of(words)
        return pl.DataFrame(
            {
                name: np.bincount(profile.text, values * profile.words, words.texts).astype(float)
                for name, values in zip(
                    ("lexile", "difficulty"), self.predict(profile), strict=True
                )
            }
        )

    def predict(self, profile: Profile) -> tuple[Floats, Floats]:
        """Each passage's Lexile measure and difficulty."""
        lexile, plain, trend = (profile.times(self.weights) + self.intercepts).T
        trust = ((profile.words - FEWEST_WORDS) / (ENOUGH_WORDS - FEWEST_WORDS)).clip(0, 1)
        long = np.flatnonzero(trust)
        places = profile.features(long) @ self.axes - self.origin
        for start in range(0, len(long), PASSAGES_AT_ONCE):
            part = slice(start, start + PASSAGES_AT_ONCE)
            trend[long[part]] += likeness(places[part], self.examples) @ self.influences
        return lexile, (plain + trust * (trend - plain)).clip(*DIFFICULTY_RANGE)


def likeness(these: Floats, those: Floats) -> Floats:
    """The kernel: exp(-squared distance)."""
    exponents = 2 * these @ those.T
    exponents -= np.einsum("ij,ij->i", these, these)[:, None]
    exponents -= np.einsum("ij,ij->i", those, those)
    np.exp(exponents.clip(-50, out=exponents), out=exponents)
    return np.asarray(exponents)


@cache
def bundled_levels(lang: str) -> LevelModel | None:
    """Only English has been validated."""
    if lang != "en":
        return None
    with np.load(FOLDER / "english_levels.npz", allow_pickle=False) as saved:
        return LevelModel(**{name: saved[name].astype(np.float32) for name in saved.files})


def age_of_lexile(lexile: Floats) -> Floats:
    return np.asarray(np.interp(lexile, list(AGE_OF_LEXILE), list(AGE_OF_LEXILE.values())))


def level_columns(figures: pl.DataFrame, model: LevelModel | None) -> pl.DataFrame:
    """`COLUMNS`, from the texts' totals and their `floor`, which is null if no word has an age."""
    if model is None:
        empty = pl.DataFrame(
            schema={c: pl.Int64 if "_grade" in c or "_year" in c else pl.Float64 for c in COLUMNS}
        )
        return empty.clear(figures.height)
    words, floor = figures["words"].to_numpy().clip(1), figures["floor"].to_numpy()
    lexile, difficulty = (figures[name].to_numpy() / words for name in ("lexile", "difficulty"))
    lexile = np.maximum(lexile, np.interp(floor, list(AGE_OF_LEXILE.values()), list(AGE_OF_LEXILE)))
    of_model, of_word = model.margins
    margin = np.sqrt(of_model**2 + of_word**2 * (1 / words - 1 / PASSAGE).clip(0))
    ages = {
        name: age_of_lexile(lexile + side * margin).round(1)
        for name, side in zip(COLUMNS, (0, -1, 1), strict=False)
    }
    table = pl.DataFrame(
        ages | {"difficulty": np.where(floor > 0, difficulty, np.nan).round(3)}, nan_to_null=True
    )
    grade = pl.col("reading_age").floor().cast(pl.Int64) - 5
    return table.with_columns(us_grade=grade, uk_year=grade + 1).select(COLUMNS)
