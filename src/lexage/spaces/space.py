"""Words and their vectors, saved or not, and what a model must offer to train the stages."""

from dataclasses import dataclass, field, replace
from functools import cached_property
from pathlib import Path
from types import SimpleNamespace
from typing import Any, Protocol

import numpy as np
import polars as pl
from numpy.typing import NDArray

from lexage.corpus.curriculum import Stage
from lexage.errors import LexageError, require_at_least, require_same_language
from lexage.files.saved import PathLike, Workspace, open_saved, workspace
from lexage.language.lemmas import require_language
from lexage.progress import Advance
from lexage.spaces.entries import Entries
from lexage.spaces.vector_files import read_vector_file, write_vector_file


@dataclass(frozen=True, repr=False)
class Space:
    """Row `i` of `vectors`, of shape (words, dimensions), belongs to `words[i]`.

    Words come commonest first. `counts` are their counts in the corpus, if known, and `weights`
    are LSA's entropy weights.
    """

    words: pl.Series
    vectors: NDArray[np.float32]
    counts: NDArray[np.int64] | None = None
    weights: NDArray[np.float64] | None = None
    settings: dict[str, Any] = field(default_factory=dict)
    provenance: dict[str, Any] = field(default_factory=dict)

    def __repr__(self) -> str:
        return f"Space({self.model}, {len(self.words):,} words, {self.dimensions} dimensions)"

    @classmethod
    def load(cls, source: PathLike | Space, lang: str | None = None) -> Space:
        """A saved Space, an Exposure's mature one, or a word2vec, GloVe or fastText file."""
        if isinstance(source, Space):
            space = source
        elif (path := Path(source).expanduser()).is_file():
            require_language(lang or "en")
            settings: dict[str, Any] = {"corpus": {"lang": lang or "en"}}
            origin = {"inputs": [{"path": path.as_posix()}]}
            space = cls(*read_vector_file(path), settings=settings, provenance=origin)
        elif not path.exists():
            raise LexageError(f"{path}: no such space or file of vectors")
        elif (saved := open_saved(path)).kind == "exposure":
            settings = saved.settings | {"preprocess": "lemmas"}
            space = replace(read_space(saved.file("corpus.npz")), settings=settings)
        else:
            saved = open_saved(path, "space")
            table = pl.read_parquet(saved.file("words.parquet"), glob=False)
            vectors = np.load(saved.file("vectors.npy"), allow_pickle=False)
            known = {column.name: column.to_numpy() for column in table.drop("word")}
            about = (saved.settings, saved.provenance)
            space = cls(table["word"], vectors, known.get("count"), known.get("weight"), *about)
        require_same_language("space", space.lang, lang if space.settings else None)
        return space

    def save(self, folder: PathLike) -> None:
        with workspace(folder, "space") as work:
            self.publish(work)

    def publish(self, work: Workspace) -> None:
        columns = {"word": self.words, "count": self.counts, "weight": self.weights}
        table = pl.DataFrame({name: cells for name, cells in columns.items() if cells is not None})
        table.write_parquet(work.draft / "words.parquet")
        with (work.draft / "vectors.npy").open("wb") as stream:
            # Given a real file, NumPy writes it from C and loses the cause of a failure.
            np.save(SimpleNamespace(write=stream.write), self.vectors, allow_pickle=False)
        work.publish(self.settings, self.provenance)

    def export(self, file: PathLike | None = None) -> None:
        """In word2vec's format: binary if the name ends in .bin. With no file, to stdout."""
        write_vector_file(self.words, self.vectors, None if file is None else Path(file))

    @property
    def lang(self) -> str:
        return str(self.settings.get("corpus", {}).get("lang", "en"))

    @property
    def model(self) -> str:
        return str(self.settings.get("model", {}).get("name", "imported"))

    @property
    def dimensions(self) -> int:
        return int(self.vectors.shape[1])

    @cached_property
    def entries(self) -> Entries:
        return Entries(self.words, self.lang, self.settings.get("preprocess"))

    def rows(self, words: pl.Series) -> pl.Series:
        """Each word's row, null where it has none."""
        return words.cast(pl.Enum(self.words), strict=False).to_physical().cast(pl.Int64)

    def truncated(self, dimensions: int) -> Space:
        """LSA with fewer dimensions, as if it had been trained with so many."""
        require_at_least(2, dimensions=dimensions)
        if self.model != "lsa":
            raise LexageError(f"only LSA can be cut to fewer dimensions, and this is {self}")
        if dimensions > self.dimensions:
            raise LexageError(f"{self} has no {dimensions} dimensions; train it with more")
        model = self.settings["model"] | {"dimensions": dimensions}
        settings = self.settings | {"model": model}
        return replace(self, vectors=self.vectors[:, :dimensions], settings=settings)

    def __add__(self, other: Space) -> Space:
        """Two BEAGLE spaces, as if one learner had read both corpora."""
        ours, theirs = self._environment(), other._environment()
        if differing := [key for key in ours if ours[key] != theirs[key]]:
            raise LexageError(f"these spaces do not add up, since they differ in {differing[0]}")
        words = pl.concat([self.words, other.words]).unique().sort()
        total = Space(words, np.zeros((len(words), self.dimensions), np.float32))
        counts = np.zeros(len(words), np.int64)
        for part in (self, other):
            rows = total.rows(part.words).to_numpy()
            total.vectors[rows] += part.vectors
            counts[rows] += 0 if part.counts is None else part.counts
        order = np.argsort(-counts, kind="stable")
        origin = {key: self.provenance[key] + other.provenance[key] for key in ("inputs", "words")}
        mine, others = (part.settings["model"]["only_words"] for part in (self, other))
        chosen = sorted({*mine, *others}) if mine and others else None
        settings = self.settings | {"model": self.settings["model"] | {"only_words": chosen}}
        return Space(words[order], total.vectors[order], counts[order], None, settings, origin)

    def _environment(self) -> dict[str, Any]:
        """All that two spaces must share for their sum to mean anything."""
        if self.model != "beagle":
            raise LexageError(f"only BEAGLE spaces add up, and this is {self}")
        model, corpus = self.settings["model"], self.settings["corpus"]
        if model["min_count"] > 1:
            raise LexageError("a part would lack its rare words; train each with --min-count 1")
        return (
            {key: self.settings[key] for key in ("seed", "preprocess")}
            | {key: corpus[key] for key in ("lang", "tagger")}
            | {key: value for key, value in model.items() if key != "only_words"}
        )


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
