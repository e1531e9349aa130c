"""lexage's word2vec against gensim's, in one run, on the same tokens and settings.

    python benchmarks/word2vec.py CORPUS KUPERMAN [one-core] [stages] [quality] [skip-gram]

gensim gets a `corpus_file` of ready lemmas, and only its `train` is timed. lexage is
timed from the encoded corpus, with its set-up and, for the stages, their saving.
"""

import sys
import time
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from itertools import pairwise
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import gensim
import numpy as np
import polars as pl
from gensim.test.utils import datapath
from scipy.stats import spearmanr
from sklearn.linear_model import RidgeCV
from sklearn.model_selection import KFold, cross_val_score
from threadpoolctl import threadpool_limits

import lexage
from lexage.corpus.curriculum import Curriculum, Stage, plan_stages
from lexage.exposure.stages import train_stages
from lexage.files.output import write_table
from lexage.spaces.space import Space, read_space, unit_rows

SKIP_GRAM_STAGE = 3  # skip-gram is several times slower, so it gets a part of the corpus


def write_sentences(stage: Stage, path: Path) -> None:
    corpus, terms = stage.corpus, np.array(stage.view.terms.to_list(), dtype=object)
    with path.open("w", encoding="utf-8") as out:
        for passage in stage.passages:
            starts = corpus.sentences[corpus.passages[passage] : corpus.passages[passage + 1] + 1]
            ids = stage.view.term_of_type[corpus.tokens[starts[0] : starts[-1]]]
            words = terms[ids[ids >= 0]].tolist()
            bounds = np.cumsum([0, *(ids >= 0)])[starts - starts[0]].tolist()
            out.writelines(" ".join(words[a:b]) + "\n" for a, b in pairwise(bounds) if a < b)


def gensim_job(stage: Stage, folder: Path, seed: int, sg: int = 0) -> Callable[[], Space]:
    """Prepare everything now. Calling the result trains."""
    path = folder / f"{len(stage.passages)}.txt"
    if not path.exists():
        write_sentences(stage, path)
    model = gensim.models.Word2Vec(vector_size=300, workers=1, sg=sg, seed=seed)
    counts = zip(stage.view.terms.to_list(), stage.term_counts.tolist(), strict=True)
    model.build_vocab_from_freq({word: count for word, count in counts if count})

    def train() -> Space:
        model.train(corpus_file=str(path), total_words=int(stage.term_counts.sum()), epochs=5)
        return Space(pl.Series(model.wv.index_to_key), model.wv.vectors)

    return train


def timed(job: Callable[[], Any]) -> tuple[Any, float]:
    started = time.perf_counter()
    return job(), time.perf_counter() - started


def on_two_cores(jobs: list[Callable[[], Space]]) -> list[Space]:
    with ThreadPoolExecutor(2) as pool:
        return list(pool.map(lambda job: job(), jobs))


def quality(space: Space, ratings: pl.DataFrame) -> dict[str, float]:
    unit, scores = unit_rows(space.vectors), {}
    for name, file in (("wordsim353", "wordsim353.tsv"), ("simlex999", "simlex999.txt")):
        pairs = pl.read_csv(datapath(file), separator="\t", has_header=False, comment_prefix="#")
        a, b = (space.rows(column.str.to_lowercase()) for column in pairs[:, :2])
        known = pl.DataFrame({"a": a, "b": b, "people": pairs[:, 2]}).drop_nulls()
        cosines = (unit[known["a"]] * unit[known["b"]]).sum(axis=1)
        scores[name] = spearmanr(cosines, known["people"]).statistic
    rated = ratings.with_columns(row=space.rows(ratings["word"])).drop_nulls()
    x, y = unit[rated["row"]].astype(float), rated["rating"].to_numpy()
    probe = RidgeCV(np.logspace(-4, 2, 13))
    scores["age_probe"] = cross_val_score(
        probe, x, y, cv=KFold(5, shuffle=True, random_state=0)
    ).mean()
    return scores


def main(corpus: str, kuperman: str, *parts: str) -> None:
    parts = parts or ("one-core", "stages", "quality", "skip-gram")
    speeds, spaces = [], []

    def race(task: str, model: str, ours: Callable[[], Space], theirs: Callable[[], Space]) -> None:
        (our_space, our_time), (their_space, their_time) = timed(ours), timed(theirs)
        spaces.extend([(model, "lexage", our_space), (model, "gensim", their_space)])
        speeds.append({"task": task, "lexage_s": our_time, "gensim_s": their_time})
        print(speeds[-1], file=sys.stderr)

    with TemporaryDirectory() as temporary, threadpool_limits(1):
        folder = Path(temporary)
        stages = plan_stages(lexage.encode(corpus, folder / "corpus"), Curriculum(), 0)
        mature, cbow = stages[-1], lexage.Word2Vec()
        lexage.Word2Vec(epochs=1).fit(stages[0], 0)  # compiles, the first time ever
        if "one-core" in parts:
            theirs = gensim_job(mature, folder, 0)
            race("one model, one core", "cbow", lambda: cbow.fit(mature, 0), theirs)
        if "stages" in parts:
            jobs = [gensim_job(stage, folder, 1) for stage in reversed(stages)]
            race(
                "ten stages, two cores",
                "cbow",
                lambda: read_space(train_stages(stages, cbow, 1, folder, 2)[-1]),
                lambda: on_two_cores(jobs)[0],
            )
        if "quality" in parts:  # two more seeds, since one run's scores vary by about .01
            ours = on_two_cores([lambda seed=seed: cbow.fit(mature, seed) for seed in (2, 3)])
            theirs = on_two_cores([gensim_job(mature, folder, seed) for seed in (2, 3)])
            spaces += [("cbow", "lexage", space) for space in ours]
            spaces += [("cbow", "gensim", space) for space in theirs]
        if "skip-gram" in parts:
            stage, model = stages[SKIP_GRAM_STAGE - 1], lexage.Word2Vec(skip_gram=True)
            theirs = gensim_job(stage, folder, 0, sg=1)
            race("skip-gram, one core", "skip-gram", lambda: model.fit(stage, 0), theirs)

    if speeds:
        write_table(
            pl.DataFrame(speeds).with_columns(ratio=pl.col("gensim_s") / pl.col("lexage_s"))
        )
    ratings = lexage.read_ratings(kuperman).table
    runs = pl.DataFrame({"model": m, "by": by} | quality(space, ratings) for m, by, space in spaces)
    write_table(runs.sort("model", "by"))
    write_table(runs.group_by("model", "by", maintain_order=True).mean())


if __name__ == "__main__":
    main(*sys.argv[1:])
