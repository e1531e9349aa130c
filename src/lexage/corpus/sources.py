"""A corpus's sources: what they are, and their text in batches of a bounded size."""

import glob
import hashlib
import os
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import polars as pl

from lexage.corpus.passages import pieces
from lexage.errors import LexageError
from lexage.files.decoding import format_suffix
from lexage.files.documents import find_files, frame_documents, read_documents
from lexage.files.frames import as_frame
from lexage.files.records import RECORD_READERS, Reading
from lexage.files.saved import PathLike, file_digest
from lexage.progress import progress

# A path, folder or glob; several of them; a list of texts; or a frame with a text column.
Sources = PathLike | Iterable[PathLike] | pl.DataFrame
Source = Path | pl.DataFrame

BATCH_CHARACTERS = 2 << 20


@dataclass
class Batch:
    texts: list[str]
    metadata: list[dict[str, str] | None]  # None where a text continues the document before


def list_sources(sources: Any) -> Sequence[Source]:
    if (frame := as_frame(sources)) is not None:
        return [frame]
    if isinstance(sources, str | os.PathLike):
        return find_files([sources])
    items = list(sources)
    if _are_texts(items):
        return [pl.DataFrame({"text": items})]
    return find_files(items)


def _are_texts(items: list[Any]) -> bool:
    """Strings, most with spaces, none of which names a file."""
    if not all(isinstance(item, str) for item in items):
        return False
    is_prose = 2 * sum(" " in item for item in items) > len(items)
    return is_prose and not any(next(glob.iglob(item), None) for item in items)  # noqa: PTH207


def describe(source: Source) -> dict[str, str]:
    """What a model records of a source: enough to tell if its content has changed."""
    if isinstance(source, pl.DataFrame):
        return {"sha256": hashlib.sha256(source.write_ndjson().encode()).hexdigest()}
    if not source.is_file():
        raise LexageError(f"{source}: not a regular file; save the text to one first")
    return {"path": source.as_posix(), "sha256": file_digest(source)}


def batches(sources: Sequence[Source], reading: Reading) -> Iterator[Batch]:
    batch, size = Batch([], []), 0
    weights = [source.stat().st_size if isinstance(source, Path) else 1 for source in sources]
    with progress("reading", sum(weights)) as advance:
        for source, unread in zip(sources, weights, strict=True):
            for text, metadata in _pieces(source, reading):
                batch.texts.append(text)
                batch.metadata.append(metadata)
                size += len(text)
                if size >= BATCH_CHARACTERS:
                    yield batch
                    advance(step := min(unread, size))  # a compressed file runs out early
                    batch, size, unread = Batch([], []), 0, unread - step
            advance(unread)
    if batch.texts:
        yield batch


def _pieces(source: Source, reading: Reading) -> Iterator[tuple[str, dict[str, str] | None]]:
    if isinstance(source, Path):
        about = {"source": source.name.partition(".")[0]}
        if format_suffix(source) not in (*RECORD_READERS, ".parquet"):
            about["folder"] = source.absolute().parent.name
        documents = read_documents(source, reading)
    else:
        about, documents = {"source": "table"}, frame_documents([source], "the table", reading)
    for document in documents:
        metadata: dict[str, str] | None = about | {
            key.strip(): str(value)
            for key, value in document.metadata.items()
            if value is not None and not isinstance(value, list | dict | bytes)
        }
        for piece in pieces(document.blocks):
            if piece.lstrip("\ufeff").strip():
                yield piece, metadata
                metadata = None
