import numpy as np
import polars as pl
import pytest

from lexage import LexageError
from lexage.corpus.curriculum import Curriculum, plan_stages

HARD = "Photosynthetic organisms accumulate considerable energy."
MIDDLING = "The little rabbit hurried along the river."
EASY = "The cat sat. It had a nap."


def order(corpus, seed=0, **options):
    return plan_stages(corpus, Curriculum(stages=3, **options), seed)[-1].passages.tolist()


def test_easiest_first(encoded):
    corpus = encoded(pl.DataFrame({"text": [HARD, EASY, "12 ...", MIDDLING]}))
    assert order(corpus) == order(corpus, order="Flesch") == [1, 3, 0]
    assert order(corpus, descending=True) == [0, 3, 1]


@pytest.mark.parametrize(
    "levels", [["10", "NA", "9,5", "9,5"], ["grade 10", None, "Grade 9", "grade 9"]]
)
def test_by_a_column_with_gaps_last_and_ties_by_ease(encoded, caplog, levels):
    corpus = encoded(pl.DataFrame({"text": [EASY, EASY, HARD, EASY], "Level": levels}))
    assert order(corpus, order="level") == [3, 2, 0, 1]
    assert order(corpus, order="level", descending=True) == [0, 3, 2, 1]
    assert "1 document: they come last" in caplog.text


def test_a_bad_order_is_refused(encoded):
    corpus = encoded(pl.DataFrame({"text": [EASY] * 3, "level": ["K", "1", "2"]}))
    with pytest.raises(LexageError, match="flesch, random, source, level"):
        order(corpus, order="grade")
    with pytest.raises(LexageError, match="text such as 'K'"):
        order(corpus, order="level")


def test_random_order_follows_the_seed(encoded):
    corpus = encoded(pl.DataFrame({"text": [EASY] * 30}))
    assert order(corpus, order="random") == order(corpus, order="random")
    assert order(corpus, order="random") != order(corpus, order="random", seed=1)
    assert sorted(order(corpus, order="random")) == list(range(30))


@pytest.mark.parametrize(
    ("growth", "shares"),
    [
        ("linear", [0.1, 0.2, 0.3, 0.4, 0.5, 0.6, 0.7, 0.8, 0.9, 1]),
        ("exponential", [0.126, 0.158, 0.2, 0.251, 0.316, 0.398, 0.501, 0.631, 0.794, 1]),
    ],
)
def test_stages_are_cumulative_shares_of_the_words(world, encoded, growth, shares):
    stages = plan_stages(encoded(world.corpus, passage_tokens=50), Curriculum(growth=growth), 0)
    assert [stage.words / stages[-1].words for stage in stages] == pytest.approx(shares, abs=0.002)
    for stage in stages:
        assert np.array_equal(stage.passages, stages[-1].passages[: len(stage.passages)])


def test_every_stage_adds_a_passage_however_uneven_they_are(encoded):
    corpus = encoded(pl.DataFrame({"text": ["Go. " * 200, MIDDLING, HARD]}))
    assert [len(s.passages) for s in plan_stages(corpus, Curriculum(stages=3), 0)] == [1, 2, 3]
