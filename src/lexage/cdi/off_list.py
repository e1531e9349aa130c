"""The part of the model that checklists cannot identify: the words that are not on the list.

Of `total` words, the one of rank `r` in difficulty is listed with probability `r ** -exponent`.
The list's length ties these two together, so one number is left to a prior, or to diaries.
"""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
import scipy

from lexage.cdi.checklists import Floats
from lexage.errors import LexageError

MOST_WORDS = 100_000
# Diaries and the model may differ by about a tenth. That belief is worth four diaries.
DIARY_ERROR, DIARY_ERROR_WEIGHT = 0.1, 4


@dataclass(frozen=True)
class Listings:
    """Draws of how the list was chosen. `ranks` is draws by listed words, easiest first."""

    totals: np.ndarray
    exponents: Floats
    ranks: np.ndarray

    def __getitem__(self, chosen: np.ndarray) -> Listings:
        return Listings(self.totals[chosen], self.exponents[chosen], self.ranks[chosen])

    def stands_for(self) -> Floats:
        """Draws by listed words: how many words off the list are nearest to each in rank."""
        gaps = np.diff(self.ranks, axis=1, prepend=0, append=self.totals[:, None] + 1) - 1.0
        gaps[:, 1:-1] /= 2
        return gaps[:, :-1] + gaps[:, 1:]


@dataclass(frozen=True)
class Prior:
    """What is believed of the total: its `median`, and 90% sure to within a `factor` either way.

    A `total` or `exponent` that is given is taken as known.
    """

    median: float
    factor: float
    total: int | None = None
    exponent: float | None = None

    @property
    def log_sd(self) -> float:
        return float(np.log(self.factor) / scipy.special.ndtri(0.95))

    @property
    def is_open(self) -> bool:
        return self.total is None and self.exponent is None

    def draw(self, listed: int, draws: int, random: np.random.Generator) -> Listings:
        if self.total is not None and not listed <= self.total <= MOST_WORDS:
            raise LexageError(f"--total must be from the list's {listed} words to {MOST_WORDS:,}")
        # The list may by chance be a little longer or shorter than expected.
        luck = random.standard_normal(draws)
        if self.total is not None:
            totals = np.full(draws, self.total)
        elif self.exponent is not None:
            totals = _totals(listed, self.exponent, luck)
        else:
            totals = _log_normal(np.log(self.median), self.log_sd, listed, draws, random)
        if self.exponent is None:
            exponents = _exponents(listed, totals, luck)
        else:
            exponents = np.full(draws, self.exponent)
        ranks = [_ranks(listed, *pair, random) for pair in zip(totals, exponents, strict=True)]
        return Listings(totals, exponents, np.array(ranks))


def inclusion(total: int, exponent: float) -> Floats:
    """The probability of being listed, at each rank from 1."""
    return np.arange(1.0, total + 1) ** -exponent


def after_diaries(
    prior: Prior,
    listed: int,
    log_ratios: Callable[[Listings], Floats],
    draws: int,
    random: np.random.Generator,
) -> Listings:
    """Importance sampling, whose proposal closes in on the answer in a few rounds.

    `log_ratios` compares each diary with what each draw predicts for it, as draws by diaries.
    """
    proposal = Prior(prior.median, max(prior.factor, 8))
    for _ in range(3):
        listings = proposal.draw(listed, draws, random)
        logs, errors = np.log(listings.totals), log_ratios(listings)
        squares = np.square(errors).sum(1) + DIARY_ERROR_WEIGHT * DIARY_ERROR**2
        weights = scipy.special.softmax(
            -(errors.shape[1] + DIARY_ERROR_WEIGHT) / 2 * np.log(squares)
            - np.square((logs - np.log(prior.median)) / prior.log_sd) / 2
            + np.square((logs - np.log(proposal.median)) / proposal.log_sd) / 2
        )
        centre = weights @ logs
        sd = np.sqrt(weights @ np.square(logs - centre))
        proposal = Prior(float(np.exp(centre)), float(np.exp(3 * sd + 0.03)))
    return listings[random.choice(draws, draws, p=weights)]


def _log_normal(
    centre: float, sd: float, least: int, draws: int, random: np.random.Generator
) -> np.ndarray:
    low, high = scipy.special.ndtr((np.log([least, MOST_WORDS]) - centre) / sd)
    quantiles = (random.permutation(draws) + 0.5) / draws
    logs = centre + sd * scipy.special.ndtri(low + (high - low) * quantiles)
    return np.asarray(np.exp(logs).round().astype(int))


def _shortfall(totals: np.ndarray, exponents: Floats, listed: int, luck: Floats) -> Floats:
    """How much longer the real list is than one drawn with this luck. Sums are by integrals."""

    def summed(power: Floats) -> Floats:
        ends = (scipy.special.boxcox(end, 1 - power) for end in (totals + 0.5, 1.5))
        return np.asarray(1 + np.subtract(*ends))

    expected = summed(exponents)
    return np.asarray(
        listed - expected - luck * np.sqrt((expected - summed(2 * exponents)).clip(0))
    )


def _bisected(rising: Callable[[Floats], Floats], low: float, high: float, size: int) -> Floats:
    middle, step = np.full(size, (low + high) / 2), (high - low) / 4
    for halvings in range(30):
        middle -= np.sign(rising(middle)) * step / 2**halvings
    return middle


def _exponents(listed: int, totals: np.ndarray, luck: Floats) -> Floats:
    found = _bisected(lambda tried: _shortfall(totals, tried, listed, luck), 0, 2, len(luck))
    return np.where(totals == listed, 0, found)


def _totals(listed: int, exponent: float, luck: Floats) -> np.ndarray:
    exponents = np.full(len(luck), exponent)
    if _shortfall(np.array(MOST_WORDS), exponents, listed, 0 * luck)[0] > 0:
        raise LexageError(
            f"with --exponent {exponent:g}, a list of {listed} words would come from over "
            f"{MOST_WORDS:,}; give a smaller one, or --total as well"
        )
    totals = _bisected(
        lambda tried: -_shortfall(tried, exponents, listed, luck), listed, 2 * MOST_WORDS, len(luck)
    )
    return totals.round().astype(int)


def _ranks(listed: int, total: int, exponent: float, random: np.random.Generator) -> np.ndarray:
    """Coin flips for each rank, given that `listed` came up heads: Pareto order sampling."""
    odds_against = 1 / inclusion(total, max(exponent, 1e-6)) - 1
    uniform = random.random(total)
    keys = odds_against * uniform / (1 - uniform)
    return np.sort(np.argpartition(keys, listed - 1)[:listed]) + 1
