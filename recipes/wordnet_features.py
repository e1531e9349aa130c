"""Rebuild src/lexage/data/wordnet.parquet: the WordNet features of the paper's Table 2.

NLTK_DATA=FOLDER python recipes/wordnet_features.py
"""

import re
from functools import cache
from statistics import mean

import polars as pl
from nltk.corpus import wordnet
from nltk.corpus.reader.wordnet import Synset

from lexage.data import FOLDER


def single_words(pos: str | None = None) -> set[str]:
    return {word for word in wordnet.all_lemma_names(pos) if re.fullmatch(r"[a-z][a-z'-]*", word)}


@cache
def eccentricity(synset: Synset, relation: str) -> int:
    """Steps to the farthest synset that the relation leads to, each by its shortest path."""
    seen, frontier, steps = {synset}, {synset}, 0
    while frontier := {to for at in frontier for to in getattr(at, relation)()} - seen:
        seen |= frontier
        steps += 1
    return steps


def main() -> None:
    rows = []
    for word in sorted(single_words()):
        senses = wordnet.lemmas(word)
        synsets = {sense.synset() for sense in senses}
        capitalised = sum(
            sense.name()[0].isupper() and not sense.synset().instance_hypernyms()
            for sense in senses
        )
        rows.append(
            {
                "word": word,
                "synsets": len(synsets),
                "hypernym_eccentricity": mean(eccentricity(s, "hypernyms") for s in synsets),
                "hyponym_eccentricity": mean(eccentricity(s, "hyponyms") for s in synsets),
                # Most senses of Monday and English have a capital, yet name no person or place.
                "capitalised": 2 * capitalised >= len(senses),
            }
        )
    table = pl.DataFrame(rows, infer_schema_length=None)
    table = table.cast({pl.Float64: pl.Float32, pl.Int64: pl.Int16})
    table.write_parquet(FOLDER / "wordnet.parquet", compression_level=19)


if __name__ == "__main__":
    main()
