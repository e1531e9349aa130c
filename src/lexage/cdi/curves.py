"""Percentile curves: the whole distribution of scores, as a smooth function of age.

P(score <= s | age) = Phi(h(s, age)), where h is a Bernstein polynomial in both. Its coefficients
rise with the score and fall with age, so the curves never cross and never go down. Scores stay
whole numbers, which lets many children share a floor or a ceiling.
"""

from dataclasses import dataclass
from math import comb

import numpy as np
import scipy

from lexage.cdi.checklists import Floats
from lexage.cdi.logistic import logit
from lexage.parallel import one_blas_thread

SCORE_DEGREE, AGE_DEGREE = 9, 3
STIFFNESS = 0.3  # against bends in the coefficients; it matters only in small samples
LEAST_RISE = 0.01


@dataclass(frozen=True)
class Curves:
    """`coefficients` is by score and then by age, flattened. `words` is the highest score."""

    words: int
    youngest: float
    oldest: float
    is_in_whole_months: bool
    children: int
    coefficients: list[float]

    def as_normed(self, ages: Floats) -> Floats:
        """Against a sample in completed months, a child of 24.9 months is 24."""
        return np.floor(ages) if self.is_in_whole_months else ages

    def covers(self, ages: Floats) -> np.ndarray:
        return (self.youngest <= self.as_normed(ages)) & (self.as_normed(ages) <= self.oldest)

    def at_most(self, ages: Floats, scores: Floats) -> Floats:
        """The share of children of each age who have that score or less."""
        terms = _terms(ages, scores, self.words, self.youngest, self.oldest)
        return _shares(terms @ np.array(self.coefficients), scores, self.words)

    def percentiles(self, ages: Floats, scores: Floats) -> Floats:
        """Half of the children with the same score count as below it."""
        ages = self.as_normed(ages)
        return 50 * (self.at_most(ages, scores - 1) + self.at_most(ages, scores))

    def scores_at(self, age: float, percentiles: Floats) -> Floats:
        scores = np.arange(-1.0, self.words + 1)
        shares = self.at_most(np.full(len(scores), age), scores)
        return np.interp(percentiles / 100, shares, scores + 0.5).clip(0, self.words)


def fit_curves(ages: Floats, scores: Floats, words: int) -> Curves:
    """By penalised maximum likelihood, which is concave here, under linear constraints."""
    youngest, oldest = float(ages.min()), float(ages.max())
    pairs, counts = np.unique(np.column_stack([ages, scores]), axis=0, return_counts=True)
    cuts = (pairs[:, 1], pairs[:, 1] - 1)
    upper, lower = (_terms(pairs[:, 0], cut, words, youngest, oldest) for cut in cuts)
    by_score, by_age = np.eye(SCORE_DEGREE + 1), np.eye(AGE_DEGREE + 1)

    def differences(of_score: int, of_age: int) -> Floats:
        return np.kron(np.diff(by_score, of_score, 0), np.diff(by_age, of_age, 0))

    bends = np.vstack([differences(2, 0), differences(0, 2), differences(1, 1)])
    penalty = STIFFNESS * bends.T @ bends

    def loss(coefficients: Floats) -> tuple[float, Floats]:
        heights = upper @ coefficients, lower @ coefficients
        high, low = (_shares(h, cut, words) for h, cut in zip(heights, cuts, strict=True))
        chance = (high - low).clip(1e-12)
        top, bottom = (
            np.exp(-(h**2) / 2)
            / np.sqrt(2 * np.pi)
            * ((cut >= 0) & (cut < words))
            * counts
            / chance
            for h, cut in zip(heights, cuts, strict=True)
        )
        value = coefficients @ penalty @ coefficients / 2 - counts @ np.log(chance)
        slope = penalty @ coefficients - top @ upper + bottom @ lower
        return value / len(ages), slope / len(ages)

    rises = np.vstack([differences(1, 0), -differences(0, 1)])
    least = np.repeat([LEAST_RISE, 0], [len(differences(1, 0)), len(differences(0, 1))])
    minimize = scipy.optimize.minimize  # loaded first, or its BLAS would escape the limit
    with one_blas_thread():
        found = minimize(
            loss,
            np.add.outer(
                np.linspace(-3, 3, len(by_score)), np.linspace(0.5, -0.5, len(by_age))
            ).ravel(),
            jac=True,
            method="SLSQP",
            constraints=scipy.optimize.LinearConstraint(rises, least),
            options={"maxiter": 500, "ftol": 1e-9},
        )
    # The solver keeps its constraints only to within rounding.
    grid = np.maximum.accumulate(found.x.reshape(len(by_score), -1), 0)
    coefficients = np.minimum.accumulate(grid, 1).ravel().tolist()
    return Curves(words, youngest, oldest, bool((ages % 1 == 0).all()), len(ages), coefficients)


def _terms(ages: Floats, scores: Floats, words: int, youngest: float, oldest: float) -> Floats:
    """Scores are stretched at both ends, where one word is a large step."""
    stretched = logit((scores.clip(0, words - 1) + 1) / (words + 1))
    by_score = _bernstein(0.5 + stretched / (2 * np.log(max(words, 2))), SCORE_DEGREE)
    by_age = _bernstein(((ages - youngest) / (oldest - youngest or 1)).clip(0, 1), AGE_DEGREE)
    return (by_score[:, :, None] * by_age[:, None, :]).reshape(len(ages), -1)


def _bernstein(x: Floats, degree: int) -> Floats:
    powers = np.arange(degree + 1)
    ways = [comb(degree, power) for power in range(degree + 1)]
    return np.asarray(ways * x[:, None] ** powers * (1 - x[:, None]) ** (degree - powers))


def _shares(heights: Floats, scores: Floats, words: int) -> Floats:
    return np.where(scores < 0, 0, np.where(scores >= words, 1, scipy.special.ndtr(heights)))
