"""Writing token ids and boundaries to disk, a batch at a time."""

from collections import defaultdict
from collections.abc import Sequence
from functools import partial
from itertools import count
from pathlib import Path
from typing import BinaryIO

import numpy as np
import polars as pl

from lexage.corpus.corpus import OFFSET, TOKEN_ID, mapped
from lexage.corpus.passages import passage_starts, split_long
from lexage.corpus.sources import Batch, Source, batches
from lexage.corpus.types import describe_types
from lexage.errors import LexageError
from lexage.files.decoding import format_suffix
from lexage.files.records import Reading
from lexage.language.tokens import Tokens, tokenise
from lexage.parallel import side_by_side

LONGEST_SENTENCE = 1000  # tokens; text without punctuation would be one endless sentence


class _Writer:
    """Appends batches to a corpus's files, and numbers types in order of first appearance."""

    def __init__(self, tokens: BinaryIO, sentences: BinaryIO, paragraphs: BinaryIO) -> None:
        self.tokens, self.sentences, self.paragraphs = tokens, sentences, paragraphs
        self.type_ids: dict[str, int] = defaultdict(count().__next__)
        self.counts = np.zeros((0, 2), np.int64)
        self.token_total = self.sentence_total = 0
        self.documents: list[np.ndarray] = []
        self.metadata: list[pl.DataFrame] = []

    def add(self, batch: Batch, tokens: Tokens, counts: np.ndarray) -> None:
        known = self.type_ids
        ids = np.fromiter(map(known.__getitem__, tokens.surfaces.to_list()), TOKEN_ID)
        if len(known) > len(self.counts):
            self.counts = np.pad(self.counts, ((0, len(known)), (0, 0)))
        self.counts[ids] += counts
        self.tokens.write(ids[tokens.ids].data)

        starts = split_long(tokens.sentence_starts, len(tokens.ids), LONGEST_SENTENCE)
        self.sentences.write((self.token_total + starts).astype(OFFSET).data)
        paragraphs = self.sentence_total + np.searchsorted(starts, tokens.paragraph_starts)
        self.paragraphs.write(paragraphs.astype(OFFSET).data)
        opens_document = [metadata is not None for metadata in batch.metadata]
        first_tokens = tokens.text_starts[opens_document]
        self.documents.append(self.sentence_total + np.searchsorted(starts, first_tokens))
        if rows := [metadata for metadata in batch.metadata if metadata is not None]:
            self.metadata.append(pl.DataFrame(rows, infer_schema_length=None))
        self.token_total += len(tokens.ids)
        self.sentence_total += len(starts)

    def finish(self) -> None:
        self.sentences.write(np.array([self.token_total], OFFSET).data)
        self.paragraphs.write(np.array([self.sentence_total], OFFSET).data)
        self.documents.append(np.array([self.sentence_total]))


def _tokenised(batch: Batch, lang: str) -> tuple[Batch, Tokens, np.ndarray]:
    tokens = tokenise(pl.Series(batch.texts, dtype=pl.String), lang)
    counted_ids = (tokens.ids, tokens.ids[tokens.follows_lower_case])
    counts = [np.bincount(ids, minlength=len(tokens.surfaces)) for ids in counted_ids]
    return batch, tokens, np.column_stack(counts)


def write_tokens(
    sources: Sequence[Source],
    reading: Reading,
    passage_tokens: int,
    folder: Path,
    workers: int | None,
) -> tuple[pl.DataFrame, pl.DataFrame]:
    """Write the token and boundary files. Returns the tables of types and of metadata."""
    with (
        (folder / "tokens.u32").open("wb") as tokens,
        (folder / "sentences.i64").open("wb") as sentences,
        (folder / "paragraphs.i64").open("wb") as paragraphs,
    ):
        writer = _Writer(tokens, sentences, paragraphs)
        task = partial(_tokenised, lang=reading.lang)
        for result in side_by_side(task, batches(sources, reading), workers):
            writer.add(*result)
        writer.finish()
    if not writer.token_total:
        has_chat = any(isinstance(s, Path) and format_suffix(s) == ".cha" for s in sources)
        speakers = f" from --speakers {','.join(reading.speakers)}" if has_chat else ""
        raise LexageError(f"the corpus is empty: its files hold no text{speakers}")

    documents = np.concatenate(writer.documents).astype(OFFSET)
    passages = passage_starts(mapped(folder / "sentences.i64", OFFSET), documents, passage_tokens)
    (folder / "documents.i64").write_bytes(documents.data)
    (folder / "passages.i64").write_bytes(passages.astype(OFFSET).data)
    uses, mid_sentence = writer.counts[: len(writer.type_ids)].T
    counts = {"surface": list(writer.type_ids), "count": uses, "mid_sentence": mid_sentence}
    metadata = pl.concat(writer.metadata, how="diagonal")
    return describe_types(pl.DataFrame(counts), reading.lang), metadata
