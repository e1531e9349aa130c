"""Words and their vectors, and what a model must offer to train the stages."""

from dataclasses import dataclass
from pathlib import Path
from typing import Any, Protocol

import numpy as np
import polars as pl
from numpy.typing import NDArray

from lexage.corpus.curriculum import Stage
from lexage.progress import Advance


@dataclass(frozen=True)
class Space:
    """Row `i` of `vectors`, of shape (words, dimensions), belongs to `words[i]`."""

    words: pl.Series
    vectors: NDArray[np.float32]

    def rows(self, words: pl.Series) -> pl.Series:
        """Each word's row, null where it has none."""
        return words.cast(pl.Enum(self.words), strict=False).to_physical().cast(pl.Int64)


def write_space(space: Space, path: Path) -> None:
    """Compact vectors, which are small whole numbers, are stored as compressed bytes."""
    words = np.frombuffer("\n".join(space.words.to_list()).encode(), np.uint8)
    small = space.vectors.astype(np.int8) if np.abs(space.vectors).max(initial=0) < 128 else None
    if small is not None and np.array_equal(small, space.vectors):
        np.savez_compressed(path, allow_pickle=False, words=words, vectors=np.asfortranarray(small))
    else:
        np.savez(path, allow_pickle=False, words=words, vectors=space.vectors)


def read_space(path: Path) -> Space:
    with np.load(path, allow_pickle=False) as saved:
        words = saved["words"].tobytes().decode().split("\n")[: len(vectors := saved["vectors"])]
    return Space(pl.Series(words, dtype=pl.String), np.ascontiguousarray(vectors, np.float32))


class StageModel(Protocol):
    """Anything that turns a stage's text into a Space. `Word2Vec` is the paper's."""

    @property
    def settings(self) -> dict[str, Any]:
        """JSON values, `name` among them. Equal settings, text and seed must give equal spaces."""

    def fit(self, stage: Stage, seed: int, advance: Advance) -> Space:
        """Train on the calling thread. The amounts passed to `advance` add up to 1."""


def unit_rows(vectors: NDArray[np.float32]) -> NDArray[np.float32]:
    """Each row at length 1. A row of zeros stays one."""
    lengths = np.sqrt(np.einsum("ij,ij->i", vectors, vectors))
    return np.asarray(vectors / np.where(lengths > 0, lengths, 1)[:, None], np.float32)
