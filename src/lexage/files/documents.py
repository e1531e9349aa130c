"""Finding a corpus's files and streaming their documents."""

import glob
import os
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import polars as pl

from lexage.errors import LexageError
from lexage.files import limits
from lexage.files.chat import read_transcript
from lexage.files.decoding import checked_size, format_suffix, open_text
from lexage.files.records import (
    RECORD_READERS,
    Reading,
    Record,
    cell_text,
    no_text_column,
    parquet_frames,
    text_column,
)
from lexage.files.saved import PathLike, is_ours
from lexage.progress import counted, log

BLOCK_CHARACTERS = 1 << 20


@dataclass(frozen=True)
class Document:
    blocks: Iterable[str]  # the text, in parts, so that a huge file is never in memory
    metadata: Mapping[str, Any]


def find_files(sources: Iterable[PathLike], suffixes: Collection[str] = ()) -> list[Path]:
    """The files that paths, folders and globs name: each once, in a repeatable order.

    Of a folder's files, those with one of the `suffixes` are taken, or else those of a corpus.
    """
    suffixes = suffixes or READERS
    found: dict[Path, Path] = {}
    for source in sources:
        path = Path(source).expanduser()
        if path.exists():
            files = _files_under(path, suffixes) if path.is_dir() else [path]
        else:
            matches = map(Path, sorted(glob.glob(str(path), recursive=True)))  # noqa: PTH207
            files = [
                file
                for match in matches
                if not any(map(is_ours, match.parents))
                for file in (_files_under(match, suffixes) if match.is_dir() else [match])
            ]
            if not files:
                raise LexageError(f"{source}: no such file or folder")
        if not files:
            raise LexageError(f"{source}: holds no file of text ({', '.join(suffixes)})")
        for file in files:
            found.setdefault(file.resolve(), file)
    return list(found.values())


def _files_under(folder: Path, suffixes: Collection[str]) -> list[Path]:
    files: list[Path] = []
    visited: set[str] = set()
    for parent, folders, names in os.walk(folder, followlinks=True):
        folders[:] = sorted(name for name in folders if not name.startswith((".", "__MACOSX")))
        if is_ours(Path(parent)) or os.path.realpath(parent) in visited:
            folders.clear()
            continue
        visited.add(os.path.realpath(parent))
        files += [Path(parent, name) for name in sorted(names) if not name.startswith((".", "~$"))]

    def is_text(file: Path) -> bool:
        is_about = file.name.partition(".")[0].upper() in {"README", "LICENSE", "LICENCE"}
        return format_suffix(file) in suffixes and not is_about

    if skipped := [file for file in files if not is_text(file)]:
        log.warning(
            "%s: skipped %s that may not hold text, such as %s; name a file to add it",
            *(folder, counted(len(skipped), "file"), skipped[0].name),
        )
    return list(filter(is_text, files))


def read_documents(path: Path, reading: Reading, suffix: str | None = None) -> Iterator[Document]:
    """A file of no known format is plain text."""
    return READERS.get(suffix or format_suffix(path), _plain_text)(path, reading)


def frame_documents(
    frames: Iterable[pl.DataFrame], place: object, reading: Reading
) -> Iterator[Document]:
    def records() -> Iterator[dict[str, Any]]:
        for frame in frames:
            yield from frame.iter_rows(named=True)

    return _record_documents(records(), place, reading)


def _plain_text(path: Path, reading: Reading) -> Iterator[Document]:
    def blocks() -> Iterator[str]:
        with open_text(path, reading.encoding, reading.lang, line_megabytes=None) as text:
            yield from iter(lambda: text.read(BLOCK_CHARACTERS), "")

    yield Document(blocks(), {"id": path.name})


def _chat(path: Path, reading: Reading) -> Iterator[Document]:
    checked_size(path, limits.TEXT_MEGABYTES)
    # The format prescribes UTF-8. A line with other bytes is skipped like any bad line.
    with open_text(path, reading.encoding or "utf-8", errors="replace") as lines:
        transcript = read_transcript(lines, reading.speakers, path)
    if bad := transcript.bad_lines:
        if not transcript.is_chat:
            raise LexageError(
                f"{path}: not a CHAT transcript in UTF-8; if its encoding differs, pass --encoding"
            )
        log.warning(
            "%s: skipped %s with broken CHAT or bytes that are not UTF-8, first at line %d",
            *(path, counted(len(bad), "line"), bad[0]),
        )
    metadata = {"corpus": transcript.corpus, "child_age_months": transcript.child_age_months}
    yield Document(["\n".join(transcript.utterances)], {"id": path.name, **metadata})


def _records(path: Path, reading: Reading) -> Iterator[Document]:
    return _record_documents(RECORD_READERS[format_suffix(path)](path, reading), path, reading)


def _parquet(path: Path, reading: Reading) -> Iterator[Document]:
    return frame_documents(parquet_frames(path, 256), path, reading)


def _record_documents(
    records: Iterable[Record], place: object, reading: Reading
) -> Iterator[Document]:
    column: str | None = None
    names: Sequence[str] = ()
    textless = 0
    for record in records:
        if isinstance(record, LexageError):
            raise record
        if column not in record:
            names = list(record)
            column = text_column(names, reading) or column
        text = cell_text(record.pop(column, None)) if column else None
        if isinstance(text, str) and text.strip():
            yield Document([text], record)
        else:
            textless += 1
    if textless and column is None:
        raise no_text_column(place, names, reading)
    if textless:
        log.warning("%s: skipped %s with no text in %r", place, counted(textless, "row"), column)


READERS: dict[str, Callable[[Path, Reading], Iterator[Document]]] = {
    ".txt": _plain_text,
    ".text": _plain_text,
    ".md": _plain_text,
    ".cha": _chat,
    ".jsonl": _records,
    ".ndjson": _records,
    ".json": _records,
    ".csv": _records,
    ".tsv": _records,
    ".parquet": _parquet,
}
