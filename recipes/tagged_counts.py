"""Count how spaCy tags and lemmatises each word form in a sample of an English corpus.

    python recipes/tagged_counts.py CORPUS_DIR en_core_web_lg tagged.parquet

recipes/english_lemmas.py settles ambiguous forms (saw, left, building) by these counts.
"""

import sys
from collections import Counter
from pathlib import Path

import polars as pl
import spacy

ONE_PARAGRAPH_IN = 10


def main(corpus: str, model: str, out: str) -> None:
    nlp = spacy.load(model, exclude=["parser", "ner", "senter"])
    counts: Counter[tuple[str, str, str]] = Counter()
    for path in sorted(Path(corpus).glob("*.parquet")):
        paragraphs = pl.read_parquet(path)["text"].str.split("\n").explode()
        sample = paragraphs.gather_every(ONE_PARAGRAPH_IN).str.replace_all("’", "'")
        for doc in nlp.pipe(sample, batch_size=128):
            counts.update((token.lower_, token.tag_, token.lemma_.lower()) for token in doc)
    rows = [(*key, count) for key, count in counts.items()]
    pl.DataFrame(rows, schema=["form", "tag", "lemma", "count"], orient="row").write_parquet(out)


if __name__ == "__main__":
    main(*sys.argv[1:])
