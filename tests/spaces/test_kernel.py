from collections import Counter

import numpy as np
import pytest
from scipy.special import expit

from lexage.spaces import kernel
from lexage.spaces.lanes import aligned_zeros

ALWAYS = 2**32 - 1


def steps_of(sentences, window, skip_gram, chances=(ALWAYS,) * 9):
    tokens = np.concatenate(sentences).astype(np.uint32)
    bounds = np.cumsum([0, *map(len, sentences)])
    lookup = np.array(list(enumerate(chances)), np.uint32)
    words = np.zeros(len(tokens) + 1, np.uint32)
    spans = np.zeros((len(tokens) * 2 * window, 3), np.uint32)
    text = (tokens, bounds, np.array([0, len(sentences)]), np.array([0]))
    count = kernel.draw_steps(*text, lookup, window, skip_gram, np.uint64(7), words, spans)
    return words, spans[:count].astype(int)


@pytest.mark.parametrize(("dimensions", "negatives"), [(300, 5), (7, 2)])
def test_descent_matches_the_textbook_update(dimensions, negatives):
    rng = np.random.default_rng(0)
    size, count = 40, 300
    weights = aligned_zeros(2 * size, dimensions)
    weights[:, :dimensions] = rng.normal(0, 0.2, (2 * size, dimensions))
    words = rng.integers(size, size=count + 20).astype(np.uint32)
    centres = np.arange(count) + 10
    # From 1 to 14 words of context: every unrolled case, and the general one.
    spans = [centres, centres - rng.integers(1, 8, count), centres + rng.integers(0, 8, count)]
    spans = np.column_stack(spans).astype(np.uint32)
    outputs = np.zeros((count, negatives + 2), np.uint32)
    for step, centre in enumerate(centres):
        outputs[step, :-1] = size + np.r_[words[centre], rng.choice(size, negatives, replace=False)]

    expected = weights.astype(float)
    for (centre, first, last), rows, rate in zip(
        spans, outputs, np.linspace(0.05, 0.01, count, endpoint=False), strict=True
    ):
        context = [words[at] for at in range(first, last + 1) if at != centre]
        hidden, error = expected[context].mean(axis=0), 0
        for label, row in [(1, rows[0])] + [(0, row) for row in rows[1:-1] if row != rows[0]]:
            gradient = rate * (label - expit(expected[row] @ hidden))
            error = error + gradient * expected[row]
            expected[row] += gradient * hidden
        np.add.at(expected, context, error)

    before = weights.copy()
    scratch = (aligned_zeros(1, dimensions)[0], np.zeros(16, np.uint32))
    descend = kernel.descent(weights.shape[1], negatives + 1)
    descend(weights, words, spans, outputs, 0.05, 0.01, *scratch, np.zeros(8, np.float32))
    assert np.abs(weights - expected).max() < 0.005 * np.abs(expected - before).max()
    assert not weights[:, dimensions:].any()
    assert weights.ctypes.data % 64 == 0


def test_negatives_follow_their_distribution_independently():
    shares = np.array([500, 250, 125, 100, 20, 5.0]) / 1000
    count = 200_000
    outputs = np.zeros((count, 4), np.uint32)
    spans, words = np.zeros((count, 3), np.uint32), np.array([3], np.uint32)
    kernel.draw_outputs(words, spans, kernel.alias_table(shares), 5, np.uint64(1), outputs)
    assert set(outputs[:, 0]) == {6 + 3}
    pairs = np.bincount((outputs[:, 1] - 6) * 6 + outputs[:, 2] - 6, minlength=36).reshape(6, 6)
    expected = np.outer(shares, shares) * count
    assert (np.abs(pairs - expected) < 4 * np.sqrt(expected)).all()


def test_windows_shrink_at_random_and_stay_inside_sentences():
    words, spans = steps_of([[0] * 30, [1], [2] * 30] * 200, window=5, skip_gram=False)
    centre, first, last = spans.T
    assert len(spans) == 60 * 200  # a word alone has no context
    assert (words[first] == words[centre]).all()
    assert (words[last] == words[centre]).all()
    reach = np.maximum(centre - first, last - centre)
    assert np.bincount(reach) / len(reach) == pytest.approx([0, *[0.2] * 5], abs=0.015)


def test_skip_gram_pairs_each_word_with_each_neighbour():
    words, spans = steps_of([[4, 5, 6]], window=1, skip_gram=True)
    assert words[spans].tolist() == [[4, 5, 5], [5, 4, 4], [5, 6, 6], [6, 5, 5]]


def test_subsampling_keeps_each_word_by_its_chance():
    chances = kernel.chances(np.array([0, 0.25, 1.7]))
    words, spans = steps_of([[0, 1, 2] * 100] * 100, 2, False, chances)
    kept = Counter(words[spans[:, 0]].tolist())
    assert (kept[0], kept[2]) == (0, 10_000)
    assert kept[1] == pytest.approx(2500, abs=150)
