"""BEAGLE (Jones & Mewhort 2007), as Johns & Jamieson (2019) describe it."""

import hashlib
from collections.abc import Iterable
from dataclasses import asdict, dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array

from lexage.corpus.curriculum import Stage
from lexage.errors import LexageError, require_at_least, require_one_of
from lexage.files.saved import fingerprint
from lexage.parallel import side_by_side
from lexage.progress import Advance
from lexage.spaces.binding import Binder, Integers
from lexage.spaces.counts import sentence_bounds
from lexage.spaces.entries import spellings
from lexage.spaces.lanes import Floats
from lexage.spaces.space import Space

# Raise this when the same settings give other vectors, so that no older stage is reused.
REVISION = 1
ORDERS = ("convolution", "permutation", "none")
BATCH_TOKENS = 50_000
LONGEST_NGRAM = 30


@dataclass(frozen=True, kw_only=True)
class Beagle:
    """A word's memory is the plain sum, over its tokens, of their context and order vectors.

    `binding` is `convolution`, of n-grams of up to `ngram` words; `permutation`, of the words up
    to `window` away; or `none`. `only_words` are the only ones given a memory. `stop_words`, which
    add no context, are the language's function words unless given.
    """

    dimensions: int = 1024
    binding: str = "convolution"
    ngram: int = 7
    window: int = 2
    context: bool = True
    min_count: int = 1
    only_words: Iterable[str] | None = None
    stop_words: Iterable[str] | None = None

    def __post_init__(self) -> None:
        require_one_of("binding", self.binding, ORDERS)
        require_at_least(2, dimensions=self.dimensions, ngram=self.ngram)
        require_at_least(1, window=self.window, min_count=self.min_count)
        if max(self.ngram, self.window) > LONGEST_NGRAM:
            raise LexageError(f"ngram and window must be at most {LONGEST_NGRAM}")
        if self.binding == "none" and not self.context:
            raise LexageError("without context or binding there is nothing to learn; keep one")
        for name in ("only_words", "stop_words"):
            if (words := getattr(self, name)) is not None:
                listed = [words] if isinstance(words, str) else words
                object.__setattr__(self, name, sorted(set(listed)))

    @property
    def settings(self) -> dict[str, Any]:
        # NumPy may change its generator, and then spaces with one seed would no longer add up.
        draws = fingerprint(_generator(0, "").normal(size=8).round(6).tolist())
        return {"name": "beagle", "revision": REVISION, **asdict(self), "generator": draws}

    def environment(self, words: Iterable[str], seed: int) -> Floats:
        """A row per word, from N(0, 1 / dimensions). It depends on its spelling and the seed."""
        words = list(words)
        vectors = np.empty((len(words), self.dimensions), np.float32)
        for word, vector in zip(words, vectors, strict=True):
            _generator(seed, word).standard_normal(out=vector, dtype=np.float32)
        vectors *= self.dimensions**-0.5
        return vectors

    def binder(self, seed: int) -> Binder:
        """The placeholder and the two permutations. `permutation` binding uses the left one."""
        rng = np.random.default_rng(seed)
        left, right = rng.permutation(self.dimensions), rng.permutation(self.dimensions)
        return Binder(self.environment([""], seed)[0], left, right, self.ngram - 1)

    def fit(
        self, stage: Stage, seed: int, advance: Advance = lambda _: None, workers: int = 1
    ) -> Space:
        """The stage's view says who gets a memory. Every word of a sentence is read."""
        corpus, terms = stage.corpus, stage.vocabulary(self.min_count)
        if self.only_words is not None:
            chosen = spellings(self.only_words, corpus.lang)
            terms = terms[stage.view.terms[terms].is_in(chosen.implode()).to_numpy()]
        learner = _Learner(self, stage, terms, seed)
        batches = corpus.batches(np.sort(stage.passages), BATCH_TOKENS)
        memory = np.zeros((len(terms), self.dimensions), np.float32)
        for rows, learned in side_by_side(learner.learn, iter(batches), workers):
            memory[rows] += learned
            advance(1 / len(batches))
        return Space(stage.view.terms[terms], memory)


def _generator(seed: int, word: str) -> np.random.Generator:
    digest = hashlib.blake2b(f"{seed} {word}".encode(), digest_size=16).digest()
    return np.random.default_rng(int.from_bytes(digest))


def _tally(rows: Integers, columns: Integers, shape: tuple[int, int]) -> csr_array:
    return csr_array((np.ones(len(rows), np.float32), (rows, columns)), shape)


class _Learner:
    """Turns a batch of passages into what they add to memory."""

    def __init__(self, model: Beagle, stage: Stage, terms: Integers, seed: int) -> None:
        self.model, self.corpus, self.seed = model, stage.corpus, seed
        self.binder = model.binder(seed)
        self.view = self.corpus.view(stage.view.column, "words")
        self.row_of_type = stage.rows_by_type(terms)
        types = self.corpus.types
        if model.stop_words is None:
            self.is_context = (types["is_content"] | types["is_name"]).to_numpy()
        else:
            stops = spellings(model.stop_words, self.corpus.lang).implode()
            self.is_context = ~types[stage.view.column].is_in(stops).to_numpy()
        # Drawn when first met, so that words far from any chosen one take no time or memory.
        self.environment = np.empty((len(self.view.terms), model.dimensions), np.float32)
        self.is_drawn = np.zeros(len(self.view.terms), np.bool_)

    def learn(self, passages: Integers) -> tuple[NDArray[np.int32], Floats]:
        """Rows of memory, and what to add to each."""
        types = self.corpus.passage_tokens(passages)
        is_word = self.view.term_of_type[types] >= 0
        sizes = np.diff(
            sentence_bounds(self.corpus, self.corpus.passage_sentences(passages), is_word)
        )
        types, sentence = types[is_word], np.repeat(np.arange(len(sizes)), sizes)
        is_read = np.isin(sentence, sentence[self.row_of_type[types] >= 0])
        types, sentence = types[is_read], np.unique_inverse(sentence[is_read]).inverse_indices
        words = self.view.term_of_type[types].astype(np.int64)
        self._draw(words)

        targets = np.flatnonzero(self.row_of_type[types] >= 0)
        rows, places = np.unique_inverse(self.row_of_type[types[targets]])
        learned = np.zeros((len(rows), self.model.dimensions), np.float32)
        if not len(rows):
            return rows, learned
        local = np.full(len(words), -1)
        local[targets] = places
        if self.model.context:
            learned += self._context(words, local, sentence, self.is_context[types])
        if self.model.binding == "convolution":
            bounds = np.append(0, np.cumsum(np.bincount(sentence)))
            self.binder.add_order(self.environment, words, local, bounds, learned)
        elif self.model.binding == "permutation":
            self._add_permuted(words, local, sentence, learned)
        return rows, learned

    def _draw(self, words: Integers) -> None:
        """Two workers may draw one word, and then they write the same numbers."""
        new = np.unique(words[~self.is_drawn[words]])
        self.environment[new] = self.model.environment(self.view.terms[new], self.seed)
        self.is_drawn[new] = True

    def _context(
        self, words: Integers, rows: Integers, sentence: Integers, is_context: NDArray[np.bool_]
    ) -> Floats:
        height, sentences, width = int(rows.max()) + 1, sentence[-1] + 1, len(self.environment)
        is_target = rows >= 0
        holds = _tally(sentence[is_context], words[is_context], (sentences, width))
        is_in = _tally(rows[is_target], sentence[is_target], (height, sentences))
        itself = _tally(
            rows[is_target & is_context], words[is_target & is_context], (height, width)
        )
        return np.asarray((is_in @ holds - itself) @ self.environment)

    def _add_permuted(
        self, words: Integers, rows: Integers, sentence: Integers, learned: Floats
    ) -> None:
        """A word k places on is permuted k times, and one k places back is unpermuted k times."""
        shape = (len(learned), len(self.environment))
        for step, permutation in ((1, self.binder.left), (-1, np.argsort(self.binder.left))):
            at, power = np.flatnonzero(rows >= 0), np.arange(len(permutation))
            for offset in range(step, step * (self.model.window + 1), step):
                at, power = at[(at + offset >= 0) & (at + offset < len(rows))], power[permutation]
                at = at[sentence[at + offset] == sentence[at]]
                sums = _tally(rows[at], words[at + offset], shape) @ self.environment
                learned += sums.take(power, axis=1)
