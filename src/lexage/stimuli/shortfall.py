"""Saying why a design cannot be filled."""

from collections.abc import Sequence

import numpy as np
import polars as pl

from lexage.progress import counted
from lexage.stimuli.factors import Control
from lexage.stimuli.pool import CELL
from lexage.stimuli.problem import Problem
from lexage.stimuli.solve import Found, solve


def shortfall(
    pool: pl.DataFrame,
    conditions: Sequence[str],
    controls: Sequence[Control],
    found: Found,
    wanted: int | None,
    seed: int,
) -> str:
    """How many sets there are, and how many there would be without each control in turn."""
    sets = len(found.sets)
    number = f"only {counted(sets, 'set')}" if sets else "no sets"
    if found.is_largest:
        start = f"{number} exist{'s' * (sets == 1)}"
    else:
        start = f"{number} could be found, of at most {found.most:,}"
    start += f", where {wanted:,} are wanted" if wanted else ""

    sizes = np.bincount(pool[CELL].to_numpy(), minlength=len(conditions))
    smallest = (
        f"condition {conditions[int(sizes.argmin())]!r} has {counted(int(sizes.min()), 'word')}"
    )
    counts = {}
    for control in controls if sizes.min() > sets else ():
        problem = Problem.of(pool, len(conditions), [c for c in controls if c is not control])
        without = solve(problem, None, np.random.default_rng(seed), is_rough=True)
        counts[control.variable] = max(sets, len(without.sets))
    if max(counts.values(), default=sets) == sets:
        if sizes.min() > sets and controls:
            return f"{start}; dropping any one control would not help, so loosen several"
        return f"{start}: {smallest}; widen it, or loosen the filters"

    costliest, *others = sorted(counts, key=lambda name: -counts[name])
    message = f"{start}; {costliest} costs most: without it there would be {counts[costliest]:,}"
    if others:
        message += f" ({', '.join(f'without {name} {counts[name]:,}' for name in others)})"
    if lacking := pool[costliest].null_count():
        message += f"; {counted(lacking, 'word')} of {pool.height:,} have no {costliest}"
    return message + (f"; {smallest}" if sizes.min() < (wanted or 0) else "")
