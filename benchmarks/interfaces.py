"""Seconds that each verb takes from the command line and from Python, beside its peer.

    python benchmarks/interfaces.py DATA [STEP...]

Each Python call runs in a process that has already imported what it needs. Each command starts
from nothing, and its peak memory is reported.
"""

import logging
import os
import random
import subprocess
import sys
import time
from collections.abc import Callable
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
import polars as pl
from sklearn.ensemble import RandomForestRegressor
from sklearn.gaussian_process import GaussianProcessRegressor
from sklearn.gaussian_process.kernels import RBF, WhiteKernel
from sklearn.metrics import r2_score
from sklearn.model_selection import KFold, cross_val_score

from lexage import Exposure, Lexicon, ages, evaluate, fit, read_ratings, train
from lexage.estimate.collinearity import select_in_blocks
from lexage.estimate.models import filled_matrix
from lexage.estimate.rated import words_to_test
from lexage.exposure.describe import describe
from lexage.files.output import write_table

Row = dict[str, object]


def seconds(job: Callable[[], object]) -> float:
    started = time.perf_counter()
    job()
    return time.perf_counter() - started


def timed(task: str, call: Callable[[], object] | None, *arguments: object) -> Row:
    command, quiet = [sys.executable, "-m", "lexage", *map(str, arguments)], subprocess.DEVNULL
    started = time.perf_counter()
    process = subprocess.Popen(command, stdout=quiet, stderr=quiet)
    _, status, usage = os.wait4(process.pid, 0)
    if status:
        raise RuntimeError(f"{command} failed")
    row = {"task": task, "command_s": time.perf_counter() - started}
    # Linux counts in KiB, and never below this process's own size when it forked.
    return row | {"python_s": call and seconds(call), "peak_gib": usage.ru_maxrss / 2**20}


def looking_up(data: Path, folder: Path) -> list[Row]:
    """The million are running words of unseen text, then random entries with an s or a capital."""
    texts = pl.read_parquet(data / "graded" / "clear.parquet")["text"].str.split(" ").explode()
    entries = Lexicon.load().entries["word"].to_list()
    varied = [*entries, *(f"{word}s" for word in entries), *map(str.title, entries)]
    rows, listed = [], folder / "words.txt"
    for name, words in {
        "one": ["dog"],
        "a million of running text": random.Random(0).choices(texts.to_list(), k=10**6),
        "a million, a quarter distinct": random.Random(0).choices(varied, k=10**6),
    }.items():
        listed.write_text("\n".join(words), "utf-8")
        given = words if len(words) == 1 else ["--file", listed, "--format", "csv"]
        rows.append(timed(f"word, {name}", lambda words=words: ages(words), "word", *given))
    return [*rows, timed("word --explain", None, "word", "dog", "--explain")]


def small(data: Path, folder: Path) -> list[Row]:
    stories, file = data / "corpora/en/storybooks.parquet", folder / "3000.csv"
    glasgow = read_ratings(data / "norms/en/glasgow2019.csv").summary
    glasgow.sample(3000, seed=0)["word", "mean", "n"].write_csv(file)
    rows = [
        timed("fit, 3,000", lambda: fit(file), "fit", file, "--out", folder / "lexicon"),
        timed("evaluate, 3,000", lambda: evaluate(file), "evaluate", file),
    ]
    train(stories)  # compiles, the first time ever
    return [
        *rows,
        timed("train, 0.3M", lambda: train(stories), "train", stories, "--out", folder / "e"),
    ]


def large(data: Path, folder: Path) -> list[Row]:
    kuperman = data / "norms/en/kuperman2012.xlsx"
    prevalence = data / "norms/en/prevalence2019.tsv"
    return [
        timed("fit, Kuperman", None, "fit", kuperman, "--out", folder / "lexicon"),
        timed("evaluate, Kuperman", None, "evaluate", kuperman),
        timed("fit, prevalence", None, "fit", prevalence, "--out", folder / "lexicon"),
    ]


def peer_process(data: Path, folder: Path) -> list[Row]:
    """scikit-learn's Gaussian process on our features: 3,000 ratings extended to every word."""
    exposure, ratings = Exposure.load(), read_ratings(data / "norms/en/glasgow2019.csv").table
    given, unseen = (
        ratings.sample(fraction=1, shuffle=True, seed=0)[part] for part in np.s_[:3000, 3000:]
    )
    words = pl.concat([given["word"], unseen["word"], exposure.words])
    described = describe(exposure, words, exposure.groups("all"))
    table = described.table.to_numpy()
    x = np.hstack([(table - table.mean(0)) / table.std(0) / 10, *described.vectors.values()])
    started = time.perf_counter()
    peer = GaussianProcessRegressor(1.0 * RBF(3) + WhiteKernel(0.1), normalize_y=True)
    peer.fit(x[:3000], given["rating"])
    theirs = np.hstack(
        [peer.predict(part, return_std=True) for part in np.array_split(x[3000:], 20)]
    )
    middle = time.perf_counter()
    ours = fit(given).look_up(unseen["word"])["age"]
    return [
        {"task": f"{name}: R² {r2_score(unseen['rating'], found):.3f}", "python_s": took}
        for name, found, took in [
            ("scikit-learn's process", theirs[0, : unseen.height], middle - started),
            ("lexage", ours, time.perf_counter() - middle),
        ]
    ]


def peer_forest(data: Path, folder: Path) -> list[Row]:
    """The forest as the authors' code sets it, and ours, cross-validated on Kuperman."""
    exposure, kuperman = Exposure.load(), data / "norms/en/kuperman2012.xlsx"
    rows = words_to_test(kuperman, exposure, True).rows.join(exposure.features, on="word")
    x, _ = filled_matrix(rows, columns := exposure.columns())
    x, folds = x[:, select_in_blocks(x, columns)], KFold(10, shuffle=True, random_state=0)
    forest, scores = RandomForestRegressor(n_jobs=-1), []
    theirs = seconds(
        lambda: scores.append(cross_val_score(forest, x, rows["rating"], cv=folds).mean())
    )
    ours = seconds(lambda: scores.append(evaluate(kuperman, model="forest")["r2"][0]))
    return [
        {"task": f"the authors' forest: R² {scores[0]:.3f}", "python_s": theirs},
        {"task": f"--model forest: R² {scores[1]:.3f}", "python_s": ours},
    ]


def main(data: str, *steps: str) -> None:
    logging.getLogger("lexage").setLevel(logging.ERROR)
    jobs = {job.__name__: job for job in (large, looking_up, small, peer_process, peer_forest)}
    with TemporaryDirectory() as folder:
        for step in steps or jobs:
            write_table(pl.DataFrame(jobs[step](Path(data), Path(folder))))


if __name__ == "__main__":
    main(*sys.argv[1:])
