"""Rebuild src/lexage/data/transfer.npz: the models that give ages in a language with no ratings.

    python recipes/language_transfer.py DATA

One is fitted to all the bundled languages, and one to each set of four. Each comes with an
encoder's links and without. Its intervals come from leaving out one more language at a time.
"""

import sys
from collections.abc import Iterator
from contextlib import contextmanager, nullcontext
from dataclasses import asdict, astuple
from pathlib import Path
from unittest.mock import patch

import numpy as np
from language_lists import LISTS, pooled_ratings

from lexage import Exposure
from lexage.data import FOLDER
from lexage.estimate.intervals import Intervals
from lexage.estimate.transfer import GROUPS, Basis, shared_features
from lexage.exposure.describe import describe

WAVES, WIDTH, PENALTY = 400, 0.14, 20
# A long list counts as the square root of its length, against one of this many words.
USUAL_LIST = 3000
ERRORS_PER_LANGUAGE = 1500

Examples = dict[str, tuple[np.ndarray, np.ndarray]]


@contextmanager
def without_encoder() -> Iterator[None]:
    """Describe a bundled language as if it were any other."""
    with patch("lexage.exposure.links.has_bundled", lambda name: name.startswith("translations/")):
        yield


def ridge(examples: Examples, without: set[str]) -> np.ndarray:
    """Each list has an intercept of its own, since raters differ. Their mean is kept."""
    kept = [
        (x, y, (USUAL_LIST / len(y)) ** 0.5)
        for lang, (x, y) in examples.items()
        if lang not in without
    ]
    centred = [(x - x.mean(axis=0), y, weight) for x, y, weight in kept]
    squares = sum(weight * x.T @ x for x, _, weight in centred)
    products = sum(weight * x.T @ y for x, y, weight in centred)
    weights = np.linalg.solve(squares + PENALTY * np.eye(len(squares)), products)
    weights[0] = np.mean([(y - x @ weights).mean() for x, y, _ in kept])
    return weights


def errors(examples: Examples, without: set[str], rng: np.random.Generator) -> Intervals:
    estimates, ratings = [], []
    for lang in sorted(examples.keys() - without):
        x, y = examples[lang]
        rows = rng.choice(len(y), ERRORS_PER_LANGUAGE)
        estimates.append(x[rows] @ ridge(examples, without | {lang}))
        ratings.append(y[rows])
    return Intervals.calibrate(np.concatenate(estimates), np.concatenate(ratings))


def models(data: Path) -> dict[str, np.ndarray]:
    rng, described = np.random.default_rng(0), {}
    for lang in LISTS:
        rated = pooled_ratings(data, lang).table
        about = describe(Exposure.load(lang=lang), rated["word"], GROUPS)
        described[lang] = shared_features(about, lang), about.vectors["english"], rated["rating"]
    every = np.vstack([features for features, _, _ in described.values()])
    # A feature that never varies, such as the encoder's where there is none, is left at 0.
    scale = np.where(every.std(axis=0) > 1e-6, every.std(axis=0), np.inf)
    directions = rng.normal(0, WIDTH, (every.shape[1], WAVES)).astype(np.float32)
    phases = rng.uniform(0, 2 * np.pi, WAVES).astype(np.float32)
    basis = Basis(every.mean(axis=0), scale, directions, phases)
    examples = {
        lang: (basis.expand(features, vectors).astype(float), ratings.to_numpy())
        for lang, (features, vectors, ratings) in described.items()
    }
    arrays = asdict(basis)
    for left_out in ("all", *LISTS):
        arrays[f"{left_out}_weights"] = ridge(examples, {left_out}).astype(np.float32)
        arrays[f"{left_out}_errors"] = np.array(astuple(errors(examples, {left_out}, rng)))
    return arrays


def main(data: str) -> None:
    arrays = {}
    for kind, context in {"encoder": nullcontext, "plain": without_encoder}.items():
        with context():
            arrays |= {f"{kind}_{name}": array for name, array in models(Path(data)).items()}
    np.savez_compressed(FOLDER / "transfer.npz", allow_pickle=False, **arrays)


if __name__ == "__main__":
    main(*sys.argv[1:])
