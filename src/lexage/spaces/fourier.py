# mypy: disable-error-code="untyped-decorator"
"""Circular convolution of sixteen real signals at once, one in each lane.

A signal of length N, a power of two, is a polynomial modulo t^N - 1. `transform` splits that into
t^(N/2) - 1, which it splits again, and t^(N/2) + 1, which is a complex polynomial of a quarter the
length modulo t^(N/4) - i. All of it is in place, and no spectrum is ever put in order: rows 0 and 1
are real, and for each power of two n, rows 2n to 3n are real parts and 3n to 4n imaginary ones.
"""

from typing import Any

import numpy as np
from numba import njit

from lexage.spaces.lanes import Floats, load, splat, store

Complex = tuple[Any, Any]  # real and imaginary lanes

compiled = njit(cache=True, nogil=True, error_model="numpy")
_inlined = njit(forceinline=True, error_model="numpy")


def roots_for(length: int) -> Floats:
    """Block `b` splits into blocks `2b` and `2b + 1`, by the root whose parts are row `b`."""
    angles = np.full(max(length // 2, 2), np.pi / 4)
    for block in range(2, len(angles)):
        angles[block] = (angles[block // 2] + np.pi * (block % 2)) / 2
    return np.column_stack([np.cos(angles), np.sin(angles)]).astype(np.float32)


@_inlined
def _get(x: Floats, at: int, gap: int) -> Complex:
    return load(x, at), load(x, at + gap)


@_inlined
def _put(x: Floats, at: int, gap: int, value: Complex) -> None:
    store(x, at, value[0])
    store(x, at + gap, value[1])


@_inlined
def _root(roots: Floats, block: int) -> Complex:
    return splat(roots[block, 0]), splat(roots[block, 1])


@_inlined
def _split(a: Complex, b: Complex, root: Complex) -> tuple[Complex, Complex]:
    """a + root b, and a - root b."""
    real = a[0] + root[0] * b[0] - root[1] * b[1]
    imaginary = a[1] + root[0] * b[1] + root[1] * b[0]
    return (real, imaginary), (splat(2) * a[0] - real, splat(2) * a[1] - imaginary)


@_inlined
def _join(a: Complex, b: Complex, root: Complex) -> tuple[Complex, Complex]:
    """Twice what `_split` was given."""
    real, imaginary = a[0] - b[0], a[1] - b[1]
    turned = (root[0] * real + root[1] * imaginary, root[0] * imaginary - root[1] * real)
    return (a[0] + b[0], a[1] + b[1]), turned


@_inlined
def _sums_and_differences(x: Floats, half: int) -> None:
    for i in range(half):
        a, b = _get(x, i, half)
        _put(x, i, half, (a + b, a - b))


@compiled
def transform(x: Floats, roots: Floats) -> None:
    n = len(x) // 4
    while n:
        _sums_and_differences(x, 2 * n)
        blocks, size = 1, n
        while size >= 4:  # two splits at a time
            step = size // 4
            for block in range(blocks, 2 * blocks):
                root = _root(roots, block)
                first, second = _root(roots, 2 * block), _root(roots, 2 * block + 1)
                start = 2 * n + (block - blocks) * size
                for i in range(start, start + step):
                    a, c = _split(_get(x, i, n), _get(x, i + 2 * step, n), root)
                    b, d = _split(_get(x, i + step, n), _get(x, i + 3 * step, n), root)
                    (a, b), (c, d) = _split(a, b, first), _split(c, d, second)
                    _put(x, i, n, a)
                    _put(x, i + step, n, b)
                    _put(x, i + 2 * step, n, c)
                    _put(x, i + 3 * step, n, d)
            blocks, size = 4 * blocks, step
        for block in range(blocks, size * blocks):  # a last split, if size is 2
            i = 2 * n + 2 * (block - blocks)
            a, b = _split(_get(x, i, n), _get(x, i + 1, n), _root(roots, block))
            _put(x, i, n, a)
            _put(x, i + 1, n, b)
        n //= 2
    _sums_and_differences(x, 1)


@compiled
def invert(x: Floats, roots: Floats) -> None:
    """The signal whose spectrum is `x`, if that came from `multiply` or is a sum of such."""
    _sums_and_differences(x, 1)
    n, size = 1, 1
    while 4 * n <= len(x):
        blocks, step = n // size, size
        for block in range(blocks, size * blocks):
            i = 2 * n + 2 * (block - blocks)
            a, b = _join(_get(x, i, n), _get(x, i + 1, n), _root(roots, block))
            _put(x, i, n, a)
            _put(x, i + 1, n, b)
        while blocks > 1:
            blocks //= 4
            for block in range(blocks, 2 * blocks):
                root = _root(roots, block)
                first, second = _root(roots, 2 * block), _root(roots, 2 * block + 1)
                start = 2 * n + (block - blocks) * 4 * step
                for i in range(start, start + step):
                    a, b = _join(_get(x, i, n), _get(x, i + step, n), first)
                    c, d = _join(_get(x, i + 2 * step, n), _get(x, i + 3 * step, n), second)
                    (a, c), (b, d) = _join(a, c, root), _join(b, d, root)
                    _put(x, i, n, a)
                    _put(x, i + step, n, b)
                    _put(x, i + 2 * step, n, c)
                    _put(x, i + 3 * step, n, d)
            step *= 4
        _sums_and_differences(x, 2 * n)
        n, size = 2 * n, 3 - size


@compiled
def multiply(left: Floats, right: Floats, product: Floats) -> None:
    """The convolution's spectrum, at the scale that `invert` undoes."""
    for i in range(2):
        store(product, i, load(left, i) * load(right, i) * splat(1 / len(left)))
    n, scale = 1, splat(2 / len(left))
    while 4 * n <= len(left):
        for i in range(2 * n, 3 * n):
            (a, b), (c, d) = _get(left, i, n), _get(right, i, n)
            _put(product, i, n, ((a * c - b * d) * scale, (a * d + b * c) * scale))
        n *= 2
