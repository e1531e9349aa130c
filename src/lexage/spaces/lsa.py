"""Latent semantic analysis, and Word Maturity's view of it."""

from dataclasses import asdict, dataclass
from typing import Any, ClassVar

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array

from lexage.corpus.corpus import Corpus
from lexage.corpus.curriculum import Stage
from lexage.errors import require_at_least
from lexage.progress import Advance
from lexage.spaces.counts import unit_counts
from lexage.spaces.lanes import Floats
from lexage.spaces.space import Space
from lexage.spaces.svd import scaled_columns

# Raise this when the same settings give other vectors, so that no older stage is reused.
REVISION = 1
PARAGRAPHS_AT_ONCE = 100_000


@dataclass(frozen=True, kw_only=True)
class LSA:
    """A word's vector is its row of U S, from the log-entropy weighted word-by-paragraph counts.

    With `paragraph_tokens`, shorter paragraphs are joined to those after them in their document.
    """

    name: ClassVar[str] = "lsa"
    dimensions: int = 400
    min_count: int = 2
    paragraph_tokens: int = 0

    def __post_init__(self) -> None:
        require_at_least(2, dimensions=self.dimensions)
        require_at_least(1, min_count=self.min_count)
        require_at_least(0, paragraph_tokens=self.paragraph_tokens)

    @property
    def settings(self) -> dict[str, Any]:
        return {"name": self.name, "revision": REVISION, **asdict(self)}

    def fit(
        self, stage: Stage, seed: int, advance: Advance = lambda _: None, workers: int = 1
    ) -> Space:
        """It has fewer dimensions than asked if the counts have no more."""
        terms = stage.vocabulary(self.min_count)
        if not len(terms):
            return Space(stage.view.terms[terms], np.zeros((0, self.dimensions), np.float32))
        matrix = unit_counts(stage, terms, _joined(stage.corpus, self.paragraph_tokens))
        weights = entropy_weights(matrix)
        matrix.data = np.log1p(matrix.data) * weights.astype(np.float32)[matrix.indices]
        vectors = self._vectors(matrix, scaled_columns(matrix, self.dimensions, seed, advance))
        return Space(stage.view.terms[terms], vectors, weights=weights)

    def _vectors(self, matrix: csr_array, words: Floats) -> Floats:
        return words


@dataclass(frozen=True, kw_only=True)
class WordMaturity(LSA):
    """A word's vector is the mean of the LSA vectors of the paragraphs that hold it."""

    name: ClassVar[str] = "maturity"
    dimensions: int = 300

    def _vectors(self, matrix: csr_array, words: Floats) -> Floats:
        axes, sums = words / np.linalg.norm(words, axis=0), np.zeros_like(words)
        for start in range(0, matrix.shape[0], PARAGRAPHS_AT_ONCE):
            paragraphs = matrix[start : start + PARAGRAPHS_AT_ONCE]
            holds = paragraphs.copy()
            holds.data[:] = 1
            sums += holds.T @ (paragraphs @ axes)
        sums /= np.bincount(matrix.indices)[:, None]
        return sums


def entropy_weights(counts: csr_array) -> NDArray[np.float64]:
    """1 for a word in one paragraph, down to 0 for a word spread evenly over them all."""
    is_repeat = counts.data > 1
    words, repeats = counts.indices[is_repeat], counts.data[is_repeat].astype(float)
    totals = np.bincount(counts.indices) + np.bincount(words, repeats - 1, counts.shape[1])
    spread = np.bincount(words, repeats * np.log(repeats), counts.shape[1])
    entropy = np.log(totals) - spread / totals
    return np.asarray(1 - entropy / np.log(max(counts.shape[0], 2))).round(12).clip(0)


def _joined(corpus: Corpus, tokens: int) -> NDArray[np.int64]:
    """The first sentence of each run of paragraphs that reaches this length or ends a document."""
    if not tokens:
        return corpus.paragraphs
    starts = corpus.sentences[corpus.paragraphs]
    document_ends = corpus.documents[
        np.searchsorted(corpus.documents, corpus.paragraphs[:-1], "right")
    ]
    ends = np.minimum(starts[:-1] + tokens, corpus.sentences[document_ends])
    following, kept = np.searchsorted(starts, ends).tolist(), [0]
    while kept[-1] < len(following):
        kept.append(following[kept[-1]])
    return corpus.paragraphs[kept]
