"""Rebuild the Lexicons of the other bundled languages in src/lexage/data.

    python recipes/language_bundle.py DATA WORK [LANG...]

It needs the `encoder` extra, and reuses what language_neighbours.py left in WORK.
"""

import logging
import sys
from dataclasses import replace
from pathlib import Path
from typing import Any

import polars as pl
from language_lists import LISTS, pooled_ratings
from language_neighbours import ENCODER

import lexage
from lexage.data import FOLDER
from lexage.exposure.pretrained import Pretrained
from lexage.language.dictionary import dictionary_words, lemma_zipf
from lexage.language.languages import language

# The corpora are small, so their vectors are short.
DIMENSIONS = {"it": 100, "fr": 32}
LACKING_BASICS, BASIC_ZIPF = ["nl"], 3.0
SPOKEN_TO_CHILDREN = {"it": "norms/it/childes-counts.csv:word_count"}


def all_that_it_has(data: Path, work: Path, lang: str) -> dict[str, Any]:
    """The options of `fit` and `evaluate` for a bundled Lexicon."""
    exposure = lexage.Exposure.load(lang=lang)
    if lang in DIMENSIONS:
        if not (trained := work / f"{lang}.exposure").exists():
            lexage.train(data / "corpora" / lang, trained, lang=lang, dimensions=DIMENSIONS[lang])
        exposure = lexage.Exposure.load(trained)
        inputs = [one | {"path": Path(one["path"]).name} for one in exposure.provenance["inputs"]]
        exposure = replace(exposure, provenance={"inputs": inputs})
    return {
        "exposure": Pretrained(None, ENCODER).added_to(exposure, work, dictionary_words(lang)),
        "covariates": data / SPOKEN_TO_CHILDREN[lang] if lang in SPOKEN_TO_CHILDREN else None,
    }


def with_early_grammar(entries: pl.DataFrame, lang: str) -> pl.DataFrame:
    """Few function words are rated, so a core one is no later than half of the English ones."""
    ceiling = lexage.ages(language("en").core_words)["age"].median()
    is_core = pl.col("word").is_in(language(lang).core_words)
    lowered = pl.when(is_core).then((ceiling / pl.col("value")).clip(upper_bound=1)).otherwise(1)
    return entries.with_columns((pl.col("value", "low", "high") * lowered).round(2))


def with_early_basics(entries: pl.DataFrame, lang: str) -> pl.DataFrame:
    """Where the list skips the basic words, an unrated common one is no later than it is abroad.

    The Dutch list lacks maan, bal and wonen, so its common words are late ones of their kind.
    """
    abroad = lexage.fit(lang=lang).entries.select("word", "value", "low", "high")
    own = entries.join(abroad, "word", suffix="_abroad", maintain_order="left")
    is_basic = (own["basis"] == "estimated") & (lemma_zipf(own["word"], lang) >= BASIC_ZIPF)
    earlier = own.filter(is_basic & (pl.col("value_abroad") < pl.col("value")))
    return entries.update(abroad.join(earlier, "word", "semi"), on="word")


def build_lexicon(data: Path, work: Path, lang: str) -> None:
    options = all_that_it_has(data, work, lang)
    lexicon = lexage.fit(pooled_ratings(data, lang), rated="smooth", **options)
    entries = lexicon.entries.filter(pl.col("word").is_in(dictionary_words(lang).implode()))
    if lang in LACKING_BASICS:
        entries = with_early_basics(entries, lang)
    replace(lexicon, entries=with_early_grammar(entries, lang)).save(FOLDER / f"{lang}.lexicon")


def main(data: str, work: str, *languages: str) -> None:
    logging.basicConfig(level=logging.INFO, format="%(message)s")
    for lang in languages or LISTS:
        build_lexicon(Path(data), Path(work), lang)


if __name__ == "__main__":
    main(*sys.argv[1:])
