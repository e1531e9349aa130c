"""The encoded corpus: a memory-mapped id for every token, with boundaries and metadata."""

from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
import polars as pl
from numpy.typing import NDArray

from lexage.errors import require_one_of
from lexage.files.saved import PathLike, Saved, fingerprint, open_saved

TOKEN_ID = np.dtype("<u4")
OFFSET = np.dtype("<i8")


def mapped(path: Path, dtype: np.dtype[Any]) -> NDArray[Any]:
    return np.asarray(np.memmap(path, dtype, mode="r"))


@dataclass(frozen=True)
class View:
    """The corpus as other terms: a token of type `t` is `terms[term_of_type[t]]`, or -1: none."""

    terms: pl.Series
    term_of_type: NDArray[np.int32]
    column: str = "lemma"

    def totals(self, type_counts: NDArray[np.int64]) -> NDArray[np.int64]:
        """Counts by term, from counts by type."""
        shown = self.term_of_type >= 0
        totals = np.bincount(self.term_of_type[shown], type_counts[shown], len(self.terms))
        return totals.astype(np.int64)


@dataclass(frozen=True)
class Corpus:
    """Made by `lexage.encode`.

    Sentence `s` is `tokens[sentences[s]:sentences[s + 1]]`. In the same way `paragraphs`,
    `passages` and `documents` hold each unit's first sentence, and end with the total.

    `types` has a row per token id: `surface`, `word` (normalised), `lemma`, `is_word`, `is_name`,
    `is_content`, `syllables` and `count`. `metadata` has a row per document, all as text.
    """

    saved: Saved
    tokens: NDArray[np.uint32]
    sentences: NDArray[np.int64]
    paragraphs: NDArray[np.int64]
    passages: NDArray[np.int64]
    documents: NDArray[np.int64]
    types: pl.DataFrame
    metadata: pl.DataFrame

    @classmethod
    def load(cls, folder: PathLike) -> Corpus:
        saved = open_saved(folder, "corpus")
        units = ("sentences", "paragraphs", "passages", "documents")
        return cls(
            saved=saved,
            tokens=mapped(saved.file("tokens.u32"), TOKEN_ID),
            types=pl.read_parquet(saved.file("types.parquet"), glob=False),
            metadata=pl.read_parquet(saved.file("metadata.parquet"), glob=False),
            **{unit: mapped(saved.file(f"{unit}.i64"), OFFSET) for unit in units},
        )

    @property
    def lang(self) -> str:
        return str(self.saved.settings["lang"])

    @property
    def fingerprint(self) -> str:
        return fingerprint(self.saved.digests)

    def view(self, column: str = "lemma", keep: str = "content") -> View:
        """Tokens as their `surface`, `word` or `lemma`. Terms are in alphabetical order.

        `keep` is `all`, `words`, `common` (words that are not names), `content`, or `open`
        (content words and names).
        """
        conditions = {
            "all": pl.lit(True),
            "words": pl.col("is_word"),
            "common": pl.col("is_word") & ~pl.col("is_name"),
            "content": pl.col("is_content"),
            "open": pl.col("is_content") | pl.col("is_name"),
        }
        require_one_of("view", column, ["surface", "word", "lemma"])
        require_one_of("kind of token", keep, conditions)
        shown = self.types.select(pl.when(conditions[keep]).then(column)).to_series()
        terms = shown.drop_nulls().unique().sort()
        ids = shown.cast(pl.Enum(terms)).to_physical().cast(pl.Int32).fill_null(-1)
        return View(terms, ids.to_numpy(writable=True), column)

    def type_counts(self, passages: NDArray[np.int64]) -> NDArray[np.int64]:
        """How often each type occurs in these passages."""
        counts = np.zeros(self.types.height, np.int64)
        for batch in self.batches(passages, 4_000_000):
            counts += np.bincount(self.passage_tokens(batch), minlength=len(counts))
        return counts

    def passage_tokens(self, passages: NDArray[np.int64]) -> NDArray[np.uint32]:
        """These passages' token ids, end to end."""
        starts, ends = (self.sentences[self.passages[at]] for at in (passages, passages + 1))
        return np.concatenate([self.tokens[a:b] for a, b in zip(starts, ends, strict=True)])

    def read_tokens(self, start: int, count: int) -> NDArray[np.uint32]:
        """From the file, since mapped pages would count as memory until the system wanted them."""
        offset = start * TOKEN_ID.itemsize
        return np.fromfile(self.saved.unchecked("tokens.u32"), TOKEN_ID, count, offset=offset)

    def passage_sentences(self, passages: NDArray[np.int64]) -> NDArray[np.int64]:
        """The numbers of these passages' sentences, end to end."""
        sizes = self.passages[passages + 1] - self.passages[passages]
        shifts: NDArray[np.int64] = self.passages[passages + 1] - np.cumsum(sizes)
        return np.repeat(shifts, sizes) + np.arange(sizes.sum())

    def passage_documents(self) -> NDArray[np.int64]:
        """The document that each passage is in."""
        return np.searchsorted(self.documents, self.passages[:-1], side="right") - 1

    def passage_totals(self, by_type: pl.Series) -> NDArray[np.int64]:
        """The sum over each passage's tokens of a column of `types`."""
        values, bounds = by_type.cast(pl.Int32).to_numpy(), self.sentences[self.passages]
        totals = []
        for batch in self.batches(np.arange(len(bounds) - 1), 1_000_000):
            first, last = bounds[batch[0]], bounds[batch[-1] + 1]
            totals.append(np.add.reduceat(values[self.tokens[first:last]], bounds[batch] - first))
        return np.concatenate(totals).astype(np.int64)

    def token_counts(self, passages: NDArray[np.int64]) -> NDArray[np.int64]:
        return self.sentences[self.passages[passages + 1]] - self.sentences[self.passages[passages]]

    def batches(self, passages: NDArray[np.int64], tokens: int) -> list[NDArray[np.int64]]:
        """Runs of these passages, of about this many tokens each."""
        batch = np.cumsum(self.token_counts(passages)) // tokens
        return np.split(passages, np.flatnonzero(np.diff(batch)) + 1) if len(passages) else []
