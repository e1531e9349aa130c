"""The stages of Age of Exposure 1.0: LDA topics, matched to the mature ones."""

from dataclasses import asdict, dataclass
from typing import Any

import numpy as np

from lexage.corpus.curriculum import Stage
from lexage.errors import require_at_least
from lexage.progress import Advance
from lexage.spaces.alignment import Alignment
from lexage.spaces.counts import unit_counts
from lexage.spaces.space import Space, unit_rows

# Raise this when the same settings give other vectors, so that no older stage is reused.
REVISION = 1


@dataclass(frozen=True, kw_only=True)
class LDA:
    """A word's vector is its expected count in each of `dimensions` topics of passages."""

    dimensions: int = 100
    epochs: int = 10
    min_count: int = 5

    def __post_init__(self) -> None:
        require_at_least(2, dimensions=self.dimensions)
        require_at_least(1, epochs=self.epochs, min_count=self.min_count)

    @property
    def settings(self) -> dict[str, Any]:
        return {"name": "lda", "revision": REVISION, **asdict(self)}

    def fit(
        self, stage: Stage, seed: int, advance: Advance = lambda _: None, workers: int = 1
    ) -> Space:
        from sklearn.decomposition import LatentDirichletAllocation

        terms = stage.vocabulary(self.min_count)
        vectors = np.zeros((len(terms), self.dimensions), np.float32)
        if len(terms):
            counts = unit_counts(stage, terms, stage.corpus.passages).astype(float)
            # With this decay and one batch, each call is a step of the batch algorithm.
            model = LatentDirichletAllocation(
                self.dimensions,
                learning_decay=0,
                batch_size=counts.shape[0],
                total_samples=counts.shape[0],
                random_state=seed % 2**32,
            )
            for _ in range(self.epochs):
                model.partial_fit(counts)
                advance(1 / self.epochs)
            vectors[:] = model.components_.T
        return Space(stage.view.terms[terms], vectors)

    @staticmethod
    def align(earlier: Space, mature: Space) -> Alignment:
        """Topics are paired for the least Jensen-Shannon distance, whose mean is the disparity."""
        from scipy.optimize import linear_sum_assignment
        from scipy.spatial.distance import cdist

        cosines = np.zeros(len(mature.words), np.float32)
        if not len(rows := mature.rows(earlier.words).to_numpy()):
            return Alignment(cosines, None)
        counts = np.zeros_like(mature.vectors)
        counts[rows] = earlier.vectors
        distances = cdist(mature.vectors.T, counts.T, "jensenshannon") / np.log(2) ** 0.5
        topics, matches = linear_sum_assignment(np.nan_to_num(distances))
        cosines = np.einsum("ij,ij->i", unit_rows(mature.vectors), unit_rows(counts[:, matches]))
        return Alignment(cosines, float(np.nan_to_num(distances[topics, matches]).mean()))
