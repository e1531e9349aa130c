"""LSA, BEAGLE and files of vectors against their peers, each pair in one run.

    PYTHONPATH=tests python benchmarks/spaces.py DATA [STEP...]

Compiling is not timed. BEAGLE's peer is the tests' oracle.
"""

import logging
import sys
from collections.abc import Callable
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

import gensim
import numpy as np
import polars as pl
from interfaces import timed as command
from memory import TASKS
from oracles import beagle_from_scratch
from scipy.sparse import csc_matrix
from scipy.sparse.linalg import svds
from threadpoolctl import threadpool_limits
from word2vec import timed

import lexage
from lexage.corpus.curriculum import Stage, sample_passages
from lexage.files.output import write_table
from lexage.spaces.counts import unit_counts
from lexage.spaces.lsa import entropy_weights

Row = dict[str, object]

PARAGRAPHS, SENTENCES = 58_000, 1500


def race(task: str, ours: Callable[[], object], theirs: Callable[[], object]) -> tuple[Row, list]:
    (our_result, our_time), (their_result, their_time) = timed(ours), timed(theirs)
    row = {"task": task, "lexage_s": our_time, "peer_s": their_time, "ratio": their_time / our_time}
    return row, [our_result, their_result]


def paragraphs(data: Path, name: str) -> list[str]:
    texts = pl.read_parquet(data / "corpora" / "en" / f"{name}.parquet")["text"]
    lines = texts.str.split("\n").explode()
    return lines.filter(lines.str.contains(r"\p{L}{2} ")).sample(PARAGRAPHS, seed=0).to_list()


def lsa(data: Path, folder: Path) -> list[Row]:
    """gensim gets our weighted matrix ready made. Our time includes counting and weighting."""
    rows = []
    for name in ("adult-books", "wikipedia"):
        corpus = lexage.encode(paragraphs(data, name), folder / name)
        passages = sample_passages(corpus, None, 0)
        stage = Stage(corpus, passages, corpus.view("word", "words"), corpus.type_counts(passages))
        matrix = unit_counts(stage, stage.vocabulary(2), corpus.paragraphs).astype(float)
        matrix.data = np.log1p(matrix.data) * entropy_weights(matrix)[matrix.indices]
        exact = np.sort(svds(matrix, 400, return_singular_vectors=False, rng=0))[::-1]
        words = dict(enumerate(map(str, range(matrix.shape[1]))))
        streamed = list(gensim.matutils.Sparse2Corpus(matrix, documents_columns=False))
        lexage.LSA(dimensions=2).fit(stage, 0)
        for cores, (form, given) in [
            (2, ("documents", streamed)),
            (2, ("a sparse matrix", csc_matrix(matrix.T))),
            (1, ("a sparse matrix", csc_matrix(matrix.T))),
        ]:
            with threadpool_limits(cores):
                row, (ours, theirs) = race(
                    f"{name} {matrix.shape}, gensim on {form}, {cores} cores",
                    lambda stage=stage: lexage.LSA().fit(stage, 0),
                    lambda given=given, words=words: gensim.models.LsiModel(given, 400, words),
                )
            values = {"lexage": np.linalg.norm(ours.vectors, axis=0), "peer": theirs.projection.s}
            errors = {f"{k}_worst_%": 100 * np.abs(v / exact - 1).max() for k, v in values.items()}
            rows.append(row | errors)
    return rows


def beagle(data: Path, folder: Path) -> list[Row]:
    """Every word of random sentences, on one core. Our time includes drawing the environment."""
    books = lexage.encode(data / "corpora" / "en" / "adult-books.parquet", folder / "books")
    view = books.view("word", "words")
    picked = np.random.default_rng(0).choice(len(books.sentences) - 1, SENTENCES, replace=False)
    ids = (view.term_of_type[books.tokens[slice(*books.sentences[s : s + 2])]] for s in picked)
    sentences = [words for row in ids if (words := view.terms[row[row >= 0]].to_list())]
    corpus = lexage.encode(list(map(" ".join, sentences)), folder / "sentences")
    stops = corpus.types.filter(~pl.col("is_content") & ~pl.col("is_name"))["word"].to_list()

    def train(**options: object) -> lexage.Space:
        return lexage.train_space(corpus, model="beagle", preprocess="paper", workers=1, **options)

    train(dimensions=16)
    with threadpool_limits(1):
        row, (ours, theirs) = race(
            f"{sum(map(len, sentences)):,} words",
            train,
            lambda: beagle_from_scratch(sentences, lexage.Beagle(), set(stops)),
        )
    expected = np.array([theirs[word] for word in ours.words])
    lengths = np.linalg.norm(expected, axis=1)
    errors = np.linalg.norm(ours.vectors - expected, axis=1)[lengths > 0] / lengths[lengths > 0]
    return [row | {"worst_error_per_million": 1e6 * errors.max()}]


def vector_files(_: Path, folder: Path) -> list[Row]:
    vectors = np.random.default_rng(0).normal(size=(100_000, 300)).astype(np.float32)
    space, rows = lexage.Space(pl.Series([f"w{i}" for i in range(len(vectors))]), vectors), []
    peer = gensim.models.KeyedVectors(300)
    peer.add_vectors(space.words.to_list(), vectors)
    for file in (folder / "vectors.txt", folder / "vectors.bin"):
        binary = {"binary": file.suffix == ".bin"}
        writing = partial(space.export, file), partial(peer.save_word2vec_format, file, **binary)
        reading = partial(space.load, file), partial(peer.load_word2vec_format, file, **binary)
        rows += [race(f"write {file.name}", *writing)[0], race(f"read {file.name}", *reading)[0]]
    return rows


def commands(data: Path, folder: Path) -> list[Row]:
    corpus, tasks = data / "corpora" / "en", data / "norms" / "tasks"
    stories, lsa, battig = (
        corpus / "storybooks.parquet",
        folder / "lsa",
        "categories-battig1969.csv",
    )
    adults = [corpus / f"{name}.parquet" for name in ("adult-books", "oanc", "wikipedia")]
    books = [*corpus.glob("*-books.parquet"), data / "corpora/en-older/older-books.parquet"]
    chosen = ("--only-words", tasks / battig)
    rows = [
        command(name, None, "space", *arguments, "--out", folder / arguments[0])
        for name, arguments in {
            "beagle, 27M words": ("beagle", *adults),
            "beagle, 32M words, Battig's only": ("beagle", *books, *chosen),
            "word2vec, 27M words": ("word2vec", *adults),
            "lsa, 43M words": ("lsa", corpus),
        }.items()
    ]
    for model in ("lsa", "beagle", "word2vec"):
        call = partial(lexage.train_space, stories, model=model)
        call()
        small = ("space", model, stories, "--out", folder / "small")
        rows.append(command(f"{model}, 0.3M words", call, *small))
    call = partial(lexage.neighbours, lsa, "dog")
    rows.append(command("neighbours", call, "space", "neighbours", lsa, "dog"))
    for file, task in TASKS.items():
        call = partial(getattr(lexage, f"{task}_task"), tasks / file, lsa)
        rows.append(command(file, call, "memory", task, tasks / file, "--space", lsa))
    return rows


def main(data: str, *steps: str) -> None:
    logging.getLogger("lexage").setLevel(logging.ERROR)
    jobs = {job.__name__: job for job in (commands, lsa, beagle, vector_files)}
    with TemporaryDirectory() as folder:
        for step in steps or jobs:
            write_table(pl.DataFrame(jobs[step](Path(data), Path(folder))))


if __name__ == "__main__":
    main(*sys.argv[1:])
