"""The published age lists in other languages, as the recipes and benchmarks read them."""

from pathlib import Path

import numpy as np
import polars as pl

import lexage

# The file, its word column and its age column. Each language's first list sets its scale of years.
LISTS = {
    "it": {"ItAoA": ("itaoa2019.xlsx", "Ita_Word", "M_AoA")},
    "de": {
        "Birchenough": ("birchenough2017.csv", "Word", "AoAestimate"),
        "MultiPic": ("multipic.csv", "item", "estimate_mean"),
        "Schröder": ("schroeder2012.xls", "german", "aoa_m"),
    },
    "fr": {"CHACQFAM": ("chacqfam2007.xls", "Mot testé", "Âge d'acquisition estimé Moy")},
    "es": {
        "verbs": ("verbs.tsv", "word", "age of acquisition"),
        "Alonso": ("alonso2015-subset.tsv", "SPANISH", "SPANISH_AOA_MEAN"),
    },
    "nl": {"Brysbaert": ("brysbaert2014.tsv", "word", "age of acquisition")},
}


def language_list(data: Path, lang: str, name: str | None = None) -> lexage.Ratings:
    """The language's first list, unless another is named."""
    file, words, values = LISTS[lang][name or next(iter(LISTS[lang]))]
    path = data / "norms" / lang / file
    return lexage.read_ratings(path, word_column=words, value_column=values, lang=lang)


def rated_words(data: Path, lang: str) -> set[str]:
    return {word for name in LISTS[lang] for word in language_list(data, lang, name).table["word"]}


def pooled_ratings(data: Path, lang: str) -> lexage.Ratings:
    """The language's lists, averaged, each put on the first's scale by percentile."""
    first, *others = (language_list(data, lang, name) for name in LISTS[lang])
    tables = [first.summary]
    for summary in (other.summary for other in others):
        shared, levels = summary.join(first.table, on="word"), np.linspace(0.005, 0.995, 15)
        points = (np.quantile(shared[column], levels) for column in ("mean", "rating"))
        mean = pl.Series(np.interp(summary["mean"], *points))
        tables.append(summary.with_columns(mean=mean, sense_gap=pl.lit(None, pl.Float64)))
    words = pl.concat(tables, how="vertical_relaxed").filter(~pl.col("word").str.contains(" "))
    pooled = words.group_by("word").agg(pl.mean("mean", "n"), pl.max("sense_gap")).sort("word")
    provenance = {"lists": list(LISTS[lang]), "word_column": "word", "words": pooled.height}
    summary = pooled.with_columns(unit=pl.lit("years"))
    return lexage.Ratings(summary, f"pooled {pooled.height:,} words", provenance)
