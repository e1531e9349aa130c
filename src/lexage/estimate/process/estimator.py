"""The Gaussian process, from words and ratings to a table of estimates."""

from collections.abc import Collection
from dataclasses import replace

import numpy as np
import polars as pl

from lexage.errors import LexageError
from lexage.estimate.process.kernel import Inputs
from lexage.estimate.process.posterior import posterior
from lexage.exposure.describe import describe
from lexage.exposure.exposure import Exposure
from lexage.lexicon.lexicon import Lexicon
from lexage.parallel import one_blas_thread
from lexage.progress import Advance


class ProcessEstimator:
    def __init__(
        self,
        exposure: Exposure,
        rated: pl.Series,
        others: pl.Series,
        groups: Collection[str],
        prior: Lexicon | None,
        seed: int,
    ) -> None:
        words = pl.concat([rated, others])
        with one_blas_thread():
            described = describe(exposure, words, groups)
        if prior is not None:
            table = pl.DataFrame([*described.table, _prior_column(prior, words)])
            described = replace(described, table=table)
        self.inputs, self.words, self.seed = Inputs.of(described, len(rated)), pl.Enum(words), seed

    def estimate(
        self, rated: pl.DataFrame, targets: pl.Series, workers: int, advance: Advance
    ) -> pl.DataFrame:
        own, wanted = (
            words.cast(self.words).to_physical().to_numpy().astype(np.int64)
            for words in (rated["word"], targets)
        )
        ratings, raters = rated["rating"].to_numpy(), rated["raters"].cast(pl.Float64).to_numpy()
        with one_blas_thread():
            found = posterior(
                self.inputs[own], ratings, raters, self.inputs[wanted], self.seed, workers, advance
            )
        spread = np.zeros(len(self.inputs))
        spread[wanted] = found.spread
        spread[own] = found.rated_spread * found.narrowing()
        low, high = found.intervals.around(found.values, spread[wanted])
        return pl.DataFrame({"word": targets, "value": found.values, "low": low, "high": high})


def _prior_column(prior: Lexicon, words: pl.Series) -> pl.Series:
    """In standard units. A word that the prior lacks is rare, and takes the prior's mean."""
    values, everything = prior.look_up(words)[prior.measure], prior.entries["value"].to_numpy()
    if values.null_count() == len(values):
        raise LexageError("the --prior has none of these words")
    standard: pl.Series = (values - everything.mean()) / (everything.std() or 1)
    return standard.fill_null(0).cast(pl.Float32).alias("prior")
