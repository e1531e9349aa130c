"""McMurray's (2007) model of vocabulary growth, with a checklist drawn from its words."""

from dataclasses import dataclass, fields

import numpy as np
import polars as pl
import scipy

from lexage.cdi.checklists import Floats
from lexage.cdi.logistic import logit
from lexage.cdi.off_list import MOST_WORDS, inclusion
from lexage.errors import LexageError, require_at_least

LOGISTIC_SD = np.pi / np.sqrt(3)
NOISE_POINTS = 60


@dataclass(frozen=True)
class McMurray:
    """A child knows a word once ability times age, plus logistic noise, passes its difficulty.

    Abilities and difficulties are normal. Of `total` words, the one of rank r is on the checklist
    with probability r ** -`exponent`. `noise` is an SD. The defaults are the notebook's guesses.
    """

    total: int = 4000
    exponent: float = 0.25
    ability_mean: float = 4.0
    ability_sd: float = 1.0
    difficulty_mean: float = 100.0
    difficulty_sd: float = 20.0
    noise: float = 0.0

    def __post_init__(self) -> None:
        values = {field.name: getattr(self, field.name) for field in fields(self)}
        require_at_least(0, **values)
        require_at_least(2, total=self.total)
        if not np.isfinite(list(values.values())).all() or self.total > 2 * MOST_WORDS:
            raise LexageError(
                f"the parameters must be finite, and --total at most {2 * MOST_WORDS:,}"
            )

    @property
    def inclusion(self) -> Floats:
        return inclusion(self.total, self.exponent)

    def shares(self, ages: Floats, ranks: Floats) -> Floats:
        """Ages by ranks: the share of children who know the word. With no noise it is exact."""
        difficulties = self.difficulty_mean + self.difficulty_sd * scipy.special.ndtri(
            (ranks - 0.5) / self.total
        )
        leads = self.ability_mean * ages[:, None] - difficulties
        sd = np.maximum(self.ability_sd * ages[:, None], 1e-9)
        points = NOISE_POINTS if self.noise else 1
        noises = self.noise / LOGISTIC_SD * logit((np.arange(points) + 0.5) / points)
        return np.asarray(
            sum(scipy.special.ndtr((leads + noise) / sd) for noise in noises) / points
        )

    def listed_ranks(self, length: int) -> Floats:
        """Where among all the words each of a list of that length is expected to be."""
        chances = self.inclusion
        places = (np.arange(length) + 0.5) / length * chances.sum()
        ranks = np.arange(1.0, self.total + 1)
        return np.asarray(np.interp(places, chances.cumsum() - chances / 2, ranks))

    def checklists(self, children: int, ages: Floats, seed: int = 0) -> pl.DataFrame:
        """Draw words, a list and children: `child`, `age`, the true `total`, and 0 or 1 for each
        word on the list, which is named by its rank."""
        require_at_least(1, children=children)
        random = np.random.default_rng(seed)
        difficulties = np.sort(random.normal(self.difficulty_mean, self.difficulty_sd, self.total))
        listed = np.flatnonzero(random.random(self.total) < self.inclusion)
        age = np.resize(ages, children)
        levels = random.normal(self.ability_mean, self.ability_sd, children) * age
        totals, answers = np.zeros(children, int), np.zeros((children, len(listed)), np.int8)
        for child, level in enumerate(levels):
            noise = random.logistic(0, self.noise / LOGISTIC_SD, self.total) if self.noise else 0
            is_known = level + noise > difficulties
            totals[child], answers[child] = is_known.sum(), is_known[listed]
        about = pl.DataFrame({"child": np.arange(1, children + 1), "age": age, "total": totals})
        return about.hstack(pl.DataFrame(answers, [f"word_{i + 1}" for i in listed], orient="row"))
