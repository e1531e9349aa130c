"""The terms that have a vector: common forms, punctuation, and stand-ins for everything else."""

from functools import cache

import numpy as np
import polars as pl
from numpy.typing import NDArray

from lexage.data import FOLDER, bundled
from lexage.language.search import find

NUMBER, NAME, TECHNICAL, SILENT = "0", "<name>", "<technical>", "<silent>"


def own_term() -> pl.Expr:
    """The same for every way of typing a mark: curly or straight quotes, — or --."""
    form = pl.col("form")
    quote = pl.when(form.str.contains("""["'”»]""")).then(pl.lit('"')).otherwise(pl.lit(""))
    return pl.coalesce(
        pl.when("is_word").then(form),
        pl.when("is_number").then(pl.lit(NUMBER)),
        pl.when(form.str.contains(r"\p{L}")).then(pl.lit(NAME)),
        pl.when(form.str.contains("^[.!?]")).then(form.str.head(1) + quote),
        pl.when(form.str.contains("""^["'“”„«»]$""")).then(pl.lit('"')),
        pl.when(form.str.contains(r"^\p{Pd}+$")).then(pl.lit("-")),
        pl.when(form.is_in(list(",;:()"))).then(form),
        pl.lit(SILENT),
    )


def stand_in() -> pl.Expr:
    """The term for a word that has no vector of its own."""
    of_age = pl.format("<age {}>", pl.col("age").clip(8, 16).cast(pl.Int32))
    return pl.coalesce(of_age, pl.when("is_technical").then(pl.lit(TECHNICAL)), pl.lit(NAME))


@cache
def term_vectors() -> NDArray[np.int8]:
    with np.load(FOLDER / "english_terms.npz", allow_pickle=False) as saved:
        return np.asarray(saved["vectors"])


def term_rows(types: pl.DataFrame) -> pl.Series:
    """Each type's row of the vectors: its own, or else its lemma's, or a stand-in's."""
    terms = bundled("english_terms")["term"]
    rows = find(types.select(own_term()).to_series(), terms)
    for other in (pl.col("lemma"), stand_in()):
        missing = rows.is_null().arg_true()
        rows.scatter(missing, find(types[missing].select(other).to_series(), terms))
    return rows
