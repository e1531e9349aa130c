"""Joining a sheet of authors, years and countries to the books or sections that it describes."""

from pathlib import Path

import polars as pl

from lexage.errors import LexageError
from lexage.files.columns import listed, name_key
from lexage.language.normalise import normalise
from lexage.progress import counted, log
from lexage.ratings.tasks import Sheet, TableLike

_SUFFIX = r"\.(?:txt|text|md|cha)(?:\.(?:gz|bz2|xz|zst))?$"


def sheet_beside(sources: list[object]) -> Path | None:
    """A table called metadata at the top of one of these folders."""
    folders = (Path(source).expanduser() for source in sources if isinstance(source, str | Path))
    names = {f"metadata.{suffix}" for suffix in ("csv", "tsv", "xlsx")}
    files = (file for folder in folders if folder.is_dir() for file in sorted(folder.iterdir()))
    return next((file for file in files if file.name.lower() in names), None)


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
