"""The part of McMurray's model that checklists identify: children, and the words on the list.

The model has no scale, so here it is in months. A child of age `a` has reached a level drawn from
N(a, (spread * a)^2), and knows a word with probability expit((level - difficulty) / noise).
Levels are summed out on a grid.
"""

from dataclasses import dataclass

import numpy as np
import scipy

from lexage.cdi.checklists import NOT_ASKED, YES, Answers, ByAge, Floats

AGE_STEP = 0.1  # months
TINY = 1e-300


@dataclass(frozen=True)
class Abilities:
    levels: Floats
    difficulties: Floats
    spread: float
    extra_noise: float

    @property
    def noise(self) -> float:
        """The grid cannot show a threshold much sharper than its own step."""
        return float(self.levels[1] - self.levels[0]) / 2 + self.extra_noise

    def moved(self, by: Floats) -> Abilities:
        """Along the four directions that all words share, as logs of factors.

        The grid moves with the words, or its steps would show as ripples in the likelihood.
        """
        shift, stretch, spread, noise = np.exp(by)
        centre = self.difficulties.mean()
        levels, difficulties = (
            centre * shift + (months - centre) * stretch
            for months in (self.levels, self.difficulties)
        )
        extra_noise = self.extra_noise * noise * stretch
        return Abilities(levels, difficulties, self.spread * spread, extra_noise)

    def logits(self) -> Floats:
        """Levels by words."""
        return (self.levels[:, None] - self.difficulties) / self.noise

    def chances(self) -> Floats:
        return 0.5 + 0.5 * np.tanh(self.logits() / 2)

    def levels_at(self, ages: Floats) -> Floats:
        """Ages by levels. Each row sums to 1, and the ends take in the tails."""
        edges = (self.levels[1:] + self.levels[:-1]) / 2
        z = (edges / ages[:, None] - 1) / self.spread
        # Each tail is summed from its own end, or it would round to nothing.
        from_below = np.diff(scipy.special.ndtr(z), prepend=0, append=1)
        from_above = -np.diff(scipy.special.ndtr(-z), prepend=1, append=0)
        return np.asarray(np.where(self.levels < ages[:, None], from_below, from_above))


class ShareLikelihood:
    """Of proportions by age. An age is one unit, since its words share their children."""

    def __init__(self, table: ByAge) -> None:
        self.table = table
        self.clusters = np.arange(len(table.ages))

    def logs(self, model: Abilities) -> Floats:
        table = self.table
        p = (model.levels_at(table.ages) @ model.chances()).clip(1e-12, 1 - 1e-12)
        return np.asarray((table.yes * np.log(p) + (table.asked - table.yes) * np.log1p(-p)).sum(1))

    def asked_at_levels(self, model: Abilities) -> Floats:
        return np.asarray(model.levels_at(self.table.ages).T @ self.table.asked)


class AnswerLikelihood:
    """Of children's answers. A visit is one unit, and `clusters` says whose it is.

    Given the words asked, only the score tells of the level, so such visits are one kind.
    """

    def __init__(self, ages: Floats, answers: Answers, clusters: np.ndarray) -> None:
        self.clusters = clusters
        steps = np.round(ages / AGE_STEP).clip(1)
        self.ages, self.age = np.unique(steps * AGE_STEP, return_inverse=True)
        is_asked = answers != NOT_ASKED
        packed = np.ascontiguousarray(np.packbits(is_asked, axis=1))
        rows = packed.view(f"V{packed.shape[1]}").ravel()
        _, first, self.pattern = np.unique(rows, return_index=True, return_inverse=True)
        self.asked = is_asked[first].astype(float)
        self.ticks = scipy.sparse.csr_array(answers == YES).astype(float)
        pairs = np.column_stack([self.pattern, np.diff(self.ticks.indptr)])
        self.kinds, self.kind = np.unique(pairs, axis=0, return_inverse=True)

    def _by_kind(self, model: Abilities) -> tuple[Floats, Floats]:
        """Kinds by levels, as shares of each kind's highest; and the log of that highest."""
        logits, (pattern, score) = model.logits(), self.kinds.T
        softplus = np.maximum(logits, 0) + np.log1p(np.exp(-np.abs(logits).clip(max=40)))
        logs = np.outer(score, model.levels / model.noise) - (self.asked @ softplus.T)[pattern]
        highest = logs.max(1)
        return np.exp(np.maximum(logs - highest[:, None], -300)), highest

    def logs(self, model: Abilities) -> Floats:
        shares, highest = self._by_kind(model)
        marginal = (model.levels_at(self.ages) @ shares.T)[self.age, self.kind]
        ticked = self.ticks @ model.difficulties / model.noise
        return np.asarray(np.log(marginal + TINY) + highest[self.kind] - ticked)

    def posterior(self, model: Abilities) -> Floats:
        """Visits by levels."""
        joint = model.levels_at(self.ages)[self.age] * self._by_kind(model)[0][self.kind] + TINY
        return np.asarray(joint / joint.sum(1, keepdims=True))

    def asked_at_levels(self, model: Abilities) -> Floats:
        visits = len(self.pattern)
        members = scipy.sparse.csr_array((np.ones(visits), (self.pattern, np.arange(visits))))
        return np.asarray((members @ self.posterior(model)).T @ self.asked)
