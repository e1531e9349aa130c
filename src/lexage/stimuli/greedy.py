"""Building sets one at a time. It is quick, and gives the solvers sets to improve on."""

from collections.abc import Iterator

import numpy as np

from lexage.stimuli.problem import REACH, Kinds, Problem, Sets, members

# Which words go first, and which partners they take: any word, with the nearest; those with the
# fewest partners, with the least wanted; or from one end of a variable, with the lowest.
MANNERS = ("nearest", "scarce", "sweep")
NEIGHBOURS = 48  # kinds, in each other condition
MOST_DEAD_ENDS = 20


def greedy(
    problem: Problem, manner: str, random: np.random.Generator, enough: int | None = None
) -> Sets:
    """Each round looks only at near neighbours, so rounds go on while the leftovers give sets."""
    is_used = np.zeros(problem.lemma.max(initial=0) + 1, bool)
    sets: list[list[int]] = []
    while True:
        before = len(sets)
        for words in _Round(problem, is_used, random).sets(manner):
            sets.append(words)
            if len(sets) == enough:
                break
        if len(sets) in (before, enough):
            return np.array(sets, np.int64).reshape(-1, problem.conditions)


class _Round:
    def __init__(self, problem: Problem, is_used: np.ndarray, random: np.random.Generator) -> None:
        self.lemma, self.is_used = problem.lemma.tolist(), is_used
        free = random.permutation(np.flatnonzero(~is_used[problem.lemma]))
        # The smallest condition leads.
        self.order = np.argsort(problem.sizes, kind="stable").tolist()
        self.kinds = [Kinds(problem, free[problem.condition[free] == c]) for c in self.order]
        self.stocks = [members(kinds.of_word, kinds.words, len(kinds)) for kinds in self.kinds]
        # The last, which is never in stock, stands for no neighbour.
        self.has_stock = [np.arange(len(kinds) + 1) < len(kinds) for kinds in self.kinds]
        self.axis = random.integers(min(1, problem.places.shape[1] - 1), problem.places.shape[1])
        self.dead_ends = 0

    def sets(self, manner: str) -> Iterator[list[int]]:
        if not all(self.kinds):
            return
        leading, *others = self.kinds
        near = [
            kinds.tree.query(
                leading.places,
                range(1, min(NEIGHBOURS, len(kinds)) + 1),
                p=np.inf,
                distance_upper_bound=REACH,
            )[1]
            for kinds in others
        ]
        options = np.full(len(leading), np.inf)
        for number, (kinds, found) in enumerate(zip(others, near, strict=True)):
            stock = np.bincount(kinds.of_word, minlength=len(kinds) + 1)
            options = np.minimum(options, stock[found].sum(1))
            if manner != "nearest":
                wanted = np.bincount(found[leading.of_word].ravel(), minlength=len(stock))
                cost = wanted if manner == "scarce" else np.append(kinds.places[:, self.axis], 0)
                near[number] = np.take_along_axis(found, cost[found].argsort(1, stable=True), 1)
        turn = {"scarce": options, "sweep": leading.places[:, self.axis]}.get(manner)
        queue = leading.of_word[options[leading.of_word] > 0]
        for kind in (queue if turn is None else queue[turn[queue].argsort(stable=True)]).tolist():
            self.dead_ends, place = 0, leading.places[kind]
            if (word := self._in_stock(0, kind, [])) is None:
                continue
            if words := self._completed([word], place, place, [found[kind] for found in near]):
                self.is_used[[self.lemma[word] for word in words]] = True
                yield [words[self.order.index(condition)] for condition in range(len(words))]

    def _completed(
        self, words: list[int], low: np.ndarray, high: np.ndarray, near: list[np.ndarray]
    ) -> list[int] | None:
        """Depth first. The words so far span `low` to `high`."""
        if not near:
            return words
        turn = len(words)
        kinds = near[0][self.has_stock[turn][near[0]]]
        places = self.kinds[turn].places[kinds]
        fits = (np.maximum(high - places, places - low) <= REACH).all(1)
        for kind, place in zip(kinds[fits].tolist(), places[fits], strict=True):
            if (word := self._in_stock(turn, kind, words)) is None:
                continue
            span = np.minimum(low, place), np.maximum(high, place)
            if done := self._completed([*words, word], *span, near[1:]):
                return done
            self.dead_ends += 1
            if self.dead_ends >= MOST_DEAD_ENDS:
                break
        return None

    def _in_stock(self, turn: int, kind: int, beside: list[int]) -> int | None:
        stock, taken = self.stocks[turn][kind], [self.lemma[word] for word in beside]
        while stock and self.is_used[self.lemma[stock[-1]]]:
            stock.pop()
        self.has_stock[turn][kind] = bool(stock)
        free = (w for w in reversed(stock) if not self.is_used[self.lemma[w]])
        return next((word for word in free if self.lemma[word] not in taken), None)
