"""Time and place on the three files of books, and the search at the paper's scale.

    PYTHONPATH=tests python benchmarks/experience.py DATA OUT [STEP...]

Counts, tables and plots go to OUT. Timings need a quiet machine. Run `commands` last, by itself.
"""

import logging
import sys
from functools import partial
from pathlib import Path

import numpy as np
import polars as pl
from interfaces import timed as command
from oracles import plain_climb
from paper import lexage
from planted import planted_authors
from threadpoolctl import threadpool_limits
from word2vec import timed

from lexage import Experience, compare_subcorpora, optimize, vocabulary_similarity
from lexage.experience.climb import Search
from lexage.experience.searching import Searching
from lexage.files.output import write_table

NORMS = {
    "elp2007.csv:RT": "US",
    "blp2012.csv:blp.rt.zscore": "UK",
    "clark-paivio2004.csv:cp.FAM": "US",
    "gilhooly1980.tsv:Familiarity mean": "UK",
    "bristol2006.txt:FAM": "UK",
}
SECTIONS, WORDS, PLAIN_STARTS = 2043, 16_214, 3


def books(data: Path) -> list[Path]:
    return sorted(data.glob("corpora/en*/*-books.parquet"))


def count(data: Path, out: Path) -> None:
    lexage("experience", "count", *books(data), "--by", "author", "--out", out / "books")


def similarity(_: Path, out: Path) -> None:
    given = ("experience", "similarity", out / "books", "--where", "country=US|UK")
    lexage(*given, "--plot", out / "similarity.png")
    lexage(*given, "--size", 50_000)


def compare(data: Path, out: Path) -> None:
    norms = [data / "norms" / "en" / name for name in NORMS]
    given = ("experience", "compare", out / "books")
    lexage(*given, *norms[:2], "--plot", out / "compare.png")
    lexage(*given, *norms[2:], "--own-words")
    # Bootstrap intervals hold the authors fixed, and so does one matching: these vary the samples.
    draws = (compare_subcorpora(out / "books", norms, own_words=True, seed=s) for s in range(5))
    matched = pl.concat(draws).filter(contrast="country, matched", subcorpus="US")
    write_table(
        matched.group_by("norms", maintain_order=True).agg(
            pl.min("difference"), most=pl.max("difference")
        )
    )


def categories(data: Path, out: Path) -> None:
    tasks = [f"--categories={file}" for file in sorted(data.glob("norms/tasks/categories-*"))]
    lexage("experience", "compare", out / "books", *tasks, "--plot", out / "categories.png")


def search(data: Path, out: Path) -> None:
    for name, country in NORMS.items():
        other, stem = "US" if country == "UK" else "UK", name.partition(".")[0]
        phases = ("--congruent", f"country={country}", "--incongruent", f"country={other}")
        files = ("--frequencies", out / f"{stem}.csv", "--plot", out / f"{stem}.png")
        norms = data / "norms" / "en" / name
        lexage("experience", "optimize", out / "books", norms, *phases, *files, "--format", "jsonl")


def generated() -> tuple[Experience, np.ndarray, pl.DataFrame]:
    """People's values follow a hundred sections, with enough noise for an r near the paper's."""
    counts, words, authors = planted_authors(SECTIONS, WORDS, 10**6)
    values = np.random.default_rng(0).normal(np.log1p(counts[:100].sum(axis=0)), 1)
    ratings = pl.DataFrame({"word": words, "rating": values})
    return Experience.from_matrix(counts, words, authors), counts, ratings


def speed(_: Path, __: Path) -> None:
    _, counts, ratings = generated()
    values = ratings["rating"].to_numpy()
    search = Search.of(counts, values)
    Searching(starts=0, max_steps=1).climbs(search, None, lambda _: None)  # compiles
    rows, climbs = [], []
    for workers in (1, 2):
        run = partial(Searching(workers=workers).climbs, search, None, lambda _: None)
        climbs, seconds = timed(run)
        steps = sum(len(climb.chosen) for climb in climbs)
        rows.append(
            {
                "search": f"lexage, workers={workers}",
                "starts": len(climbs),
                "steps": steps,
                "s": seconds,
            }
        )
    for kind in (np.float64, np.float32):
        matrix, few = counts.astype(kind), climbs[1 : 1 + PLAIN_STARTS]
        with threadpool_limits(2):
            plain, seconds = timed(
                lambda m=matrix, few=few: [plain_climb(m, values, c.chosen[0])[0] for c in few]
            )
        is_same = plain == [climb.chosen for climb in few]
        row = {
            "search": f"NumPy, {kind.__name__}",
            "starts": len(few),
            "steps": sum(map(len, plain)),
        }
        rows.append(row | {"s": seconds, "same_choices": is_same})
    write_table(pl.DataFrame(rows).with_columns(ms_a_step=1000 * pl.col("s") / pl.col("steps")))


def generate(_: Path, out: Path) -> None:
    """For `commands`, which must start in a small process to measure memory."""
    experience, _, ratings = generated()
    experience.save(out / "generated")
    ratings.write_csv(out / "generated.csv")


def commands(data: Path, out: Path) -> None:
    elp = data / "norms" / "en" / "elp2007.csv"
    large, small = (out / "generated", out / "generated.csv"), (out / "books", elp)
    jobs = {}
    for name, (folder, ratings) in {"the books": small, "generated": large}.items():
        jobs |= {
            f"similarity, {name}": (partial(vocabulary_similarity, folder), "similarity", folder),
            f"compare, {name}": (
                partial(compare_subcorpora, folder, ratings),
                "compare",
                folder,
                ratings,
            ),
            f"optimize, {name}": (partial(optimize, folder, ratings), "optimize", folder, ratings),
        }
    rows = [command(name, None, "experience", *job[1:]) for name, job in jobs.items()]
    for row, (call, *_) in zip(rows, jobs.values(), strict=True):
        row["python_s"] = timed(call)[1]
    write_table(pl.DataFrame(rows))


def main(data: str, out: str, *steps: str) -> None:
    logging.getLogger("lexage").setLevel(logging.ERROR)
    jobs = (count, similarity, compare, categories, search, generate, speed, commands)
    for step in steps or [job.__name__ for job in jobs[:-1]]:
        {job.__name__: job for job in jobs}[step](Path(data), Path(out))


if __name__ == "__main__":
    main(*sys.argv[1:])
