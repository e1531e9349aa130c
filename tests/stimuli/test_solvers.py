"""The solvers against brute force and against plain greedy search, on made-up pools."""

from collections import Counter
from functools import cache, reduce
from itertools import combinations, product
from operator import and_

import numpy as np
import polars as pl
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy.sparse import csr_array
from scipy.sparse.csgraph import maximum_bipartite_matching

from lexage.stimuli.factors import Control
from lexage.stimuli.pool import CELL, LEMMA
from lexage.stimuli.problem import Problem
from lexage.stimuli.solve import solve

CONTROLS = [Control("x", 0.1), Control("y", 2), Control("kind")]


def pool_of(rows):
    """Each row is a condition, a lemma, x in tenths, y and a category."""
    table = pl.DataFrame(rows, [CELL, LEMMA, "x", "y", "kind"], orient="row")
    return table.with_columns(pl.col("x") / 10 + 4, pl.col("kind").cast(str))


def is_good(words):
    return all(
        a[1] != b[1] and abs(a[2] - b[2]) <= 1 and abs(a[3] - b[3]) <= 2 and a[4] == b[4]
        for a, b in combinations(words, 2)
    )


def solved(rows, conditions, wanted=None, seed=0, controls=CONTROLS):
    problem = Problem.of(pool_of(rows), conditions, controls)
    found = solve(problem, wanted, np.random.default_rng(seed))
    sets = [[rows[row] for row in words] for words in problem.rows[found.sets]]
    assert all([word[0] for word in words] == list(range(conditions)) for words in sets)
    assert controls is not CONTROLS or all(map(is_good, sets))
    assert len({word[1] for words in sets for word in words}) == conditions * len(sets)
    return sets, found


def brute_force(rows, conditions):
    lists = [[row for row in rows if row[0] == number] for number in range(conditions)]
    good = [frozenset(word[1] for word in words) for words in product(*lists) if is_good(words)]

    @cache
    def most(start, used):
        free = (i for i in range(start, len(good)) if not good[i] & used)
        return max((1 + most(i + 1, used | good[i]) for i in free), default=0)

    return most(0, frozenset())


def random_rows(size, conditions, seed, lemmas=None):
    random = np.random.default_rng(seed)
    condition = random.integers(conditions, size=size)
    lemma = np.arange(size) if lemmas is None else random.integers(lemmas, size=size)
    x, y = (random.normal(3 * condition, sd).round().astype(int) for sd in (6, 8))
    return [
        tuple(row) for row in np.c_[condition, lemma, x, y, random.integers(2, size=size)].tolist()
    ]


@settings(max_examples=150)
@given(st.integers(2, 3), st.data())
def test_small_pools_get_the_largest_possible_number_of_sets(conditions, data):
    word = st.tuples(*(st.integers(0, top) for top in (conditions - 1, 11, 3, 3, 0)))
    rows = data.draw(st.lists(word, min_size=4, max_size=14))
    sets, found = solved(rows, conditions)
    assert len(sets) == brute_force(rows, conditions)
    assert found.is_largest


def test_a_lemma_that_both_conditions_want_goes_where_it_is_needed():
    rows = [(0, "a", 0, 0, 0), (0, "b", 0, 0, 0), (0, "c", 9, 0, 0)]
    rows += [(1, "d", 0, 0, 0), (1, "a", 9, 0, 0), *((1, f"z{i}", 50, 0, 0) for i in range(3))]
    for seed in range(5):
        assert sorted(a[1] + b[1] for a, b in solved(rows, 2, seed=seed)[0]) == ["bd", "ca"]


@pytest.mark.parametrize("seed", range(3))
def test_pairs_in_a_large_pool_are_a_maximum_matching(seed):
    rows = random_rows(1000, 2, seed)
    left, right = ([row for row in rows if row[0] == side] for side in (0, 1))
    links = csr_array([[is_good((a, b)) for b in right] for a in left])
    most = (maximum_bipartite_matching(links) >= 0).sum()
    assert len(solved(rows, 2)[0]) == len(solved(rows, 2, wanted=most)[0]) == most


@pytest.mark.parametrize(
    ("conditions", "size", "lemmas"), [(3, 300, None), (4, 900, 800), (3, 2000, None)]
)
def test_more_conditions_never_get_fewer_sets_than_greedy_search(conditions, size, lemmas):
    rows = random_rows(size, conditions, conditions, lemmas)
    ours = len(solved(rows, conditions)[0])
    for seed in range(3):
        shuffled, used, sets = (
            [rows[i] for i in np.random.default_rng(seed).permutation(size)],
            set(),
            0,
        )
        lists = [[row for row in shuffled if row[0] == number] for number in range(conditions)]
        for first in lists[0]:
            words = [first] * (first[1] not in used)
            for others in lists[1:] if words else ():
                words += next(
                    ([w] for w in others if w[1] not in used and is_good([*words, w])), []
                )
            if len(words) == conditions:
                used |= {word[1] for word in words}
                sets += 1
        assert ours >= sets > 0


def test_the_most_pairs_are_also_close_where_they_can_be():
    rows = [(side, f"{side} {x}", x, 0, 0) for side in (0, 1) for x in range(40)]
    sets, _ = solved(
        [*rows, (0, "odd", 99, 0, 0), (1, "other", -99, 0, 0)], 2, controls=[Control("x", 1)]
    )
    assert [a[2] - b[2] for a, b in sets] == [0] * 40


@pytest.mark.parametrize("wanted", [40, None])
@pytest.mark.parametrize("conditions", [2, 3])
def test_distributions_are_matched_without_matching_items(conditions, wanted):
    controls = [Control("x", 0.2, True), Control("y", 4, True), Control("kind")]
    rows = random_rows(900, conditions, 0)
    sets, _ = solved(rows, conditions, wanted, controls=controls)
    cells = [
        Counter((x // 2, y // 4, kind) for c, _, x, y, kind in rows if c == n)
        for n in range(conditions)
    ]
    item_by_item = reduce(and_, cells).total()
    assert len(sets) == wanted if wanted else len(sets) > item_by_item
    assert all(len({word[4] for word in words}) == 1 for words in sets)
    for place, width in ((2, 2), (3, 4)):
        histograms = [sorted(words[c][place] // width for words in sets) for c in range(conditions)]
        assert histograms[1:] == histograms[:-1]


def test_distributions_can_match_where_no_two_items_do():
    rows = [(0, "a", 0, 0, 0), (0, "b", 9, 9, 0), (1, "c", 0, 9, 0), (1, "d", 9, 0, 0)]
    assert solved(rows, 2)[0] == []
    assert len(solved(rows, 2, controls=[Control("x", 0, True), Control("y", 0, True)])[0]) == 2
