"""People's ratings or reaction times, lined up with an Experience's words."""

import os
from collections.abc import Iterable
from pathlib import Path
from typing import Any

import numpy as np
import polars as pl

from lexage.errors import LexageError
from lexage.experience.table import Experience
from lexage.files.columns import split_column
from lexage.files.saved import PathLike
from lexage.language.lemmas import lemmatise
from lexage.progress import counted, log
from lexage.ratings.ratings import RatingsLike, listed_words, read_ratings

FEWEST_WORDS = 30


def norms_name(source: RatingsLike) -> str:
    if not isinstance(source, str | os.PathLike):
        return "ratings"
    path, column = split_column(source)
    return Path(path).name.partition(".")[0] + (f":{column}" if column else "")


def read_norms(
    source: RatingsLike,
    experience: Experience,
    only_words: PathLike | Iterable[str] | None = None,
    **reading: Any,
) -> pl.DataFrame:
    """`word`, `rating` and `column`, the word's place in the counts. A file may be FILE:COLUMN.

    A word that no section has is left out, since it cannot tell one section from another.
    """
    if isinstance(source, str | os.PathLike):
        source, column = split_column(source)
        reading["value_column"] = column or reading.get("value_column")
    ratings = read_ratings(source, measure="rating", lang=experience.lang, **reading)
    log.info("%s", ratings.report)
    rows = ratings.table
    if only_words is not None:
        rows = rows.filter(
            pl.col("word").is_in(listed_words(only_words, experience.lang).implode())
        )
    entries = (
        lemmatise(rows["word"], experience.lang)
        if experience.settings.get("lemmas")
        else rows["word"]
    )
    places = experience.words.to_frame("entry").with_row_index("column")
    found = (
        rows.with_columns(entry=entries).join(places, "entry", maintain_order="left").drop("entry")
    )
    if absent := rows.height - found.height:
        log.warning(
            "%s: left out %s that no section has", norms_name(source), counted(absent, "word")
        )
    if found.height < FEWEST_WORDS:
        raise LexageError(
            f"{norms_name(source)}: only {found.height} of its words are in the counts, and "
            f"{FEWEST_WORDS} are needed; check the language and --word-column"
        )
    if not np.ptp(found["rating"].to_numpy()):
        raise LexageError("every word has the same rating; choose another --value-column")
    return found
