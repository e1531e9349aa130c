# mypy: disable-error-code="untyped-decorator"
"""Hill climbing: add the section that most raises r between ln(n + 1) and people's values.

Each step screens every section in single precision, with a polynomial for the logarithm. Those
that might be the best, given that error, are worked out again exactly. So the choices are those
of a plain search in double precision.
"""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any

import numpy as np
from numba import njit
from numpy.typing import NDArray

from lexage.experience.table import Integers
from lexage.progress import Advance
from lexage.spaces.lanes import (
    WIDTH,
    Floats,
    aligned_zeros,
    load,
    mantissa_and_exponent,
    splat,
    total,
)

Array = NDArray[np.float64]

TILE = 6  # sections that stay in the cache while every climb goes by
BLOCK = 128  # times sixteen words, whose sums stay in single precision
ERROR = 1e-5  # above that of the polynomial, and of those sums
# ln(1 + x) / x from 0 to 1, so that a count of 0 raises nothing at all.
_RATIO = np.polynomial.Chebyshev.interpolate(lambda x: np.log1p(x) / x, 5, (0, 1))
LN, LN_2 = tuple(_RATIO.convert(kind=np.polynomial.Polynomial).coef), np.log(2)


@dataclass(frozen=True)
class Search:
    """`counts` has a row per section and a column per word. `target` should rise with frequency."""

    padded: Floats
    target: Array

    def fit(self, totals: NDArray[np.number]) -> float:
        """Pearson's r. Counts that are all alike say nothing, which is 0."""
        logs = np.log1p(totals)
        logs -= logs.mean()
        spread = np.sqrt(logs @ logs)
        return float(logs @ self.target / spread) if spread > 1e-9 else 0.0

    @classmethod
    def of(cls, counts: Floats, values: Array) -> Search:
        centred = values - values.mean()
        return cls.aligned(counts, centred / (np.linalg.norm(centred) or 1))

    @classmethod
    def aligned(cls, counts: Floats, target: Array) -> Search:
        padded = aligned_zeros(*counts.shape)
        padded[:, : len(target)] = counts
        return cls(padded, target)

    def __reduce__(self) -> tuple[Any, ...]:
        """The kernel needs its rows aligned on another machine too."""
        return Search.aligned, (self.counts, self.target)

    @property
    def counts(self) -> Floats:
        return self.padded[:, : len(self.target)]


@dataclass
class Climb:
    """The sections chosen so far, and the fit after each."""

    search: Search
    chosen: list[int] = field(default_factory=list)
    fits: list[float] = field(default_factory=list)

    def __post_init__(self) -> None:
        self.totals = self.search.counts[self.chosen].sum(axis=0, dtype=float)

    def add(self, section: int) -> None:
        self.totals += self.search.counts[section]
        self.chosen.append(section)
        self.fits.append(self.search.fit(self.totals))

    def best(self, pool: Integers, logs: Array, sums: Array) -> tuple[int, float]:
        """The section to add and its fit, from the pool's `_sums`. Of those that tie, the first."""
        is_left = ~np.isin(pool, self.chosen)
        rises, squares, with_logs, with_target = sums[is_left].T
        spread = np.maximum(logs @ logs + 2 * with_logs + squares - rises**2 / len(logs), 1e-30)
        fits = (logs @ self.search.target + with_target) / np.sqrt(spread)
        errors = ERROR * (squares / spread + np.sqrt(len(logs) / spread))
        close = pool[is_left][fits + errors >= (fits - errors).max()]
        exact = [self.search.fit(self.totals + self.search.counts[section]) for section in close]
        return int(close[np.argmax(exact)]), max(exact)


def started(search: Search, pool: Integers, firsts: Sequence[int | None]) -> list[Climb]:
    """A climb from each of these sections, or for None from the best in the pool."""
    climbs = [Climb(search) for _ in firsts]
    for climb, first in zip(climbs, firsts, strict=True):
        if first is not None:
            climb.add(first)
    go_on([climb for climb in climbs if not climb.chosen], pool, 1)
    return climbs


def go_on(
    climbs: list[Climb],
    pool: Integers,
    steps: int,
    tolerance: float = -np.inf,
    advance: Advance = lambda _: None,
) -> None:
    """Up to `steps` more each, while a step raises r by more than `tolerance`.

    The climbs of one Search go abreast, since reading the counts takes longer than the sums.
    `advance` is told at each step how many have stopped.
    """
    going = climbs
    for _ in range(steps):
        if not (going := [climb for climb in going if not np.isin(pool, climb.chosen).all()]):
            break
        search, logs = going[0].search, [np.log1p(climb.totals) for climb in going]
        states = aligned_zeros(3 * len(going), len(search.target)).reshape(len(going), 3, -1)
        for state, climb, log in zip(states, going, logs, strict=True):
            log -= log.mean()
            state[:, : len(log)] = 1 / (1 + climb.totals), log, search.target
        improved = []
        for climb, log, sums in zip(going, logs, _sums(search.padded, pool, states), strict=True):
            section, fit = climb.best(pool, log, sums)
            if not climb.fits or fit - climb.fits[-1] > tolerance:
                climb.add(section)
                improved.append(climb)
        advance(len(going) - len(improved))
        going = improved


@njit(cache=True, nogil=True)
def _sums(counts: Floats, pool: Integers, states: Floats) -> Array:
    """For each climb and section. The rows of a climb's state are its scales, logs and target."""
    sums, width = np.zeros((len(states), len(pool), 4)), counts.shape[1] // WIDTH
    for first in range(0, len(pool), TILE):
        for climb in range(len(states)):
            for start in range(0, width, BLOCK):
                for k in range(first, min(first + TILE, len(pool))):
                    parts = _block_sums(counts[pool[k]], states[climb], start, width)
                    for kind in range(4):
                        sums[climb, k, kind] += parts[kind]
    return sums


@njit(forceinline=True)
def _block_sums(counts: Floats, state: Floats, start: int, width: int) -> tuple[float, ...]:
    """A section would raise each word's log by ln(1 + count * scale). These are the sums of those
    rises, of their squares, and of their products with the logs and with the target.
    """
    rises = squares = with_logs = with_target = splat(0)
    for i in range(start, min(start + BLOCK, width)):
        mantissa, exponent = mantissa_and_exponent(splat(1) + load(counts, i) * load(state, i))
        x = mantissa - splat(1)
        rise = splat(LN[3]) + x * (splat(LN[4]) + x * splat(LN[5]))
        rise = splat(LN[0]) + x * (splat(LN[1]) + x * (splat(LN[2]) + x * rise))
        rise = x * rise + exponent * splat(LN_2)
        rises = rises + rise
        squares = squares + rise * rise
        with_logs = with_logs + rise * load(state, width + i)
        with_target = with_target + rise * load(state, 2 * width + i)
    return total(rises), total(squares), total(with_logs), total(with_target)
