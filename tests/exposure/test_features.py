import numpy as np
import polars as pl
import pytest
from scipy.stats import linregress
from sklearn.metrics.pairwise import cosine_similarity

from lexage import Space
from lexage.corpus.curriculum import Curriculum, plan_stages
from lexage.exposure import neighbourhood
from lexage.exposure.lexical import lexical_features, with_wordnet
from lexage.exposure.trajectories import trajectory_features


def test_trajectory_features():
    cosines = np.array([[0.9, 0.2, 0.45, 0.5], [0, 0, 0, 0], [0, 0, 0, 0.6]], np.float32)
    dips, never, late = trajectory_features(cosines).rows(named=True)
    slope = linregress(range(4), cosines[0]).slope
    assert [
        dips[name] for name in ("cosine_mean", "inverse_average", "slope", "inverse_slope")
    ] == (pytest.approx([0.5125, 0.4875, slope, 1 / slope]))
    # Stage 1 does not count, since stage 2 falls back. Stage 5 is the mature one.
    assert [dips[f"threshold_{t}"] for t in (30, 45, 50, 55)] == [3, 3, 4, 5]
    assert (never["threshold_30"], never["slope"], never["inverse_slope"]) == (5, 0, None)
    assert (late["threshold_60"], late["threshold_65"]) == (4, 5)


@pytest.mark.parametrize("dimensions", [5, 150])
def test_neighbours_in_blocks_match_all_pairs(monkeypatch, dimensions):
    monkeypatch.setattr(neighbourhood, "BLOCK", 50)
    vectors = np.random.default_rng(0).normal(size=(151, dimensions)).astype(np.float32)
    space = Space(pl.Series(list(map(str, range(151)))), vectors)
    features = neighbourhood.neighbourhood_features(space, 3)
    assert features.equals(neighbourhood.neighbourhood_features(space, 1))

    cosines = cosine_similarity(vectors) - 9 * np.eye(151)
    highest, close = -np.sort(-cosines)[:, :3], np.ma.masked_less(cosines, 0.3)
    assert features[:, :3].to_numpy() == pytest.approx(highest, abs=1e-5)
    assert features["neighbour_mean"].to_numpy() == pytest.approx(highest.mean(axis=1), abs=1e-5)
    assert features["integration"].to_list() == close.count(axis=1).tolist()
    means = close.mean(axis=1).filled(np.nan)
    assert features["integration_mean"].to_numpy() == pytest.approx(means, abs=1e-5, nan_ok=True)


def test_frequencies_are_per_million_running_words_so_far(encoded):
    texts = ["The dog saw dogs.", "A rabbit ran, 3 times.", "Dogs and the rabbit."]
    corpus = encoded(pl.DataFrame({"text": texts, "day": [1, 2, 3]}))
    table = lexical_features(plan_stages(corpus, Curriculum("day", stages=3), 0))
    dog, rabbit = (table.filter(word=word).row(0, named=True) for word in ("dog", "rabbit"))
    expected = np.array([2 / 4, 2 / 8, 3 / 12]) * 1e6
    assert [dog[f"frequency_{part}"] for part in (1, 2, 3, "mean", "sd")] == pytest.approx(
        [*expected, expected.mean(), expected.std()]
    )
    assert [rabbit[name] for name in ("count", "frequency_1", "letters", "syllables")] == [
        2,
        0,
        6,
        2,
    ]


def test_wordnet_features():
    table = with_wordnet(pl.DataFrame({"word": ["entity", "dog", "poodle", "blorp"]}))
    entity, dog, poodle, blorp = table.drop("word").rows()
    assert entity[:2] == (1, 0)  # the root of all nouns
    assert entity[2] > 15
    assert dog[0] == 8  # seven nouns and a verb
    assert (poodle[0], poodle[2]) == (1, 1)  # toy, miniature, standard and large poodles
    assert blorp == (0, None, None)
