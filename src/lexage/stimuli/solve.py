"""Finding sets: quickly while they are plentiful, and with a solver when they are scarce."""

from dataclasses import dataclass
from itertools import combinations

import numpy as np

from lexage.stimuli.greedy import MANNERS, greedy
from lexage.stimuli.histograms import equal_histograms
from lexage.stimuli.packing import every_set, packed
from lexage.stimuli.pairs import Network
from lexage.stimuli.problem import Problem, Sets

# So many sets are made for each that is wanted, and the closest are kept.
SPARES = 4


@dataclass(frozen=True)
class Found:
    """`most` is a proven limit on the number of sets."""

    sets: Sets
    most: int

    @property
    def is_largest(self) -> bool:
        return len(self.sets) == self.most


def solve(
    problem: Problem, wanted: int | None, random: np.random.Generator, is_rough: bool = False
) -> Found:
    """`wanted` sets, or as many as can be found. A rough count may fall a little short."""
    most = int(problem.sizes.min())
    if not most:
        return Found(problem.no_sets, 0)
    if problem.bins.size:
        return _by_distribution(problem, wanted, random, is_rough)
    sets = problem.no_sets
    if not is_rough:
        sets = greedy(problem, "nearest", random, wanted and SPARES * wanted)
    if len(sets) < min(wanted or most, most):
        found = _largest(problem, sets, wanted, random, is_rough)
        sets, most = found.sets, found.most
    closest = problem.spans(sets).sum(1).round(9).argsort(stable=True)
    return Found(sets[np.sort(closest[:wanted])], most)


def _by_distribution(
    problem: Problem, wanted: int | None, random: np.random.Generator, is_rough: bool
) -> Found:
    """Sets whose own words share their bins have equal histograms too, and need no grid."""
    sets, most = equal_histograms(problem, wanted, random), int(problem.sizes.min())
    if len(sets) < (wanted or most) and problem.places.shape[1] > 1:
        sets = max(sets, solve(problem.with_equal_bins(), wanted, random, is_rough).sets, key=len)
    return Found(sets, most)


def _largest(
    problem: Problem, start: Sets, wanted: int | None, random: np.random.Generator, is_rough: bool
) -> Found:
    most = int(problem.sizes.min())
    if problem.conditions == 2 and (network := Network.of(problem, (0, 1), random)):
        pairs, most = network.largest_pairs()
        return Found(random.permutation(pairs) if len(pairs) > len(start) else start, most)
    tries = [start, *(greedy(problem, m, random) for m in MANNERS[1 : 2 if is_rough else None])]
    best = max(tries, key=len)
    if is_rough or len(best) >= (wanted or most):
        return Found(best, most)
    # No design has more sets than two of its conditions have pairs.
    for conditions in combinations(range(problem.conditions), 2):
        if network := Network.of(problem, conditions, random):
            most = min(most, network.size(network.greatest_flow()))
    if len(best) == most:
        return Found(best, most)
    all_sets = every_set(problem)
    sets, is_ended = packed(problem, np.vstack(tries) if all_sets is None else all_sets)
    best = max(best, random.permutation(sets), key=len)
    return Found(best, len(best) if all_sets is not None and is_ended else most)
