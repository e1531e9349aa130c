"""Finding a corpus's files and streaming their documents."""

import glob
import io
import json
import os
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import polars as pl

from lexage.errors import LexageError
from lexage.files.chat import read_transcript
from lexage.files.decoding import COMPRESSIONS, format_suffix, open_bytes, open_text
from lexage.files.rows import HEADER_WITHIN, delimited_rows
from lexage.files.saved import PathLike, is_ours
from lexage.progress import counted, log

TEXT_COLUMNS = ("text", "content", "body", "document", "passage", "sentence", "utterance", "gloss")
BLOCK_CHARACTERS = 1 << 20


@dataclass(frozen=True)
class Reading:
    """How a corpus's files are read."""

    lang: str = "en"
    text_column: str | None = None
    encoding: str | None = None
    speakers: tuple[str, ...] = ("adults",)


@dataclass(frozen=True)
class Document:
    blocks: Iterable[str]  # the text, in parts, so that a huge file is never in memory
    metadata: Mapping[str, Any]


def find_files(sources: Iterable[PathLike]) -> list[Path]:
    """The files that paths, folders and globs name: each once, in a repeatable order."""
    found: dict[Path, Path] = {}
    for source in sources:
        path = Path(source).expanduser()
        if path.exists():
            files = _files_under(path) if path.is_dir() else [path]
        else:
            matches = map(Path, sorted(glob.glob(str(path), recursive=True)))  # noqa: PTH207
            files = [
                file
                for match in matches
                if not any(map(is_ours, match.parents))
                for file in (_files_under(match) if match.is_dir() else [match])
            ]
            if not files:
                raise LexageError(f"{source}: no such file or folder")
        if not files:
            raise LexageError(f"{source}: holds no corpus file ({', '.join(READERS)})")
        for file in files:
            found.setdefault(file.resolve(), file)
    return list(found.values())


def _files_under(folder: Path) -> list[Path]:
    files: list[Path] = []
    visited: set[str] = set()
    for parent, folders, names in os.walk(folder, followlinks=True):
        folders[:] = sorted(name for name in folders if not name.startswith((".", "__MACOSX")))
        if is_ours(Path(parent)) or os.path.realpath(parent) in visited:
            folders.clear()
            continue
        visited.add(os.path.realpath(parent))
        files += [Path(parent, name) for name in sorted(names) if not name.startswith(".")]

    def is_corpus(file: Path) -> bool:
        is_about = file.name.partition(".")[0].upper() in {"README", "LICENSE", "LICENCE"}
        return format_suffix(file) in READERS and not is_about

    if skipped := [file for file in files if not is_corpus(file)]:
        log.warning(
            "%s: skipped %s that a corpus does not usually hold, such as %s; name a file to add it",
            *(folder, counted(len(skipped), "file"), skipped[0].name),
        )
    return list(filter(is_corpus, files))


def read_documents(path: Path, reading: Reading) -> Iterator[Document]:
    """A file of no known format is plain text."""
    return READERS.get(format_suffix(path), _plain_text)(path, reading)


def frame_documents(
    frames: Iterable[pl.DataFrame], place: object, reading: Reading
) -> Iterator[Document]:
    def records() -> Iterator[dict[str, Any]]:
        for frame in frames:
            yield from frame.iter_rows(named=True)

    return _record_documents(records(), place, reading)


def _plain_text(path: Path, reading: Reading) -> Iterator[Document]:
    def blocks() -> Iterator[str]:
        with open_text(path, reading.encoding, reading.lang) as text:
            yield from iter(lambda: text.read(BLOCK_CHARACTERS), "")

    yield Document(blocks(), {"id": path.name})


def _chat(path: Path, reading: Reading) -> Iterator[Document]:
    # The format prescribes UTF-8. A line with other bytes is skipped like any bad line.
    with open_text(path, reading.encoding or "utf-8", errors="replace") as lines:
        transcript = read_transcript(lines, reading.speakers)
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


def _json_lines(path: Path, reading: Reading) -> Iterator[Document]:
    def records() -> Iterator[dict[str, Any]]:
        with open_text(path, reading.encoding, reading.lang) as lines:
            for number, line in enumerate(lines, 1):
                if not (line := line.lstrip("\ufeff").strip()):
                    continue
                try:
                    record = json.loads(line, strict=False)
                except (ValueError, RecursionError):
                    record = None
                if not isinstance(record, dict):
                    raise LexageError(
                        f"{path}, line {number}: not a JSON object; "
                        'JSON Lines has one on each line, such as {"text": "..."}'
                    )
                if "\\ud" in line or "\\uD" in line:  # half a surrogate pair is no character
                    record = json.loads(
                        json.dumps(record, ensure_ascii=False).encode(errors="replace")
                    )
                yield record

    return _record_documents(records(), path, reading)


def _delimited(path: Path, reading: Reading) -> Iterator[Document]:
    def is_header(cells: list[str]) -> bool:
        return _text_column(cells, reading) is not None

    def records() -> Iterator[dict[str, Any]]:
        all_rows = delimited_rows(path, reading.encoding, reading.lang, is_header)
        rows = ((line, cells) for line, cells in all_rows if any(map(str.strip, cells)))
        titles: list[list[str]] = []
        for _, header in rows:
            if is_header(header):
                break
            titles.append(header)
            if len(titles) > HEADER_WITHIN:
                raise _no_text_column(path, titles[0], reading)
        else:
            if titles:
                raise _no_text_column(path, titles[0], reading)
            return
        for line, cells in rows:
            if len(header) == 1:
                cells = ["\t".join(cells)]
            if any(map(str.strip, cells[len(header) :])):
                raise LexageError(
                    f"{path}, line {line}: {len(cells)} cells under {len(header)} column names; "
                    "put quotation marks round text that holds the separator"
                )
            if cells != header:
                yield dict(zip(header, cells, strict=False))

    return _record_documents(records(), path, reading)


def _parquet(path: Path, reading: Reading) -> Iterator[Document]:
    source: Path | io.BytesIO = path
    if path.suffix.lower() in COMPRESSIONS:
        with open_bytes(path) as stream:
            source = io.BytesIO(stream.read())
    try:
        frames = pl.scan_parquet(source, glob=False).collect_batches(chunk_size=256)
        yield from frame_documents(frames, path, reading)
    except pl.exceptions.PolarsError as error:
        raise LexageError(f"{path}: not a readable Parquet file; it may be cut short") from error


def _record_documents(
    records: Iterable[dict[str, Any]], place: object, reading: Reading
) -> Iterator[Document]:
    column: str | None = None
    names: Sequence[str] = ()
    textless = 0
    for record in records:
        if column not in record:
            names = list(record)
            column = _text_column(names, reading) or column
        text = record.pop(column, None) if column else None
        if isinstance(text, list) and all(isinstance(part, str) for part in text):
            text = "\n".join(text)
        if isinstance(text, str) and text.strip():
            yield Document([text], record)
        else:
            textless += 1
    if textless and column is None:
        raise _no_text_column(place, names, reading)
    if textless:
        log.warning("%s: skipped %s with no text in %r", place, counted(textless, "row"), column)


def _text_column(names: Iterable[str], reading: Reading) -> str | None:
    by_key = {name.strip().lower(): name for name in names}
    wanted = [reading.text_column.strip().lower()] if reading.text_column else TEXT_COLUMNS
    return next((by_key[key] for key in wanted if key in by_key), None)


def _no_text_column(place: object, names: Iterable[str], reading: Reading) -> LexageError:
    listed = ", ".join(repr(name[:40]) for name in names)
    return LexageError(
        f"{place}: no column named {reading.text_column or 'text'!r}; "
        f"choose one with --text-column from: {listed}"
    )


READERS: dict[str, Callable[[Path, Reading], Iterator[Document]]] = {
    ".txt": _plain_text,
    ".text": _plain_text,
    ".md": _plain_text,
    ".cha": _chat,
    ".jsonl": _json_lines,
    ".ndjson": _json_lines,
    ".json": _json_lines,
    ".csv": _delimited,
    ".tsv": _delimited,
    ".parquet": _parquet,
}
