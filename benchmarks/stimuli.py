"""The figures of docs/stimuli.md.

python benchmarks/stimuli.py DATA

The peer is our NumPy version of LexOPS's random search, since LexOPS itself needs R.
"""

import logging
import sys
from pathlib import Path

import interfaces
import numpy as np
import polars as pl
from word2vec import timed

import lexage
from lexage.stimuli.catalogue import Catalogue
from lexage.stimuli.factors import read_controls, read_splits
from lexage.stimuli.pool import candidates, cell_names, in_cells
from lexage.stimuli.problem import REACH, Problem
from lexage.stimuli.solve import solve
from lexage.stimuli.variables import VARIABLES

DESIGNS = {
    "2 levels": (["age=2:6,10:20"], ["letters=0", "zipf=0.1"]),
    "2 levels, 4 controls": (["age=2:8,10:20"], ["letters=1", "zipf=0.2", "old20=0.2", "pos"]),
    "3 levels": (["age=2:7,8:10,11:20"], ["letters=0", "zipf=0.1", "old20=0.2"]),
    "2 x 2": (["age=2:7,9:20", "pos=noun,verb"], ["letters=1", "zipf=0.2", "old20=0.2"]),
}
SEEDS = 5


def random_search(problem: Problem, seed: int) -> int:
    """Take the smallest condition's words at random, each with any partners that fit."""
    random, is_free, sets = np.random.default_rng(seed), np.ones(problem.lemma.max() + 1, bool), 0
    first, *others = (np.flatnonzero(problem.condition == c) for c in problem.sizes.argsort())
    lists = [(words, problem.places[words].T.copy(), problem.lemma[words]) for words in others]
    for word in random.permutation(first):
        if not is_free[problem.lemma[word]]:
            continue
        chosen = [word]
        for words, places, lemmas in lists:
            fits, own = (
                is_free[lemmas] & ~np.isin(lemmas, problem.lemma[chosen]),
                problem.places[chosen],
            )
            for values, low, high in zip(
                places, own.max(0) - REACH, own.min(0) + REACH, strict=True
            ):
                fits &= (low <= values) & (values <= high)
            if not fits.any():
                break
            chosen.append(random.choice(words[fits]))
        else:
            is_free[problem.lemma[chosen]], sets = False, sets + 1
    return sets


def largest_sets() -> pl.DataFrame:
    rows, design = [], lexage.Design()
    catalogue = Catalogue.of(design)
    pool = candidates(design, catalogue, ["age"], pl.Series([], dtype=pl.String))
    pool = catalogue.with_variables(pool, ["age", "letters", "zipf", "old20", "pos"])
    for name, (split, control) in DESIGNS.items():
        splits = read_splits(split)
        problem = Problem.of(
            in_cells(pool, splits, None), len(cell_names(splits)), read_controls(control)
        )
        found, seconds = timed(lambda p=problem: solve(p, None, np.random.default_rng(0)))
        searches, peers = timed(lambda p=problem: [random_search(p, s) for s in range(SEEDS)])
        rows.append((name, len(found.sets), found.most, max(searches), seconds, peers / SEEDS))
    return pl.DataFrame(
        rows, ["design", "sets", "limit", "random_best", "seconds", "random_seconds"], orient="row"
    )


def commands() -> pl.DataFrame:
    rows = []
    for name, (split, control) in DESIGNS.items():
        flags = [
            part
            for kind, all_ in {"--split": split, "--control": control}.items()
            for one in all_
            for part in (kind, one)
        ]
        rows.append(
            interfaces.timed(
                name,
                lambda s=split, c=control: lexage.match(split=s, control=c, n=100),
                "match",
                *flags,
                "-n",
                100,
            )
        )
    return pl.DataFrame(rows).drop("peak_gib")


def parts_of_speech(norms: Path) -> None:
    english = pl.read_csv(
        norms / "en" / "aoa-51715-forms.csv", infer_schema=False, encoding="utf8-lossy"
    )
    english = english.filter(pl.col("Word") == pl.col("Lemma_highest_PoS"))
    spanish = pl.read_csv(
        norms / "es" / "alonso2015-subset.tsv", separator="\t", infer_schema=False
    )
    for lang, rows in {
        "en": english["Word", "Dom_PoS_SUBTLEX"],
        "es": spanish["SPANISH", "SPANISH_POS"],
    }.items():
        words, theirs = (column.str.to_lowercase() for column in rows.drop_nulls())
        is_content = theirs.is_in(["noun", "verb", "adjective", "adverb"])
        same = VARIABLES["pos"](words.filter(is_content), lang) == theirs.filter(is_content)
        print(f"{lang}: {same.mean():.1%} of {same.count():,} agree; {same.null_count()} have none")


if __name__ == "__main__":
    logging.getLogger("lexage").setLevel(logging.ERROR)
    pl.Config(tbl_cols=20, tbl_width_chars=160, float_precision=2)
    print(commands(), largest_sets(), sep="\n")
    parts_of_speech(Path(sys.argv[1], "norms"))
