"""Dropping features that the others explain, by variance inflation factor (VIF)."""

import re
from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

CUTOFF = 5.0
BLOCKS = (r"threshold_\d+", r"frequency_\d+")


def select_by_vif(x: NDArray[np.float64], cutoff: float = CUTOFF) -> list[int]:
    """The columns left after dropping the highest VIF until none is above `cutoff`."""
    kept = np.flatnonzero(np.ptp(x, axis=0) > 0).tolist()
    if len(kept) < 2:
        return kept
    correlations = np.corrcoef(x[:, kept], rowvar=False)
    # A trace of ridge keeps exact duplicates invertible. Of two, the later is dropped.
    correlations += np.diag(np.linspace(2e-9, 1e-9, len(kept)))
    while len(kept) > 1:
        factors = np.diag(np.linalg.inv(correlations))
        worst = len(kept) - 1 - int(np.argmax(factors[::-1].astype(np.float32)))
        if factors[worst] <= cutoff:
            break
        del kept[worst]
        correlations = np.delete(np.delete(correlations, worst, 0), worst, 1)
    return kept


def select_in_blocks(x: NDArray[np.float64], names: Sequence[str]) -> list[int]:
    """VIF selection among the thresholds, and among the stages' frequencies. The rest stay."""
    kept = set(range(len(names)))
    for pattern in BLOCKS:
        block = [i for i, name in enumerate(names) if re.fullmatch(pattern, name)]
        kept -= set(block) - {block[i] for i in select_by_vif(x[:, block])}
    return sorted(kept)
