"""Every feature through the command line, Python and the page, beside its peer.

    NLTK_DATA=FOLDER python benchmarks/speed.py DATA [FEATURE...]

Every figure is from a new process. `first` is a command's very first run, which compiles its
kernels, and `command` a later one. `cold` is a first call, with its imports, and `warm` a second.
textstat needs NLTK's cmudict.
"""

import json
import logging
import os
import subprocess
import sys
import time
from collections.abc import Callable
from dataclasses import dataclass
from functools import cache, partial
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import peers

import lexage

SIZES = ("small", "large")


@dataclass(frozen=True)
class Feature:
    """Each runs in a folder that `prepare` has filled."""

    command: str
    python: Callable[[], object]
    peer: Callable[[], object] | None = None
    page: Callable[[], object] | None = None


def words() -> list[str]:
    return Path("words.txt").read_text("utf-8").splitlines()


@cache
def page() -> Any:
    from lexage.web.server import create_app

    return create_app().test_client()


def post(route: str, file: str) -> None:
    assert (
        page().post(route, data={Path(file).stem: Path(file).read_text("utf-8")}).status_code == 200
    )


def space(model: str) -> Feature:
    peer = {"word2vec": partial(peers.word2vec, 1), "lsa": peers.lsa}.get(model)
    return Feature(
        f"space {model} corpus.parquet --out {model}",
        lambda: lexage.train_space("corpus.parquet", model=model),
        peer,
    )


FEATURES = {
    "word": Feature(
        "word --file words.txt",
        lambda: lexage.ages(words()),
        peers.look_up,
        partial(post, "/words", "words.txt"),
    ),
    "score": Feature(
        "score text.txt",
        lambda: lexage.score(Path("text.txt")),
        peers.flesch,
        partial(post, "/text", "text.txt"),
    ),
    "hard": Feature(
        "hard text.txt --age 8",
        lambda: lexage.hard_words(Path("text.txt"), 8),
        peers.difficult_words,
    ),
    "grade": Feature(
        "grade fit graded.parquet --out grader", lambda: lexage.fit_grader("graded.parquet")
    ),
    "fit": Feature(
        "fit ratings.csv --out lexicon", lambda: lexage.fit("ratings.csv"), peers.forest
    ),
    "evaluate": Feature(
        "evaluate ratings.csv", lambda: lexage.evaluate("ratings.csv"), partial(peers.forest, 10)
    ),
    "train": Feature(
        "train corpus.parquet --out exposure",
        lambda: lexage.train("corpus.parquet"),
        partial(peers.word2vec, 10),
    ),
    **{model: space(model) for model in ("word2vec", "lsa", "beagle")},
    "memory": Feature(
        "memory association associations.csv --space lsa",
        lambda: lexage.association_task("associations.csv", "lsa"),
    ),
    "count": Feature(
        "experience count books.parquet --by author --out counts",
        lambda: lexage.count_experience("books.parquet", by="author"),
        peers.counts,
    ),
    "similarity": Feature(
        "experience similarity counts", lambda: lexage.vocabulary_similarity("counts")
    ),
    "optimize": Feature(
        "experience optimize counts ratings.csv --min-words 1000",
        lambda: lexage.optimize("counts", "ratings.csv", min_words=1000),
    ),
    "match": Feature("match design.toml", lambda: lexage.match("design.toml")),
    **{
        f"cdi-{verb}": Feature(
            f"cdi {verb} checklists.parquet",
            lambda name=name: getattr(lexage.cdi, name)("checklists.parquet"),
            peers.item_curves if verb == "aoa" else None,
        )
        for verb, name in {
            "score": "score",
            "aoa": "aoa",
            "percentile": "growth",
            "fit": "fit",
        }.items()
    },
}
NEEDS = {"memory": "lsa", "similarity": "count", "optimize": "count"}


def prepare(data: Path, folder: Path, is_large: bool) -> None:
    import polars as pl

    def part(table: pl.DataFrame, small: int, large: int) -> pl.DataFrame:
        return table.sample(min(table.height, large if is_large else small), seed=0)

    books = pl.read_parquet(data / "corpora/en-older/older-books.parquet")
    text = "\n".join(books["text"][:12])[10_000 : 2_500_000 if is_large else 13_000]
    ratings = lexage.read_ratings(
        data / "norms/en/concreteness2014.txt", value_column="Conc.M", measure="c"
    )
    checklists = pl.read_parquet(data / "wordbank/responses/english_american_ws.parquet")
    visits = part(checklists.select("data_id").unique().sort("data_id"), 200, 10_000)
    folder.mkdir()
    (folder / "text.txt").write_text(text, "utf-8")
    (folder / "words.txt").write_text(
        "\n".join(text.split()[: 50_000 if is_large else 20]), "utf-8"
    )
    split = 'age = "2:8,9:20"' + '\npos = "noun,verb"' * is_large
    (folder / "design.toml").write_text(
        f"n = {300 if is_large else 20}\n[split]\n{split}\n[control]\nletters = 1\nzipf = 0.2\n"
    )
    lexage.Lexicon.load().table.write_csv(folder / "ages.csv")
    part(ratings.table, 1000, 10_000).write_csv(folder / "ratings.csv")
    part(pl.read_csv(data / "norms/tasks/associations-usf.csv"), 3000, 100_000).write_csv(
        folder / "associations.csv"
    )
    part(pl.read_parquet(data / "graded/onestopenglish.parquet"), 60, 600).write_parquet(
        folder / "graded.parquet"
    )
    part(pl.read_parquet(data / "corpora/en/textbooks.parquet"), 50, 800).write_parquet(
        folder / "corpus.parquet"
    )
    books.with_columns(pl.col("text").str.head(10**8 if is_large else 15_000)).write_parquet(
        folder / "books.parquet"
    )
    checklists.join(visits, "data_id", maintain_order="left").write_parquet(
        folder / "checklists.parquet"
    )


def child(name: str, interface: str) -> None:
    logging.getLogger("lexage").setLevel(logging.ERROR)
    call, times = getattr(FEATURES[name], interface), []
    while len(times) < 2 and sum(times) < 20:  # a long call's start-up hardly counts
        started = time.perf_counter()
        call()
        times.append(time.perf_counter() - started)
    print(json.dumps([times[0], times[-1]]))


def measure(name: str, folder: Path, kernels: Path) -> dict[str, float | None]:
    feature, environment = FEATURES[name], os.environ | {"NUMBA_CACHE_DIR": str(kernels / name)}

    def run(*arguments: object) -> tuple[float, str]:
        started = time.perf_counter()
        done = subprocess.run(
            [sys.executable, *arguments],
            cwd=folder,
            env=environment,
            capture_output=True,
            text=True,
        )
        if done.returncode:
            raise RuntimeError(done.stderr)
        return time.perf_counter() - started, done.stdout

    if name in NEEDS and not (folder / FEATURES[NEEDS[name]].command.split()[-1]).exists():
        run("-m", "lexage", *FEATURES[NEEDS[name]].command.split())
    command = partial(run, "-m", "lexage", *feature.command.split())
    row = {"first": command()[0] if folder.name == SIZES[0] else None, "command": command()[0]}
    for interface in ("python", "page", "peer"):
        times = [None, None]
        if getattr(feature, interface):
            times = json.loads(run(__file__, "child", name, interface)[1].splitlines()[-1])
        row |= {f"{interface}_cold": times[0], f"{interface}_warm": times[1]}
    return row


def main(data: str, *names: str) -> None:
    import polars as pl

    from lexage.files.output import write_table

    with TemporaryDirectory() as scratch:
        for size in SIZES:
            prepare(Path(data).resolve(), Path(scratch, size), size == SIZES[1])
        rows = []
        for name in names or FEATURES:
            for size in SIZES:
                rows.append(
                    {"feature": name, "size": size}
                    | measure(name, Path(scratch, size), Path(scratch, "kernels"))
                )
                print(rows[-1], file=sys.stderr, flush=True)
    table = pl.DataFrame(rows, infer_schema_length=None)
    write_table(table.with_columns(ratio=pl.col("peer_warm").cast(float) / pl.col("python_warm")))


if __name__ == "__main__":
    if sys.argv[1] == "child":
        child(*sys.argv[2:])
    else:
        main(*sys.argv[1:])
