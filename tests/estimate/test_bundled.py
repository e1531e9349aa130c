"""Fitting and evaluating with no corpus, on the bundled Exposure."""

import json

import numpy as np
import polars as pl
import pytest

import lexage
from lexage import LexageError


@pytest.fixture(scope="module")
def sample():
    """Words with the bundled ages standing in for ratings."""
    table = lexage.Lexicon.load().table.filter(basis="rated").select("word", "age")
    return table.sample(900, seed=0)


def test_a_rating_scale_is_extended_to_every_word_and_stays_in_bounds(sample, cli, tmp_path):
    on_scale = sample.select("word", aoa=((pl.col("age") - 3) / 2).clip(1, 7).round(2))
    on_scale[:300].write_csv(tmp_path / "mine.csv")
    done = cli("fit", tmp_path / "mine.csv", "--scale", 1, 7, "--out", tmp_path / "mine")
    assert done.code == 0
    lexicon = lexage.Lexicon.load(tmp_path / "mine")
    assert lexicon.entries.height > 80_000
    assert (lexicon.entries["low"].min(), lexicon.entries["high"].max()) == (1, 7)
    found = lexicon.look_up(on_scale[300:]["word"])
    assert set(found["unit"]) == {"1-7 scale"}
    assert np.corrcoef(found["age"], on_scale[300:]["aoa"])[0, 1] > 0.85
    assert 0.84 < on_scale[300:]["aoa"].is_between(found["low"], found["high"]).mean() < 0.96
    drawn = lexage.draws(["mommy", "phosphorylation"], 2000, lexicon=lexicon).select("^draw_.*$")
    assert 1 == drawn.to_numpy().min() < drawn.to_numpy().max() <= 7


def test_the_prior_is_off_by_default_and_labelled_when_on(sample, cli, tmp_path):
    sample[:150].write_csv(tmp_path / "mine.csv")
    command = ("evaluate", tmp_path / "mine.csv", "--folds", 3, "--format", "json")
    plain, helped = cli(*command), cli(*command, "--prior", "bundled")
    (without,), (with_prior,) = json.loads(plain.out), json.loads(helped.out)
    assert (without["features"], with_prior["features"]) == ("all", "all+prior")
    assert without["r2"] < 0.92 < with_prior["r2"]
    assert "leak" in helped.err
    assert "leak" not in plain.err
    with pytest.raises(LexageError, match="use --model gp"):
        lexage.evaluate(sample, model="forest", prior="bundled")


def test_inflections_always_share_a_fold_and_relatives_if_asked(sample):
    kin = ["happy", "happiness", "unhappy", "happily", "dog", "dogs", "colour", "color", "zxqv"]
    ratings = sample[:60].vstack(pl.DataFrame({"word": kin, "age": [5.0] * len(kin)}))
    plain, by_family = (
        dict(lexage.predictions(ratings, features="usage", by_family=flag)["word", "fold"].rows())
        for flag in (False, True)
    )
    assert len(plain) == ratings.height
    assert (plain["dog"], plain["color"]) == (plain["dogs"], plain["colour"])
    assert len({plain[word] for word in kin[:4]}) > 1
    assert len({by_family[word] for word in kin[:3]}) == 1


def test_the_papers_model_runs_on_the_bundled_exposure(sample):
    table = lexage.evaluate(sample, model=["linear", "gp"], folds=3)
    assert table["n"][0] == table["n"][1] < sample.height
    assert 0.4 < table["r2"][0] < table["r2"][1]


@pytest.mark.parametrize(
    ("file", "options", "least"),
    [
        ("bristol2006.txt", {"value_column": "AoA (Yrs)"}, 0.7),
        ("gilhooly1980.tsv", {"measure": "concreteness", "scale": (1, 7)}, 0.75),
    ],
)
def test_real_ratings(real_data, file, options, least):
    row = lexage.evaluate(real_data / "norms" / "en" / file, folds=4, **options).row(0, named=True)
    assert row["r2"] > least
    assert 0.88 < row["interval_coverage"] < 0.92
