"""How often each word occurs in each of a stage's paragraphs or passages."""

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array

from lexage.corpus.corpus import Corpus
from lexage.corpus.curriculum import Stage

BATCH_TOKENS = 2_000_000


def sentence_bounds(
    corpus: Corpus, sentences: NDArray[np.int64], is_kept: NDArray[np.bool_]
) -> NDArray[np.int64]:
    """Where these sentences start among those of their tokens that are kept, and then the total."""
    ends = np.cumsum(corpus.sentences[sentences + 1] - corpus.sentences[sentences])
    return np.append(0, np.cumsum(is_kept)[ends - 1])


def unit_counts(stage: Stage, terms: NDArray[np.int64], starts: NDArray[np.int64]) -> csr_array:
    """A column for each of `terms`, and a row for each unit of the stage that holds any.

    `starts` has each unit's first sentence, as `Corpus.paragraphs` does.
    """
    corpus, row_of_type = stage.corpus, stage.rows_by_type(terms)
    columns, sizes = [], np.zeros(len(starts), np.int64)
    for batch in corpus.batches(np.sort(stage.passages), BATCH_TOKENS):
        found, sentences = (
            row_of_type[corpus.passage_tokens(batch)],
            corpus.passage_sentences(batch),
        )
        columns.append(found[found >= 0])
        units = np.searchsorted(starts, sentences, side="right") - 1
        np.add.at(sizes, units, np.diff(sentence_bounds(corpus, sentences, found >= 0)))
    bounds, indices = np.append(0, np.cumsum(sizes[sizes > 0])), np.concatenate(columns)
    bounds = bounds.astype(np.int32 if bounds[-1] < 2**31 else np.int64)
    counts = csr_array(
        (np.ones(len(indices), np.float32), indices, bounds), (len(bounds) - 1, len(terms))
    )
    counts.sum_duplicates()
    return counts
