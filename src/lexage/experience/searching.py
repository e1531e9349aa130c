"""Many climbs: from random starts, in two phases, and with some of the words held out."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from itertools import chain, permutations

import numpy as np
import polars as pl
from numpy.typing import NDArray

from lexage.errors import require_at_least, require_one_of
from lexage.experience.climb import Array, Climb, Search, go_on, started
from lexage.experience.table import Integers
from lexage.folds import fold_numbers
from lexage.progress import Advance
from lexage.scheduler import spread, task_slots
from lexage.spaces.lanes import Floats

DIRECTIONS = {"rises": 1, "falls": -1}
FOLDS = 5
ABREAST = 32

Firsts = list[int | None]


@dataclass(frozen=True)
class Searching:
    """A climb stops when no section adds more than `tolerance` to r, or at `max_steps` sections."""

    starts: int = 50
    tolerance: float = 1e-4
    max_steps: int | None = None
    phase_steps: int = 20
    direction: str | None = None
    seed: int = 0
    workers: int | None = None

    def __post_init__(self) -> None:
        require_at_least(0, starts=self.starts, tolerance=self.tolerance, seed=self.seed)
        require_at_least(1, phase_steps=self.phase_steps)
        if self.max_steps is not None:
            require_at_least(1, max_steps=self.max_steps)
        if self.direction is not None:
            require_one_of("direction", self.direction, DIRECTIONS)

    def sign(self, whole: Integers, values: Array) -> int:
        """Unless it was given, that of the whole corpus's correlation."""
        if self.direction is not None:
            return DIRECTIONS[self.direction]
        return -1 if np.log1p(whole) @ (values - values.mean()) < 0 else 1

    def firsts(self, pool: Integers, fold: int | None) -> Firsts:
        """Random sections, each once. The folds share them out."""
        drawn = np.random.default_rng(self.seed).permutation(pool)[: self.starts].tolist()
        return list(drawn if fold is None else drawn[fold::FOLDS] or drawn[:1])

    def _abreast(
        self,
        search: Search,
        climb: Callable[[Firsts, Advance], list[Climb]],
        firsts: Firsts,
        advance: Advance,
    ) -> list[Climb]:
        """In groups, at least one for each worker. No result depends on the grouping."""

        def paths(group: Firsts, advance: Advance) -> list[tuple[list[int], list[float]]]:
            return [(done.chosen, done.fits) for done in climb(group, advance)]  # not the counts

        size = min(ABREAST, -(-len(firsts) // task_slots(self.workers)))
        groups = [firsts[start : start + size] for start in range(0, len(firsts), size)]
        found = chain.from_iterable(spread(paths, groups, self.workers, advance))
        return [Climb(search, *path) for path in found]

    def climbs(self, search: Search, fold: int | None, advance: Advance) -> list[Climb]:
        """The first starts from the best section, and the others from random ones."""
        pool = np.arange(len(search.counts))
        firsts = [None, *self.firsts(pool, fold)]

        def climb(group: Firsts, advance: Advance) -> list[Climb]:
            climbs, steps = started(search, pool, group), (self.max_steps or len(pool)) - 1
            go_on(climbs, pool, steps, self.tolerance, lambda done: advance(done / len(firsts)))
            return climbs

        return self._abreast(search, climb, firsts, advance)

    def phases(
        self,
        search: Search,
        judge: Search,
        pools: dict[str, Integers],
        fold: int | None,
        advance: Advance,
    ) -> pl.DataFrame:
        """So many steps in one pool and then in the other, both ways round, with `judge`'s r."""
        rows = []

        def climb(first: str, second: str, group: Firsts, advance: Advance) -> list[Climb]:
            climbs = started(search, pools[first], group)
            go_on(climbs, pools[first], self.phase_steps - 1, advance=lambda _: advance(0))
            go_on(climbs, pools[second], self.phase_steps, advance=lambda _: advance(0))
            return climbs

        for first, second in permutations(pools):
            firsts = self.firsts(pools[first], fold) or [None]
            for run in self._abreast(search, partial(climb, first, second), firsts, advance):
                halves = (run.chosen[: self.phase_steps], run.chosen)
                fits = [judge.fit(judge.counts[part].sum(axis=0, dtype=float)) for part in halves]
                rows.append(("in sample" if fold is None else "held out", first, second, *fits))
            advance(1 / 2)
        table = pl.DataFrame(
            rows, ["words", "first", "second", "r_first", "r_second"], orient="row"
        )
        return table.with_columns(gain=pl.col("r_second") - pl.col("r_first"))


@dataclass(frozen=True)
class HeldOut:
    """Each word's log count under choices that were made without it, and turned to rise with it."""

    optimised: Array
    subcorpus: Array
    winners: list[str]  # each fold's best subcorpus
    phases: list[pl.DataFrame]


def held_out(
    searching: Searching,
    counts: Floats,
    values: Array,
    groups: Integers,
    whole: Integers,
    rivals: dict[str, Integers],
    pools: dict[str, Integers],
    advance: Advance,
) -> HeldOut:
    """A fold's words take no part in selection, stopping, the direction or the choice of a rival.

    Words in one of `groups` share a fold.
    """
    folds = fold_numbers(groups.max() + 1, FOLDS, searching.seed)[groups]
    result = HeldOut(np.zeros(len(values)), np.zeros(len(values)), [], [])

    def step(done: float) -> None:
        advance(done / FOLDS)

    def test(fold: int, seen: NDArray[np.bool_]) -> None:
        sign = searching.sign(whole[seen], values[seen])
        search = Search.of(counts.compress(seen, axis=1), sign * values[seen])

        def scaled(totals: NDArray[np.number]) -> Array:
            logs = np.log1p(totals)
            return np.asarray(sign * (logs[~seen] - logs[seen].mean()) / (logs[seen].std() or 1))

        chosen = best_of(searching.climbs(search, fold, step)).chosen
        result.optimised[~seen] = scaled(counts[chosen].sum(axis=0, dtype=float))
        if rivals:
            result.winners.append(max(rivals, key=lambda name: search.fit(rivals[name][seen])))
            result.subcorpus[~seen] = scaled(rivals[result.winners[-1]])
        if pools:
            judge = Search.of(counts.compress(~seen, axis=1), sign * values[~seen])
            result.phases.append(searching.phases(search, judge, pools, fold, step))

    for fold in np.unique(folds).tolist():
        test(fold, folds != fold)
    return result


def best_of(climbs: list[Climb]) -> Climb:
    return max(climbs, key=lambda climb: climb.fits[-1])
