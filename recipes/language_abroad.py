"""Rebuild src/lexage/data/abroad.parquet: the meanings that a language learns early or late.

    python recipes/language_abroad.py DATA

For each language and English word, it holds the mean error over the rated translations, of a model
fitted to that language alone. So one language's ratings are in no other's rows.
"""

import sys
from pathlib import Path

import numpy as np
import polars as pl
from language_lists import LISTS, pooled_ratings
from sklearn.linear_model import Ridge

from lexage import Exposure
from lexage.data import FOLDER
from lexage.estimate.transfer import GROUPS, shared_features
from lexage.exposure.describe import describe
from lexage.exposure.links import wordnet_links

PENALTY, MOST_WEIGHT = 30, 8


def surprises(data: Path, lang: str) -> pl.DataFrame:
    """`english`, the error in `quarters` of a year, and the `weight` of its links."""
    rated = pooled_ratings(data, lang).table
    about = describe(Exposure.load(lang=lang), rated["word"], GROUPS)
    x = np.c_[shared_features(about, lang), about.vectors["english"]]
    errors = rated.with_columns(
        error=rated["rating"] - Ridge(PENALTY).fit(x, rated["rating"]).predict(x)
    )
    weight = pl.col("weight")
    means = (
        wordnet_links(lang)
        .join(errors, "word")
        .sort("english", "word", "pos")
        .group_by("english", maintain_order=True)
    )
    table = means.agg(
        lang=pl.lit(lang),
        quarters=(4 * (pl.col("error") * weight).sum() / weight.sum()).round().cast(pl.Int8),
        weight=weight.sum().round().clip(0, MOST_WEIGHT).cast(pl.UInt8),
    )
    return table.filter(weight > 0)


def main(data: str) -> None:
    table = pl.concat(surprises(Path(data), lang) for lang in LISTS).sort("english", "lang")
    table.write_parquet(FOLDER / "abroad.parquet", compression_level=19, statistics=False)


if __name__ == "__main__":
    main(*sys.argv[1:])
