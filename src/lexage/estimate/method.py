"""The choice of model and features, and the one interface that every model offers."""

from dataclasses import dataclass
from typing import Protocol

import polars as pl

from lexage.errors import LexageError, require_at_least, require_one_of
from lexage.estimate.covariates import ZIPF, read_covariates
from lexage.estimate.rated import Rated
from lexage.estimate.russo import LENGTH, RussoEstimator, with_length
from lexage.estimate.transfer import TransferEstimator
from lexage.exposure.exposure import Exposure
from lexage.files.saved import PathLike
from lexage.lexicon.lexicon import Lexicon
from lexage.progress import Advance, log
from lexage.ratings.units import PER_YEAR

PAPER_MODELS = ("forest", "svr", "linear", "lasso-aic", "lasso-bic")
MODELS = ("gp", *PAPER_MODELS)
# These have features of their own.
FIXED_MODELS = ("russo", "transfer")
WITH_COVARIATES = ("gp", "russo")


class Estimator(Protocol):
    """A model with the features of a fixed set of words."""

    def estimate(
        self, rated: pl.DataFrame, targets: pl.Series, workers: int, advance: Advance
    ) -> pl.DataFrame:
        """`word`, `value`, `low` and `high`, learned from `word`, `rating` and `raters` alone.

        A target that the model cannot judge has no row. `advance` is given a total of 1.
        """


@dataclass(frozen=True)
class Method:
    """`features` defaults to all for `gp`, and to the paper's for the paper's models."""

    model: str = "gp"
    features: str | None = None
    prior: PathLike | Lexicon | None = None
    seed: int = 0
    covariates: pl.DataFrame | None = None

    def __post_init__(self) -> None:
        require_one_of("model", self.model, (*MODELS, *FIXED_MODELS))
        require_at_least(0, seed=self.seed)

    @property
    def is_papers(self) -> bool:
        return self.model in PAPER_MODELS

    @property
    def groups(self) -> str:
        return self.features or ("paper" if self.is_papers else "all")

    @property
    def label(self) -> str:
        added = [] if self.covariates is None else self.covariates.columns[1:]
        if self.model == "russo":
            return " + ".join([LENGTH, *(added or [ZIPF])])
        groups = "translations" if self.model == "transfer" else self.groups
        return groups + "+prior" * (self.prior is not None) + "+covariates" * bool(added)

    def table(self, lang: str) -> pl.DataFrame:
        """Russo's covariates, which are wordfreq's Zipf unless others were given."""
        table = read_covariates(ZIPF, None, lang) if self.covariates is None else self.covariates
        assert table is not None
        return table

    def judged(self, exposure: Exposure) -> pl.Series | None:
        """The only words that it can estimate, if it needs covariates."""
        return self.table(exposure.lang).drop_nulls()["word"] if self.model == "russo" else None

    def check(self, exposure: Exposure) -> None:
        """Refuse before the work, not after it."""
        groups = exposure.groups(self.groups)
        if self.is_papers and (set(groups) - set(exposure.groups("paper")) or self.prior):
            raise LexageError(
                f"{self.model} takes only the paper's features, and no --prior; use --model gp"
            )
        if self.model in FIXED_MODELS and (self.features or self.prior):
            raise LexageError(f"{self.model} takes no --features and no --prior; use --model gp")
        if self.covariates is not None and self.model not in WITH_COVARIATES:
            raise LexageError(f"{self.model} takes no covariates; use --model gp or russo")
        if self.model == "transfer" and "translations" not in groups:
            raise LexageError(
                f"nothing can be transferred to language {exposure.lang!r}; give ratings, and "
                "another --model"
            )

    def estimator(self, exposure: Exposure, rated: Rated, others: pl.Series) -> Estimator:
        """For the rated words and these others. No rating is seen yet."""
        self.check(exposure)
        words, unit = rated.rows["word"], rated.ratings.unit
        if self.model == "russo":
            return RussoEstimator(with_length(self.table(exposure.lang)))
        if self.model == "transfer":
            if unit not in PER_YEAR:
                raise LexageError(
                    f"transfer gives ages, and the ratings' unit is {unit!r}; if they are ages, "
                    "give --unit years or --unit months"
                )
            return TransferEstimator(exposure, pl.concat([words, others]), PER_YEAR[unit])
        if self.is_papers:
            from lexage.estimate.regression import RegressionEstimator

            return RegressionEstimator(
                self.model, exposure, exposure.columns(self.groups), self.seed
            )
        from lexage.estimate.process.estimator import ProcessEstimator

        prior = None
        if self.prior is not None:
            prior = Lexicon.load(None if self.prior == "bundled" else self.prior, exposure.lang)
            log.warning(
                "using a prior: any ratings that went into it leak into these estimates, so "
                "accuracy on the same lists is overstated"
            )
        groups = exposure.groups(self.groups)
        about = (prior, self.covariates, self.seed, PER_YEAR.get(unit))
        return ProcessEstimator(exposure, words, others, groups, *about)
