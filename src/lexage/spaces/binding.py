# mypy: disable-error-code="untyped-decorator"
"""BEAGLE's order information: n-grams bound by circular convolution, sixteen sentences abreast.

Each n-gram is a shorter one bound to one more word, and binding is linear. So the words before a
target are bound once for all the targets that follow, n-grams with the same future are added
before they are bound, and a target's sum takes one inverse transform. Past the end of a short
sentence its lane holds zeros, which bind to zeros.
"""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from lexage.spaces.fourier import compiled, invert, multiply, roots_for, transform
from lexage.spaces.lanes import WIDTH, Floats, aligned_zeros, load, splat, store

Integers = NDArray[np.int64]


@dataclass(frozen=True)
class Binder:
    """`bind(a, b)` convolves `a[left]` with `b[right]`. An n-gram has up to `reach` other words."""

    placeholder: Floats
    left: Integers
    right: Integers
    reach: int

    def add_order(
        self, environment: Floats, words: Integers, rows: Integers, bounds: Integers, memory: Floats
    ) -> None:
        """Token `i` is row `words[i]` of `environment`, and its order goes to `memory[rows[i]]`.

        `bounds` cuts the tokens into sentences. A token whose row is -1 is no target.
        """
        dimensions = len(self.placeholder)
        # Any other length is convolved with padding, and wrapped round afterwards.
        is_power = dimensions.bit_count() == 1
        length = dimensions if is_power else 2 << dimensions.bit_length()
        signals = aligned_zeros((2 * self.reach + 6) * length, WIDTH).reshape(-1, length, WIDTH)
        signals[0, :dimensions] = self.placeholder[:, None]
        tables = (self.left, self.right, roots_for(length))
        spans = _spans(rows, bounds, self.reach)
        _bind_spans(environment, words, rows, spans, *tables, self.reach, signals, memory)


def _spans(rows: Integers, bounds: Integers, reach: int) -> Integers:
    """Rows of (start, length, first target, last target), with like shapes together.

    A span is a sentence or, where targets are few, the words within reach of one target.
    """
    targets = np.flatnonzero(rows >= 0)
    sentence = np.searchsorted(bounds, targets, side="right") - 1
    lengths = np.diff(bounds)
    is_whole = 3 * np.bincount(sentence, minlength=len(lengths)) > 2 * lengths
    whole = np.column_stack([bounds[:-1], lengths, 0 * lengths, lengths - 1])[is_whole]
    targets, sentence = targets[~is_whole[sentence]], sentence[~is_whole[sentence]]
    starts = np.maximum(targets - reach, bounds[sentence])
    ends = np.minimum(targets + reach + 1, bounds[sentence + 1])
    windows = np.column_stack([starts, ends - starts, targets - starts, targets - starts])
    spans = np.concatenate([whole, windows])
    _, length, first, last = spans.T
    return spans[np.lexsort((length, first, last - first))]


@compiled
def _operand(signal: Floats, order: Integers, roots: Floats, spectrum: Floats) -> None:
    for i in range(len(order)):
        store(spectrum, i, load(signal, order[i]))
    for i in range(len(order), len(spectrum)):
        store(spectrum, i, splat(0))
    transform(spectrum, roots)


@compiled
def _to_signal(x: Floats, dimensions: int, roots: Floats) -> None:
    invert(x, roots)
    if dimensions < len(x):
        for i in range(dimensions):
            store(x, i, load(x, i) + load(x, i + dimensions))


@compiled
def _add(x: Floats, total: Floats) -> None:
    for i in range(len(x)):
        store(total, i, load(total, i) + load(x, i))


@compiled
def _clear(x: Floats) -> None:
    for i in range(len(x)):
        store(x, i, splat(0))


@compiled
def _gather(environment: Floats, words: Integers, spans: Integers, at: int, signal: Floats) -> None:
    """Each span's word at this position, in its lane."""
    _clear(signal)
    for lane in range(len(spans)):
        if at < spans[lane, 1]:
            vector = environment[words[spans[lane, 0] + at]]
            for i in range(len(vector)):
                signal[i, lane] = vector[i]


@compiled
def _scatter(signal: Floats, rows: Integers, spans: Integers, at: int, memory: Floats) -> None:
    for lane in range(len(spans)):
        if spans[lane, 2] <= at <= spans[lane, 3] and rows[spans[lane, 0] + at] >= 0:
            vector = memory[rows[spans[lane, 0] + at]]
            for i in range(len(vector)):
                vector[i] += signal[i, lane]


@compiled
def _bind_spans(
    environment: Floats,
    words: Integers,
    rows: Integers,
    all_spans: Integers,
    left: Integers,
    right: Integers,
    roots: Floats,
    reach: int,
    signals: Floats,
    memory: Floats,
) -> None:
    """`signals` is room to work in, with the placeholder in the first."""
    dimensions, ring = len(left), reach + 1
    placeholder, work, gram, total = signals[0], signals[1], signals[2], signals[3]
    # The placeholder as a right operand, then the k words before the target as a left one.
    before = signals[4 : 4 + ring]
    # As right operands: the target, and the words after it.
    coming = signals[4 + ring :]
    _operand(placeholder, right, roots, before[0])
    for start in range(0, len(all_spans), WIDTH):
        spans = all_spans[start : start + WIDTH]
        length, first, last = 0, spans[0, 2], 0
        for span in spans:
            length, first, last = max(length, span[1]), min(first, span[2]), max(last, span[3])
        ready = 0
        for at in range(last + 1):
            behind, ahead = min(at, reach), min(length - 1 - at, reach)
            while ready <= at + ahead:
                _gather(environment, words, spans, ready, work)
                _operand(work, right, roots, coming[ready % ring])
                ready += 1
            if at >= first:
                _clear(total)
                _clear(gram)
                merged = min(behind, reach - ahead)  # up to here, all n-grams run equally far on
                for k in range(behind + 1):
                    if k:
                        multiply(before[k], before[0], work)
                        _add(work, total)
                        _add(work, gram)
                    if k < merged:
                        continue
                    for step in range(1, min(reach - k, ahead) + 1):
                        _to_signal(gram, dimensions, roots)
                        if k == merged and step == 1:
                            _add(placeholder, gram)
                        _operand(gram, left, roots, work)
                        multiply(work, coming[(at + step) % ring], gram)
                        _add(gram, total)
                    _clear(gram)
                _to_signal(total, dimensions, roots)
                _scatter(total, rows, spans, at, memory)
            if at < last:
                for k in range(min(behind, reach - 1), 0, -1):
                    multiply(before[k], coming[at % ring], work)
                    _to_signal(work, dimensions, roots)
                    _operand(work, left, roots, before[k + 1])
                _gather(environment, words, spans, at, work)
                _operand(work, left, roots, before[1])
