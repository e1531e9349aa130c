"""Estimates and intervals from a Gaussian process."""

from dataclasses import dataclass
from functools import partial

import numpy as np

from lexage.estimate.intervals import ENOUGH_ERRORS, Intervals, fit_hardness
from lexage.estimate.process.kernel import Floats, Inputs, Kernel, Matrix, inverse_root
from lexage.estimate.process.learning import learn
from lexage.estimate.process.solver import Covariance, solve, tiles
from lexage.parallel import side_by_side
from lexage.progress import Advance

LANDMARKS = 768  # no more than a tile
INNER_FOLDS = 10
TELLING_SPREAD = 0.25
# The covariance of this many words takes 3.5 GB. More are shared out among several processes.
MOST_WORDS = 42_000


@dataclass(frozen=True)
class Posterior:
    """For each target. `spread` is in proportion to its likely error; `intervals` scale it."""

    values: Floats
    spread: Floats
    rated_spread: Floats  # the same for each rated word, had it not been rated
    intervals: Intervals
    noise: Floats  # the variance of each rating, as the raters' part of the error
    panel_noise: float  # the same for a usual panel
    error: float  # the mean squared error on held-out words

    def narrowing(self) -> Floats:
        """For each rated word, how much its own rating narrows its interval.

        Raters' noise can be told from a word's own oddity only if panels differ in size.
        """
        if self.noise.std() < TELLING_SPREAD * self.panel_noise:
            return np.ones(len(self.noise))
        unknown = max(self.error - self.noise.mean(), 0.1 * self.error)
        left = unknown * self.noise / (unknown + self.noise)
        return np.asarray(np.sqrt((left + self.panel_noise) / (unknown + self.noise.mean())))


def posterior(
    rated: Inputs,
    ratings: Floats,
    raters: Floats,
    targets: Inputs,
    seed: int,
    workers: int,
    advance: Advance,
) -> Posterior:
    """The amounts passed to `advance` add up to 1. `raters` is NaN where it is unknown."""
    rng = np.random.default_rng(seed)
    usual = np.nanmedian(raters) if np.isfinite(raters).any() else 1.0
    scarcity = np.nan_to_num(usual / raters, nan=1.0)
    line = np.linalg.lstsq(rated.trend.astype(float), ratings)[0]
    trend, target_trend = rated.trend @ line, targets.trend @ line
    unit = (ratings - trend).std() or 1.0
    standard = (ratings - trend) / unit
    kernel = learn(rated, standard, scarcity, rng)
    noise, panel_noise = kernel.noise(scarcity), float(kernel.noise(np.ones(1))[0])

    order = rng.permutation(len(rated))
    shares = np.array_split(order, -(-len(order) // MOST_WORDS))
    sample = shares[0][:LANDMARKS]
    landmarks = _Landmarks(kernel, rated[sample], noise[sample])
    target_blocks = [targets[place] for place in tiles(len(targets))]
    # Building and solving the covariance costs about as much as estimating as many words.
    work = len(shares) * (len(shares[0]) + len(targets))
    values, target_unknown = np.zeros((2, len(targets)))
    held_out, unknown = np.full(len(rated), np.nan), np.zeros(len(rated))
    for rows in shares:
        covariance = Covariance(kernel, rated[rows], workers)
        factor = np.concatenate(list(side_by_side(landmarks.factor, covariance.blocks, workers)))
        unknown[rows] = landmarks.unknown(factor)
        # One solve gives the weights, and held-out estimates for as many inner folds as needed.
        fold = np.arange(len(rows)) % INNER_FOLDS
        folds = np.arange(min(INNER_FOLDS, -(-ENOUGH_ERRORS * INNER_FOLDS // len(order))))
        used = fold[:, None] != np.append(folds, -1)
        weights = solve(covariance, noise[rows], standard[rows], used, factor, unknown[rows])
        left_out, column = np.nonzero(~used)
        held_out[rows[left_out]] = (covariance @ weights)[left_out, column]
        leading = landmarks if rows is shares[0] else None
        estimate = partial(_estimates, kernel, covariance.blocks, weights[:, -1], leading)
        del covariance
        advance(len(rows) / work)
        parts = side_by_side(estimate, target_blocks, workers)
        for place, (part, unknown_part) in zip(tiles(len(targets)), parts, strict=True):
            values[place] += part / len(shares)
            target_unknown[place] += unknown_part
            advance(len(part) / work)

    unknown[sample] = landmarks.own_unknown
    held_out = trend + unit * held_out
    values, spread = target_trend + unit * values, np.sqrt(unknown + panel_noise)
    signs = _signs(rated, np.where(np.isnan(held_out), ratings, held_out))
    hardness = fit_hardness(signs, (ratings - held_out) / spread)
    spread *= hardness(signs)
    return Posterior(
        values,
        np.sqrt(target_unknown + panel_noise) * hardness(_signs(targets, values)),
        spread,
        Intervals.calibrate(held_out, ratings, spread),
        noise * unit**2,
        panel_noise * unit**2,
        float(np.nanmean(np.square(held_out - ratings))),
    )


def _signs(words: Inputs, estimates: Floats) -> Floats:
    """What tells how far off an estimate may be: rare words and late words are harder."""
    columns = [i for i, name in enumerate(words.columns) if name in ("zipf", "uses")]
    return np.column_stack([estimates, words.table[:, columns]])


def _estimates(
    kernel: Kernel,
    blocks: list[Inputs],
    weights: Floats,
    leading: _Landmarks | None,
    targets: Inputs,
) -> tuple[Floats, Floats]:
    """With each target's unknown variance, if the blocks begin with the `leading` landmarks."""
    total, unknown = np.zeros((2, len(targets)))
    for place, block in zip(tiles(len(weights)), blocks, strict=True):
        between = kernel.between(targets, block)
        total += between @ weights[place].astype(np.float32)
        if leading and block is blocks[0]:
            unknown = leading.unknown(between[:, : len(leading.root)] @ leading.root.T)
    return total, unknown


class _Landmarks:
    """A small process on a sample of the rated words. It says how unusual any word is."""

    def __init__(self, kernel: Kernel, inputs: Inputs, noise: Floats) -> None:
        self.kernel, self.inputs = kernel, inputs
        covariance = kernel.between(inputs, inputs)
        np.fill_diagonal(covariance, kernel.variance + noise)
        self.root = inverse_root(covariance)
        # Each landmark's variance, had it been left out.
        self.own_unknown = (1 / np.square(self.root).sum(axis=0) - noise).clip(0)

    def factor(self, words: Inputs) -> Matrix:
        return np.asarray(self.kernel.between(words, self.inputs) @ self.root.T)

    def unknown(self, factor: Matrix) -> Floats:
        return np.asarray((self.kernel.variance - np.square(factor).sum(axis=1)).clip(0), float)
