"""Where each word is used: how often and how widely in each source, and in what kind of passage."""

from collections.abc import Iterator, Sequence

import numpy as np
import polars as pl
from numpy.typing import NDArray
from scipy.sparse import csr_array

from lexage.corpus.corpus import Corpus
from lexage.corpus.curriculum import Stage, reading_ease
from lexage.language.dictionary import dictionary_words, headwords
from lexage.language.search import find

MOST_SOURCES = 16
TOKENS_PER_BATCH = 4_000_000

Ints = NDArray[np.int64]


def usage_table(stages: Sequence[Stage]) -> pl.DataFrame:
    """A row for each headword in the corpus, and for the dictionary's phrases (ice cream).

    `uses` counts tokens and `range` documents: overall, and as `uses_NAME` and `range_NAME` in
    each source. `early_uses` is the count in stage 1. `context_ease` and `context_length` are
    standard scores of its passages' Flesch ease and sentence length, nearer 0 if it has few.
    """
    corpus, passages = stages[0].corpus, np.sort(stages[-1].passages)
    counter = _Counter(corpus)
    document = corpus.passage_documents()
    words = corpus.passage_totals(corpus.types["is_word"])
    ease = np.nan_to_num(reading_ease(corpus, words)).clip(0, 120)
    names, source = _sources(corpus.metadata["source"].gather(document), words, ease)
    in_source = np.eye(len(names), dtype=np.float32)[source]
    is_early = np.isin(np.arange(len(words)), stages[0].passages)
    length = np.log1p(words / np.diff(corpus.passages))
    contexts = np.column_stack([np.ones(len(words)), _standard(ease), _standard(length)])

    size = len(counter.terms)
    uses, ranges = np.zeros((2, size, len(names)))
    early, context = np.zeros(size), np.zeros((size, 3))
    last_document = np.full(size, -1)
    for batch, counts in counter.by_passage(passages):
        uses += counts @ in_source[batch]
        early += counts @ is_early[batch].astype(np.float32)
        counts.data[:] = 1
        context += counts @ contexts[batch]
        # A word's passages are in order, so each change of document is one more for its range.
        documents, starts = document[batch][counts.indices], counts.indptr[:-1]
        seen = np.flatnonzero(np.diff(counts.indptr))
        before = np.roll(documents, 1)
        before[starts[seen]] = last_document[seen]
        last_document[seen] = documents[counts.indptr[1:][seen] - 1]
        counts.data[:] = documents != before
        ranges += counts @ in_source[batch]

    tallies = {"uses": uses.sum(axis=1), "range": ranges.sum(axis=1), "early_uses": early}
    for i, name in enumerate(names):
        tallies |= {f"uses_{name}": uses[:, i], f"range_{name}": ranges[:, i]}
    means = (context[:, 1:] / (context[:, :1] + 1)).round(2).astype(np.float32)
    table = pl.DataFrame({"word": counter.terms, **tallies}).cast({pl.Float64: pl.Int64})
    table = table.with_columns(context_ease=means[:, 0], context_length=means[:, 1])
    return table.filter(pl.col("uses") > 0)


def _standard(values: NDArray[np.float64]) -> NDArray[np.float64]:
    return np.asarray((values - values.mean()) / (values.std() or 1))


def _sources(files: pl.Series, words: Ints, ease: NDArray[np.float64]) -> tuple[list[str], Ints]:
    """The sources' names, easiest first, and each passage's. Many files are pooled in bands."""
    passages = pl.DataFrame({"name": files.fill_null("text"), "words": words, "ease": ease * words})
    totals = passages.group_by("name").sum().sort(-pl.col("ease") / pl.col("words"), "name")
    rank = passages["name"].cast(pl.Enum(totals["name"])).to_physical().to_numpy().astype(np.int64)
    if totals.height <= MOST_SOURCES:
        return totals["name"].to_list(), rank
    before = totals["words"].cum_sum() - totals["words"]
    _, band = np.unique(before.to_numpy() * (MOST_SOURCES // 2) // words.sum(), return_inverse=True)
    return [f"band {number + 1}" for number in range(band.max() + 1)], band[rank]


class _Counter:
    """Finds headwords in the token stream, and pairs of tokens that make one."""

    def __init__(self, corpus: Corpus) -> None:
        self.corpus, types = corpus, corpus.types
        heads = headwords(types["word"], corpus.lang, types["lemma"])
        phrases = (listed := dictionary_words(corpus.lang)).filter(listed.str.contains(" "))
        # Whether ice-cream and ice creams are written as one token or two, they are one phrase.
        spaced = heads.str.replace("-", " ")
        heads = spaced.zip_with(spaced.is_in(phrases.implode()), heads)
        heads = heads.set(~types["is_word"] | types["is_name"], None)
        self.terms = pl.concat([heads.drop_nulls(), phrases.alias(heads.name)]).unique().sort()
        self.term_of_type = _places(heads, self.terms)

        first, last = phrases.str.split_exact(" ", 1).struct.unnest()
        firsts, lasts = (part.unique().sort() for part in (first, last))
        self.first_of_type = _places(types["word"], firsts)
        self.last_of_type = [_places(types[column], lasts) for column in ("word", "lemma")]
        places = (_places(first, firsts), _places(last, lasts))
        # Terms count from 1 here, since a sparse table's gaps read as 0.
        numbers = _places(phrases, self.terms) + 1
        self.phrase_of_pair = csr_array((numbers, places), (len(firsts), len(lasts)))

    def by_passage(self, passages: Ints) -> Iterator[tuple[Ints, csr_array]]:
        """Runs of these passages, each with its counts of shape (terms, passages)."""
        corpus = self.corpus
        for batch in corpus.batches(passages, TOKENS_PER_BATCH):
            ids = corpus.passage_tokens(batch)
            column = np.repeat(np.arange(len(batch), dtype=np.int32), corpus.token_counts(batch))
            terms = self.term_of_type[ids]
            starts, phrases = self._phrases(ids)
            rows = np.concatenate([terms[terms >= 0], phrases])
            columns = np.concatenate([column[terms >= 0], column[starts]])
            ones = np.ones(len(rows), np.float32)
            yield batch, csr_array((ones, (rows, columns)), (len(self.terms), len(batch)))

    def _phrases(self, ids: NDArray[np.uint32]) -> tuple[Ints, Ints]:
        """Where each phrase starts, and its term. Its last word may be inflected."""
        found = np.zeros(len(ids) - 1, np.int64)
        first = self.first_of_type[ids[:-1]]
        for last_of_type in self.last_of_type:
            last = last_of_type[ids[1:]]
            if len(pairs := np.flatnonzero((first >= 0) & (last >= 0) & (found == 0))):
                found[pairs] = self.phrase_of_pair[first[pairs], last[pairs]]
        starts = np.flatnonzero(found)
        return starts, found[starts] - 1


def _places(words: pl.Series, among: pl.Series) -> NDArray[np.int32]:
    return find(words, among).cast(pl.Int32).fill_null(-1).to_numpy()
