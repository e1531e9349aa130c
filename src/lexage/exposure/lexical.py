"""The paper's Table 2: features that need no vectors."""

from collections.abc import Sequence

import numpy as np
import polars as pl

from lexage.corpus.curriculum import Stage
from lexage.data import bundled
from lexage.language.syllables import syllables


def lexical_features(stages: Sequence[Stage]) -> pl.DataFrame:
    """A row for each lemma, function words included and names left out.

    `frequency_3` is its count in stages 1 to 3, per million running words of those stages.
    """
    corpus = stages[0].corpus
    view = corpus.view("lemma", "common")
    counts = np.array([view.totals(stage.type_counts) for stage in stages])
    per_million = counts / np.array([[stage.words] for stage in stages]) * 1e6
    table = pl.DataFrame({"word": view.terms, "count": counts[-1]})
    return table.with_columns(
        syllables=syllables(pl.col("word"), corpus.lang),
        letters=pl.col("word").str.len_chars().cast(pl.Int32),
        **{f"frequency_{stage}": row for stage, row in enumerate(per_million, 1)},
        frequency_mean=per_million.mean(axis=0),
        frequency_sd=per_million.std(axis=0),
    ).filter(pl.col("count") > 0)


def with_wordnet(table: pl.DataFrame) -> pl.DataFrame:
    """A word that WordNet lacks has no synsets, and its eccentricities are unknown."""
    wordnet = bundled("wordnet").drop("capitalised")
    joined = table.join(wordnet, on="word", how="left", maintain_order="left")
    return joined.with_columns(pl.col("synsets").fill_null(0))
