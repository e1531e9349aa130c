"""word2vec with negative sampling (Mikolov et al. 2013), on one thread and so repeatable."""

from dataclasses import asdict, dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from lexage.corpus.curriculum import Stage
from lexage.errors import LexageError, require_at_least
from lexage.progress import Advance
from lexage.spaces import kernel
from lexage.spaces.lanes import aligned_zeros
from lexage.spaces.space import Space

FIRST_RATE, LAST_RATE = 0.025, 0.0001
NEGATIVE_EXPONENT = 0.75
MOST_NEGATIVES = 100  # the kernel is unrolled over them
BATCH_TOKENS = 20_000
# Raise this when the same settings give other vectors, so that no older stage is reused.
REVISION = 1


@dataclass(frozen=True, kw_only=True)
class Word2Vec:
    """The defaults are the paper's. A window stays inside its sentence."""

    dimensions: int = 300
    window: int = 5
    epochs: int = 5
    negatives: int = 5
    subsample: float = 1e-3
    min_count: int = 5
    skip_gram: bool = False

    def __post_init__(self) -> None:
        require_at_least(1, window=self.window, epochs=self.epochs, negatives=self.negatives)
        require_at_least(1, min_count=self.min_count)
        require_at_least(2, dimensions=self.dimensions)
        require_at_least(0, subsample=self.subsample)
        if self.negatives > MOST_NEGATIVES:
            raise LexageError(f"negatives must be at most {MOST_NEGATIVES}, not {self.negatives}")

    @property
    def settings(self) -> dict[str, Any]:
        return {"name": "word2vec", "revision": REVISION, **asdict(self)}

    def fit(
        self, stage: Stage, seed: int, advance: Advance = lambda _: None, workers: int = 1
    ) -> Space:
        """Words come commonest first. A second worker would make the result unrepeatable."""
        counts = stage.term_counts
        terms = stage.vocabulary(self.min_count)
        rng = np.random.default_rng(seed)
        # Input rows, then output rows.
        weights = aligned_zeros(2 * len(terms), self.dimensions)
        vectors = weights[: len(terms), : self.dimensions]
        vectors[:] = rng.random(vectors.shape, np.float32)
        vectors -= 0.5
        vectors *= 2 / self.dimensions
        if len(terms):
            aliases = kernel.alias_table(counts[terms].astype(float) ** NEGATIVE_EXPONENT)
            self._train(weights, stage, self._lookup(stage, terms), aliases, rng, advance)
        return Space(stage.view.terms[terms], vectors.copy())

    def _lookup(self, stage: Stage, terms: NDArray[np.int64]) -> kernel.Rows:
        """Each type's row and its chance of surviving subsampling: none, if it has no row."""
        counts = stage.term_counts[terms]
        rarity = self.subsample * counts.sum() / counts if self.subsample else np.ones(len(terms))
        # One spare row at the end, for the types that have none.
        by_row = np.zeros((len(terms) + 1, 2), np.uint32)
        by_row[:-1, 0] = np.arange(len(terms))
        by_row[:-1, 1] = kernel.chances(np.sqrt(rarity) + rarity)
        return by_row[stage.rows_by_type(terms)]

    def _train(
        self,
        weights: NDArray[np.float32],
        stage: Stage,
        lookup: kernel.Rows,
        aliases: kernel.Rows,
        rng: np.random.Generator,
        advance: Advance,
    ) -> None:
        corpus, fan = stage.corpus, self.negatives + 1
        batches = corpus.batches(stage.passages, BATCH_TOKENS)
        sizes = np.array([corpus.token_counts(batch).sum() for batch in batches] * self.epochs)
        shares = sizes / sizes.sum()
        rates = FIRST_RATE + (LAST_RATE - FIRST_RATE) * np.cumsum([0, *shares])

        most_steps = sizes.max() * (2 * self.window if self.skip_gram else 1)
        words = np.zeros(sizes.max() + 1, np.uint32)
        spans = np.zeros((most_steps, 3), np.uint32)
        outputs = np.zeros((most_steps, fan + 1), np.uint32)
        scratch = (
            aligned_zeros(1, self.dimensions)[0],
            np.zeros(2 * self.window + 1, np.uint32),
            np.zeros(fan, np.float32),
        )
        descend = kernel.descent(weights.shape[1], fan)
        text = (corpus.tokens, corpus.sentences, corpus.passages)
        states = rng.integers(2**64, size=(len(sizes), 2), dtype=np.uint64)
        for i, batch in enumerate(batches * self.epochs):
            steps = kernel.draw_steps(
                *text, batch, lookup, self.window, self.skip_gram, states[i, 0], words, spans
            )
            kernel.draw_outputs(words, spans[:steps], aliases, self.window, states[i, 1], outputs)
            descend(weights, words, spans[:steps], outputs, rates[i], rates[i + 1], *scratch)
            advance(shares[i])
