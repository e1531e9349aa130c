"""Logistic regressions that share their predictors, all fitted at once."""

import numpy as np

from lexage.cdi.checklists import Floats

MOST_STEPS, TOLERANCE = 30, 1e-7
RIDGE = 1e-9  # keeps a word that nobody says solvable


def expit(logits: Floats) -> Floats:
    return 0.5 + 0.5 * np.tanh(logits / 2)


def logit(p: Floats | float) -> Floats:
    return np.asarray(np.log(p) - np.log1p(-p))


def fit_logistic(design: Floats, yes: Floats, asked: Floats) -> tuple[Floats, Floats]:
    """Coefficients (curves by predictors) and their covariances, by iterated least squares.

    `design` is rows by predictors. `yes` and `asked` are curves by rows.
    """
    size = design.shape[1]
    products = (design[:, :, None] * design[:, None, :]).reshape(len(design), -1)
    coefficients, information = np.zeros((len(yes), size)), np.zeros((len(yes), size, size))
    moving = np.arange(len(yes))
    logits = logit((yes + 0.5) / (asked + 1))
    for _ in range(MOST_STEPS):
        p = expit(logits)
        weights = asked * p * (1 - p)
        information[moving] = (weights @ products).reshape(-1, size, size) + RIDGE * np.eye(size)
        targets = (weights * logits + yes - asked * p) @ design
        solved = np.linalg.solve(information[moving], targets[..., None])[..., 0]
        is_moving = np.abs(solved - coefficients[moving]).max(1) > TOLERANCE
        coefficients[moving] = solved
        if not is_moving.any():
            break
        moving, yes, asked = moving[is_moving], yes[is_moving], asked[is_moving]
        logits = (solved[is_moving] @ design.T).clip(-30, 30)
    return coefficients, np.linalg.inv(information)


def deviance(yes: Floats, asked: Floats, p: Floats) -> float:
    def part(seen: Floats, expected: Floats) -> Floats:
        return np.asarray(seen * np.log(np.where(seen > 0, seen, 1) / expected.clip(1e-300)))

    return float(2 * (part(yes, asked * p) + part(asked - yes, asked * (1 - p))).sum())
