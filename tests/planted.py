"""A made-up language in which every word's age is known.

Each word has a level from 1 to 10, and first appears in texts of that level. Texts of a higher
level have longer sentences, so Flesch's formula can find the order. A word's length and its total
count say nothing of its level: only a learner who meets the texts in order can tell.
"""

from itertools import product

import numpy as np
import polars as pl

LEVELS, TOPICS, WORDS_PER_CELL, USES = 10, 6, 8, 120
SMALL = {"dimensions": 16, "epochs": 3, "passage_tokens": 200}


def planted_words():
    rng = np.random.default_rng(0)
    spellings = ["".join(parts) + "k" for parts in product("bdgmnpz", "aiou", "bdgmnpz", "aou")]
    cells = list(product(range(1, LEVELS + 1), range(TOPICS), range(WORDS_PER_CELL)))
    words = pl.DataFrame(cells, ["level", "topic", "number"], orient="row").drop("number")
    return words.with_columns(
        word=rng.permutation(spellings)[: len(cells)],
        age=(2 + words["level"] + rng.normal(0, 0.5, len(cells))).round(2),
    )


def planted_texts():
    rng = np.random.default_rng(1)
    bags = {}
    for level, topic, word, _ in planted_words().iter_rows():
        # Half of a word's uses are at its own level, and the rest are spread over later ones.
        later = rng.integers(level, LEVELS + 1, USES // 2)
        for at in [level] * (USES // 2) + later.tolist():
            bags.setdefault((at, topic), []).append(word)
    rows = []
    for (level, topic), bag in sorted(bags.items()):
        rng.shuffle(bag)
        length = 2 + 2 * level
        sentences = [" ".join(bag[i : i + length]) for i in range(0, len(bag), length)]
        rows.append((f"{level}-{topic}", level, " ".join(f"The {s}." for s in sentences)))
    texts = pl.DataFrame(rows, ["id", "level", "text"], orient="row")
    return texts[rng.permutation(texts.height)]
