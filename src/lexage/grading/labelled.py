"""Labelled texts: a table with a column of levels, or a folder for each level."""

from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
import polars as pl
from numpy.typing import NDArray

from lexage.errors import LexageError
from lexage.files.records import column_named, no_column
from lexage.files.saved import PathLike
from lexage.grading.features import Measured
from lexage.grading.levels import Levels
from lexage.lexicon.lexicon import Lexicon
from lexage.progress import counted, log
from lexage.reading.rows import ALL, KEPT, kept_names
from lexage.reading.texts import Texts

LEVEL_COLUMNS = ("level", "grade", "label", "age", "class", "year")
FEWEST_TEXTS = 5


@dataclass(frozen=True)
class Labelled:
    measured: Measured
    usable: list[int]  # the texts that have a level and could be scored; the arrays are for these
    levels: Levels
    numbers: NDArray[np.float64]
    groups: NDArray[np.int64]
    lang: str
    lexicon: Lexicon | None

    def features(self, sets: str, lexicon: Lexicon | None = None) -> pl.DataFrame:
        lexicon = lexicon or Lexicon.load(self.lexicon, self.lang)
        return self.measured.features(sets, lexicon)[self.usable]


def read_labelled(
    texts: Any,
    *,
    level_column: str | None = None,
    levels: str | Iterable[str] | None = None,
    group_column: str | None = None,
    lexicon: PathLike | Lexicon | None = None,
    lang: str | None = None,
    workers: int | None = None,
    **reading: Any,
) -> Labelled:
    """`levels` lists named levels, easiest first. Texts that share a group share a fold.

    A file's level is the name of its folder, and files of one name are a group.
    """
    own = None if lexicon is None else Lexicon.load(lexicon, lang)
    lang = own.lang if own else lang or "en"
    measured = Measured.of(Texts.of(texts, lang, keep_columns=ALL, **reading), own, workers)
    rows = measured.rows
    names = kept_names(rows)

    def column(wanted: Iterable[str], option: str) -> pl.Series:
        if (name := column_named(wanted, names)) is None:
            raise no_column("the texts", next(iter(wanted)), option, names)
        return rows[KEPT + name].cast(pl.String).str.strip_chars().replace(["", "NaN"], None)

    if names or level_column:
        labels = column([level_column] if level_column else LEVEL_COLUMNS, "--level-column")
        groups = (
            column([group_column], "--group-column") if group_column else labels.clear(len(labels))
        )
    else:
        paths = [Path(name).absolute() for name in rows["id"]]
        labels = pl.Series([path.parent.name for path in paths], dtype=pl.String)
        groups = pl.Series([path.stem for path in paths], dtype=pl.String)

    has_ages = measured.features("set1", Lexicon.load(own, lang))["aoa_mean"].is_not_null()
    is_scored = measured.scores["mean_age"].is_not_null() & has_ages
    for lacks, what in ((labels.is_null(), "no level"), (~is_scored, "no words to score")):
        if lacks.any():
            log.warning(
                "left out %s with %s, such as %s",
                counted(int(lacks.sum()), "text"),
                what,
                rows["id"].filter(lacks)[0],
            )
    usable = (labels.is_not_null() & is_scored).arg_true().to_list()
    if len(usable) < FEWEST_TEXTS:
        raise LexageError(
            f"{counted(len(usable), 'usable text')}; a grader needs {FEWEST_TEXTS} or more"
        )
    scale = Levels.of(labels[usable], levels)
    linked = _linked(groups[usable], rows["fingerprint"][usable])
    return Labelled(measured, usable, scale, scale.numbers(labels[usable]), linked, lang, own)


def _linked(groups: pl.Series, fingerprints: pl.Series) -> NDArray[np.int64]:
    """Texts are linked if they share a group, or are copies of each other."""
    from scipy.sparse import coo_array
    from scipy.sparse.csgraph import connected_components

    texts = pl.DataFrame({"group": groups, "copy": fingerprints}).with_row_index()
    firsts = texts.select(
        pl.when(pl.col(key).is_null())
        .then("index")
        .otherwise(pl.first("index").over(key))
        .alias(key)
        for key in ("group", "copy")
    )
    ends = (np.repeat(np.arange(texts.height), 2), firsts.to_numpy().ravel())
    links = coo_array((np.ones(2 * texts.height), ends), shape=(texts.height, texts.height))
    return np.asarray(connected_components(links, directed=False)[1], np.int64)
