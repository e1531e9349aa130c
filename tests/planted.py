"""A made-up language in which every word's age is known.

Each word has a level from 1 to 10, and first appears in texts of that level. Texts of a higher
level have longer sentences, so Flesch's formula can find the order. A word's length and its total
count say nothing of its level: only a learner who meets the texts in order can tell.
"""

from itertools import islice, product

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


def planted_authors(authors=60, words=1500, size=60_000, place=0.4, time=0.0, seed=0):
    """Zipfian counts, the words, and the authors. Each has quirks, beside their place and time."""
    rng = np.random.default_rng(seed)
    is_uk, born = np.arange(authors) % 2, rng.integers(1800, 1900, authors)
    dialect, drift = rng.normal(size=(2, words))
    counts = np.empty((authors, words), np.int32)
    for row, uk, year in zip(counts, is_uk, born, strict=True):
        shifts = place * (uk - 0.5) * dialect + time * (year - 1850) / 50 * drift
        rates = np.exp(shifts + rng.normal(0, 0.7, words)) / np.arange(1, words + 1)
        row[:] = rng.multinomial(size, rates / rates.sum())
    about = {
        "section": [f"author {i}" for i in range(authors)],
        "country": np.array(["US", "UK"])[is_uk],
        "birth_year": born,
        "genre": rng.choice(["novel", "tale", "essay"], authors),
    }
    spellings = map("".join, product("bdgklmnpstvz", "aeiou", repeat=3))
    return counts, list(islice(spellings, words)), pl.DataFrame(about)
