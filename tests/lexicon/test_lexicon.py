import subprocess
import sys

import numpy as np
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
    pl.DataFrame(ENTRIES, ["word", "value", "low", "high", "basis"], orient="row").with_columns(
        senses_differ=pl.lit(None, bool)
    ),
    {"lang": "en", "measure": "age", "unit": "years", "rated": "keep", "bounds": [1, None]},
    {},
)


def test_one_row_per_input_in_order():
    words = ["Dogs", "glasses", "going", "zxqv", "null", "", float("nan"), "Dogs"]
    assert lexage.ages(words, lexicon=LEXICON)["word", "lemma", "age", "basis"].rows() == [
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
        "senses_differ",
        "unit",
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
    new_panel = 2 + rated["level"] + np.random.default_rng(1).normal(0, 0.5, rated.height)
    assert 0.87 < new_panel.is_between(kept["low"][:-1], kept["high"][:-1]).mean() < 0.98
    assert ((kept["low"] < kept["age"]) & (kept["age"] < kept["high"])).all()
    table = Lexicon.load(tmp_path / "lexicon").table
    assert table["age"].is_between(table["low"], table["high"]).all()
    assert (
        table.filter(pl.col("word").is_in(["the", "kinase"]))["basis"].to_list()
        == ["estimated"] * 2
    )


def test_rated_words_can_get_the_models_estimate_or_one_that_never_saw_them(world):
    options = {"exposure": world.exposure, "model": "linear"}
    smooth, held_out = (
        lexage.fit(world.ratings, rated=rated, **options).look_up(sorted(world.words["word"]))
        for rated in ("smooth", "out-of-fold")
    )
    folds = lexage.predictions(world.ratings, **options)
    assert held_out["age"].equals(folds["predicted"].round(2))
    assert (set(smooth["basis"]), set(held_out["basis"])) == ({"rated"}, {"estimated"})
    errors = [(table["age"] - folds["rating"]).abs().mean() for table in (smooth, held_out)]
    assert 0.1 < errors[0] < errors[1]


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


def test_looking_up_imports_nothing_that_only_training_needs():
    command = [sys.executable, "-X", "importtime", "-m", "lexage", "word", "dogs"]
    done = subprocess.run(command, capture_output=True, text=True)
    assert done.stdout.splitlines()[1].split()[:2] == ["dogs", "dog"]
    imported = {line.split("|")[-1].strip() for line in done.stderr.splitlines()}
    assert "polars" in imported
    assert not imported & {
        "numba",
        "scipy",
        "sklearn",
        "matplotlib",
        "simplemma",
        "joblib",
        "wordfreq",
    }
