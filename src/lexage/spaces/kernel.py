# mypy: disable-error-code="untyped-decorator"
"""word2vec's inner loops: draw a batch of steps, then descend through them one by one.

A step predicts the word at `centre` from the mean of the words at `first` to `last`, leaving
out the centre. For CBOW that is the window; for skip-gram it is one neighbour at a time.
"""

from collections.abc import Callable
from functools import cache
from typing import Any

import numpy as np
from numba import njit
from numpy.typing import NDArray

from lexage.spaces.simd import backward, forward

Rows = NDArray[np.uint32]

SIGMOID_LIMIT = 8
SIGMOID_STEPS = 128  # table entries per unit
_SIGMOID = 1 / (
    1 + np.exp(np.linspace(1, -1, 2 * SIGMOID_LIMIT * SIGMOID_STEPS + 1) * SIGMOID_LIMIT)
)
SIGMOID = _SIGMOID.astype(np.float32)


@njit(cache=True, inline="always")
def _bits(state: np.uint64) -> tuple[np.uint64, np.uint64, np.uint64]:
    """SplitMix64: the next state, and two random numbers of 32 bits."""
    state += np.uint64(0x9E3779B97F4A7C15)
    z = (state ^ (state >> np.uint64(30))) * np.uint64(0xBF58476D1CE4E5B9)
    z = (z ^ (z >> np.uint64(27))) * np.uint64(0x94D049BB133111EB)
    z ^= z >> np.uint64(31)
    return state, z >> np.uint64(32), z & np.uint64(0xFFFFFFFF)


def chances(probabilities: NDArray[np.float64]) -> Rows:
    """Probabilities as thresholds for 32 random bits."""
    return np.clip(probabilities * 2.0**32, 0, 2**32 - 1).astype(np.uint32)


def alias_table(weights: NDArray[np.float64]) -> Rows:
    """Walker's table, to draw in constant time: row `i` is its chance to stay, and its alias."""
    shares = (weights * len(weights) / weights.sum()).tolist()
    aliases = list(range(len(shares)))
    small = [i for i, share in enumerate(shares) if share < 1]
    large = [i for i, share in enumerate(shares) if share >= 1]
    while small and large:
        poor, rich = small.pop(), large[-1]
        aliases[poor] = rich
        shares[rich] -= 1 - shares[poor]
        if shares[rich] < 1:
            small.append(large.pop())
    return np.column_stack([chances(np.array(shares)), np.array(aliases, np.uint32)])


@njit(cache=True, nogil=True)
def draw_steps(
    tokens: Rows,
    sentences: NDArray[np.int64],
    passage_starts: NDArray[np.int64],
    passages: NDArray[np.int64],
    lookup: Rows,
    window: int,
    skip_gram: bool,
    state: np.uint64,
    words: Rows,
    spans: Rows,
) -> int:
    """Fill `words` with the rows that survive subsampling, and `spans` with (centre, first, last).

    `lookup[type]` is the type's row and its chance to be kept. Returns the number of steps.
    """
    kept = steps = 0
    for passage in passages:
        for sentence in range(passage_starts[passage], passage_starts[passage + 1]):
            start = kept
            for at in range(sentences[sentence], sentences[sentence + 1]):
                token = tokens[np.uint64(at)]
                state, luck, _ = _bits(state)
                # No branch: half the tokens are dropped, in no pattern that could be predicted.
                words[np.uint64(kept)] = lookup[token, 0]
                kept += luck < lookup[token, 1]
            if kept - start < 2:
                kept = start
            for centre in range(start, kept):
                state, luck, _ = _bits(state)
                reach = 1 + int((luck * np.uint64(window)) >> np.uint64(32))
                first, last = max(start, centre - reach), min(kept - 1, centre + reach)
                if not skip_gram:
                    spans[steps, 0], spans[steps, 1], spans[steps, 2] = centre, first, last
                    steps += 1
                    continue
                for other in range(first, last + 1):
                    if other != centre:
                        spans[steps, 0], spans[steps, 1], spans[steps, 2] = centre, other, other
                        steps += 1
    return steps


@njit(cache=True, nogil=True)
def draw_outputs(
    words: Rows, spans: Rows, aliases: Rows, window: int, state: np.uint64, outputs: Rows
) -> None:
    """Fill each step's `outputs`: its word's output row, the negatives', and an input row due soon.

    Output rows follow the vocabulary's input rows in the matrix of weights.
    """
    size = np.uint64(len(aliases))
    for step in range(len(spans)):
        centre = spans[step, 0]
        outputs[step, 0] = size + words[centre]
        for k in range(1, outputs.shape[1] - 1):
            state, pick, luck = _bits(state)
            row = (pick * size) >> np.uint64(32)
            alias = np.uint64(aliases[row, 1])
            outputs[step, k] = size + alias + (row - alias) * np.uint64(luck < aliases[row, 0])
        outputs[step, -1] = words[min(centre + window, len(words) - 1)]


@cache
def descent(width: int, fan: int) -> Callable[..., None]:
    """The training loop, compiled for rows of this width and `fan - 1` negatives."""

    @njit(cache=True, nogil=True, error_model="numpy")
    def descend(
        weights: NDArray[np.float32],
        words: Rows,
        spans: Rows,
        outputs: Rows,
        first_rate: float,
        last_rate: float,
        hidden: NDArray[np.float32],
        inputs: Rows,
        scores: NDArray[np.float32],
    ) -> None:
        limit, per_unit = np.float32(SIGMOID_LIMIT), np.float32(SIGMOID_STEPS)
        decay = (last_rate - first_rate) / len(spans)
        for step in range(len(spans)):
            count = 0
            for at in range(np.int64(spans[step, 1]), np.int64(spans[step, 2]) + 1):
                inputs[np.uint64(count)] = words[np.uint64(at)]
                count += at != spans[step, 0]
            rows = outputs[step]
            forward(weights, inputs, count, rows, hidden, scores, width, fan)
            scale: Any = np.float32(1) / np.float32(count)
            rate = np.float32(first_rate + decay * step)
            for k in range(fan):
                # Written so that a NaN, from a learning rate too high, stays inside the table.
                score = scores[k] * scale
                score = score if score > -limit else -limit
                score = score if score < limit else limit
                guess = SIGMOID[np.uint32((score + limit) * per_unit + np.float32(0.5))]
                # A negative that happens to be the word itself is skipped.
                counts = np.float32((k == 0) | (rows[k] != rows[0]))
                scores[k] = (np.float32(k == 0) - guess) * rate * counts
            coming = outputs[min(step + 1, len(spans) - 1)]
            backward(weights, inputs, count, rows, hidden, scores, scale, coming, width, fan)

    return descend  # type: ignore[no-any-return]
