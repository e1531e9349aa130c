"""A real scheduler and two worker processes on loopback give the local results."""

import json
import os
import signal
import socket
import subprocess
import sys
import time
from types import SimpleNamespace

import numpy as np
import polars as pl
import pytest
from distributed import Client
from planted import SMALL, planted_authors

import lexage
from lexage import LexageError


@pytest.fixture(scope="module")
def dask(tmp_path_factory):
    folder = tmp_path_factory.mktemp("dask")
    file, common = folder / "scheduler.json", ["--host", "127.0.0.1", "--no-dashboard"]
    common += ["--dashboard-address", "127.0.0.1:0", "--scheduler-file", file]
    worker = ["worker", "--nthreads", "1", "--no-nanny", "--local-directory", folder]
    processes = [
        subprocess.Popen(
            [sys.executable, "-m", "dask", *part, *common], cwd=folder, stderr=subprocess.DEVNULL
        )
        for part in (["scheduler", "--port", "0"], worker, worker)
    ]
    try:
        while not (file.exists() and file.read_text().strip().endswith("}")):
            assert processes[0].poll() is None
            time.sleep(0.05)
        address = json.loads(file.read_text())["address"]
        with Client(address, set_as_default=False) as client:
            client.wait_for_workers(2, timeout=120)

            def tasks_done():
                return sum(
                    client.run(lambda dask_worker: dask_worker.state.executed_count).values()
                )

            yield SimpleNamespace(address=address, workers=processes[1:], tasks_done=tasks_done)
    finally:
        for process in processes:
            process.kill()
            process.wait()


@pytest.mark.parametrize("model", ["gp", "linear"])
def test_folds(dask, world, cli, model):
    command = [
        "evaluate",
        world.ratings,
        "--exposure",
        world.folder,
        "--model",
        model,
        "--format",
        "csv",
    ]
    before, spread = dask.tasks_done(), cli(*command, "--scheduler", dask.address)
    assert (spread.code, spread.out) == (0, cli(*command).out)
    assert dask.tasks_done() >= before + 10


def test_restarts(dask):
    counts, words, authors = planted_authors()
    experience = lexage.Experience.from_matrix(counts, words, authors)
    ratings = pl.DataFrame({"word": words, "rating": np.log1p(counts[:9].sum(axis=0))})
    options = {
        "min_words": 1,
        "size": 20_000,
        "starts": 6,
        "congruent": "country=UK",
        "phase_steps": 3,
    }
    before = dask.tasks_done()
    with lexage.cluster(dask.address):
        spread = lexage.optimize(experience, ratings, **options)
    local = lexage.optimize(experience, ratings, **options)
    for table in ("summary", "steps", "frequencies", "phases"):
        assert getattr(spread, table).equals(getattr(local, table))
    assert dask.tasks_done() > before


def test_tagging(dask, tmp_path, monkeypatch):
    import spacy

    monkeypatch.setattr("lexage.corpus.tagging.SENTENCES_PER_TASK", 1)
    monkeypatch.chdir(tmp_path)
    nlp = spacy.blank("en")
    nlp.add_pipe("attribute_ruler").add([[{"LOWER": "saw"}]], {"POS": "NOUN", "LEMMA": "tool"})
    nlp.to_disk("pipeline")
    texts, before = (
        pl.DataFrame({"text": ["We saw it. They ran. I saw a dog."] * 5}),
        dask.tasks_done(),
    )
    with lexage.cluster(dask.address):
        spread = lexage.encode(texts, "spread", tagger="pipeline")
    assert (
        spread.fingerprint
        == lexage.encode(texts, "local", tagger="pipeline", workers=1).fingerprint
    )
    assert "tool" in spread.types["lemma"] and dask.tasks_done() >= before + 15


def test_an_error_on_a_worker_comes_back_as_it_is(dask, world, tmp_path):
    class Refusing:
        settings = {"name": "refusing"}  # noqa: RUF012

        def fit(self, stage, seed, advance):
            raise LexageError("this stage will not do")

    with pytest.raises(LexageError, match="will not do"), lexage.cluster(dask.address):
        lexage.train(world.corpus, tmp_path / "out", model=Refusing())


def test_stages_survive_the_death_of_a_worker(dask, world, tmp_path):
    options = {name: value for name, value in SMALL.items() if name != "passage_tokens"}
    word2vec, victim = lexage.Word2Vec(**options), dask.workers[0].pid

    class Dying:
        settings = word2vec.settings

        def fit(self, stage, seed, advance):
            if os.getpid() == victim:
                os.kill(victim, signal.SIGKILL)
            return word2vec.fit(stage, seed, advance)

    with lexage.cluster(dask.address):
        spread = lexage.train(
            world.corpus, tmp_path / "out", model=Dying(), passage_tokens=SMALL["passage_tokens"]
        )
    assert [worker.poll() for worker in dask.workers] == [-signal.SIGKILL, None]
    assert spread.features.equals(world.exposure.features)
    assert np.array_equal(spread.space.vectors, world.exposure.space.vectors)


def test_no_scheduler_and_no_dask_are_named(cli, world, monkeypatch):
    monkeypatch.setattr("lexage.scheduler.CONNECT_SECONDS", 0.2)
    with socket.socket() as deaf:
        deaf.bind(("127.0.0.1", 0))
        command = ["evaluate", world.ratings, "--scheduler", f"127.0.0.1:{deaf.getsockname()[1]}"]
        assert "no Dask scheduler answers" in cli(*command).err
        monkeypatch.setitem(sys.modules, "distributed", None)
        assert "[cluster] extra" in cli(*command).err
