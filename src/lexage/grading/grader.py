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
    """`weights` has `feature`, `weight`, `low` and `high`."""

    weights: pl.DataFrame
    intercept: float
    levels: Levels
    features: str
    lang: str
    lexicon: Lexicon | None  # None for the bundled one

    def __repr__(self) -> str:
        return f"Grader({', '.join(self.levels.names) or 'continuous'}; features: {self.features})"

    @classmethod
    def load(cls, folder: PathLike | Grader) -> Grader:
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
            estimates[is_scored] = predict(features.filter(is_scored), self.weights, self.intercept)
        table = scores.select(
            "id",
            level=self.levels.rounded(estimates),
            estimate=pl.Series(estimates, nan_to_null=True).round(3),
            status="status",
        )
        return with_kept(table, measured.rows)


def regression(
    table: pl.DataFrame, levels: NDArray[np.float64], sets: str
) -> tuple[pl.DataFrame, float]:
    """Weights and intercept: least squares as in the paper, or ridge with our own features.

    Ours are also held within the range that was seen, since one odd text can be far outside it.
    """
    from sklearn.linear_model import LinearRegression, RidgeCV

    values, is_own = table.to_numpy(), OWN in split_sets(sets)
    centre, spread = values.mean(axis=0), values.std(axis=0)
    spread[spread < 1e-9] = np.inf
    model = RidgeCV(np.logspace(-2, 3, 16)) if is_own else LinearRegression(tol=1e-8)
    weights = model.fit((values - centre) / spread, levels).coef_ / spread
    low, high = (values.min(axis=0), values.max(axis=0)) if is_own else (-np.inf, np.inf)
    columns = {"feature": table.columns, "weight": weights, "low": low, "high": high}
    return pl.DataFrame(columns), float(model.intercept_ - centre @ weights)


def predict(table: pl.DataFrame, weights: pl.DataFrame, intercept: float) -> NDArray[np.float64]:
    weight, low, high = weights.select("weight", "low", "high").to_numpy().T
    values = table.select(weights["feature"].to_list()).to_numpy()
    return np.asarray(values.clip(low, high) @ weight + intercept)
