"""Ages with no ratings at all: a model of other languages' ratings, on features that all share.

recipes/language_transfer.py fits it. A bundled language gets a model that left out its ratings.
"""

from dataclasses import dataclass
from functools import cache

import numpy as np
import polars as pl
from numpy.typing import NDArray

from lexage.data import FOLDER
from lexage.estimate.intervals import Floats, Intervals
from lexage.exposure.describe import Description, describe
from lexage.exposure.exposure import Exposure
from lexage.exposure.links import known_neighbours
from lexage.language.dictionary import commonest_lemmas
from lexage.progress import Advance

GROUPS = ("dictionary", "spelling", "translations")
SHARED = r"^(?:.*zipf|.*_age|.*_weight|english_.*)$"
BASIC_WORDS = 5000
# Doubt starts at these quantiles of the rated words, and is whole so many years later.
LATE_EDGE, RARE_EDGE, YEARS_TO_DOUBT = 0.9, 0.02, 1.5


def shared_features(described: Description, lang: str) -> Floats:
    """Length is taken against that of the language's basic words, since scripts differ."""
    basic = commonest_lemmas(lang, BASIC_WORDS)
    length = pl.col("letters") / basic["word"].str.len_chars().mean()
    return described.table.select(pl.col(SHARED), length).to_numpy().astype(float)


@dataclass(frozen=True)
class Basis:
    """Random Fourier features, with which a linear model stands in for a Gaussian process."""

    centre: Floats
    scale: Floats
    directions: Floats
    phases: Floats

    def expand(self, features: Floats, vectors: NDArray[np.float32]) -> NDArray[np.float32]:
        standard = ((features - self.centre) / self.scale).astype(np.float32)
        waves = np.cos(standard @ self.directions + self.phases) / 3
        return np.hstack([np.ones_like(standard[:, :1]), standard, waves, vectors])


@cache
def _saved() -> dict[str, Floats]:
    with np.load(FOLDER / "transfer.npz", allow_pickle=False) as saved:
        return dict(saved)


@dataclass(frozen=True)
class Foreign:
    """For some words: `ages` has rows of value, low and high, in years."""

    ages: Floats
    zipf: Floats

    def __getitem__(self, rows: NDArray[np.int64]) -> Foreign:
        return Foreign(self.ages[rows], self.zipf[rows])


def transferred(exposure: Exposure, described: Description) -> Foreign:
    """What other languages say of the words, which were described with at least `GROUPS`."""
    saved, lang = _saved(), exposure.lang
    kind = "plain" if known_neighbours(exposure.neighbours, lang) is None else "encoder"
    model = f"{kind}_{lang if f'{kind}_{lang}_weights' in saved else 'all'}"
    basis = Basis(
        *(saved[f"{kind}_{part}"] for part in ("centre", "scale", "directions", "phases"))
    )
    design = basis.expand(shared_features(described, lang), described.vectors["english"])
    values = (design @ saved[f"{model}_weights"]).astype(float)
    ages = np.column_stack([values, *Intervals(*saved[f"{model}_errors"]).around(values)])
    return Foreign(ages, described.table["lemma_zipf"].to_numpy())


def beyond_the_rated(estimates: Floats, words: Foreign, rated: Foreign, ratings: Floats) -> Floats:
    """Correct the `estimates` of `words` that are later abroad, or rarer, than the `rated` ones.

    Lists favour early words, and the few rare ones that everyone knows. So past the list's edge,
    ages rise as steeply as in other languages, and far past it they are those languages' ages,
    less the list's usual gap. The interval widens to take in both views. All are in years.
    """
    later = (words.ages[:, :1] - np.quantile(rated.ages[:, 0], LATE_EDGE)).clip(0)
    rarer = (np.quantile(rated.zipf, RARE_EDGE) - words.zipf[:, None]).clip(0, 1)
    slope = np.polynomial.polynomial.polyfit(rated.ages[:, 0], ratings, 1)[1]
    steeper = estimates + np.clip(1 - slope, 0, 1) * later
    other = words.ages + (ratings - rated.ages[:, 0]).mean()
    gap = other - steeper
    changes = np.c_[(rarer * gap)[:, 0].clip(0), gap[:, 1].clip(max=0), gap[:, 2].clip(0)]
    doubt = np.maximum(later / YEARS_TO_DOUBT, rarer * (gap[:, :1] > 0)).clip(max=1)
    value, low, high = (steeper + doubt * changes).T
    return np.column_stack([value, low, np.maximum(high, value)])


class TransferEstimator:
    """It learns nothing from the ratings. `per_year` converts to their unit."""

    def __init__(self, exposure: Exposure, words: pl.Series, per_year: float = 1) -> None:
        foreign = transferred(exposure, describe(exposure, words, GROUPS))
        value, low, high = per_year * foreign.ages.T
        self.table = pl.DataFrame({"word": words, "value": value, "low": low, "high": high})

    def estimate(
        self, rated: pl.DataFrame, targets: pl.Series, workers: int, advance: Advance
    ) -> pl.DataFrame:
        advance(1)
        return targets.to_frame("word").join(self.table, on="word", maintain_order="left")
