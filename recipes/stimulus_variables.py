"""Rebuild src/lexage/data/stimuli: the OLD20 and part of speech of each bundled Lexicon's words.

    python recipes/stimulus_variables.py tagged.parquet

recipes/tagged_counts.py makes that file.
"""

import sys

import polars as pl

from lexage import Lexicon
from lexage.data import FOLDER, bundled, bundled_languages
from lexage.language.languages import language
from lexage.stimuli.old20 import reference_words, summed_distances

PARTS = pl.Enum(["noun", "verb", "adjective", "adverb", "function"])
TAGS = {"NN": "noun", "VB": "verb", "JJ": "adjective", "RB": "adverb"}
WORDNET_PARTS = {"noun": "noun", "verb": "verb", "adj": "adjective", "adv": "adverb"}
ENOUGH_TAGS = 5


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
        table = table.select(pl.col("pos").cast(PARTS), distances=distances)
        table.write_parquet(FOLDER / "stimuli" / f"{lang}.parquet", compression_level=19)
        print(
            lang,
            len(reference_words(lang)),
            f"{table['pos'].count() / table.height:.0%} have a part",
        )


if __name__ == "__main__":
    main(sys.argv[1])
