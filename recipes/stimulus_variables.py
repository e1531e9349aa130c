"""Rebuild src/lexage/data/stimuli: the OLD20, part of speech and lemma of each Lexicon entry.

    python recipes/stimulus_variables.py tagged.parquet

recipes/tagged_counts.py makes that file.
"""

import re
import sys
from collections.abc import Iterator

import numpy as np
import polars as pl
from scipy.sparse import csr_array
from scipy.sparse.csgraph import connected_components
from simplemma import lemmatize

from lexage import Lexicon
from lexage.data import FOLDER, bundled, bundled_languages
from lexage.language.dictionary import headwords
from lexage.language.languages import language
from lexage.language.lemmas import lemmatise
from lexage.stimuli.old20 import reference_words, summed_distances

PARTS = pl.Enum(["noun", "verb", "adjective", "adverb", "function"])
TAGS = {"NN": "noun", "VB": "verb", "JJ": "adjective", "RB": "adverb"}
WORDNET_PARTS = {"noun": "noun", "verb": "verb", "adj": "adjective", "adv": "adverb"}
ENOUGH_TAGS = 5
# Endings that the lemmatisers may leave on, and what the stem then ends in.
ENDINGS = {
    "en": {
        "s": [""],
        "es": [""],
        "ies": ["y"],
        "(?:ed|ing)": ["e", ""],
        r"(?<=(.))\1(?:ed|ing)": [""],
    },
    "it": {"(?<=r)si": ["e"]},
    "es": {"(?<=r)se": [""]},
    "fr": {"(?<=ment)s": [""], "ive": ["if"]},
    "nl": {"(?:t|p|et)?je": [""]},
}


def commonest(rows: pl.DataFrame) -> pl.DataFrame:
    """From `word`, `pos` and `weight`, to each word's heaviest `pos` and its whole weight."""
    summed = rows.drop_nulls().group_by("word", "pos").agg(pl.sum("weight"))
    ordered = summed.sort("weight", "pos", descending=[True, False])
    return ordered.group_by("word").agg(pl.first("pos"), pl.sum("weight"))


def english_parts(tagged: str) -> list[pl.DataFrame]:
    """How the form is most often tagged; for a rare one, WordNet's first sense."""
    counts = pl.read_parquet(tagged).filter(~pl.col("tag").str.starts_with("NNP"))
    pos = pl.col("tag").str.head(2).replace_strict(TAGS, default=None)
    used = commonest(counts.select(word="form", pos=pos, weight="count"))
    kind = pl.col("kind").str.extract(r"^\w+", 0).replace_strict(WORDNET_PARTS, default=None)
    defined = bundled("english_words").select("word", pos=kind).drop_nulls()
    return [used.filter(pl.col("weight") >= ENOUGH_TAGS), defined, used]


def lemma_offsets(words: pl.Series, lang: str) -> pl.Series:
    """From each entry's row to its lemma's. In doubt two are joined, which only costs a word."""
    rows = {word: row for row, word in enumerate(words)}
    undefined = set(bundled("english_words").filter(senses=0)["word"])

    def bases(word: str, ours: str) -> Iterator[str]:
        yield from (ours, lemmatize(word, lang).lower())
        for ending, stems in ENDINGS.get(lang, {}).items():
            if (lang != "en" or word in undefined) and (
                stem := re.sub(f"{ending}$", "", word)
            ) != word:
                yield from (stem + last for last in stems if len(stem) > 2)

    targets = []
    for word, ours in zip(words, headwords(lemmatise(words, lang), lang), strict=True):
        base = next((base for base in bases(word, ours) if base != word and base in rows), word)
        targets.append(rows[base])
    links = csr_array((np.ones(len(words)), (np.arange(len(words)), targets)), (len(words),) * 2)
    _, firsts, group = np.unique(
        connected_components(links)[1], return_index=True, return_inverse=True
    )
    return pl.Series(firsts[group] - np.arange(len(words)), dtype=pl.Int32)


def main(tagged: str) -> None:
    for lang in bundled_languages("lexicon"):
        words = Lexicon.load(None, lang).entries.select("word")
        functions = pl.DataFrame({"word": language(lang).function_words, "pos": "function"})
        others = (
            english_parts(tagged) if lang == "en" else [commonest(bundled(f"translations/{lang}"))]
        )
        parts = pl.concat(t.select("word", pl.col("pos").cast(str)) for t in [functions, *others])
        table = words.join(
            parts.unique("word", keep="first"), "word", "left", maintain_order="left"
        )
        distances = summed_distances(words["word"], reference_words(lang))
        table = table.select(
            pl.col("pos").cast(PARTS),
            distances=distances,
            to_lemma=lemma_offsets(words["word"], lang),
        )
        table.write_parquet(FOLDER / "stimuli" / f"{lang}.parquet", compression_level=19)
        print(
            lang,
            len(reference_words(lang)),
            f"{table['pos'].count() / table.height:.0%} have a part",
        )


if __name__ == "__main__":
    main(sys.argv[1])
