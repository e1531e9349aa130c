"""Telling what a Python caller gave: paths, a table, or the texts themselves."""

import os
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

import polars as pl

from lexage.errors import LexageError
from lexage.files.decoding import format_suffix
from lexage.files.documents import READERS
from lexage.files.formats import FORMAT_READERS
from lexage.files.frames import as_frame
from lexage.files.records import RECORD_READERS

SUFFIXES = list(dict.fromkeys([*READERS, *FORMAT_READERS, *RECORD_READERS]))
WORDS_IN_A_NAME = 4  # more than these are a sentence that ends in notes.txt


def as_sources(given: Any, text_column: str | None) -> Sequence[Path | pl.DataFrame]:
    """A mapping holds columns, or else texts by their ids. A series always holds texts."""
    column = text_column or "text"
    if (frame := as_frame(given)) is not None:
        return [frame]
    if isinstance(given, Mapping):
        if column in given or not all(isinstance(value, str | None) for value in given.values()):
            return [pl.DataFrame(dict(given), strict=False)]
        return [pl.DataFrame({"id": list(map(str, given)), column: _texts(list(given.values()))})]
    items: list[Any] = [given] if isinstance(given, str | bytes | os.PathLike) else list(given)
    if items and all(isinstance(item, Mapping) for item in items):
        return [pl.from_dicts(items, infer_schema_length=None, strict=False)]
    if items and not hasattr(given, "dtype") and all(map(_is_path, items)):
        return list(dict.fromkeys(map(Path, items)))
    return [pl.DataFrame({column: _texts(items)})]


def _texts(items: list[Any]) -> pl.Series:
    if not set(map(type, items)) <= {str, type(None)}:
        items = list(map(_text, items))
    try:
        return pl.Series(items, dtype=pl.String)
    except UnicodeEncodeError:  # half a surrogate pair is no character
        return pl.Series([item and item.encode(errors="replace").decode() for item in items])


def _text(item: Any) -> str | None:
    if isinstance(item, str):
        return str(item)
    if item is None or repr(item) in ("nan", "<NA>", "np.float64(nan)"):  # pandas' gaps
        return None
    raise LexageError(f"give all texts or all paths; this is a {type(item).__name__}: {item!r:.60}")


def _is_path(item: object) -> bool:
    """It names a file or folder, or would if it were spelled right."""
    if not isinstance(item, str):
        return isinstance(item, os.PathLike)
    if len(item) > 1000 or "\n" in item or "://" in item or not any(map(str.isalnum, item)):
        return False
    if os.path.exists(item):  # noqa: PTH110 - a Path raises on what cannot be a name
        return True
    is_route = item.startswith(("/", "./", "../", "~/")) or item.endswith(("/", "/*"))
    has_suffix = format_suffix(Path(item)) in SUFFIXES and len(item.split()) <= WORDS_IN_A_NAME
    return has_suffix or (is_route and " " not in item)
