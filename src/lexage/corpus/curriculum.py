"""The order in which passages are met, and how many have been met by each stage."""

from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path
from typing import Any

import numpy as np
import polars as pl
from numpy.typing import NDArray

from lexage.corpus.corpus import Corpus, View
from lexage.errors import LexageError, require_at_least, require_one_of
from lexage.files.numbers import is_missing, is_number, parse_numbers
from lexage.language.languages import language
from lexage.language.readability import flesch_reading_ease, gulpease
from lexage.progress import counted, log

GROWTHS = ("linear", "exponential")


@dataclass(frozen=True)
class Curriculum:
    """`order` is `flesch` (easiest first), `random`, or a metadata column (lowest first)."""

    order: str = "flesch"
    descending: bool = False
    growth: str = "linear"
    stages: int = 10

    def __post_init__(self) -> None:
        require_one_of("growth", self.growth, GROWTHS)
        require_at_least(3, stages=self.stages)  # a slope needs two stages before the last

    def shares(self) -> NDArray[np.float64]:
        """The share of the words met by the end of each stage."""
        time = np.arange(1, self.stages + 1) / self.stages
        return time if self.growth == "linear" else 10 ** (time - 1)


@dataclass(frozen=True)
class Stage:
    """What a learner has met so far: everything that a stage model trains on."""

    corpus: Corpus
    passages: NDArray[np.int64]  # in the order met
    view: View
    type_counts: NDArray[np.int64]

    def __reduce__(self) -> tuple[Any, ...]:
        """Another machine opens the corpus from the shared disk, and is not sent it."""
        corpus = self.corpus.saved.path.resolve(), self.corpus.fingerprint
        return _reopened, (corpus, self.passages, self.view, self.type_counts)

    @property
    def words(self) -> int:
        """Running words of every kind, whether or not the view shows them."""
        return int(self.type_counts @ self.corpus.types["is_word"].to_numpy())

    @property
    def term_counts(self) -> NDArray[np.int64]:
        return self.view.totals(self.type_counts)

    def vocabulary(self, min_count: int) -> NDArray[np.int64]:
        """The terms met this often, commonest first."""
        counts = self.term_counts
        return np.argsort(-counts, kind="stable")[: np.count_nonzero(counts >= min_count)]

    def rows_by_type(self, terms: NDArray[np.int64]) -> NDArray[np.int32]:
        """Each type's place among these terms, or -1."""
        rows = np.full(len(self.view.terms) + 1, -1, np.int32)  # the last is for hidden types
        rows[terms] = np.arange(len(terms))
        return rows[self.view.term_of_type]


def _reopened(corpus: tuple[Path, str], *parts: Any) -> Stage:
    return Stage(_shared_corpus(*corpus), *parts)


@lru_cache(1)
def _shared_corpus(folder: Path, fingerprint: str) -> Corpus:
    if not folder.is_dir() or (corpus := Corpus.load(folder)).fingerprint != fingerprint:
        raise LexageError(f"{folder}: a worker cannot see it; put --out on a disk that all share")
    return corpus


def sample_passages(
    corpus: Corpus, words: int | None, seed: int, among: NDArray[np.int64] | None = None
) -> NDArray[np.int64]:
    """Passages in a random order: all, or just enough to hold this many words."""
    shuffled = np.random.default_rng(seed).permutation(
        len(corpus.passages) - 1 if among is None else among
    )
    if words is None:
        return shuffled
    met = np.cumsum(corpus.passage_totals(corpus.types["is_word"])[shuffled])
    return shuffled[: np.searchsorted(met, words) + 1]


def plan_stages(
    corpus: Corpus, curriculum: Curriculum, seed: int, among: NDArray[np.int64] | None = None
) -> list[Stage]:
    """Cumulative stages of content lemmas. `among` limits them to some of the passages."""
    words = corpus.passage_totals(corpus.types["is_word"])
    ordered = _ordered(corpus, curriculum, words, seed)
    ordered = ordered[words[ordered] > 0]
    if among is not None:
        ordered = ordered[np.isin(ordered, among)]
    if len(ordered) < curriculum.stages:
        raise LexageError(
            f"the corpus is too small: {counted(int(words[ordered].sum()), 'word')} in "
            f"{counted(len(ordered), 'passage')} cannot fill {curriculum.stages} stages; add text"
        )
    met = np.cumsum(words[ordered])
    ends = np.searchsorted(met, np.round(curriculum.shares() * met[-1])) + 1
    # Every stage adds at least one passage.
    steps = np.arange(curriculum.stages)
    ends = np.minimum(np.maximum.accumulate(ends - steps), len(ordered) - steps[-1]) + steps

    view = corpus.view("lemma", "content")
    added = [corpus.type_counts(passages) for passages in np.split(ordered, ends[:-1])]
    return [
        Stage(corpus, ordered[:end], view, counts)
        for end, counts in zip(ends, np.cumsum(added, axis=0), strict=True)
    ]


def reading_ease(corpus: Corpus, words: NDArray[np.int64]) -> NDArray[np.float64]:
    """Each passage's score by its language's formula, or else by the English one."""
    sentences, types = np.diff(corpus.passages), corpus.types
    if corpus.lang == "it":
        letters = types["word"].str.count_matches(r"\p{L}") * types["is_word"]
        return gulpease(words, sentences, corpus.passage_totals(letters))
    lang = corpus.lang if language(corpus.lang).flesch else "en"
    return flesch_reading_ease(words, sentences, corpus.passage_totals(types["syllables"]), lang)


def _ordered(
    corpus: Corpus, curriculum: Curriculum, words: NDArray[np.int64], seed: int
) -> NDArray[np.int64]:
    if curriculum.order.lower() == "random":
        return np.random.default_rng(seed).permutation(len(words))
    keys = {"hardness": pl.Series(-reading_ease(corpus, words))}
    if curriculum.order.lower() != "flesch":
        document = corpus.passage_documents()
        keys = {"level": _levels(corpus.metadata, curriculum.order)[document], **keys}
    descending = [curriculum.descending, False][: len(keys)]
    table = pl.DataFrame(keys).with_row_index()
    ordered = table.sort(list(keys), descending=descending, nulls_last=True, maintain_order=True)
    return ordered["index"].to_numpy().astype(np.int64)


def _levels(metadata: pl.DataFrame, order: str) -> pl.Series:
    """The column as numbers, or else as text in which `grade 2` comes before `grade 10`."""
    by_key = {name.lower(): name for name in metadata.columns}
    require_one_of("order", order.lower(), ["flesch", "random", *by_key])
    given = pl.col(by_key[order.lower()]).str.strip_chars()
    cells = metadata.select(pl.when(~is_missing(given)).then(given)).to_series()
    numeric = pl.select(is_number(pl.lit(cells))).to_series()
    words = cells.filter(~numeric).drop_nulls()
    if numeric.any() and len(words):
        raise LexageError(
            f"column {order!r} mixes numbers with text such as {words[0]!r}; "
            "give those documents a number, or leave their cells empty"
        )
    if numeric.any():
        levels = parse_numbers(cells, f"column {order!r}")
    else:
        padded = cells.str.to_lowercase().str.replace_all(r"(\d+)", "000000000${1}")
        levels = padded.str.replace_all(r"0*(\d{10})", "${1}")
    if levels.null_count():
        log.warning("no %s for %s: they come last", order, counted(levels.null_count(), "document"))
    return levels
