"""The paper's two baselines, Word Maturity and Age of Exposure 1.0 (its Tables 5 and 6)."""

from dataclasses import replace
from typing import Any

import numpy as np
import polars as pl

from lexage.corpus.sources import Sources
from lexage.errors import LexageError, require_at_least
from lexage.estimate.evaluate import accuracy, held_out_estimates, tested_by
from lexage.estimate.method import Method
from lexage.estimate.rated import FEWEST_RATED, has_trajectory
from lexage.estimate.regression import RegressionEstimator
from lexage.exposure.exposure import HAS_TRAJECTORY, Exposure
from lexage.exposure.variants import variants_of
from lexage.files.saved import PathLike
from lexage.parallel import worker_count
from lexage.progress import progress
from lexage.ratings.ratings import RatingsLike

THRESHOLD, FIT_THRESHOLD = 0.3, 0.4
LDA_WORDS = 10_000_000


def indices(exposure: PathLike | Exposure | None = None) -> pl.DataFrame:
    """Age of Exposure 1.0's five indices, from each word's cosines by stage.

    As in its authors' ReaderBench, a path starts at 0, and is padded to find its inflection.
    """
    exposure = Exposure.load(exposure)
    rows, last = exposure.features.filter(HAS_TRAJECTORY), exposure.stages.height
    cosines = (f"cosine_{stage}" for stage in range(1, last))
    paths = rows.select(pl.lit(0.0), *cosines, mature=1.0).to_numpy().T
    stages, polynomial = np.arange(last + 1), np.polynomial.polynomial
    slope = stages @ paths * last / (stages @ stages)
    is_fit_above = polynomial.polyval(stages, polynomial.polyfit(stages, paths, 3)) >= FIT_THRESHOLD
    is_fit_above[:, -1] = True
    padded = np.pad(paths, ((last - 1, last - 1), (0, 0)), "edge")
    cubic = polynomial.polyfit(np.arange(1 - last, 2 * last), padded, 3)
    return rows.select(
        "word",
        "inverse_average",
        inverse_slope=1 / np.where(slope > 0, slope, np.nan),
        above_threshold=(paths >= THRESHOLD).argmax(axis=0),
        fit_above_threshold=is_fit_above.argmax(axis=1),
        inflection=-cubic[2] / (3 * cubic[3]),
    ).fill_nan(None)


def baselines(
    ratings: RatingsLike,
    *,
    exposure: PathLike | Exposure,
    corpus: Sources | None = None,
    keep: PathLike | None = None,
    sample: int = LDA_WORDS,
    folds: int = 10,
    lang: str | None = None,
    seed: int = 0,
    workers: int | None = None,
    **selection: Any,
) -> pl.DataFrame:
    """The Exposure beside LSA and LDA stages of its corpus, on the same words and folds.

    LDA reads a `sample` of that many words. Word Maturity is one number, which nothing is fitted
    to, so its `r2` is a squared correlation. `corpus` and `keep` are as for `compare`.
    """
    require_at_least(1, sample=sample)
    exposure, workers = Exposure.load(exposure, lang), worker_count(workers)
    rated = tested_by([Method("forest", seed=seed)], ratings, exposure, folds=folds, **selection)
    with variants_of(exposure, corpus, keep, workers) as variants:
        maturity, topics = variants.with_model("maturity"), variants.with_model("lda", sample)
    rated = replace(rated, rows=rated.rows.filter(has_trajectory(topics)))
    if rated.rows.height < FEWEST_RATED:
        raise LexageError("too few rated words are common in LDA's sample; raise --sample")
    rows = rated.in_folds(folds, seed)

    def tested(method: str, model: str, source: Exposure, columns: list[str]) -> dict[str, Any]:
        estimator = RegressionEstimator(model, source, columns, seed)
        with progress(f"cross-validating {model}", folds) as advance:
            figures = accuracy(held_out_estimates(rated, rows, estimator, advance, workers))
        named = {"method": method, "model": model, "corpus_words": source.corpus_words}
        return named | {name: figures[name] for name in ("n", "r2", "mae", "nmae")}

    five = indices(topics)
    topics = replace(topics, features=five.join(topics.features["word", "cosine_1"], "word"))
    paired = rows.join(maturity.features, "word")
    squared = {
        "method": "Word Maturity",
        "model": "squared correlation",
        "corpus_words": maturity.corpus_words,
        "n": paired.height,
        "r2": paired.select(pl.corr("rating", "inverse_average")).item() ** 2,
    }
    table = [tested("AoE 2.0", "forest", exposure, exposure.columns()), squared]
    table += [tested("AoE 1.0", m, topics, five.columns[1:]) for m in ("svr", "forest", "linear")]
    return pl.DataFrame(table).fill_nan(None)
