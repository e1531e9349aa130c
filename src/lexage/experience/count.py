"""Counting a corpus's words by section, a chunk of tokens at a time."""

from dataclasses import replace
from typing import Any

import numpy as np
import polars as pl
from scipy.sparse import csr_array

from lexage.corpus.conditions import labels
from lexage.corpus.corpus import Corpus, View
from lexage.corpus.encode import Encoding, check_language, encoded_for
from lexage.corpus.metadata import apart_from_sheet, described_documents
from lexage.corpus.sources import Sources
from lexage.errors import LexageError, require_at_least
from lexage.experience.table import Experience, Integers, distinct, grouped, pooled_metadata
from lexage.files.columns import named_column
from lexage.files.saved import PathLike, folder_or_temporary, workspace
from lexage.options import take_fields
from lexage.parallel import side_by_side
from lexage.progress import counted, log, progress
from lexage.ratings.tasks import TableLike

CHUNK_TOKENS = 2_000_000


def count_experience(
    corpus: Sources | Corpus,
    out: PathLike | None = None,
    *,
    by: str | None = None,
    sentences: int | None = None,
    metadata: TableLike | None = None,
    lemmas: bool = False,
    workers: int | None = None,
    **options: Any,
) -> Experience:
    """Count each word, in lower case, in each section of a corpus that is given as for `train`.

    A section is a document, or all those with one value in the column `by`, or a run of so many
    `sentences` of those or of the corpus. `metadata` is a sheet with a row per document.
    """
    require_at_least(1, sentences=1 if sentences is None else sentences)
    encoding = {} if isinstance(corpus, Corpus) else take_fields(Encoding, options)
    if options:
        raise TypeError(f"count_experience() cannot use these options: {', '.join(options)}")
    corpus, metadata = apart_from_sheet(corpus, metadata)
    with (
        folder_or_temporary(out) as folder,
        workspace(folder, "experience") as work,
        encoded_for(work, corpus, workers, encoding) as corpus,
    ):
        check_language(corpus)
        documents, ids = described_documents(corpus, metadata)
        group, names = _groups(documents, ids, by, sentences)
        runs = _runs(corpus, group, sentences)
        section, starts = runs["section"].to_numpy(), corpus.sentences[runs["sentence"].to_numpy()]
        sizes = np.diff(starts, append=len(corpus.tokens))
        sections = pooled_metadata(documents[runs["document"]], section, sizes)
        firsts = runs.unique("section").sort("section")
        names = names[firsts["group"]]
        if sentences is not None:
            names = (names + " " + (firsts["part"] + 1).cast(pl.String)).str.strip_chars()

        view = corpus.view("lemma" if lemmas else "word", "words")
        counts = _counted(corpus, view, starts, section, workers)
        table = Experience.from_matrix(counts, view.terms, sections.with_columns(section=names))
        experience = replace(
            table,
            settings={
                "corpus": corpus.saved.settings,
                "by": by,
                "sentences": sentences,
                "lemmas": lemmas,
            },
            provenance={"inputs": corpus.saved.provenance["inputs"]},
            runs=pl.DataFrame({"start": starts, "section": section}),
        )
        if out is not None:
            experience.publish(work)
    return experience


def _groups(
    documents: pl.DataFrame, ids: pl.Series, by: str | None, sentences: int | None
) -> tuple[Integers, pl.Series]:
    """Each document's group, and the groups' names."""
    if by is None:
        if sentences is None:
            return np.arange(len(ids)), distinct(ids)
        return np.zeros(len(ids), np.int64), pl.Series([""])
    cells = documents[named_column(by, documents.columns, "the corpus's metadata", "--by")]
    if missing := labels(cells).null_count():
        log.warning("no %s for %s: each is a section of its own", by, counted(missing, "document"))
    return grouped(cells, ids)


def _runs(corpus: Corpus, group: Integers, sentences: int | None) -> pl.DataFrame:
    """Stretches of one document and section, by their first `sentence`, in the corpus's order."""
    step = sentences or len(corpus.sentences)
    documents = pl.DataFrame(
        {"group": group, "first": corpus.documents[:-1], "size": np.diff(corpus.documents)}
    ).with_row_index("document")
    size = pl.col("size")
    before = size.cum_sum().over("group") - size
    runs = documents.filter(size > 0).with_columns(before=before)
    parts = pl.int_ranges(pl.col("before") // step, (pl.col("before") + size - 1) // step + 1)
    return (
        runs.with_columns(part=parts)
        .explode("part")
        .with_columns(
            sentence=pl.col("first") + (pl.col("part") * step - pl.col("before")).clip(0),
            section=pl.struct("group", "part").rank("dense").cast(pl.Int64) - 1,
        )
    )


def _counted(
    corpus: Corpus, view: View, starts: Integers, section: Integers, workers: int | None
) -> csr_array:
    shape, total = (int(section.max()) + 1, len(view.terms)), len(corpus.tokens)
    if not shape[1]:
        raise LexageError("there are no words to count")

    def chunk(start: int) -> csr_array:
        terms = view.term_of_type[corpus.read_tokens(start, CHUNK_TOKENS)]
        first, last = np.searchsorted(starts, [start + 1, start + len(terms)]) - [1, 0]
        lengths = np.diff((starts[first:last] - start).clip(0), append=len(terms))
        rows = np.repeat(section[first:last].astype(np.int32), lengths)[terms >= 0]
        ones = np.ones(len(rows), np.int64 if total >= 2**31 else np.int32)
        # Sorting by word first leaves next to nothing to sort within each.
        return csr_array((ones, (terms[terms >= 0], rows)), shape[::-1]).T.tocsr()

    sums: list[csr_array] = []
    with progress("counting", total) as advance:
        for part in side_by_side(chunk, iter(range(0, total, CHUNK_TOKENS)), workers):
            # Like sizes are merged, so time stays near linear and memory near the table's.
            while sums and sums[-1].nnz <= 2 * part.nnz:
                part = sums.pop() + part
            sums.append(part)
            advance(CHUNK_TOKENS)
    return sum(reversed(sums[:-1]), sums[-1])
