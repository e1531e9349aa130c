"""The rows of a data set with a column of text: JSON Lines, CSV, a workbook or Parquet."""

import io
import json
import re
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import polars as pl

from lexage.errors import LexageError
from lexage.files import limits
from lexage.files.decoding import COMPRESSIONS, checked_size, format_suffix, open_text, read_bytes
from lexage.files.rows import (
    WORKBOOKS,
    IsHeader,
    Row,
    delimited_rows,
    sheets_with_header,
    take_header,
    workbook_rows,
)

TEXT_COLUMNS = ("text", "content", "body", "document", "passage", "sentence", "utterance", "gloss")
_LIST_OF_OBJECTS = re.compile(r"\[\s*(?:[{\]]|$)")  # not a log line such as [INFO]
_DECODER = json.JSONDecoder(strict=False)

# A row that cannot be read comes as its error, so that the rows after it need not be lost.
Record = dict[str, Any] | LexageError


@dataclass(frozen=True)
class Reading:
    """How files of text are read."""

    lang: str = "en"
    text_column: str | None = None
    encoding: str | None = None
    speakers: tuple[str, ...] = ("adults",)


def comma_separated(names: str | Iterable[str]) -> tuple[str, ...]:
    given = [names] if isinstance(names, str) else names
    return tuple(name.strip() for part in given for name in part.split(",") if name.strip())


def column_named(wanted: Iterable[str], names: Iterable[str]) -> str | None:
    """The first of `wanted` that is among `names`, whatever its case and stray spaces."""
    by_key = {name.strip().lower(): name for name in names}
    return next((by_key[key] for name in wanted if (key := name.strip().lower()) in by_key), None)


def text_column(names: Iterable[str], reading: Reading) -> str | None:
    return column_named([reading.text_column] if reading.text_column else TEXT_COLUMNS, names)


def no_column(place: object, wanted: str, option: str, names: Iterable[str]) -> LexageError:
    listed = ", ".join(repr(name[:40]) for name in names)
    return LexageError(
        f"{place}: no column named {wanted!r}; choose one with {option} from: {listed}"
    )


def no_text_column(place: object, names: Iterable[str], reading: Reading) -> LexageError:
    return no_column(place, reading.text_column or "text", "--text-column", names)


def cell_text(cell: Any) -> Any:
    """A list of sentences is one text."""
    is_sentences = isinstance(cell, list) and all(isinstance(part, str) for part in cell)
    return "\n".join(cell) if is_sentences else cell


def parquet_frames(path: Path, rows: int) -> Iterator[pl.DataFrame]:
    source: Path | io.BytesIO = path
    if path.suffix.lower() in COMPRESSIONS:
        source = io.BytesIO(read_bytes(path, limits.TABLE_MEGABYTES))
    try:
        yield from pl.scan_parquet(source, glob=False).collect_batches(chunk_size=rows)
    except pl.exceptions.PolarsError as error:
        raise LexageError(f"{path}: not a readable Parquet file; it may be cut short") from error


def _json_records(path: Path, reading: Reading) -> Iterator[Record]:
    # A list is often saved as one line.
    longest = limits.DOCUMENT_MEGABYTES if format_suffix(path) == ".json" else limits.LINE_MEGABYTES
    with open_text(path, reading.encoding, reading.lang, line_megabytes=longest) as text:
        lines = ((n, line.lstrip("\ufeff").strip()) for n, line in enumerate(text, 1))
        filled = ((number, line) for number, line in lines if line)
        for position, (number, line) in enumerate(filled):
            if is_list := position == 0 and _LIST_OF_OBJECTS.match(line):
                checked_size(path, limits.DOCUMENT_MEGABYTES)
            try:
                parsed = _parsed(f"{line}\n{text.read()}" if is_list else line)
            except RecursionError:
                yield LexageError(
                    f"{path}, line {number}: nested over {limits.NESTING} levels deep; "
                    'give flat objects, such as {"text": "..."}'
                )
                continue
            for record in parsed if is_list and isinstance(parsed, list) else [parsed]:
                yield (
                    record
                    if isinstance(record, dict)
                    else LexageError(
                        f"{path}, line {number}: not a JSON object; "
                        'JSON Lines has one on each line, such as {"text": "..."}'
                    )
                )


def _parsed(text: str) -> Any:
    try:
        value = _DECODER.decode(text)
    except ValueError:
        return None
    if text.count("[") + text.count("{") > limits.NESTING:
        _check_depth(value)
    if "\\ud" in text or "\\uD" in text:  # half a surrogate pair is no character
        return json.loads(json.dumps(value, ensure_ascii=False).encode(errors="replace"))
    return value


def _check_depth(value: Any) -> None:
    """Python's own limit depends on the stack, and all that handles a record recurses too."""
    level = [value]
    for _ in range(limits.NESTING + 1):
        nested = [part for part in level if isinstance(part, dict | list)]
        if not nested:
            return
        level = [x for part in nested for x in (part.values() if isinstance(part, dict) else part)]
    raise RecursionError


def _names_text(reading: Reading) -> IsHeader:
    return lambda cells: text_column(cells, reading) is not None


def _delimited_records(path: Path, reading: Reading) -> Iterator[Record]:
    rows = delimited_rows(path, reading.encoding, reading.lang, _names_text(reading))
    return _under_header(rows, path, reading)


def _workbook_records(path: Path, reading: Reading) -> Iterator[Record]:
    """Every sheet that has a text column."""
    sheets = list(workbook_rows(path).values())
    for rows in sheets_with_header(sheets, _names_text(reading)) or sheets[:1]:
        yield from _under_header(rows, path, reading)


def _under_header(all_rows: Iterable[Row], path: Path, reading: Reading) -> Iterator[Record]:
    rows = ((line, cells) for line, cells in all_rows if any(map(str.strip, cells)))
    header = take_header(rows, _names_text(reading), lambda n: no_text_column(path, n, reading))
    if header is None:
        return
    for line, cells in rows:
        if len(header) == 1:
            cells = ["\t".join(cells)]
        if any(map(str.strip, cells[len(header) :])):
            yield LexageError(
                f"{path}, line {line}: {len(cells)} cells under {len(header)} column names; "
                "put quotation marks round text that holds the separator"
            )
        elif cells != header:
            yield dict(zip(header, cells, strict=False))


RECORD_READERS: dict[str, Callable[[Path, Reading], Iterator[Record]]] = {
    **dict.fromkeys((".jsonl", ".ndjson", ".json"), _json_records),
    **dict.fromkeys((".csv", ".tsv"), _delimited_records),
    **dict.fromkeys(WORKBOOKS, _workbook_records),
}
