# mypy: disable-error-code="untyped-decorator"
"""Hill climbing: add the section that most raises r between ln(n + 1) and people's values.

Each step screens every section in single precision, with a polynomial for the logarithm. Those
that might be the best, given that error, are worked out again exactly. So the choices are those
of a plain search in double precision.
"""

from dataclasses import dataclass, field

import numpy as np
from numba import njit
from numpy.typing import NDArray

Floats = NDArray[np.float32]
Array = NDArray[np.float64]

BLOCK = 2048  # words whose sums stay in single precision
ERROR = 1e-5  # several times that of the polynomial, and of those sums
_ln = np.polynomial.Chebyshev.interpolate(np.log1p, 7, (0, 1)).convert(
    kind=np.polynomial.Polynomial
)
LN = tuple(_ln.coef.astype(np.float32))


@dataclass(frozen=True)
class Search:
    """`counts` has a row per section and a column per word. `target` should rise with frequency."""

    counts: Floats
    target: Array

    def fit(self, totals: NDArray[np.number]) -> float:
        """Pearson's r. Counts that are all alike say nothing, which is 0."""
        logs = np.log1p(totals)
        logs -= logs.mean()
        spread = np.sqrt(logs @ logs)
        return float(logs @ self.target / spread) if spread > 1e-9 else 0.0

    @classmethod
    def of(cls, counts: Floats, values: Array) -> "Search":
        centred = values - values.mean()
        return cls(np.ascontiguousarray(counts), centred / (np.linalg.norm(centred) or 1))


@dataclass
class Climb:
    """The sections chosen so far, and the fit after each."""

    search: Search
    chosen: list[int] = field(default_factory=list)
    fits: list[float] = field(default_factory=list)

    def __post_init__(self) -> None:
        self.totals = np.zeros(self.search.counts.shape[1])

    @classmethod
    def starting(cls, search: Search, pool: NDArray[np.int64], first: int | None) -> "Climb":
        """From this section, or else from the best in the pool."""
        climb = cls(search)
        climb.add(climb._best(pool)[0] if first is None else first)
        return climb

    def add(self, section: int) -> None:
        self.totals += self.search.counts[section]
        self.chosen.append(section)
        self.fits.append(self.search.fit(self.totals))

    def go_on(self, pool: NDArray[np.int64], steps: int, tolerance: float = -np.inf) -> "Climb":
        """Up to `steps` more from the pool, while each raises r by more than `tolerance`."""
        pool = np.setdiff1d(pool, self.chosen)
        for _ in range(min(steps, len(pool))):
            section, fit = self._best(pool)
            if fit - self.fits[-1] <= tolerance:
                break
            self.add(section)
            pool = pool[pool != section]
        return self

    def _best(self, pool: NDArray[np.int64]) -> tuple[int, float]:
        """Of sections that tie, the first."""
        counts, target = self.search.counts, self.search.target
        logs = np.log1p(self.totals)
        logs -= logs.mean()
        parts = (part.astype(np.float32) for part in (1 / (1 + self.totals), logs, target))
        rises, squares, with_logs, with_target = _sums(counts, pool, *parts).T
        before = logs @ logs
        spread = np.maximum(before + 2 * with_logs + squares - rises**2 / len(logs), 1e-30)
        fits = (logs @ target + with_target) / np.sqrt(spread)
        errors = ERROR * (squares / spread + np.sqrt(len(logs) / spread))
        close = pool[fits + errors >= (fits - errors).max()]
        exact = [self.search.fit(self.totals + counts[section]) for section in close]
        return int(close[np.argmax(exact)]), max(exact)


@njit(cache=True, nogil=True, fastmath=True, error_model="numpy")
def _sums(
    counts: Floats, pool: NDArray[np.int64], scales: Floats, logs: Floats, target: Floats
) -> Array:
    """A section would raise each word's log by ln(1 + count * scale). These are the sums of those
    rises, of their squares, and of their products with `logs` and with `target`.
    """
    sums, one = np.zeros((len(pool), 4)), np.float32(1)
    for k in range(len(pool)):
        for start in range(0, len(scales), BLOCK):
            row, scale = counts[pool[k], start : start + BLOCK], scales[start : start + BLOCK]
            log, value = logs[start : start + BLOCK], target[start : start + BLOCK]
            rises = squares = with_logs = with_target = np.float32(0)
            for i in range(len(row)):
                bits = np.float32(one + row[i] * scale[i]).view(np.int32)
                x = np.int32((bits & 0x7FFFFF) | 0x3F800000).view(np.float32) - one
                rise = LN[4] + x * (LN[5] + x * (LN[6] + x * LN[7]))
                rise = LN[0] + x * (LN[1] + x * (LN[2] + x * (LN[3] + x * rise)))
                rise += np.float32(np.int32((bits >> 23) - 127)) * np.float32(0.6931471805599453)
                rises += rise
                squares += rise * rise
                with_logs += rise * log[i]
                with_target += rise * value[i]
            sums[k, 0] += rises
            sums[k, 1] += squares
            sums[k, 2] += with_logs
            sums[k, 3] += with_target
    return sums
