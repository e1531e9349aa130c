"""Rebuild src/lexage/data/neighbours: the English words that an encoder puts nearest to each lemma.

    python recipes/language_neighbours.py WORK

It needs the `encoder` extra, downloads the encoder (1.9 GB), and resumes from WORK. It takes about
half an hour on two cores.
"""

import sys
from pathlib import Path

from language_lists import LISTS

from lexage.data import FOLDER
from lexage.exposure.pretrained import Pretrained
from lexage.language.dictionary import dictionary_words

ENCODER = "sentence-transformers/LaBSE"


def main(work: str) -> None:
    (folder := FOLDER / "neighbours").mkdir(exist_ok=True)
    pretrained = Pretrained(None, ENCODER)
    for lang in LISTS:
        found = pretrained.neighbours(dictionary_words(lang), lang, Path(work))
        found.write_parquet(folder / f"{lang}.parquet", compression_level=19, statistics=False)


if __name__ == "__main__":
    main(*sys.argv[1:])
