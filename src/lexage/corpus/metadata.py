"""Joining a sheet of authors, years and countries to the books or sections that it describes."""

import os
from pathlib import Path
from typing import Any

import polars as pl

from lexage.corpus.corpus import Corpus
from lexage.corpus.sources import list_sources
from lexage.errors import LexageError
from lexage.files.columns import listed, name_key
from lexage.language.normalise import normalise
from lexage.progress import counted, log
from lexage.ratings.tasks import Sheet, TableLike

SHEET_NAMES = ("metadata.csv", "metadata.tsv", "metadata.xlsx")
_SUFFIX = r"\.(?:txt|text|md|cha)(?:\.(?:gz|bz2|xz|zst))?$"


def apart_from_sheet(sources: Any, metadata: TableLike | None) -> tuple[Any, TableLike | None]:
    """The sources less any sheet among them, and `metadata` or else a folder's own sheet."""
    if isinstance(sources, str | os.PathLike):
        sources = [sources]
    if not isinstance(sources, list | tuple):
        return sources, metadata
    files = [file for file in list_sources(sources) if isinstance(file, Path)]
    folders = [Path(source).expanduser() for source in sources] if files else []
    beside = [
        file
        for folder in filter(Path.is_dir, folders)
        for file in sorted(folder.iterdir())
        if file.name.lower() in SHEET_NAMES
    ]
    if metadata is None and len(beside) > 1:
        raise LexageError(f"{beside[0]} and {beside[1]} both describe texts; give one --metadata")
    if metadata is None and beside:
        log.info("metadata from %s", metadata := beside[0])
    given = [Path(metadata).expanduser()] if isinstance(metadata, str | os.PathLike) else []
    sheets = {file.resolve() for file in [*beside, *given]}
    return [file for file in files if file.resolve() not in sheets] if files else sources, metadata


def described_documents(
    corpus: Corpus, metadata: TableLike | None
) -> tuple[pl.DataFrame, pl.Series]:
    """A row for each document, with the sheet's columns if there is one; and their names."""
    documents = corpus.metadata
    numbers = pl.int_range(1, documents.height + 1, eager=True).cast(pl.String)
    ids = next((c for c in documents if c.name.lower() == "id"), numbers).fill_null(numbers)
    return documents if metadata is None else with_sheet(documents, ids, metadata, corpus.lang), ids


def with_sheet(
    described: pl.DataFrame, names: pl.Series, metadata: TableLike, lang: str
) -> pl.DataFrame:
    """`described`, whose rows have these `names`, with the sheet's columns added.

    The sheet's key is the column that names the most rows: by those names, or by one of their own
    columns. A sheet of authors thus joins to books that have an author.
    """
    table = Sheet.read(metadata, lang, "author").table
    own = {"": names} | {name_key(cells.name): cells for cells in described}
    options = [
        (_matches(own[mine], key, described.get_column("folder", default=None)), key.name)
        for key in table.cells
        for mine in ("", name_key(key.name))
        if mine in own
    ]
    rows, key = max(options, key=lambda option: option[0].count())
    if not rows.count():
        raise LexageError(
            f"{table.place}: no column names the texts, such as {names[0]!r}; it has "
            + listed(table.cells.columns)
        )
    variants = (
        table.cells.with_columns(_key(table.cells[key]).alias(key))
        .unique()
        .filter(pl.col(key) != "")
    )
    for name in variants.filter(pl.col(key).is_duplicated())[key].sort().head(1):
        raise LexageError(f"{table.place}: {name!r} has two rows that differ; keep one")
    if missing := rows.null_count():
        example = names.filter(rows.is_null())[0]
        log.warning("%s: no row for %s, such as %r", table.place, counted(missing, "text"), example)
    for cells in table.cells:
        given, old = cells.replace("", None).gather(rows), own.get(name_key(cells.name) or "?")
        described = described.with_columns(
            given.fill_null(old.cast(pl.String)).alias(old.name) if old is not None else given
        )
    return described


def _key(cells: pl.Series) -> pl.Series:
    plain = normalise(pl.lit(cells)).str.replace_all("\\", "/", literal=True)
    return pl.select(plain.str.replace(_SUFFIX, "")).to_series()


def _matches(names: pl.Series, key: pl.Series, folders: pl.Series | None) -> pl.Series:
    """Each name's row in the sheet. A path there may have any folders before the last."""
    rows = pl.repeat(None, len(names), dtype=pl.UInt32, eager=True)
    tries = [(r"[^/]*/[^/]*$", folders + "/" + names)] if folders is not None else []
    for ending, wanted in [*tries, (".*", names), ("[^/]*$", names)]:
        index = pl.DataFrame({"key": _key(key).str.extract(ending, 0), "whole": _key(key)})
        index = index.with_row_index().unique("whole", keep="first").unique("key", keep="none")
        found = _key(wanted).to_frame("key").join(index, "key", "left", maintain_order="left")
        rows = rows.fill_null(found["index"])
    return rows
