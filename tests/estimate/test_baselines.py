from dataclasses import replace

import numpy as np
import polars as pl
import pytest
from sklearn.decomposition import LatentDirichletAllocation

import lexage
from lexage.corpus.curriculum import Curriculum, plan_stages
from lexage.spaces.counts import unit_counts


@pytest.mark.parametrize("model", ["lsa", "beagle", "maturity", "lda"])
def test_each_stage_model_recovers_planted_ages(world, model):
    options = {"dimensions": 64 if model == "beagle" else 6, "passage_tokens": 200}
    exposure = lexage.train(world.corpus, model=model, **options)
    rows = lexage.indices(exposure).join(world.words, "word")
    assert exposure.settings["model"]["name"] == model
    assert rows.height == 480
    assert rows.select(pl.corr("inverse_average", "level")).item() > 0.7


def test_an_option_of_another_model_is_refused(world):
    with pytest.raises(lexage.LexageError, match="--epochs is for word2vec, not for lsa"):
        lexage.train(world.corpus, model="lsa", epochs=2)


def test_lda_is_the_librarys_batch_algorithm(world, encoded):
    stage = plan_stages(encoded(world.corpus), Curriculum(), 0)[2]
    counts = unit_counts(stage, stage.vocabulary(5), stage.corpus.passages).astype(float)
    theirs = LatentDirichletAllocation(4, max_iter=3, random_state=1).fit(counts).components_
    assert lexage.LDA(dimensions=4, epochs=3).fit(stage, 1).vectors == pytest.approx(theirs.T)


def test_topics_are_matched_whatever_their_order():
    counts = np.random.default_rng(0).gamma(0.2, 10, (50, 7)).astype(np.float32)
    mature = lexage.Space(pl.Series(map(str, range(50))), counts)
    earlier = lexage.Space(mature.words[:40], counts[:40, [3, 0, 6, 1, 2, 5, 4]] / 2)
    alignment = lexage.LDA.align(earlier, mature)
    assert alignment.cosines == pytest.approx([1] * 40 + [0] * 10, abs=1e-6)
    assert 0 < alignment.disparity < 0.5


def test_the_five_indices(world):
    paths = np.array([np.arange(1, 10) / 10 + 0.001, [0] * 4 + [0.5] + [1] * 4, [0] * 9])
    features = pl.DataFrame(paths, [f"cosine_{i}" for i in range(1, 10)], orient="row")
    features = features.with_columns(word=pl.Series([*"abc"]), inverse_average=0.5)
    straight, step, late = lexage.indices(replace(world.exposure, features=features)).to_dicts()
    assert (straight["above_threshold"], straight["fit_above_threshold"]) == (3, 4)
    assert [straight["inverse_slope"], straight["inflection"]] == pytest.approx([1, 5], abs=0.02)
    assert (step["above_threshold"], step["inflection"]) == (5, pytest.approx(5))
    assert (late["above_threshold"], late["inverse_slope"]) == (10, pytest.approx(3.85))
    assert late["inflection"] > 8


def test_table_six(world, tmp_path):
    options = {"exposure": world.folder, "keep": tmp_path, "sample": 30_000, "folds": 3}
    table = lexage.baselines(world.ratings, **options)
    assert table["method"].to_list() == ["AoE 2.0", "Word Maturity", *["AoE 1.0"] * 3]
    assert table["n"].n_unique() == 1
    assert table["r2"].min() > 0.3
    assert table["mae"].is_null().to_list() == [False, True, False, False, False]
    assert 30_000 <= table["corpus_words"][2] < 30_300 < table["corpus_words"][1]
    made = (tmp_path / "maturity.exposure" / "lexage.json").stat().st_mtime_ns
    assert lexage.baselines(world.ratings, **options).equals(table)
    assert (tmp_path / "maturity.exposure" / "lexage.json").stat().st_mtime_ns == made
