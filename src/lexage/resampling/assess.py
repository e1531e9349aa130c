"""Rivals' measures with bootstrap intervals, and paired tests. The tables call a rival `space`."""

from collections.abc import Mapping, Sequence
from itertools import combinations
from typing import Any

import numpy as np
import polars as pl
from numpy.typing import NDArray
from scipy.sparse import csr_array

from lexage.errors import require_at_least
from lexage.resampling.measures import Array, Measure

RESAMPLES = 1999
DRAWS_AT_ONCE = 1 << 21
FEWEST_UNITS = 5  # for an interval


def assess(
    names: Sequence[str],
    measures: Mapping[str, Measure],
    units: NDArray[Any],
    seed: int,
    **counts: int,
) -> tuple[pl.DataFrame, pl.DataFrame, pl.DataFrame]:
    """The summary, intervals and pairs. The first measure is the main one.

    Items with the same value in `units` are resampled, and swapped, together.
    """
    require_at_least(0, seed=seed)
    _, unit = np.unique_inverse(units)
    membership = csr_array((np.ones(len(unit)), (unit, np.arange(len(unit)))))
    sums = [np.stack([membership @ t for t in m.terms], axis=1) for m in measures.values()]
    intervals, pairs = [], []
    with np.errstate(all="ignore"):
        for (name, measure), totals in zip(measures.items(), _resampled(sums, seed), strict=True):
            whole, drawn, swapped = totals
            values, draws = measure.of(whole), measure.of(drawn)
            if len(sums[0]) < FEWEST_UNITS:
                draws[:] = np.nan
            intervals += [
                (space, name, values[i], *_interval(draws[:, i])) for i, space in enumerate(names)
            ]
            for a, b in combinations(range(len(names) * measure.is_tested), 2):
                moved, difference = swapped[:, a] - swapped[:, b], values[b] - values[a]
                by_chance = measure.of(whole[b] + moved) - measure.of(whole[a] - moved)
                as_large = np.count_nonzero(~(np.abs(by_chance) < abs(difference) - 1e-9))
                p = (as_large + 1) / (RESAMPLES + 1) if np.isfinite(difference) else np.nan
                ends = _interval(draws[:, b] - draws[:, a])
                pairs.append((names[b], names[a], name, difference, *ends, p))
    by_measure = _table(intervals, ["space", "measure"], ["value", "low", "high"])
    by_pair = _table(pairs, ["space", "against", "measure"], ["difference", "low", "high", "p"])
    return _summary(by_measure, by_pair, counts), by_measure, by_pair


def _resampled(sums: list[Array], seed: int) -> list[tuple[Array, Array, Array]]:
    """For each measure: the totals of all units, of each resample, and of each random half."""
    rng, size = np.random.default_rng(seed), len(sums[0])
    flat = np.concatenate([part.reshape(size, -1) for part in sums], axis=1)
    drawn, swapped = [], []
    step = max(1, DRAWS_AT_ONCE // size)
    for start in range(0, RESAMPLES, step):
        picks = rng.integers(size, size=(min(step, RESAMPLES - start), size))
        drawn.append(np.array([np.bincount(row, minlength=size) for row in picks], float) @ flat)
        swapped.append(rng.integers(2, size=picks.shape, dtype=np.bool_).astype(float) @ flat)
    cuts = np.cumsum([part[0].size for part in sums])[:-1]
    draws, halves = (np.split(np.concatenate(totals), cuts, axis=1) for totals in (drawn, swapped))
    return [
        (part.sum(axis=0), a.reshape(-1, *part.shape[1:]), b.reshape(-1, *part.shape[1:]))
        for part, a, b in zip(sums, draws, halves, strict=True)
    ]


def _interval(draws: Array) -> list[float]:
    """Empty, unless nearly every resample has the measure."""
    known = draws[np.isfinite(draws)]
    is_enough = len(known) >= 0.9 * len(draws)
    return list(np.quantile(known, [0.025, 0.975])) if is_enough else [np.nan, np.nan]


def _table(rows: Sequence[Any], labels: list[str], numbers: list[str]) -> pl.DataFrame:
    schema = {**dict.fromkeys(labels, pl.String), **dict.fromkeys(numbers, pl.Float64)}
    table = pl.DataFrame(rows, schema, orient="row")
    # Rounded, so that no digit depends on the order of a sum.
    return table.with_columns(
        pl.when(pl.col(n).is_finite()).then(pl.col(n).round(9) + 0) for n in numbers
    )


def _summary(
    intervals: pl.DataFrame, pairs: pl.DataFrame, counts: Mapping[str, int]
) -> pl.DataFrame:
    first_space, main = intervals.row(0)[:2]
    summary = intervals.filter(measure=main).select(
        "space",
        *(pl.lit(int(count), pl.Int64).alias(name) for name, count in counts.items()),
        pl.col("value").alias(main),
        "low",
        "high",
    )
    others = intervals.pivot("measure", index="space", values="value").drop(main)
    summary = summary.join(others, "space", maintain_order="left")
    tests = pairs.filter(against=first_space, measure=main)["space", "difference", "p"]
    return summary.join(tests, "space", "left", maintain_order="left") if tests.height else summary
