import numpy as np
import polars as pl
import pytest
from planted import SMALL
from sklearn.metrics import mean_absolute_error, r2_score

import lexage
from lexage import LexageError
from lexage.estimate.collinearity import select_by_vif, select_in_blocks
from lexage.estimate.intervals import Intervals
from lexage.estimate.method import MODELS


def test_every_model_recovers_the_planted_ages(world):
    table = lexage.evaluate(world.ratings, exposure=world.folder, model="all", folds=5)
    assert table["model"].to_list() == list(MODELS)
    assert (table["n"] == world.words.height).all()
    assert table["r2"].min() > 0.8
    assert table["interval_coverage"].is_between(0.85, 0.95).all()


def test_shuffled_ratings_cannot_be_predicted(world):
    shuffled = world.words.select("word", pl.col("age").shuffle(0))
    assert lexage.evaluate(shuffled, exposure=world.exposure, folds=5)["r2"][0] < 0.02


@pytest.mark.parametrize("model", MODELS)
def test_held_out_ratings_change_nothing_in_their_own_fold(world, model):
    options = {"exposure": world.exposure, "model": model, "folds": 3}
    before = lexage.predictions(world.ratings, workers=1, **options)
    held_out = pl.col("fold") == 1
    changed = before.select(
        "word", pl.when(held_out).then(50 - pl.col("rating")).otherwise("rating").alias("age")
    )
    after = lexage.predictions(changed.reverse(), workers=3, **options)
    estimates = ("word", "predicted", "low", "high")
    assert after.filter(held_out)[estimates].equals(before.filter(held_out)[estimates])
    assert not after["predicted"].equals(before["predicted"])


def test_the_figures_are_those_of_the_held_out_predictions(world):
    options = {"exposure": world.exposure, "model": "linear"}
    row = lexage.evaluate(world.ratings, **options).row(0, named=True)
    table = lexage.predictions(world.ratings, **options)
    rated, predicted = table["rating"], table["predicted"]
    assert table["fold"].value_counts()["count"].to_list() == [48] * 10
    assert row["r2"] == pytest.approx(r2_score(rated, predicted))
    assert row["nmae"] == pytest.approx(mean_absolute_error(rated, predicted) / rated.max())
    assert not lexage.predictions(world.ratings, seed=1, **options)["fold"].equals(table["fold"])


def test_a_word_rated_twice_is_in_one_fold(world):
    ratings = world.words.select("word", "age")
    twice = ratings.vstack(ratings.with_columns(pl.col("word").str.to_uppercase() + " (noun)"))
    possessives = ratings.with_columns(pl.col("word") + "'s")
    options = {"exposure": world.exposure, "model": "linear"}
    once = lexage.predictions(ratings, **options)
    assert lexage.predictions(twice.vstack(possessives), **options).equals(once)
    assert lexage.predictions(possessives, **options).equals(once)


def test_which_words_are_tested(world, write):
    ratings = dict(world.words["word", "age"].rows()) | {"the": 3.0, "absent": 9.0}

    def n(**options):
        return lexage.evaluate(ratings, exposure=world.exposure, model="linear", **options)["n"][0]

    listed = write("list.txt", "\n".join(world.words["word"][::4]).upper())
    assert (n(), n(all_words=True), n(only_words=listed)) == (480, 481, 120)
    with pytest.raises(LexageError, match="too few rated words"):
        n(only_words=["the"])


def test_the_fewest_ratings_allowed_work_with_every_model(world):
    table = lexage.evaluate(
        world.words["word", "age"][::16], exposure=world.exposure, model="all", folds=2
    )
    assert table["n"].to_list() == [30] * 6
    assert table["r"].min() > 0.3


def test_vif_selection_matches_statsmodels():
    from statsmodels.stats.outliers_influence import variance_inflation_factor

    rng = np.random.default_rng(0)
    x = rng.normal(size=(400, 3)) @ rng.normal(size=(3, 9)) + rng.normal(5, 0.4, (400, 9))
    kept = list(range(9))
    while True:
        design = np.column_stack([x[:, kept], np.ones(400)])
        factors = [variance_inflation_factor(design, i) for i in range(len(kept))]
        if max(factors) <= 5:
            break
        del kept[np.argmax(factors)]
    assert 2 < len(kept) < 9
    assert select_by_vif(x) == kept


def test_vif_on_duplicates_constants_and_blocks():
    a, b = np.random.default_rng(0).normal(size=(2, 100))
    x = np.column_stack([a, 1 - a, b, b, a, np.ones(100)])
    names = [
        "cosine_mean",
        "inverse_average",
        "threshold_30",
        "threshold_35",
        "frequency_1",
        "frequency_2",
    ]
    assert select_by_vif(x) == [0, 2]
    assert select_in_blocks(x, names) == [0, 1, 2, 4]


def test_intervals_cover_nine_in_ten_where_errors_are_small_and_where_they_are_large():
    rng = np.random.default_rng(0)
    estimates = rng.uniform(3, 15, 200_000)
    ratings = estimates * (1 + rng.exponential(0.2, 200_000) - 0.2)
    low, high = Intervals.calibrate(estimates[::2], ratings[::2]).around(estimates[1::2])
    covered = (low <= ratings[1::2]) & (ratings[1::2] <= high)
    for band in (estimates[1::2] < 6, estimates[1::2] > 12):
        assert covered[band].mean() == pytest.approx(0.9, abs=0.02)


def test_real_text_and_real_ratings(real_data):
    """Speech to children, children's stories and textbooks: a fifth of the English corpus."""
    names = ("childes", "storybooks", "fairy-tales", "vikidia", "textbooks")
    corpus = [real_data / "corpora" / "en" / f"{name}.parquet" for name in names]
    exposure = lexage.train(corpus, dimensions=48, epochs=2)
    kuperman = real_data / "norms" / "en" / "kuperman2012.xlsx"
    row = lexage.evaluate(kuperman, exposure=exposure, model=["forest", "gp"], folds=3)
    assert row["r2"][0] > 0.5
    row = row.row(1, named=True)
    assert row["n"] > 9000
    assert row["r2"] > 0.6
    assert 0.88 < row["interval_coverage"] < 0.92


@pytest.mark.parametrize("options", [{"wordnet": False}, {"lang": "cy"}, {"lang": "is"}])
def test_the_default_model_needs_no_wordnet_stemmer_or_word_frequencies(world, options):
    exposure = lexage.train(world.corpus, **SMALL, **options)
    assert lexage.evaluate(world.ratings, exposure=exposure, folds=2)["r2"][0] > 0.8
