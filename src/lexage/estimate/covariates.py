"""Any tables of words and numbers, as features: frequency lists, concreteness, imageability."""

from collections.abc import Iterable, Iterator
from functools import reduce
from os import PathLike as OsPath
from typing import Any

import polars as pl

from lexage.errors import LexageError
from lexage.exposure.links import wordnet_links
from lexage.files.columns import (
    choose_value_column,
    choose_word_column,
    split_column,
    without_options,
)
from lexage.files.frames import as_frame
from lexage.files.tables import frame_table, read_table
from lexage.language.dictionary import dictionary_words, headwords, lemma_zipf
from lexage.progress import counted, log
from lexage.ratings.rows import judged_rows

ZIPF = "zipf"
# A table with this few columns of numbers gives them all, as megahr's gives both of its ratings.
MOST_COLUMNS = 2
# As `lexage experience` writes it: four views of one number.
FREQUENCY_LIST = ["word", "count", "per_million", "zipf", "range"]
# Only counts run to this many times their median. Whole numbers need less to show it.
COUNT_RATIO, WHOLE_RATIO = 50, 5

# A path, with `:COLUMN` after it if need be; a frame; or `zipf`, for wordfreq's frequency.
Sources = Iterable[Any] | str | OsPath[str] | pl.DataFrame | None


def read_covariates(own: Sources, english: Sources, lang: str) -> pl.DataFrame | None:
    """`word`, and a column for each covariate. `english` ones are carried over by WordNet."""
    tables = [table for source in _listed(own) for table in _columns(source, lang)]
    for source in _listed(english):
        tables += [carried(table, lang) for table in _columns(source, "en")]
    names = [table.columns[1] for table in tables]
    for name in {name for name in names if names.count(name) > 1}:
        raise LexageError(f"two covariates are called {name!r}; give each once, or rename one")
    for name, table in zip(names, tables, strict=True):
        log.info("covariate %s: %s", name, counted(table.height, "word"))
    if not tables:
        return None
    return reduce(lambda a, b: a.join(b, "word", "full", coalesce=True), tables).sort("word")


def is_count(name: str) -> bool:
    return name.removeprefix("english ").startswith("ln ")


def carried(english: pl.DataFrame, lang: str) -> pl.DataFrame:
    """From English `word` and a value, to each translation's weighted mean."""
    name, weight = english.columns[1], pl.col("weight")
    values = english.select(english="word", value=name)
    links = wordnet_links(lang).join(values, "english", maintain_order="left")
    mean = (pl.col("value") * weight).sum() / weight.sum()
    return links.group_by("word", maintain_order=True).agg(mean.alias(f"english {name}"))


def _listed(sources: Sources) -> list[Any]:
    is_one = isinstance(sources, str | OsPath) or as_frame(sources) is not None
    return [sources] if is_one else list(sources or [])  # type: ignore[arg-type]


def _columns(source: Any, lang: str) -> Iterator[pl.DataFrame]:
    """Each has `word` and one value."""
    if isinstance(source, str | OsPath) and str(source) == ZIPF:
        lemmas = dictionary_words(lang)
        yield pl.DataFrame({"word": lemmas, ZIPF: lemma_zipf(lemmas, lang)})
        return
    if (frame := as_frame(source)) is not None:
        table, label, wanted = frame_table(frame, "a covariate"), "", None
    else:
        path, wanted = split_column(source)
        with without_options():
            table, label = read_table(path, lang=lang), path.name.partition(".")[0]
    with without_options():
        words = choose_word_column(table.cells, table.textual, table.place, None, lang)
        columns = [name for name in table.numeric if not _is_rank(table.cells[name])]
        if wanted is None and table.cells.columns == FREQUENCY_LIST:
            columns = ["count"]
        if wanted is not None and wanted.isdecimal() and wanted not in table.numeric:
            wanted = f"column {wanted}"  # of a table with no header
        if wanted is not None or not columns:
            columns = [choose_value_column(table.numeric, columns, table.place, wanted, "")]
    if label and len(columns) > MOST_COLUMNS:
        raise LexageError(
            f"{table.place}: which column is the covariate? Give FILE:COLUMN, with one of "
            + ", ".join(map(repr, columns))
        )
    for column in columns:
        rows = judged_rows(table, words, column, None, [], None)
        name = f"{label}:{column}" if label and (wanted or len(columns) > 1) else label or column
        yield _by_word(rows.filter(pl.col("problem").is_null()), name, lang)


def _is_rank(cells: pl.Series) -> bool:
    numbers = cells.cast(pl.Int64, strict=False)
    return numbers.null_count() == 0 and numbers.diff().drop_nulls().eq(1).all()


def _by_word(rows: pl.DataFrame, name: str, lang: str) -> pl.DataFrame:
    """Counts are summed by lemma, and their logarithm is taken. Anything else is averaged."""
    value, given = pl.col("rating"), pl.col("rating").filter(pl.col("rating") > 0)
    ratio = pl.when((value == value.round()).all()).then(WHOLE_RATIO).otherwise(COUNT_RATIO)
    are_counts = (value.min() >= 0) & (value.max() > pl.max_horizontal(ratio * given.median(), 100))
    if not rows.select(are_counts).item():
        return rows.group_by("word", maintain_order=True).agg(value.mean().alias(name))
    rows = rows.filter(value > 0)
    rows = rows.with_columns(word=headwords(rows["word"], lang))
    return rows.group_by("word", maintain_order=True).agg(value.sum().log().alias(f"ln {name}"))
