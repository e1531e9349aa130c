"""From documents to a saved Corpus, in one streaming pass."""

import hashlib
import json
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import asdict, dataclass
from importlib.metadata import version
from pathlib import Path
from typing import Any, BinaryIO

import numpy as np
import polars as pl

from lexage.corpus.corpus import OFFSET, TOKEN_ID, Corpus, mapped
from lexage.corpus.passages import passage_starts, pieces, split_long
from lexage.corpus.tagging import load_tagger, retag, tagger_version
from lexage.corpus.types import describe_types
from lexage.errors import LexageError, require_at_least
from lexage.files.documents import Document, Reading, find_files, frame_documents, read_documents
from lexage.files.frames import as_frame
from lexage.files.saved import PathLike, file_digest, open_saved, workspace
from lexage.language.lemmas import require_language
from lexage.language.tokens import Tokens, tokenise
from lexage.parallel import side_by_side
from lexage.progress import Advance, progress

# A path, folder or glob; several of them; or a Polars or pandas frame with a text column.
Sources = PathLike | Iterable[PathLike] | pl.DataFrame

BATCH_CHARACTERS = 2 << 20
LONGEST_SENTENCE = 1000  # tokens; text without punctuation would be one endless sentence


@dataclass(frozen=True)
class Encoding(Reading):
    """Everything but the input that decides what a Corpus holds."""

    tagger: str | None = None
    passage_tokens: int = 500

    def __post_init__(self) -> None:
        require_language(self.lang)
        require_at_least(10, passage_tokens=self.passage_tokens)
        speakers = self.speakers
        names = speakers.split(",") if isinstance(speakers, str) else speakers
        object.__setattr__(self, "speakers", tuple(name.strip() for name in names))


def encode(
    sources: Sources, out: PathLike, *, workers: int | None = None, **options: Any
) -> Corpus:
    """Tokenise documents into a Corpus saved at `out`. `options` are the fields of `Encoding`.

    If `out` already holds the same input encoded in the same way, that is returned as it is.
    """
    encoding = Encoding(**options)
    inputs = _inputs(sources)
    origin = {
        "inputs": [_describe(source) for source in inputs],
        "lexage": version("lexage"),
        "lemmatiser": (
            tagger_version(load_tagger(encoding.tagger))
            if encoding.tagger
            else "bundled dictionary"
            if encoding.lang == "en"
            else f"simplemma {version('simplemma')}"
        ),
    }
    settings = json.loads(json.dumps(asdict(encoding)))
    try:
        earlier = open_saved(out, "corpus")
        if earlier.settings == settings and all(earlier.provenance[k] == origin[k] for k in origin):
            return Corpus.load(out)
    except LexageError:
        pass  # nothing whole to reuse

    with workspace(out, "corpus") as work:
        types, metadata = _write_tokens(inputs, encoding, work.draft, workers)
        if encoding.tagger:
            types = retag(work.draft, types, encoding.tagger, workers)
        types.write_parquet(work.draft / "types.parquet")
        metadata.write_parquet(work.draft / "metadata.parquet")
        words = int(types.filter("is_word")["count"].sum())
        work.publish(settings, origin | {"words": words, "documents": metadata.height})
    return Corpus.load(out)


def _inputs(sources: Sources) -> Sequence[Path | pl.DataFrame]:
    if (frame := as_frame(sources)) is not None:
        return [frame]
    paths: Any = (
        sources if isinstance(sources, Iterable) and not isinstance(sources, str) else [sources]
    )
    return find_files(paths)


def _describe(source: Path | pl.DataFrame) -> dict[str, str]:
    if isinstance(source, pl.DataFrame):
        return {"sha256": hashlib.sha256(source.write_ndjson().encode()).hexdigest()}
    if not source.is_file():
        raise LexageError(f"{source}: not a regular file; save the text to one first")
    return {"path": source.as_posix(), "sha256": file_digest(source)}


@dataclass
class _Batch:
    texts: list[str]
    metadata: list[dict[str, str] | None]  # None where a text continues the document before


def _batches(
    inputs: Sequence[Path | pl.DataFrame], reading: Reading, advance: Advance
) -> Iterator[_Batch]:
    batch, size = _Batch([], []), 0
    for source in inputs:
        is_file = isinstance(source, Path)
        documents: Iterable[Document] = (
            read_documents(source, reading)
            if isinstance(source, Path)
            else frame_documents([source], "the table", reading)
        )
        name = source.name.partition(".")[0] if isinstance(source, Path) else "table"
        unread = source.stat().st_size if isinstance(source, Path) else 1
        for document in documents:
            metadata: dict[str, str] | None = {"source": name} | {
                str(key).strip(): str(value)
                for key, value in document.metadata.items()
                if value is not None and not isinstance(value, list | dict | bytes)
            }
            for piece in pieces(document.blocks):
                if not piece.strip("\ufeff \t\r\n"):
                    continue
                # JSON can spell half a surrogate pair, which is no character.
                batch.texts.append(piece.encode(errors="replace").decode() if is_file else piece)
                batch.metadata.append(metadata)
                metadata, size = None, size + len(piece)
                if size >= BATCH_CHARACTERS:
                    yield batch
                    step = min(unread, size)
                    advance(step)
                    batch, size, unread = _Batch([], []), 0, unread - step
        advance(unread)
    if batch.texts:
        yield batch


class _Writer:
    """Appends batches to a corpus's files, and numbers types in order of first appearance."""

    def __init__(self, tokens: BinaryIO, sentences: BinaryIO, paragraphs: BinaryIO) -> None:
        self.tokens, self.sentences, self.paragraphs = tokens, sentences, paragraphs
        self.type_ids: dict[str, int] = {}
        self.counts = np.zeros((0, 2), np.int64)
        self.token_total = self.sentence_total = 0
        self.documents: list[np.ndarray] = []
        self.metadata: list[pl.DataFrame] = []

    def add(self, batch: _Batch, tokens: Tokens, counts: np.ndarray) -> None:
        known = self.type_ids
        ids = np.array(
            [known.setdefault(s, len(known)) for s in tokens.surfaces.to_list()], TOKEN_ID
        )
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


def _tokenised(batch: _Batch) -> tuple[_Batch, Tokens, np.ndarray]:
    tokens = tokenise(pl.Series(batch.texts, dtype=pl.String))
    counted_ids = (tokens.ids, tokens.ids[tokens.follows_lower_case])
    counts = [np.bincount(ids, minlength=len(tokens.surfaces)) for ids in counted_ids]
    return batch, tokens, np.column_stack(counts)


def _write_tokens(
    inputs: Sequence[Path | pl.DataFrame], encoding: Encoding, folder: Path, workers: int | None
) -> tuple[pl.DataFrame, pl.DataFrame]:
    """Write the token and boundary files. Returns the tables of types and of metadata."""
    total = sum(source.stat().st_size if isinstance(source, Path) else 1 for source in inputs)
    with (
        (folder / "tokens.u32").open("wb") as tokens,
        (folder / "sentences.i64").open("wb") as sentences,
        (folder / "paragraphs.i64").open("wb") as paragraphs,
        progress("reading", total) as advance,
    ):
        writer = _Writer(tokens, sentences, paragraphs)
        for result in side_by_side(_tokenised, _batches(inputs, encoding, advance), workers):
            writer.add(*result)
        writer.finish()
    if not writer.token_total:
        raise LexageError("the corpus is empty: its files hold no text")

    documents = np.concatenate(writer.documents).astype(OFFSET)
    passages = passage_starts(
        mapped(folder / "sentences.i64", OFFSET), documents, encoding.passage_tokens
    )
    (folder / "documents.i64").write_bytes(documents.data)
    (folder / "passages.i64").write_bytes(passages.astype(OFFSET).data)
    count, mid_sentence = writer.counts[: len(writer.type_ids)].T
    counts = {"surface": list(writer.type_ids), "count": count, "mid_sentence": mid_sentence}
    metadata = pl.concat(writer.metadata, how="diagonal")
    return describe_types(pl.DataFrame(counts), encoding.lang), metadata
