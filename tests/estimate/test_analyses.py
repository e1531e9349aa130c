import shutil

import polars as pl
import pytest
from planted import SMALL

import lexage
from lexage import LexageError

QUICK = {"model": "linear", "folds": 3}


def test_sorting_is_what_reveals_the_planted_ages(world):
    table = lexage.compare(
        world.ratings, "order", ["flesch", "level", "random"], exposure=world.exposure, **QUICK
    )
    r2 = dict(table["order", "r2"].rows())
    assert min(r2["flesch"], r2["level"]) > 0.8
    assert r2["random"] < r2["flesch"] - 0.3


def test_variants_are_kept_and_reused(world, tmp_path, monkeypatch):
    def sizes():
        options = {"exposure": world.exposure, "keep": tmp_path, **QUICK}
        return lexage.compare(world.ratings, "dimensions", [8, 16], **options)

    first = sizes()
    assert lexage.Exposure.load(tmp_path / "dimensions-8.exposure").space.vectors.shape[1] == 8
    monkeypatch.delattr(lexage.Word2Vec, "fit")
    assert sizes().equals(first)
    assert (
        first["r2"][1] == lexage.evaluate(world.ratings, exposure=world.exposure, **QUICK)["r2"][0]
    )


def test_retraining_needs_the_very_corpus(world, tmp_path, write):
    copy = shutil.copy(world.corpus, tmp_path / "copy.parquet")
    exposure = lexage.train(copy, stages=3, **SMALL)
    copy.unlink()
    with pytest.raises(LexageError, match="--corpus"):
        lexage.reliability(exposure)
    with pytest.raises(LexageError, match="not the one"):
        lexage.reliability(exposure, corpus=write("other.txt", "Other words."))
    assert lexage.reliability(exposure, corpus=world.corpus)["n"].max() > 400


def test_reliability_compares_two_halves_that_share_no_passage(world, tmp_path):
    table = lexage.reliability(world.exposure, keep=tmp_path)
    halves = [lexage.Exposure.load(tmp_path / f"half-{half}.exposure") for half in (1, 2)]
    counts = pl.concat(half.features for half in halves).group_by("word").agg(pl.sum("count"))
    assert counts.sort("word").equals(world.exposure.features["word", "count"])
    spearman = dict(table["feature", "spearman"].rows())
    assert 0.6 < spearman["frequency_mean"] < 1
    assert (
        spearman["frequency_10"] < 0
    )  # all words are equally common, so what one half has, the other lacks


def test_ablation_and_importance_find_where_the_signal_is(world):
    ablation = lexage.ablation(world.ratings, exposure=world.exposure, **QUICK)
    r2 = dict(ablation["features", "r2"].rows())
    assert r2["wordnet"] < 0.02
    assert min(r2["lexical"], r2["trajectory"]) > 0.7
    table = lexage.importance(world.ratings, exposure=world.exposure)
    assert table["importance"].sum() == pytest.approx(1)
    assert abs(table["r"][0]) > 0.7
    assert table.filter(feature="letters").row(0)[1:] == (0, None)


def test_correlations(world):
    table = lexage.correlations(world.exposure)
    assert table.filter(feature="cosine_mean")["inverse_average"][0] == pytest.approx(-1)
    thinned = lexage.correlations(world.exposure, vif=True)
    assert not {"cosine_mean", "inverse_average"} <= set(thinned.columns)


def test_trajectories(world, caplog):
    late = world.words["word"][-1]
    table = lexage.trajectories([late.upper(), "the"], exposure=world.exposure)
    cosines = table["cosine"].to_list()
    assert (cosines[0], cosines[9], cosines[10:]) == (0, 1, [None] * 10)
    assert "no trajectory for the" in caplog.text
