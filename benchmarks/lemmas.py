"""English lemmas against LemmInflect's dictionary, on the commonest forms in children's text.

python benchmarks/lemmas.py DATA
"""

import sys
from pathlib import Path
from tempfile import TemporaryDirectory

import polars as pl
import simplemma
from lemminflect import getAllLemmas

import lexage

CHILDREN = ("childes", "storybooks", "fairy-tales", "children-books", "vikidia")
FORMS = 3000


def main(data: str) -> None:
    files = [Path(data, "corpora", "en", f"{name}.parquet") for name in CHILDREN]
    with TemporaryDirectory() as folder:
        words = lexage.encode(files, Path(folder, "corpus")).types.filter("is_word", is_name=False)
    counts = words.group_by("word", "lemma").agg(pl.sum("count"))
    ranked = counts.sort("count", "word", descending=True)["word", "lemma"].rows()
    for start in (0, FORMS):
        forms = ranked[start : start + FORMS]
        allowed = {word: set().union(*getAllLemmas(word).values()) for word, _ in forms}
        known = [(word, lemma) for word, lemma in forms if allowed[word]]
        print(f"ranks {start + 1} to {start + FORMS}: the dictionary has {len(known)}")
        peer = [(word, simplemma.lemmatize(word, "en").lower()) for word, _ in known]
        for name, pairs in (("lexage", known), ("simplemma", peer)):
            differing = [(word, lemma) for word, lemma in pairs if lemma not in allowed[word]]
            changed = [f"{word}>{lemma}" for word, lemma in differing if word != lemma]
            print(f"  {name}: {len(differing) - len(changed)} left as they are;", end=" ")
            print(f"{len(changed)} changed to another lemma:", *changed)


if __name__ == "__main__":
    main(sys.argv[1])
