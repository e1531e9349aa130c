"""Texts from files, folders, standard input, tables and lists, in batches of a bounded size."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from itertools import chain, pairwise
from pathlib import Path
from typing import Any

import numpy as np
import polars as pl

from lexage.corpus.passages import pieces
from lexage.errors import LexageError, require_one_of
from lexage.files.decoding import format_suffix, open_bytes, rereadable
from lexage.files.documents import find_files, read_documents
from lexage.files.formats import FORMAT_READERS, ScannedError
from lexage.files.output import whole
from lexage.files.records import RECORD_READERS, Reading, comma_separated, parquet_frames
from lexage.progress import log
from lexage.reading.inputs import SUFFIXES, as_sources
from lexage.reading.rows import BATCH_CHARACTERS, BATCH_ROWS, Columns, record_frames, table_rows

PIECE_CHARACTERS = 800_000  # so that one book keeps several cores busy


@dataclass(frozen=True)
class Batch:
    """Whole texts, or one piece of a long text.

    `rows` has `id`, `text`, `problem` and `cause` (null unless the text could not be read), and the
    kept columns, each named `kept NAME`.
    """

    rows: pl.DataFrame
    offset: int = 0  # of a piece, in its text
    goes_on: bool = False


@dataclass(frozen=True)
class Texts:
    """Sources, and how to read them. Each iteration reads them again, unless they are `held`."""

    sources: Sequence[Path | pl.DataFrame]
    reading: Reading
    columns: Columns
    input_format: str | None = None
    batches: list[Batch] | None = field(default=None, repr=False)

    @classmethod
    def of(
        cls,
        sources: Any,
        lang: str = "en",
        *,
        text_column: str | None = None,
        id_column: str | None = None,
        keep_columns: str | Iterable[str] | None = None,
        input_format: str | None = None,
        encoding: str | None = None,
        speakers: str | Iterable[str] = "adults",
    ) -> Texts:
        if isinstance(sources, Texts):
            return sources
        if input_format is not None:
            require_one_of("input format", input_format, [suffix[1:] for suffix in SUFFIXES])
        reading = Reading(lang, text_column, encoding, comma_separated(speakers))
        columns = Columns(id_column, comma_separated(keep_columns or ()))
        return cls(as_sources(sources, text_column), reading, columns, input_format)

    def held(self, most_characters: int) -> Texts:
        """In memory, to be read twice."""
        if self.batches is not None:
            return self
        batches, size = [], 0
        for batch in self:
            batches.append(batch)
            if (size := size + int(batch.rows["text"].str.len_chars().sum())) > most_characters:
                raise LexageError(f"over {most_characters:,} characters of text; give less at once")
        return replace(self, batches=batches)

    def __iter__(self) -> Iterator[Batch]:
        """A text that cannot be read is a row with a problem, unless nothing can be read."""
        if self.batches is not None:
            yield from self.batches
            return
        batches = _joined(batch for source in self.sources for batch in self._read(source))
        first, second = next(batches, None), next(batches, None)
        if first is None:
            first = Batch(_row("").clear())
        elif second is None and first.rows["problem"].eq_missing("unreadable").all():
            raise LexageError(first.rows["cause"][0])
        for batch in chain(filter(None, (first, second)), batches):
            for cause in batch.rows["cause"].drop_nulls():
                log.warning("%s", cause)
            yield batch

    def _read(self, source: Path | pl.DataFrame) -> Iterator[Batch]:
        if isinstance(source, pl.DataFrame):
            yield from self._table([source], None)
            return
        name = "stdin" if str(source) == "-" else source.as_posix()
        try:
            files = [source] if str(source) == "-" else find_files([source], SUFFIXES)
        except LexageError as error:
            files = []
            yield _failure(name, error)
        for file in files:
            name = "stdin" if str(file) == "-" else file.as_posix()
            try:
                with rereadable(file) as path:
                    suffix = format_suffix(path) if path == file else self._piped_format(path)
                    yield from self._file(path, name, suffix)
            except LexageError as error:
                yield _failure(name, error)

    def _piped_format(self, copy: Path) -> str:
        with open_bytes(copy) as stream:
            is_json = stream.read(2) == b'{"' or self.reading.text_column
        return "." + (self.input_format or ("jsonl" if is_json else "txt"))

    def _file(self, path: Path, name: str, suffix: str) -> Iterator[Batch]:
        if suffix == ".parquet":
            yield from self._table(parquet_frames(path, 2000), name)
        elif suffix in RECORD_READERS:
            records = RECORD_READERS[suffix](path, self.reading)
            yield from self._table(record_frames(records, self.reading, self.columns), name)
        elif suffix in FORMAT_READERS:
            yield from _in_pieces(_row(name), [FORMAT_READERS[suffix](path, self.reading)])
        else:
            for document in read_documents(path, self.reading, suffix):
                yield from _in_pieces(_row(name), document.blocks)

    def _table(self, frames: Iterable[pl.DataFrame], name: str | None) -> Iterator[Batch]:
        for rows in table_rows(frames, name, self.reading, self.columns):
            sizes = rows["text"].str.len_chars().to_numpy().astype(np.int64)
            long = np.flatnonzero(sizes > PIECE_CHARACTERS)
            # Each row takes up some room, however short its text.
            filled = np.cumsum(sizes + BATCH_CHARACTERS // BATCH_ROWS) // BATCH_CHARACTERS
            cuts = {0, rows.height, *long, *(long + 1), *np.flatnonzero(np.diff(filled)) + 1}
            for start, end in pairwise(sorted(cuts)):
                part = rows[int(start) : int(end)]
                yield from _in_pieces(part, part["text"]) if start in long else [Batch(part)]


def numbered(found: Iterable[tuple[Batch, pl.DataFrame]]) -> pl.DataFrame:
    """One table, whose `text` column counts over all the batches, not within each."""
    parts, done = [], 0
    for batch, part in found:
        parts.append(part.with_columns(pl.col("text") + done))
        done += 0 if batch.goes_on else batch.rows.height
    return pl.concat(parts)


def read_texts(sources: Any, *, lang: str = "en", **reading: Any) -> pl.DataFrame:
    """`id` and `text`: the texts as lexage reads them, into which `hard_words` gives offsets."""
    finished, parts = [], []
    for batch in Texts.of(sources, lang, **reading):
        parts.append(batch.rows["text"])
        if not batch.goes_on:
            text = pl.concat(parts).str.join() if len(parts) > 1 else parts[0]
            is_read = pl.col("problem").is_null()
            finished.append(batch.rows.select("id", text=pl.when(is_read).then(text)))
            parts = []
    return pl.concat(finished)


def _row(name: str, problem: str | None = None, cause: str | None = None) -> pl.DataFrame:
    columns = {"id": name, "text": "", "problem": problem, "cause": cause}
    return pl.DataFrame([pl.Series(key, [value], pl.String) for key, value in columns.items()])


def _failure(name: str, error: LexageError) -> Batch:
    problem = "scanned" if isinstance(error, ScannedError) else "unreadable"
    return Batch(_row(name, problem, str(error)))


def _in_pieces(row: pl.DataFrame, blocks: Iterable[str]) -> Iterator[Batch]:
    offset = 0
    for piece, following in pairwise(chain(pieces(blocks, PIECE_CHARACTERS), [None])):
        assert piece is not None
        text = pl.Series("text", [piece], pl.String)
        yield Batch(row.clone().replace_column(1, text), offset, following is not None)
        offset += len(piece)


def _joined(batches: Iterable[Batch]) -> Iterator[Batch]:
    """Small batches of whole texts are put together, since each has a fixed cost."""
    waiting: list[pl.DataFrame] = []
    size, was_piece = 0, False
    for batch in batches:
        is_piece = batch.goes_on or was_piece
        if waiting and (is_piece or size >= BATCH_CHARACTERS // 2):
            yield Batch(whole(waiting))
            waiting, size = [], 0
        if is_piece:
            yield batch
        else:
            waiting.append(batch.rows)
            size += int(batch.rows.estimated_size()) + 50 * batch.rows.height
        was_piece = batch.goes_on
    if waiting:
        yield Batch(whole(waiting))
