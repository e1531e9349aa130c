"""Cutting long texts: into pieces small enough to tokenise, and into passages to be ordered."""

from collections.abc import Iterable, Iterator

import numpy as np
from numpy.typing import NDArray

PIECE_CHARACTERS = 1 << 20


def pieces(blocks: Iterable[str], size: int | None = None) -> Iterator[str]:
    """A document's text in pieces of bounded size, cut at the strongest break near the limit."""
    text, size = "", size or PIECE_CHARACTERS
    for block in blocks:
        text += block
        start = 0
        while len(text) - start > size:
            earliest, limit = start + size // 2, start + size
            marks = ("\n\n", "\r\n\r\n", ".\n", "\n", ". ", " ")
            found = (text.rfind(mark, earliest, limit) for mark in marks)
            end = next((at + 1 for at in found if at >= 0), limit)
            yield text[start:end]
            start = end
        text = text[start:]
    yield text


def split_long(starts: NDArray[np.int64], total: int, longest: int) -> NDArray[np.int64]:
    """The starts of units that end at `total`, with each unit over `longest` cut evenly."""
    lengths = np.diff(starts, append=total)
    parts = -(-lengths // longest)
    unit = np.repeat(np.arange(len(starts)), parts)
    part = np.arange(len(unit)) - (np.cumsum(parts) - parts)[unit]
    return np.asarray(starts[unit] + part * lengths[unit] // parts[unit], np.int64)


def passage_starts(
    sentences: NDArray[np.int64], documents: NDArray[np.int64], passage_tokens: int
) -> NDArray[np.int64]:
    """Each document in equal passages, each cut moved on to the next sentence's start."""
    cuts = split_long(sentences[documents[:-1]], int(sentences[-1]), passage_tokens)
    return np.union1d(np.searchsorted(sentences, cuts), documents)
