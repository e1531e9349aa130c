import json

import numpy as np
import polars as pl
import pytest

import lexage
from lexage import LexageError, Lexicon
from lexage.data import FOLDER
from lexage.language.languages import language


@pytest.mark.parametrize(
    ("word", "lemma", "earliest", "latest"),
    [
        ("dogs", "dog", 2, 4.5),
        ("teeth", "tooth", 2, 5),
        ("went", "go", 2, 4.5),
        ("going", "go", 2, 4.5),
        ("Running", "run", 2, 5),
        ("didn’t", "do", 2, 5),
        ("colours", "color", 2, 5),
        ("travelling", "travel", 4, 8),
        ("ice cream", "ice cream", 2, 5),
        ("ice-cream", "ice cream", 2, 5),
        ("Ice  Creams", "ice cream", 2, 5),
        ("teddy-bears", "teddy bear", 2, 5),
        ("“dogs’,”", "dog", 2, 4.5),
        ("café", "cafe", 5, 11),
        ("selfies", "selfie", 6, 14),
        ("null", "null", 9, 15),
        ("glasses", "glasses", 3, 6.5),
        ("building", "building", 4, 7),
        ("thoughts", "thought", 4, 7),
        ("o’clock", "o'clock", 3, 9),
        ("Monday", "monday", 3, 6),
        ("kinases", "kinase", 14, 22),
        *[(word, word, 2, 5.5) for word in ("will", "mum", "could", "should", "its")],
        ("lorry", "lorry", 3, 7),
        ("app", "app", 6, 13),
    ],
)
def test_words_get_sensible_ages(word, lemma, earliest, latest):
    row = lexage.ages([word]).row(0, named=True)
    assert (row["word"], row["lemma"], row["unit"]) == (word, lemma, "years")
    assert earliest < row["age"] < latest
    assert row["low"] < row["age"] < row["high"]


@pytest.mark.parametrize(
    "word", ["zxqv", "asdfgh", "", "-", "42", "dog-zxqv", "-ing", "xiv", "www"]
)
def test_gibberish_is_unknown(word):
    assert lexage.ages([word])["age", "low", "high", "basis"].row(0) == (
        None,
        None,
        None,
        "unknown",
    )


def test_a_new_compound_is_as_late_as_its_latest_part():
    row = lexage.ages(["dog-resistant"]).row(0, named=True)
    assert (row["lemma"], row["basis"]) == ("dog-resistant", "estimated")
    assert row["age"] == lexage.age("resistant") > lexage.age("dog")
    assert lexage.age("dog resistant") is None
    assert lexage.explain(["red-ball"])["senses_differ", "counts"].row(0) == (None, None)


def test_it_holds_real_lemmas_and_nothing_of_this_machine():
    table = Lexicon.load().table
    assert table.filter(~pl.col("word").str.contains(" ")).height >= 80_000
    assert table["word"].is_sorted()
    assert table["word"].str.contains(r"^[a-z]+(?:[-' ][a-z]+)*$").all()
    assert table["age"].is_between(table["low"], table["high"]).all()
    assert table["age"].is_between(1, 25).all()
    assert lexage.ages(language("en").function_words)["age"].null_count() == 0
    for manifest in FOLDER.glob("*/lexage.json"):
        inputs = json.loads(manifest.read_text())["provenance"]
        assert "/" not in "".join(
            entry["path"] for entry in inputs.get("exposure", inputs)["inputs"]
        )
    assert sum(path.stat().st_size for path in FOLDER.rglob("*")) < 59e6  # a wheel of 60 MB


def test_words_whose_senses_differ_are_flagged():
    assert lexage.ages(["tweet", "barks", "kinase"])["senses_differ"].to_list() == [
        True,
        True,
        None,
    ]


def test_it_holds_estimates_and_not_kupermans_numbers(real_data):
    ratings = lexage.read_ratings(real_data / "norms" / "en" / "kuperman2012.xlsx").table
    both = Lexicon.load().table.join(ratings, on="word")
    assert (both["age"] == both["rating"].round(2)).mean() < 0.02
    assert (both["age"] - both["rating"]).abs().mean() > 0.4


def test_another_language_needs_a_lexicon():
    with pytest.raises(LexageError, match="no lexicon is bundled for language 'xx'"):
        lexage.age("dog", lang="xx")


def test_the_users_ratings_come_first(write, cli):
    mine = write("mine.csv", "word,months,sd,n\ndog,30,12,16\ngoing,60,,\nwug,48,,\n")
    done = cli("word", "dogs", "going", "went", "wug", "--ratings", mine, "--format", "json")
    rows = json.loads(done.out)
    assert [(row["age"], row["source"]) for row in rows] == [
        (2.5, "ratings"),
        (5.0, "ratings"),
        (lexage.age("go"), "lexicon"),
        (4.0, "ratings"),
    ]
    assert rows[0]["high"] == pytest.approx(2.5 + 1.645 * (2 / 16) ** 0.5, abs=0.01)
    assert (rows[3]["low"], rows[3]["basis"]) == (None, "rated")


def test_ratings_on_another_scale_are_not_mixed_with_years():
    late = Lexicon.load().table.filter(pl.col("age") > 10).head(20)
    for ratings in (late.select("word", aoa=pl.col("age") / 3), {"dog": 250}):
        with pytest.raises(LexageError, match="--unit years"):
            lexage.ages(["dog"], ratings=ratings)


def test_draws_follow_each_interval_and_depend_on_the_seed_alone():
    table = lexage.draws(["ephemeral", "zxqv", "dogs", "dog"], 4000, seed=1)
    drawn = table.select("^draw_.*$").to_numpy()
    expected = table["low", "age", "high"].row(0)
    np.testing.assert_allclose(np.quantile(drawn[0], [0.05, 0.5, 0.95]), expected, atol=0.15)
    assert np.isnan(drawn[1]).all()
    assert np.array_equal(drawn[2], drawn[3])
    assert abs(np.corrcoef(drawn[0], drawn[2])[0, 1]) < 0.06
    alone, reseeded = (lexage.draws(["dog"], 1, seed=seed)["draw_1"][0] for seed in (1, 2))
    assert drawn[3, 0] == alone != reseeded


def test_explain(cli, world):
    puppy, gibberish = lexage.explain(["puppies", "zxqv"]).to_dicts()
    assert puppy["counts"][0]["source"] == "childes"
    assert puppy["counts"][0]["uses"] > 10 * puppy["counts"][-1]["uses"]
    assert len(puppy["trajectory"]) == 9
    assert {"pup", "dog", "kitten"} & {entry["word"] for entry in puppy["neighbours"]}
    assert gibberish["neighbours"] is None
    assert "\n    counts: childes " in cli("word", "puppy", "--explain").out
    assert ',"childes ' in cli("word", "puppy", "--explain", "--format", "csv").out
    assert cli("word", "zxqv", "--explain").code == 0
    with pytest.raises(LexageError, match="another exposure"):
        lexage.explain(["dog"], exposure=world.exposure)
