"""The Gaussian process, from words and ratings to a table of estimates."""

from collections.abc import Collection
from dataclasses import replace

import numpy as np
import polars as pl
from numpy.typing import NDArray

from lexage.errors import LexageError
from lexage.estimate.covariates import is_count
from lexage.estimate.process.kernel import Inputs
from lexage.estimate.process.posterior import posterior
from lexage.estimate.transfer import GROUPS, beyond_the_rated, transferred
from lexage.exposure.describe import describe
from lexage.exposure.exposure import Exposure
from lexage.lexicon.lexicon import Lexicon
from lexage.parallel import one_blas_thread
from lexage.progress import Advance

YEARS_PER_UNIT = 2.5  # about the SD of ages


class ProcessEstimator:
    def __init__(
        self,
        exposure: Exposure,
        rated: pl.Series,
        others: pl.Series,
        groups: Collection[str],
        prior: Lexicon | None,
        covariates: pl.DataFrame | None,
        seed: int,
        per_year: float | None = None,
    ) -> None:
        """`per_year` is given if the ratings are ages."""
        self.per_year, self.foreign = per_year, None
        words = pl.concat([rated, others])
        with one_blas_thread():
            described = describe(exposure, words, groups)
            columns = list(described.table)
            if set(GROUPS) <= set(groups):
                self.foreign = transferred(exposure, described)
                years = pl.Series("transfer", self.foreign.ages[:, 0], pl.Float32)
                columns.append(years / YEARS_PER_UNIT)
        if prior is not None:
            columns.append(_prior_column(prior, words))
        if covariates is not None:
            columns += _covariate_columns(covariates, words)
        described = replace(described, table=pl.DataFrame(columns))
        self.inputs, self.words, self.seed = Inputs.of(described, len(rated)), pl.Enum(words), seed

    def estimate(
        self, rated: pl.DataFrame, targets: pl.Series, workers: int, advance: Advance
    ) -> pl.DataFrame:
        own, wanted = self._rows(rated["word"]), self._rows(targets)
        ratings, raters = rated["rating"].to_numpy(), rated["raters"].cast(pl.Float64).to_numpy()
        with one_blas_thread():
            found = posterior(
                self.inputs[own], ratings, raters, self.inputs[wanted], self.seed, workers, advance
            )
        spread = np.zeros(len(self.inputs))
        spread[wanted] = found.spread
        spread[own] = found.rated_spread * found.narrowing()
        table = np.column_stack(
            [found.values, *found.intervals.around(found.values, spread[wanted])]
        )
        if self.foreign is not None and (unit := self.per_year):
            new = ~np.isin(wanted, own)
            foreign = (self.foreign[wanted[new]], self.foreign[own])
            table[new] = unit * beyond_the_rated(table[new] / unit, *foreign, ratings / unit)
        value, low, high = table.T
        return pl.DataFrame({"word": targets, "value": value, "low": low, "high": high})

    def _rows(self, words: pl.Series) -> NDArray[np.int64]:
        return words.cast(self.words).to_physical().to_numpy().astype(np.int64)


def _covariate_columns(covariates: pl.DataFrame, words: pl.Series) -> list[pl.Series]:
    """In standard units, with whether a word has each. A gap in counts is under the lowest."""
    values = pl.exclude("word")
    standard = covariates.with_columns(((values - values.mean()) / values.std()).fill_nan(0))
    table = words.to_frame("word").join(standard, "word", "left", maintain_order="left")
    columns = []
    for number, column in enumerate(table.drop("word")):
        gap = standard[column.name].min() if is_count(column.name) else 0
        columns.append(column.fill_null(gap).alias(f"covariate_{number}"))
        columns.append(column.is_null().alias(f"covariate_{number}_gap"))
    return [column.cast(pl.Float32) for column in columns]


def _prior_column(prior: Lexicon, words: pl.Series) -> pl.Series:
    """In standard units. A word that the prior lacks is rare, and takes the prior's mean."""
    values, everything = prior.look_up(words)[prior.measure], prior.entries["value"].to_numpy()
    if values.null_count() == len(values):
        raise LexageError("the --prior has none of these words")
    standard: pl.Series = (values - everything.mean()) / (everything.std() or 1)
    return standard.fill_null(0).cast(pl.Float32).alias("prior")
