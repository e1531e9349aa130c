"""The Grader: a linear model of a text's level, which can be saved and applied to other texts."""

from dataclasses import dataclass
from typing import Any

import numpy as np
import polars as pl
from numpy.typing import NDArray

from lexage.files.saved import PathLike, open_saved, workspace
from lexage.grading.features import OWN, Measured, split_sets
from lexage.grading.levels import Levels
from lexage.lexicon.lexicon import Lexicon
from lexage.reading.rows import with_kept
from lexage.reading.texts import Texts


@dataclass(frozen=True, repr=False)
class Grader:
    """`weights` has `feature` and `weight`. `lexicon` is None for the bundled one."""

    weights: pl.DataFrame
    intercept: float
    levels: Levels
    features: str
    lang: str
    lexicon: Lexicon | None

    def __repr__(self) -> str:
        return f"Grader({', '.join(self.levels.names) or 'continuous'}; features: {self.features})"

    @classmethod
    def load(cls, folder: "PathLike | Grader") -> "Grader":
        if isinstance(folder, Grader):
            return folder
        saved = open_saved(folder, "grader")
        settings, lexicon = dict(saved.settings), None
        if (of_lexicon := settings.pop("lexicon")) is not None:
            lexicon = Lexicon(
                pl.read_parquet(saved.file("entries.parquet"), glob=False), of_lexicon, {}
            )
        weights = pl.read_parquet(saved.file("weights.parquet"), glob=False)
        return cls(weights, levels=Levels(**settings.pop("levels")), lexicon=lexicon, **settings)

    def save(self, folder: PathLike) -> None:
        """A user's own lexicon is saved with it."""
        with workspace(folder, "grader") as work:
            self.weights.write_parquet(work.draft / "weights.parquet")
            if self.lexicon:
                self.lexicon.entries.write_parquet(work.draft / "entries.parquet")
            settings = {name: getattr(self, name) for name in ("intercept", "features", "lang")}
            settings |= {
                "levels": vars(self.levels),
                "lexicon": self.lexicon and self.lexicon.settings,
            }
            work.publish(settings, {})

    def apply(self, texts: Any, *, workers: int | None = None, **reading: Any) -> pl.DataFrame:
        """A row per text: `id`, `level`, the `estimate` before rounding, and `status`."""
        measured = Measured.of(Texts.of(texts, self.lang, **reading), self.lexicon, workers)
        scores = measured.scores
        estimates = np.full(scores.height, np.nan)
        if (is_scored := scores["mean_age"].is_not_null().to_numpy()).any():
            features = measured.features(self.features, Lexicon.load(self.lexicon, self.lang))
            values = features.select(self.weights["feature"].to_list()).to_numpy()[is_scored]
            estimates[is_scored] = values @ self.weights["weight"].to_numpy() + self.intercept
        table = scores.select(
            "id",
            level=self.levels.rounded(estimates),
            estimate=pl.Series(estimates, nan_to_null=True).round(3),
            status="status",
        )
        return with_kept(table, measured.rows)


def regression(
    values: NDArray[np.float64], levels: NDArray[np.float64], features: str
) -> tuple[NDArray[np.float64], float]:
    """Weights and intercept: least squares as in the paper, or ridge with our own features."""
    from sklearn.linear_model import LinearRegression, RidgeCV

    centre, spread = values.mean(axis=0), values.std(axis=0)
    spread[spread < 1e-9] = np.inf
    model = (
        RidgeCV(np.logspace(-2, 3, 16))
        if OWN in split_sets(features)
        else LinearRegression(tol=1e-8)
    )
    weights = model.fit((values - centre) / spread, levels).coef_ / spread
    return weights, float(model.intercept_ - centre @ weights)
