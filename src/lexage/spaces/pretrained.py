"""Vectors that others trained: reading them, and cutting them down to what a model needs."""

from functools import lru_cache
from pathlib import Path
from typing import Any

import numpy as np
import polars as pl
from numpy.typing import NDArray

from lexage.errors import LexageError
from lexage.spaces.space import Space, unit_rows
from lexage.spaces.vector_files import read_vector_file

# Steps to a typical coordinate. Finer ones take more space and predict no better.
STEPS = 4


def read_vectors(source: str, wanted: pl.Series) -> Space:
    """The `wanted` words' vectors, from a word2vec, GloVe or fastText text file, or from spaCy.

    A word may be found with a capital (Monday), and a phrase joined (ice_cream, ice-cream).
    """
    spellings = {
        word: (word, *(word.replace(" ", joint) for joint in ("_", "-", "")), word.capitalize())
        for word in wanted
    }
    keys = {key for options in spellings.values() for key in options}
    path = Path(source).expanduser()
    if path.is_file():
        found = dict(zip(*read_vector_file(path, keys), strict=True))
    else:
        found = _from_spacy(source, keys)
    chosen = {
        word: found[key]
        for word, options in spellings.items()
        if (key := next((option for option in options if option in found), None))
    }
    if not chosen:
        raise LexageError(f"{source}: has a vector for none of the words; is it in their language?")
    return Space(pl.Series("word", list(chosen)), np.array(list(chosen.values()), np.float32))


def check_vectors(source: str) -> None:
    if not Path(source).expanduser().is_file():
        _spacy_vocabulary(source)


@lru_cache(1)
def _spacy_vocabulary(name: str) -> Any:
    try:
        import spacy

        return spacy.load(name).vocab
    except ImportError as error:
        raise LexageError(
            f"{name}: no such file; for a spaCy pipeline, install lexage with its [tagger] extra"
        ) from error
    except OSError as error:
        raise LexageError(f"{name}: is neither a file of vectors nor a spaCy pipeline") from error


def _from_spacy(name: str, keys: set[str]) -> dict[str, NDArray[np.float32]]:
    vocabulary = _spacy_vocabulary(name)
    return {key: vocabulary.get_vector(key) for key in keys if vocabulary.has_vector(key)}


def compact(space: Space, dimensions: int) -> Space:
    """The leading principal components, as small whole numbers. Only directions are kept."""
    vectors = unit_rows(space.vectors)
    vectors -= vectors.mean(axis=0)
    _, axes = np.linalg.eigh(vectors.T @ vectors)
    reduced = unit_rows(vectors @ axes[:, ::-1][:, :dimensions])
    steps = (reduced * STEPS * reduced.shape[1] ** 0.5).round().clip(-127, 127)
    return Space(space.words, steps)
