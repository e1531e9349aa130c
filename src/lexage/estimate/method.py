"""The choice of model and features, and the one interface that every model offers."""

from dataclasses import dataclass
from typing import Protocol

import polars as pl

from lexage.errors import LexageError, require_at_least, require_one_of
from lexage.exposure.exposure import Exposure
from lexage.files.saved import PathLike
from lexage.lexicon.lexicon import Lexicon
from lexage.progress import Advance, log

PAPER_MODELS = ("forest", "svr", "linear", "lasso-aic", "lasso-bic")
MODELS = ("gp", *PAPER_MODELS)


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

    def __post_init__(self) -> None:
        require_one_of("model", self.model, MODELS)
        require_at_least(0, seed=self.seed)

    @property
    def is_papers(self) -> bool:
        return self.model in PAPER_MODELS

    @property
    def groups(self) -> str:
        return self.features or ("paper" if self.is_papers else "all")

    @property
    def label(self) -> str:
        return self.groups + "+prior" * (self.prior is not None)

    def check(self, exposure: Exposure) -> None:
        """Refuse before the work, not after it."""
        beyond = set(exposure.groups(self.groups)) - set(exposure.groups("paper"))
        if self.is_papers and (beyond or self.prior is not None):
            raise LexageError(
                f"{self.model} takes only the paper's features, and no --prior; use --model gp"
            )

    def estimator(self, exposure: Exposure, rated: pl.Series, others: pl.Series) -> Estimator:
        """For these words, which do not overlap. No rating is seen yet."""
        self.check(exposure)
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
        return ProcessEstimator(exposure, rated, others, groups, prior, self.seed)
