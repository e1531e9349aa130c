"""The largest number of pairs, as the greatest flow from one condition's words to the other's."""

from dataclasses import dataclass
from typing import Any

import numpy as np
import scipy

from lexage.stimuli.integer import incidence, integer_solution
from lexage.stimuli.problem import REACH, Kinds, Problem, Sets, groups, members

MOST_LINKS, MOST_EXACT_LINKS = 20_000_000, 100_000
SOURCE, SINK = 0, 1
REACHES = (0, 0.1, 0.25, 0.5, REACH)


@dataclass(frozen=True)
class Network:
    """Source, kinds of the first condition, kinds of the second, sink.

    Words that share a lemma reach their kind through a gate that lets only one of them by. The
    first edges are the `links` between kinds; `words` has the word of each gate's edge, or -1.
    """

    problem: Problem
    sides: list[Kinds]
    links: np.ndarray
    tails: np.ndarray
    heads: np.ndarray
    capacities: np.ndarray
    words: np.ndarray

    @classmethod
    def of(
        cls, problem: Problem, conditions: tuple[int, int], random: np.random.Generator
    ) -> Network | None:
        """None, if the tolerances are so wide that it would not fit in memory."""
        sides = []
        for condition in conditions:
            words = random.permutation(np.flatnonzero(problem.condition == condition))
            # Of one lemma's words at one place, any one will do.
            _, firsts = groups(np.column_stack([problem.lemma[words], problem.places[words]]))
            sides.append(Kinds(problem, words[np.sort(firsts)]))
        left, right = (side.tree for side in sides)
        if left.count_neighbors(right, REACH, p=np.inf) > MOST_LINKS:
            return None
        links = left.sparse_distance_matrix(right, REACH, p=np.inf, output_type="ndarray")
        uses = np.bincount(problem.lemma[np.concatenate([side.words for side in sides])])
        starts, gates = (2, 2 + left.n), 2 + left.n + right.n
        edges: list[tuple[Any, ...]] = [
            (links["i"] + starts[0], links["j"] + starts[1], len(problem.lemma), -1)
        ]
        for end, side, start in zip((SOURCE, SINK), sides, starts, strict=True):
            is_shared = uses[problem.lemma[side.words]] > 1
            shared = side.words[is_shared]
            lemmas, gate = np.unique(problem.lemma[shared], return_inverse=True)
            stock = np.bincount(side.of_word[~is_shared], minlength=len(side))
            inwards = [
                (end, start + np.arange(len(side)), stock, -1),
                (end, gates + np.arange(len(lemmas)), 1, -1),
                (gates + gate, start + side.of_word[is_shared], 1, shared),
            ]
            edges += inwards if end == SOURCE else [(b, a, *rest) for a, b, *rest in inwards]
            gates += len(lemmas)
        columns = zip(*(np.broadcast_arrays(*edge) for edge in edges), strict=True)
        return cls(problem, sides, links, *(np.concatenate(c).astype(np.int32) for c in columns))

    def greatest_flow(self, is_closed: np.ndarray | bool = False) -> np.ndarray:
        """Along each edge. It may take one lemma in both conditions.

        Close links are opened first, so that a pair is far apart only if it has to be.
        """
        size = max(self.tails.max(), self.heads.max()) + 1
        spans = np.pad(self.links["v"], (0, len(self.words) - len(self.links)))
        flow = scipy.sparse.csr_array((size, size), dtype=np.int32)
        for reach in REACHES:
            is_open = (spans <= reach) & ~np.asarray(is_closed)
            edges = self.capacities[is_open], (self.tails[is_open], self.heads[is_open])
            spare = scipy.sparse.csr_array(edges, (size, size)) - flow
            flow = flow + scipy.sparse.csgraph.maximum_flow(spare, SOURCE, SINK).flow
        flow.sort_indices()
        return np.asarray(flow[self.tails, self.heads])

    def size(self, flow: np.ndarray) -> int:
        return int(flow[: len(self.links)].sum())

    def largest_pairs(self) -> tuple[Sets, int]:
        """The pairs, and a proven limit on their number.

        Shutting a twice-used lemma out of the larger condition nearly always costs nothing.
        """
        flow, is_closed = self.greatest_flow(), np.zeros(len(self.words), bool)
        most, lemma = self.size(flow), self.problem.lemma[self.words]
        larger = max(self.sides, key=lambda side: len(side.words))
        is_closable = np.isin(self.words, larger.words)
        while len(twice := np.flatnonzero(np.bincount(lemma[(self.words >= 0) & (flow > 0)]) > 1)):
            is_closed |= is_closable & np.isin(lemma, twice)
            flow = self.greatest_flow(is_closed)
        if self.size(flow) < most and len(self.links) <= MOST_EXACT_LINKS:
            most = self.size(flow := self._exact_flow())
        return self._pairs(flow), most

    def _exact_flow(self) -> np.ndarray:
        edges, gated = np.arange(len(self.words)), np.flatnonzero(self.words >= 0)
        ends = np.concatenate([self.heads, self.tails])
        balance = incidence(ends, np.tile(edges, 2), len(edges), np.repeat([1, -1], len(edges)))
        once = incidence(self.problem.lemma[self.words[gated]], gated, len(edges))
        costs = -(self.tails == SOURCE).astype(float)
        flow, _ = integer_solution(
            costs, self.capacities, [(balance[2:], 0, 0), (once, 0, 1)], nodes=None
        )
        assert flow is not None
        return flow

    def _pairs(self, flow: np.ndarray) -> Sets:
        is_gated = self.words >= 0
        counts, columns = flow[: len(self.links)], []
        for side, kinds in zip(self.sides, (self.links["i"], self.links["j"]), strict=True):
            is_through = np.isin(side.words, self.words[is_gated & (flow > 0)])
            order = np.r_[
                np.flatnonzero(~np.isin(side.words, self.words)), np.flatnonzero(is_through)
            ]
            stocks = members(side.of_word[order], side.words[order], len(side))
            columns.append([stocks[kind].pop() for kind in kinds.repeat(counts).tolist()])
        return np.array(columns, np.int64).T
