"""Seconds that each verb takes from the command line and from Python, on small and large input.

    python benchmarks/interfaces.py DATA EXPOSURE

EXPOSURE is trained on all of DATA/corpora/en, which benchmarks/paper.py times. Each Python call
runs in a process that has already imported what it needs; each command starts from nothing.
"""

import logging
import random
import subprocess
import sys
import time
from collections.abc import Callable
from pathlib import Path
from tempfile import TemporaryDirectory

import polars as pl
from sklearn.ensemble import RandomForestRegressor
from sklearn.model_selection import KFold, cross_val_score

from lexage import Exposure, Lexicon, ages, evaluate, fit, train
from lexage.estimate.collinearity import select_in_blocks
from lexage.estimate.evaluate import words_to_test
from lexage.estimate.models import filled_matrix
from lexage.files.output import write_table


def seconds(job: Callable[[], object]) -> float:
    started = time.perf_counter()
    job()
    return time.perf_counter() - started


def both(task: str, call: Callable[[], object], *arguments: object) -> dict[str, object]:
    command = [sys.executable, "-m", "lexage", *map(str, arguments)]
    by_command = seconds(lambda: subprocess.run(command, check=True, capture_output=True))
    return {"task": task, "command_s": by_command, "python_s": seconds(call)}


def authors_forest(ratings: Path, exposure: Exposure) -> None:
    """The peer for `evaluate`: the forest as the authors' code sets it, on our features."""
    rows, columns = words_to_test(ratings, exposure), exposure.columns()
    x, _ = filled_matrix(rows, columns)
    x, folds = x[:, select_in_blocks(x, columns)], KFold(10, shuffle=True, random_state=0)
    started = time.perf_counter()
    r2 = cross_val_score(RandomForestRegressor(n_jobs=-1), x, rows["rating"], cv=folds).mean()
    print(f"scikit-learn's default forest: R² {r2:.3f} in {time.perf_counter() - started:.0f} s")


def main(data: str, exposure: str) -> None:
    logging.getLogger("lexage").setLevel(logging.ERROR)
    stories, norms = Path(data, "corpora/en/storybooks.parquet"), Path(data, "norms/en")
    kuperman, given = norms / "kuperman2012.xlsx", ("--exposure", exposure)
    with TemporaryDirectory() as folder:
        small, lexicon, listed = (Path(folder, name) for name in ("small", "lexicon", "words.txt"))
        train(stories, small)  # compiles, the first time ever
        rows = [both("train, storybooks", lambda: train(stories), "train", stories, "--out", small)]
        for file in (norms / "gilhooly1980.tsv", kuperman):
            testing = (lambda f=file: evaluate(f, exposure=exposure), "evaluate", file, *given)
            fitting = (lambda f=file: fit(f, exposure=exposure), "fit", file, *given)
            rows.append(both(f"evaluate, {file.stem}", *testing))
            rows.append(both(f"fit, {file.stem}", *fitting, "--out", lexicon))
        opened = Lexicon.load(lexicon)
        for count in (1, 1_000_000):
            words = random.Random(0).choices(opened.entries["word"].to_list(), k=count)
            listed.write_text("\n".join(words), "utf-8")
            command = ("word", "--file", listed, "--lexicon", lexicon, "--format", "csv")
            rows.append(both(f"word, {count:,}", lambda w=words: ages(w, lexicon=opened), *command))
    write_table(pl.DataFrame(rows))
    authors_forest(kuperman, Exposure.load(exposure))


if __name__ == "__main__":
    main(*sys.argv[1:])
