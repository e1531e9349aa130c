import json
from functools import cache

import numpy as np
import polars as pl
import pytest
import statsmodels.api as sm
from scipy.stats import spearmanr

import lexage
from lexage.grading.labelled import read_labelled
from lexage.grading.levels import Levels


@cache
def planted():
    """Each level's texts draw their nouns from its own band of ages."""
    entries = lexage.Lexicon.load().entries.filter(pl.col("word").str.contains("^[a-z]{4,8}$"))
    entries = entries.filter(lexage.ages(entries["word"])["lemma"] == entries["word"])
    random, rows = np.random.default_rng(0), []
    for level in (1, 2, 3):
        words = entries.filter(pl.col("value").is_between(2 + 2 * level, 5 + 2 * level))["word"]
        for book in range(20):
            nouns = random.choice(words.to_numpy(), (random.integers(8, 16), 2))
            text = " ".join(f"the {a} is on the {b}." for a, b in nouns)
            rows.append({"text": text, "level": level, "book": f"b{book}"})
    return pl.DataFrame(rows)


def test_russos_features_are_what_she_describes():
    table = read_labelled(planted()).features("set1+set2+set3+set4").row(7, named=True)
    ages = lexage.ages(planted()["text"][7].replace(".", "").split())["age"].to_numpy()
    summary = [ages.sum(), ages.mean(), ages.std(), ages.max(), ages.min(), np.ptp(ages)]
    years = [ages[np.floor(ages).clip(1, 14) == year] for year in range(1, 15)]
    by_year = [len(a) for a in years] + [len(a) / len(ages) for a in years] + list(map(sum, years))
    assert list(table.values()) == pytest.approx(summary + by_year, abs=1e-3)


def test_her_grader_is_least_squares_rounded_to_a_class():
    features = sm.add_constant(
        read_labelled(planted()).features("set1").drop("aoa_range").to_numpy()
    )
    expected = sm.OLS(planted()["level"].to_numpy(), features).fit().fittedvalues
    graded = lexage.fit_grader(planted(), features="set1").apply(planted())
    assert graded["estimate"].to_numpy() == pytest.approx(expected, abs=1e-3)
    assert graded["level"].to_list() == expected.round().clip(1, 3).tolist()


def test_planted_levels_are_found_and_shuffled_ones_are_not():
    table = lexage.evaluate_grader(planted(), features="all", group_column="book")
    assert table["features"].to_list()[-3:] == ["set1+set3", "set1+set4", "lexage"]
    assert table["accuracy"].min() > 0.85 and table["r"].min() > 0.9
    shuffled = lexage.evaluate_grader(planted().with_columns(pl.col("level").shuffle(0)))
    figures = shuffled.row(0, named=True)
    assert figures["accuracy_low"] < figures["baseline"] == 0.333 < figures["accuracy_high"]
    assert figures["r"] < 0.25


def test_copies_and_groups_share_a_fold():
    copies = pl.concat([planted(), planted()[0].with_columns(book=pl.lit("b1"))])
    groups = read_labelled(copies).groups
    assert groups[0] == groups[-1] and len(set(groups)) == 60
    groups = read_labelled(copies, group_column="book").groups
    assert groups[0] == groups[20] == groups[1] != groups[2]


@pytest.mark.parametrize(
    ("labels", "order", "names"),
    [
        (["10", "2", "2,5"], None, ["2", "2.5", "10"]),
        (["Advanced", " elementary"], None, ["elementary", "Advanced"]),
        (["year 10", "year 9"], None, ["year 9", "year 10"]),
        (["1", "K"], None, ["K", "1"]),
        (["red", "blue"], "Pink, Red, Blue", ["Pink", "Red", "Blue"]),
    ],
)
def test_levels_are_ordered(labels, order, names):
    assert Levels.of(pl.Series(labels), order).names == names


@pytest.mark.parametrize(
    ("change", "options", "message"),
    [
        (pl.col("level").replace_strict({1: "red", 2: "blue", 3: "tan"}), {}, "give --levels"),
        (pl.col("level"), {"levels": "1,2"}, "'3' is not in --levels"),
        (pl.col("level") * 0, {}, "two different levels"),
        (pl.col("level"), {"level_column": "band"}, "no column named 'band'"),
        (pl.col("level"), {"group_column": "band"}, "no column named 'band'"),
        (pl.col("level"), {"features": "set9"}, "unknown feature set"),
    ],
)
def test_bad_labels(change, options, message):
    with pytest.raises(lexage.LexageError, match=message):
        lexage.evaluate_grader(planted().with_columns(change), **options)


def test_a_continuous_scale_is_not_rounded():
    noisy = planted().with_columns(pl.col("level") + pl.int_range(60) / 1000)
    figures = lexage.evaluate_grader(noisy).row(0, named=True)
    assert figures["accuracy"] is None and figures["r"] > 0.9


def test_folders_to_a_saved_grader_to_new_texts(cli, write, tmp_path):
    names = {1: "easy", 2: "medium", 3: "hard"}
    for text, level, book in planted().filter(pl.col("book") != "b0").rows():
        write(f"texts/{names[level]}/{book}.txt", text)
    write("texts/easy/blank.txt", "")
    fitted = cli("grade", "fit", tmp_path / "texts", "--out", tmp_path / "grader")
    assert "left out 1 text with no words" in fitted.err
    new = write("new.csv", planted().filter(book="b0").write_csv() + ",1,b0\n")
    applied = cli(
        "grade", "apply", tmp_path / "grader", new, "--keep-columns", "level", "--format", "json"
    )
    rows = json.loads(applied.out)
    assert [row["level"] for row in rows] == ["easy", "medium", "hard", None]
    assert [row["input_level"] for row in rows] == ["1", "2", "3", "1"]


def test_a_grader_takes_its_own_lexicon_along(tmp_path):
    bundled = lexage.Lexicon.load()
    doubled = lexage.Lexicon(
        bundled.entries.with_columns(pl.col("value") * 2), bundled.settings, {}
    )
    grader = lexage.fit_grader(planted(), tmp_path / "grader", lexicon=doubled, features="set1")
    assert lexage.grade(planted(), tmp_path / "grader").equals(grader.apply(planted()))


def test_lists_are_compared_on_their_own_words(cli, write):
    words = planted()["text"].str.extract_all("[a-z]{4,}").explode().unique().sort().gather_every(2)
    half = lexage.ages(words).select("word", "age", noise=pl.col("age").shuffle(0))
    path, texts = write("half.csv", half.write_csv()), write("texts.csv", planted().write_csv())
    lists = ["--list", f"{path}:age", "--list", f"{path}:noise"]
    own, true, noise = json.loads(cli("grade", "lists", texts, *lists, "--format", "json").out)
    assert own["coverage"] == 1 and true["coverage"] == pytest.approx(1 / 6, abs=0.02)
    expected = spearmanr(lexage.score(planted())["mean_age"], planted()["level"]).statistic
    assert own["mean_age_rho"] == pytest.approx(expected, abs=0.005)
    assert (
        true["content_age_rho"] == true["mean_age_rho"] > 0.9 and abs(noise["mean_age_rho"]) < 0.4
    )
