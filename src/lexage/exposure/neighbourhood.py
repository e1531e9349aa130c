# mypy: disable-error-code="untyped-decorator"
"""Each word's neighbours in the mature space, from blocks of cosines: never all pairs at once."""

import numpy as np
import polars as pl
from numba import njit
from numpy.typing import NDArray

from lexage.parallel import side_by_side
from lexage.progress import progress
from lexage.spaces.space import Space, unit_rows

INTEGRATION_COSINE = np.float32(0.3)
BLOCK = 1000
BELOW_ANY_COSINE = -2.0

# A tally has a column per word. Its rows are the three highest cosines, then the number and the
# sum of the cosines that reach INTEGRATION_COSINE.
Tally = NDArray[np.float32]


def neighbourhood_features(space: Space, workers: int | None) -> pl.DataFrame:
    unit = unit_rows(space.vectors)
    size = len(unit)

    def tally_strip(start: int) -> Tally:
        """The pairs of one block's words with themselves and all later words, each pair once."""
        tally, words = _empty_tally(size), unit[start : start + BLOCK]
        for other in range(start, size, BLOCK):
            cosines = words @ unit[other : other + BLOCK].T
            if other == start:
                cosines[np.tril_indices(len(words))] = BELOW_ANY_COSINE
            _add(cosines, tally, start, other)
        advance(size - start)
        return tally

    total, starts = _empty_tally(size), range(0, size, BLOCK)
    with progress("neighbours", sum(size - start for start in starts)) as advance:
        for tally in side_by_side(tally_strip, iter(starts), workers):
            total[:3] = np.sort(np.concatenate([total[:3], tally[:3]]), axis=0)[:2:-1]
            total[3:] += tally[3:]
    highest = np.where(total[:3] > BELOW_ANY_COSINE, total[:3], np.nan)
    features = {f"neighbour_{rank}": cosines for rank, cosines in enumerate(highest, 1)} | {
        "neighbour_mean": highest.mean(axis=0),
        "integration": total[3].astype(np.int32),
        "integration_mean": total[4] / np.where(total[3] > 0, total[3], np.nan),
    }
    return pl.DataFrame(features).fill_nan(None)


def _empty_tally(size: int) -> Tally:
    tally = np.zeros((5, size), np.float32)
    tally[:3] = BELOW_ANY_COSINE
    return tally


@njit(cache=True, inline="always", fastmath=True)
def _rank(cosine: float, first: float, second: float, third: float) -> tuple[float, float, float]:
    """The highest three of the four, without a branch."""
    return max(first, cosine), max(second, min(first, cosine)), max(third, min(second, cosine))


@njit(cache=True, nogil=True, fastmath=True)
def _add(cosines: NDArray[np.float32], tally: Tally, row_word: int, column_word: int) -> None:
    """Credit each cosine to both of its words."""
    first, second, third = tally[0, column_word:], tally[1, column_word:], tally[2, column_word:]
    number, total = tally[3, column_word:], tally[4, column_word:]
    for i in range(len(cosines)):
        row, own = cosines[i], tally[:, row_word + i]
        for j in range(len(row)):
            first[j], second[j], third[j] = _rank(row[j], first[j], second[j], third[j])
        to_beat = own[2]
        own_number = own_total = higher = np.float32(0)
        for j in range(len(row)):
            is_close = np.float32(row[j] >= INTEGRATION_COSINE)
            number[j] += is_close
            total[j] += is_close * row[j]
            own_number += is_close
            own_total += is_close * row[j]
            higher += np.float32(row[j] > to_beat)
        own[3] += own_number
        own[4] += own_total
        for j in range(len(row) if higher else 0):
            if row[j] > own[2]:
                own[0], own[1], own[2] = _rank(row[j], own[0], own[1], own[2])
