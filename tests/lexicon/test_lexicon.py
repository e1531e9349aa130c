import subprocess
import sys

import polars as pl
import pytest

import lexage
from lexage import LexageError, Lexicon

ENTRIES = [
    ("dog", 2.8, 2.0, 4.0, "rated"),
    ("glass", 4.0, 3.0, 5.0, "rated"),
    ("glasses", 5.0, 4.0, 6.0, "rated"),
    ("go", 3.5, 2.0, 5.0, "estimated"),
    ("going", 9.0, 7.0, 11.0, "estimated"),
    ("null", 11.5, 9.0, 14.0, "rated"),
]
LEXICON = Lexicon(
    pl.DataFrame(ENTRIES, ["word", "value", "low", "high", "basis"], orient="row"),
    {"lang": "en", "measure": "age"},
    {},
)


def test_one_row_per_input_in_order():
    words = ["Dogs", "glasses", "going", "zxqv", "null", "", float("nan"), "Dogs"]
    assert lexage.ages(words, lexicon=LEXICON).drop("low", "high").rows() == [
        ("Dogs", "dog", 2.8, "rated"),
        ("glasses", "glasses", 5.0, "rated"),
        ("going", "go", 3.5, "estimated"),
        ("zxqv", "zxqv", None, "unknown"),
        ("null", "null", 11.5, "rated"),
        ("", "", None, "unknown"),
        (None, None, None, "unknown"),
        ("Dogs", "dog", 2.8, "rated"),
    ]
    assert lexage.ages([], lexicon=LEXICON).columns == [
        "word",
        "lemma",
        "age",
        "low",
        "high",
        "basis",
    ]
    assert (lexage.age("went", lexicon=LEXICON), lexage.age("zxqv", lexicon=LEXICON)) == (3.5, None)


def test_fit_estimates_the_words_that_were_not_rated(world, tmp_path):
    rated, unrated = world.words[::2], world.words[1::2]
    ratings = dict(rated["word", "age"].rows()) | {"absent": 9.0}
    lexage.fit(ratings, tmp_path / "lexicon", exposure=world.folder)

    found = lexage.ages(unrated["word"], lexicon=tmp_path / "lexicon")
    assert set(found["basis"]) == {"estimated"}
    assert (found["age"] - unrated["age"]).abs().mean() < 0.7
    assert 0.83 < unrated["age"].is_between(found["low"], found["high"]).mean() < 0.97
    kept = lexage.ages(ratings, lexicon=tmp_path / "lexicon")
    assert kept["age"].to_list() == list(ratings.values())
    assert set(kept["basis"]) == {"rated"}
    table = Lexicon.load(tmp_path / "lexicon").table
    assert table["age"].is_between(table["low"], table["high"]).all()
    assert table.filter(word="the")["basis"].to_list() == ["estimated"]


def test_any_measure_on_any_scale(world):
    shares = world.words[::2].select("word", known=pl.col("age") / 1000)
    lexicon = lexage.fit(shares, exposure=world.exposure, measure="known", model="svr")
    found = lexicon.look_up(world.words["word"])
    assert (found["known"] * 1000 - world.words["age"]).abs().mean() < 0.7
    with pytest.raises(LexageError, match="cannot be called 'low'"):
        lexage.fit(shares, exposure=world.exposure, measure="low")


def test_fit_is_the_same_on_any_number_of_workers(world):
    ratings = world.words["word", "age"][::2]
    one, three = (lexage.fit(ratings, exposure=world.exposure, workers=n) for n in (1, 3))
    assert one.entries.equals(three.entries)


def test_looking_up_imports_nothing_that_only_training_needs(tmp_path):
    LEXICON.save(tmp_path / "lexicon")
    command = [sys.executable, "-X", "importtime", "-m", "lexage", "word", "dogs"]
    done = subprocess.run(
        [*command, "--lexicon", tmp_path / "lexicon"], capture_output=True, text=True
    )
    assert done.stdout.split()[-5:] == ["dog", "2.80", "2.00", "4.00", "rated"]
    imported = {line.split("|")[-1].strip() for line in done.stderr.splitlines()}
    assert "polars" in imported
    assert not imported & {"numba", "scipy", "sklearn", "matplotlib", "simplemma", "joblib"}
