"""Total vocabulary from a fitted model: of an age group, of a child, and at a diary's score."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
import polars as pl

from lexage.cdi.abilities import Abilities, AnswerLikelihood
from lexage.cdi.checklists import NO, NOT_ASKED, YES, Answers, Checklists, Floats
from lexage.cdi.off_list import Listings

QUANTILES = (0.5, 0.05, 0.95)  # the estimate, and its 90% interval
# How far a child's surprising answers carry over to unlisted words of like difficulty. Real
# children differ in more than one level. Chosen on Spanish and non-norming English checklists.
CARRY_OVER = 0.75
CHILDREN_AT_ONCE = 1000


@dataclass(frozen=True)
class Vocabularies:
    abilities: Abilities
    listings: Listings

    @cached_property
    def stands_for(self) -> Floats:
        """Words by draws, in the order of the model's words."""
        return self.listings.stands_for().T[self.abilities.difficulties.argsort().argsort()]

    @cached_property
    def chances(self) -> Floats:
        return self.abilities.chances()

    @cached_property
    def off_list(self) -> Floats:
        """Levels by draws: how many words off the list a child there is expected to know."""
        return self.chances @ self.stands_for

    def at_scores(self, scores: Floats) -> Floats:
        """Draws by scores. A full list is taken as half a word short of full."""
        expected = self.chances.sum(1)
        inside = scores.clip(0.5, self.chances.shape[1] - 0.5)
        return np.array([scores + np.interp(inside, expected, known) for known in self.off_list.T])

    def of_ages(self, at_levels: Floats) -> Floats:
        """Draws by ages, from each draw's share of each age's children at each level."""
        known = self.off_list + self.chances.sum(1)[:, None]
        return np.asarray(np.einsum("dal,ld->da", at_levels, known))

    def of_children(self, ages: Floats, answers: Answers, carry_over: float, seed: int) -> Floats:
        """Children by `QUANTILES`. They share random numbers, so like answers give like totals."""
        random, draws = np.random.default_rng(seed), np.arange(len(self.listings.totals))
        places, errors = (
            (random.permutation(draws) + 0.5) / len(draws),
            random.normal(size=len(draws)),
        )
        chances, doubts = self.chances, self.chances * (1 - self.chances)
        off_list_doubt, usual = doubts @ self.stands_for, self.stands_for.mean(1)
        parts = []
        for start in range(0, len(ages), CHILDREN_AT_ONCE):
            rows = slice(start, start + CHILDREN_AT_ONCE)
            is_yes, is_unasked = answers[rows] == YES, answers[rows] == NOT_ASKED
            posterior = AnswerLikelihood(ages[rows], answers[rows], draws).posterior(self.abilities)
            level = np.array([np.searchsorted(row[:-1], places) for row in posterior.cumsum(1)])
            surprise = np.where(is_unasked, 0, is_yes - posterior @ chances) @ usual
            # Words on the list that have no answer are estimated too.
            unasked, unasked_doubt = (
                np.take_along_axis(is_unasked @ by_word.T, level, 1)
                for by_word in (chances, doubts)
            )
            unseen = self.off_list[level, draws] + unasked + carry_over * surprise[:, None]
            unseen += errors * np.sqrt(off_list_doubt[level, draws] + unasked_doubt)
            most = self.listings.totals - (~is_unasked).sum(1)[:, None]
            totals = is_yes.sum(1)[:, None] + unseen.clip(0, most)
            parts.append(np.quantile(totals, QUANTILES, axis=1).T)
        return np.vstack(parts)


def answers_like(children: Checklists, items: pl.DataFrame, difficulties: Floats) -> Answers:
    """Their answers to these items. A bare score stands for that many of the easiest."""
    if children.items.is_empty():
        is_known = difficulties.argsort().argsort() < children.visits["total"].to_numpy()[:, None]
        return np.where(is_known, YES, NO).astype(np.int8)
    answers = np.full((children.visits.height, items.height), NOT_ASKED, np.int8)
    places = {item: place for place, item in enumerate(items["item_id"])}
    answers[:, [places[item] for item in children.items["item_id"]]] = children.answers
    return answers
