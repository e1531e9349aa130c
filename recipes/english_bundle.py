"""Rebuild en.exposure and en.lexicon in src/lexage/data.

    python recipes/english_bundle.py DATA WORK [exposure] [lexicon]

The exposure takes about half an hour on two cores, and resumes from WORK. It needs the `encoder`
extra and spaCy's en_core_web_lg, and downloads the encoder (3.4 GB). The lexicon takes a minute.
"""

import logging
import sys
from dataclasses import replace
from pathlib import Path

import polars as pl
from age_lists import rated_words
from english_exposure import ENCODER, VECTORS, for_the_wheel
from pooled_ages import pooled_ages

import lexage
from lexage.data import FOLDER
from lexage.exposure.pretrained import Pretrained
from lexage.language.dictionary import dictionary_words


def build_exposure(data: Path, work: Path) -> None:
    pretrained, trained = Pretrained(VECTORS, ENCODER), work / "en.exposure"
    if not trained.exists():
        lexage.train(data / "corpora" / "en", trained)
    exposure = for_the_wheel(lexage.Exposure.load(trained), rated_words(data), pretrained, work)
    exposure.save(FOLDER / "en.exposure")


def build_lexicon(data: Path) -> None:
    exposure = lexage.Exposure.load(FOLDER / "en.exposure")
    ratings, ceilings = pooled_ages(data, exposure)
    lexicon = lexage.fit(ratings, exposure=exposure, rated="smooth")
    entries = lexicon.entries.filter(pl.col("word").is_in(dictionary_words("en").implode()))
    entries = entries.join(ceilings, on="word", how="left", maintain_order="left")
    lowered = (pl.col("ceiling") / pl.col("value")).clip(upper_bound=1).fill_null(1)
    entries = entries.with_columns((pl.col("value", "low", "high") * lowered).round(2))
    replace(lexicon, entries=entries.drop("ceiling")).save(FOLDER / "en.lexicon")


def main(data: str, work: str, *steps: str) -> None:
    logging.basicConfig(level=logging.INFO, format="%(message)s")
    if "exposure" in steps or not steps:
        build_exposure(Path(data), Path(work))
    if "lexicon" in steps or not steps:
        build_lexicon(Path(data))


if __name__ == "__main__":
    main(*sys.argv[1:])
