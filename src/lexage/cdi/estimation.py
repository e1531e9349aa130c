"""Finding the likeliest `Abilities`, and how far they could be off."""

from collections.abc import Callable
from dataclasses import replace
from itertools import combinations

import numpy as np
import scipy

from lexage.cdi.abilities import Abilities, AnswerLikelihood, ShareLikelihood
from lexage.cdi.checklists import ByAge, Checklists, Floats, by_age

Likelihood = AnswerLikelihood | ShareLikelihood

LEVELS = 400
# Weak priors: log-normal for spread and noise, normal for difficulties.
USUAL_SPREAD, USUAL_NOISE, LOG_SD = 0.25, 0.1, 1.0  # noise as a share of the mean age
DIFFICULTY_SD = 0.6  # as a share of the mean age
MOST_ROUNDS, STEP = 20, 1e-3
ENOUGH_GAIN = 0.01  # in log likelihood


def estimate_abilities(data: Checklists | ByAge) -> tuple[Abilities, Floats]:
    """The posterior mode, and the covariance of the directions of `Abilities.moved`."""
    table = by_age(data)
    age = float(np.average(table.ages, weights=table.asked.sum(1)))
    yes = table.yes.sum(0)
    shares = (yes + 0.5) / (table.asked.sum(0) + 1)
    levels = np.linspace(-0.2, 2.6, LEVELS) * table.ages.max()
    difficulties = age * (1 - USUAL_SPREAD * scipy.special.ndtri(shares))
    model = Abilities(levels, difficulties, USUAL_SPREAD, USUAL_NOISE * age)
    if isinstance(data, ByAge):
        return _fitted(model, ShareLikelihood(table), yes, age)
    # Where thresholds are sharp, answers give the words' order, and only shares move them apart.
    model, _ = _fitted(model, ShareLikelihood(table), yes, age)
    return _fitted(model, AnswerLikelihood(data.ages, data.answers, data.children), yes, age)


def _fitted(
    model: Abilities, likelihood: Likelihood, yes: Floats, age: float
) -> tuple[Abilities, Floats]:
    """Rounds alternate Newton steps for each word with one for all, where EM would crawl.

    The covariance is a sandwich over clusters, so it allows for children's repeated visits.
    """

    def logs(model: Abilities) -> Floats:
        """Each unit's log likelihood, and last the log prior."""
        ratios = np.log([model.spread / USUAL_SPREAD, model.extra_noise / (USUAL_NOISE * age)])
        prior = -0.5 * np.square(ratios / LOG_SD).sum()
        return np.append(likelihood.logs(model), prior)

    before = -np.inf
    for _ in range(MOST_ROUNDS):
        model = _with_difficulties(model, likelihood.asked_at_levels(model), yes, age)
        slopes, curvature = _derivatives(logs, model)
        model, now = _climbed(logs, model, np.linalg.solve(curvature, slopes.sum(0)))
        if abs(now - before) < ENOUGH_GAIN:
            break
        before = now

    by_cluster = np.zeros((likelihood.clusters.max() + 1, slopes.shape[1]))
    np.add.at(by_cluster, likelihood.clusters, slopes[:-1])
    # Each direction that was fitted takes a little of the clusters' own variation.
    filling = by_cluster.T @ by_cluster * len(by_cluster) / max(len(by_cluster) - 4, 1)
    filling += np.diag([0, 0, LOG_SD**-2, LOG_SD**-2])
    bread = np.linalg.inv(curvature)
    covariance = bread @ filling @ bread
    # Proportions may say nothing of the noise, and then its prior is the limit.
    shrink = np.minimum(1, LOG_SD / np.sqrt(np.diag(covariance)))
    return model, covariance * np.outer(shrink, shrink)


def _with_difficulties(model: Abilities, asked: Floats, yes: Floats, age: float) -> Abilities:
    """Move each word until the children asked about it would say yes as often as they did."""
    precision = (DIFFICULTY_SD * age) ** -2
    for _ in range(3):
        chances = model.chances()
        slope = ((asked * chances).sum(0) - yes) / model.noise
        slope -= (model.difficulties - age) * precision
        curvature = (asked * chances * (1 - chances)).sum(0) / model.noise**2 + precision
        step = np.clip(slope / curvature, -2 * model.noise, 2 * model.noise)
        model = replace(model, difficulties=model.difficulties + step)
    return model


def _derivatives(logs: Callable[[Abilities], Floats], model: Abilities) -> tuple[Floats, Floats]:
    """Each unit's slopes, and the downward curvature of their sum, made positive."""
    steps = np.eye(4) * STEP
    here = logs(model).sum()
    ahead, behind = (np.array([logs(model.moved(s * step)) for step in steps]) for s in (1, -1))
    rises = ahead.sum(1) - here
    second = np.diag(rises + behind.sum(1) - here)
    for i, j in combinations(range(4), 2):
        both = logs(model.moved(steps[i] + steps[j])).sum() - here
        second[i, j] = second[j, i] = both - rises[i] - rises[j]
    values, vectors = np.linalg.eigh(-second / STEP**2)
    return (ahead - behind).T / (2 * STEP), vectors * np.abs(values).clip(0.1) @ vectors.T


def _climbed(
    logs: Callable[[Abilities], Floats], model: Abilities, step: Floats
) -> tuple[Abilities, float]:
    here = float(logs(model).sum())
    step = step / max(1, 2 * np.abs(step).max())
    for halvings in range(8):
        moved = model.moved(step / 2**halvings)
        if (there := float(logs(moved).sum())) > here:
            return moved, there
    return model, here
