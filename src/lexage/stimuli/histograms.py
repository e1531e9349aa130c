"""Matching whole distributions: each condition gets as many words in every bin."""

import numpy as np

from lexage.stimuli.integer import incidence, integer_solution
from lexage.stimuli.problem import Problem, Sets, groups, members

# At first a kind of word may fill only this share of a list, so that lists are varied.
FIRST_SHARE = 0.02


def equal_histograms(problem: Problem, wanted: int | None, random: np.random.Generator) -> Sets:
    """`wanted` sets, or else as many as are found.

    A set's words come from one cell of a grid whose sides are the other controls' tolerances.
    """
    words = random.permutation(len(problem.lemma))
    words = words[problem.sizes[problem.condition[words]].argsort(stable=True)]
    words = words[np.sort(np.unique(problem.lemma[words], return_index=True)[1])]
    cell = groups(np.floor(problem.places + 1e-10))[0]
    groupings = np.column_stack([cell, problem.bins])
    words = _with_counterparts(problem, words, groupings)
    if not len(words):
        return problem.no_sets

    kind, firsts = groups(np.column_stack([problem.condition, groupings])[words])
    condition, stock, kinds = (
        problem.condition[words[firsts]],
        np.bincount(kind),
        np.arange(len(firsts)),
    )
    is_first = condition == 0
    constraints = [
        (incidence(grouping, kinds, len(kinds), (condition == other) * 1.0 - is_first), 0, 0)
        for grouping in groupings[words[firsts]].T
        for other in range(1, problem.conditions)
    ]
    counts = None
    limit = int(FIRST_SHARE * (wanted or 0)) + 1
    while wanted and counts is None:
        total = (is_first[None].astype(float), wanted, wanted)
        # As if the smallest condition's words were drawn by lot.
        is_scarce = condition == problem.sizes.argmin()
        costs = random.exponential(size=len(kinds)) * np.where(is_scarce, 1 / stock, 0.01)
        counts, _ = integer_solution(costs, stock.clip(max=limit), [*constraints, total], gap=0.5)
        if limit >= min(wanted, int(stock.max())):
            break
        limit *= 4
    if counts is None:
        counts, _ = integer_solution(-1.0 * is_first, stock, constraints, gap=0.005)
    if counts is None:
        return problem.no_sets

    stocks = members(kind, words, len(kinds))
    chosen = np.array([w for own, n in zip(stocks, counts, strict=True) for w in own[:n]], np.int64)
    # Within a cell, the words are lined up by their bins.
    chosen = chosen[np.lexsort([*groupings[chosen].T[::-1], problem.condition[chosen]])]
    return chosen.reshape(problem.conditions, -1).T


def _with_counterparts(problem: Problem, words: np.ndarray, groupings: np.ndarray) -> np.ndarray:
    """Without the words whose cell or bin is empty in some condition."""
    while True:
        before = len(words)
        for grouping in groupings.T:
            is_filled = np.zeros((grouping.max(initial=0) + 1, problem.conditions), bool)
            is_filled[grouping[words], problem.condition[words]] = True
            words = words[is_filled[grouping[words]].all(1)]
        if len(words) == before:
            return words
