import signal
import subprocess
import sys
from dataclasses import dataclass, field

import numpy as np
import polars as pl
import pytest
from planted import SMALL, planted_texts

import lexage
from lexage import Exposure, LexageError, Space, Word2Vec

DIES_AFTER_FOUR_STAGES = """
import os, signal, sys, lexage
fit, calls = lexage.Word2Vec.fit, iter(range(4))
def dying(*arguments):
    if next(calls, None) is None:
        os.kill(os.getpid(), signal.SIGKILL)
    return fit(*arguments)
lexage.Word2Vec.fit = dying
lexage.train(sys.argv[1], sys.argv[2], workers=1, **%r)
"""


def same(a, b):
    tables = a.features.equals(b.features) and a.stages.equals(b.stages)
    return tables and np.array_equal(a.space.vectors, b.space.vectors)


@pytest.fixture
def fits(monkeypatch):
    """Counts the stages that word2vec trains, and fails once `limit` is reached."""

    @dataclass
    class Fits:
        made: list = field(default_factory=list)
        limit: int = 99

    fits, fit = Fits(), Word2Vec.fit

    def counting(self, stage, *arguments):
        if len(fits.made) >= fits.limit:
            raise KeyboardInterrupt
        fits.made.append(stage)
        return fit(self, stage, *arguments)

    monkeypatch.setattr(Word2Vec, "fit", counting)
    return fits


def test_trajectories_follow_the_planted_levels(world):
    rows = world.words.join(world.exposure.features, on="word")
    assert rows.height == world.words.height
    assert rows.select(pl.corr("level", "cosine_mean")).item() < -0.7
    assert (rows.filter(pl.col("level") > 5)["cosine_1"] == 0).all()
    assert world.exposure.features.filter(word="the")["cosine_1"].to_list() == [None]
    assert world.exposure.stages["vocabulary"].is_sorted()


def test_it_is_saved_whole_with_settings_and_provenance(world):
    saved = Exposure.load(world.folder)
    assert same(saved, world.exposure)
    assert saved.settings["model"]["dimensions"] == 16
    assert saved.settings["curriculum"]["order"] == "flesch"
    assert saved.provenance["inputs"][0]["path"].endswith("texts.parquet")
    assert {file.suffix for file in world.folder.iterdir()} == {".json", ".parquet", ".npz"}


@pytest.mark.parametrize("workers", [1, 3])
def test_any_number_of_workers_gives_the_same_result(world, workers):
    assert same(lexage.train(world.corpus, workers=workers, **SMALL), world.exposure)


@pytest.mark.skipif(not hasattr(signal, "SIGKILL"), reason="needs SIGKILL")
def test_a_killed_run_resumes_from_its_finished_stages(world, tmp_path, fits):
    out = tmp_path / "out"
    script = DIES_AFTER_FOUR_STAGES % SMALL
    assert subprocess.run([sys.executable, "-c", script, world.corpus, out]).returncode == -9
    assert not out.exists()
    torn, *_ = tmp_path.glob("out.partial/stage-*")
    torn.write_bytes(torn.read_bytes()[:-1000])
    assert same(lexage.train(world.corpus, out, **SMALL), world.exposure)
    assert len(fits.made) == 10 - 4 + 1
    assert list(tmp_path.iterdir()) == [out]


@pytest.mark.parametrize("change", [{"seed": 1}, {"window": 4}, {"order": "random"}, "text"])
def test_a_stage_from_other_input_or_settings_is_never_reused(tmp_path, fits, change):
    texts, corpus, out = planted_texts(), tmp_path / "texts.csv", tmp_path / "out"
    texts.write_csv(corpus)
    fits.limit = 4
    with pytest.raises(KeyboardInterrupt):
        lexage.train(corpus, out, workers=1, **SMALL)
    assert len(list(tmp_path.glob("out.partial/stage-*"))) == 4
    if change == "text":  # the same size, so only the content tells
        change = {}
        texts.with_columns(pl.col("text").str.replace("ak ", "ok ")).write_csv(corpus)
    fits.limit = 99
    lexage.train(corpus, out, **SMALL | change)
    assert len(fits.made) == 4 + 10


def test_the_stage_model_is_replaceable(world):
    class Constant:
        """Each word keeps one vector, however much has been read."""

        settings = property(lambda _: {"name": "constant"})

        def fit(self, stage, seed, advance):
            vectors = np.random.default_rng(0).normal(size=(len(stage.view.terms), 4))
            met = stage.term_counts > 0
            return Space(stage.view.terms.filter(met), vectors[met].astype(np.float32))

    exposure = lexage.train(world.corpus, model=Constant(), stages=4)
    rows = exposure.features.drop_nulls("cosine_1")
    assert exposure.settings["model"] == {"name": "constant"}
    assert rows["cosine_2"].to_numpy() == pytest.approx((rows["frequency_2"] > 0).to_numpy() * 1.0)


@pytest.mark.parametrize("options", [{"wordnet": False}, {"lang": "it"}])
def test_the_absence_of_wordnet_is_stated(world, caplog, options):
    exposure = lexage.train(world.corpus, stages=3, **SMALL | options)
    assert "no WordNet features" in caplog.text
    assert exposure.settings["wordnet"] is False
    assert "synsets" not in exposure.columns("paper")
    with pytest.raises(LexageError, match="no WordNet"):
        exposure.columns("lexical+wordnet")


def test_rare_words_are_kept_only_if_a_dictionary_has_them():
    texts = planted_texts().select("text").vstack(pl.DataFrame({"text": ["An aardvark, a zxqv."]}))
    words = lexage.train(texts, stages=3, **SMALL).features["word"].to_list()
    assert "aardvark" in words
    assert "zxqv" not in words


def test_a_corpus_in_another_language_is_refused():
    corpus = pl.DataFrame({"text": ["Il cane e il gatto sono nella casa con la nonna."] * 40})
    with pytest.raises(LexageError, match="give --lang it"):
        lexage.train(corpus)
