"""Choosing the most sets that share no lemma, from among candidates."""

import numpy as np
import scipy

from lexage.stimuli.integer import incidence, integer_solution
from lexage.stimuli.problem import REACH, Problem, Sets

MOST_CANDIDATES, MOST_TRIED = 3000, 300_000


def every_set(problem: Problem) -> Sets | None:
    """None, if they are too many to choose among exactly."""
    order = np.argsort(problem.sizes, kind="stable")
    sets = np.flatnonzero(problem.condition == order[0])[:, None]
    for condition in order[1:]:
        words = np.flatnonzero(problem.condition == condition)
        ours, theirs = (scipy.spatial.KDTree(problem.places[w]) for w in (sets[:, 0], words))
        if ours.count_neighbors(theirs, REACH, p=np.inf) > MOST_TRIED:
            return None
        links = ours.sparse_distance_matrix(theirs, REACH, p=np.inf, output_type="ndarray")
        sets = np.column_stack([sets[links["i"]], words[links["j"]]])
        lemmas = problem.lemma[sets]
        sets = sets[
            (problem.spans(sets) <= REACH).all(1) & (lemmas[:, :-1] != lemmas[:, -1:]).all(1)
        ]
        if not len(sets):
            return problem.no_sets
    return sets[:, order.argsort()] if len(sets) <= MOST_CANDIDATES else None


def packed(problem: Problem, candidates: Sets) -> tuple[Sets, bool]:
    """The sets, and whether no more of these candidates could be chosen."""
    if not len(candidates):
        return candidates, True
    candidates = np.unique(candidates, axis=0)
    numbers = np.arange(len(candidates)).repeat(problem.conditions)
    lemmas = np.unique(problem.lemma[candidates].ravel(), return_inverse=True)[1]
    once = incidence(lemmas, numbers, len(candidates))
    chosen, is_ended = integer_solution(-np.ones(len(candidates)), 1, [(once, 0, 1)])
    return problem.no_sets if chosen is None else candidates[chosen > 0], is_ended
