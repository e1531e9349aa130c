"""Texts cut into passages of about one length, and the features of each passage.

Every feature is a rate, and a text's level is the mean of its passages', so length changes nothing.
"""

from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array

from lexage.reading.running import RunningWords
from lexage.reading.terms import term_vectors

PASSAGE = 175  # words, as in CLEAR's excerpts
LONGEST_SENTENCE = 80  # words; beyond that, the punctuation is probably missing
JUST_NOW, LATELY = 25, 100  # tokens since a word was last used

Floats = NDArray[np.float32]


@dataclass(frozen=True)
class Profile:
    """Each array has a row for each passage."""

    text: NDArray[np.int64]
    words: Floats
    lengths_and_ages: Floats
    repetition: Floats
    # Passages by terms. Multiplied by the terms' `vectors`, each gives a mean vector.
    uses: csr_array
    fresh: csr_array  # content words not used lately
    openings: csr_array  # the first word of each sentence
    vectors: Floats

    @classmethod
    def of(cls, words: RunningWords) -> Profile:
        tokens, lengths = words.tokens, words.sentence_words
        of_sentence, text = _passages(words.text[tokens.sentence_starts], lengths, words.texts)
        starts = tokens.sentence_starts[np.searchsorted(of_sentence, np.arange(len(text)))]
        bounds = np.append(starts, len(tokens.ids))

        def over_sentences(values: NDArray[Any]) -> Floats:
            return np.bincount(of_sentence, values, len(text)).astype(np.float32)

        size, sentences = over_sentences(lengths), over_sentences(lengths > 0).clip(1)
        divisor, capped = size.clip(1), lengths.clip(1, LONGEST_SENTENCE)
        has_age = ~np.isnan(words.age)
        age = np.where(has_age, words.age, 0)
        rated = np.add.reduceat(has_age, starts, dtype=np.float32).clip(1)
        of_words = (
            words["syllables"] * has_age,
            words["is_function"],
            *(np.maximum(age - years, 0) for years in (4, 6, 8, 11)),
        )
        lengths_and_ages = [
            np.log((over_sentences(np.minimum(lengths, capped)) / sentences).clip(1)),
            over_sentences(np.log(capped)) / sentences,
            over_sentences(lengths * np.log(capped)) / divisor,
            *(np.add.reduceat(values, starts, dtype=np.float32) / rated for values in of_words),
        ]

        content = np.flatnonzero(words.is_word & ~words["is_function"])
        passage = np.repeat(np.arange(len(text)), np.diff(np.searchsorted(content, bounds)))
        just_now, lately = _repeats(words, content)
        is_fresh, is_name, age = 1 - lately, words.is_name[content], age[content]
        of_content = (
            just_now,
            lately,
            is_fresh,
            lately * is_name,
            is_fresh * is_name,
            is_fresh * (age > 7),
            is_fresh * (age > 10),
        )
        repetition = [np.bincount(passage, values, len(text)) / divisor for values in of_content]

        terms, columns = np.unique(words.types["term"].to_numpy(), return_inverse=True)
        of_token = columns.astype(np.int32).take(tokens.ids)

        def means(at: NDArray[np.int64], weights: Floats | int, divisors: Floats) -> csr_array:
            rows = np.searchsorted(at, bounds).astype(np.int32)
            shares = weights * np.repeat(1 / divisors, np.diff(rows))
            return csr_array((shares, of_token[at], rows), (len(text), len(terms)))

        firsts = np.flatnonzero(words.is_word)[(np.cumsum(lengths) - lengths)[lengths > 0]]
        return cls(
            text=text,
            words=size,
            lengths_and_ages=np.column_stack(lengths_and_ages),
            repetition=np.column_stack(repetition).astype(np.float32),
            uses=means(np.arange(len(of_token)), 1, divisor),
            fresh=means(content, is_fresh, divisor),
            openings=means(firsts, 1, sentences),
            vectors=term_vectors().take(terms, axis=0).astype(np.float32),
        )

    def features(self, passages: NDArray[np.int64]) -> Floats:
        plain = (self.lengths_and_ages[passages], self.repetition[passages])
        pooled = (of[passages] @ self.vectors for of in (self.uses, self.fresh, self.openings))
        return np.hstack([*plain, *pooled])

    def times(self, weights: Floats) -> Floats:
        """`features @ weights`, without the cost of the features."""
        plain = np.hstack([self.lengths_and_ages, self.repetition])
        of_plain, of_terms = np.split(weights, [plain.shape[1]])
        poolings = zip((self.uses, self.fresh, self.openings), np.split(of_terms, 3), strict=True)
        return np.asarray(plain @ of_plain + sum(of @ (self.vectors @ by) for of, by in poolings))


def _passages(
    text: NDArray[np.int64], lengths: NDArray[np.int64], texts: int
) -> tuple[NDArray[np.int64], NDArray[np.int64]]:
    """Each sentence's passage, and each passage's text. The arguments are for each sentence."""
    sizes = np.bincount(text, lengths, texts)
    middles = np.cumsum(lengths) - lengths / 2 - (np.cumsum(sizes) - sizes)[text]
    parts = np.maximum((sizes / PASSAGE).round(), 1)[text]
    part = np.minimum(middles * parts // sizes.clip(1)[text], parts - 1)
    is_first = (np.diff(text, prepend=-1) > 0) | (np.diff(part, prepend=-1) != 0)
    return np.cumsum(is_first) - 1, text[is_first]


def _repeats(words: RunningWords, at: NDArray[np.int64]) -> tuple[Floats, Floats]:
    """Whether the lemma of each of these tokens was used just now, and lately.

    A short text has little room for a gap, so a repeat there counts for more than one.
    """
    kinds, lemmas = np.unique(words.types["lemma_key"].to_numpy(), return_inverse=True)
    # Small integers are sorted by radix, several times as fast.
    lemma = lemmas.astype(np.min_scalar_type(len(kinds))).take(words.tokens.ids[at])
    order = np.argsort(lemma, kind="stable")
    lemma, places = lemma[order], at[order]
    text, gaps = words.text[places], np.diff(places)
    close = np.flatnonzero((gaps <= LATELY) & (lemma[1:] == lemma[:-1]) & (text[1:] == text[:-1]))
    room = np.diff(words.tokens.text_starts, append=len(words.age))[text[close]]
    weights = (room / (room - gaps[close])).clip(max=3)
    repeats = np.zeros((2, len(at)), np.float32)
    repeats[:, order[close + 1]] = weights * (gaps[close] <= JUST_NOW), weights
    return repeats[0], repeats[1]
