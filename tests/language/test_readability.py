import numpy as np
import polars as pl
import pytest

from lexage.language.readability import flesch_reading_ease
from lexage.language.syllables import syllables


@pytest.mark.parametrize(
    ("lang", "expected", "words"),
    [
        ("en", 1, "the make whole asked makes tongue strength played don't"),
        ("en", 2, "table boxes wanted lately going nation lion didn't something player"),
        ("en", 3, "radio animal happier beautiful"),
        ("en", 4, "ephemeral material"),
        ("it", 3, "albero cantare"),
        ("de", 2, "löwe häuser"),
    ],
)
def test_syllables(lang, expected, words):
    counts = pl.select(syllables(pl.lit(pl.Series(words.split())), lang)).to_series()
    assert dict(zip(words.split(), counts, strict=True)) == dict.fromkeys(words.split(), expected)


def test_flesch_matches_the_textbook_example_and_is_unknown_without_words():
    # "The cat sat on the mat." is usually quoted at 116.
    ease = flesch_reading_ease(np.array([6, 0]), np.array([1, 1]), np.array([6, 0]))
    assert ease[0] == pytest.approx(116.145)
    assert np.isnan(ease[1])
