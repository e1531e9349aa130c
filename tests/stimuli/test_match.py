import json

import fastexcel
import numpy as np
import polars as pl
import pytest
from wordfreq import zipf_frequency

import lexage
from lexage import LexageError
from lexage.data import bundled, bundled_languages
from lexage.language.lemmas import lemmatise
from lexage.stimuli.old20 import reference_words, summed_distances
from lexage.stimuli.variables import VARIABLES, lemmas

USUAL = {"split": "age=2:6,10:20", "control": ["letters=0", "zipf=0.1"]}
FLAGS = "--split age=2:6,10:20 --control letters=0 --control zipf=0.1".split()
OWN = """word,Rating,Colour,set
apple,1.0,red,a
Cherry,1.1,RED,a
lemon,2.0,yellow,a
banana,2.1,yellow,b
tomato,1.15,red,b
lime,5.0,green,b
"""


def spans(table, column):
    return table.group_by("set").agg(span=pl.max(column) - pl.min(column))["span"].round(6)


@pytest.fixture(scope="module")
def usual():
    return lexage.match(**USUAL, n=50)


def test_the_usual_design_holds_by_independent_measures(usual, cli):
    table = usual.table.with_columns(
        own_zipf=pl.Series([zipf_frequency(word, "en") for word in usual.table["word"]]),
        own_letters=pl.col("word").str.len_chars(),
        own_age=lexage.ages(usual.table["word"])["age"],
    )
    assert table["set"].to_list() == [number for number in range(1, 51) for _ in "ab"]
    assert spans(table, "own_letters").max() == 0 and spans(table, "own_zipf").max() <= 0.1
    assert (
        table["own_age"][::2].is_between(2, 6).all()
        and table["own_age"][1::2].is_between(10, 20).all()
    )
    assert lemmatise(table["word"]).is_unique().all()
    done = cli("match", *FLAGS, "-n", 50, "--format", "json")
    assert json.loads(done.out) == usual.table.to_dicts()
    assert "wordfreq" in done.err and "draw on frequency and length" in done.err
    assert set(lexage.match(**USUAL, n=50, seed=1).table["word"]) != set(table["word"])


def test_the_wide_and_balance_tables_restate_the_long_one(usual):
    early, late = usual.table.partition_by("condition")
    assert usual.wide["age=10:20"].equals(late["word"]) and usual.wide["zipf (age=2:6)"].equals(
        early["zipf"]
    )
    a, b = early["age"].to_numpy(), late["age"].to_numpy()
    d = (b.mean() - a.mean()) / np.sqrt((a.var(ddof=1) + b.var(ddof=1)) / 2)
    rows = usual.balance.filter(variable="age")
    assert rows["mean"].to_list() == pytest.approx([a.mean(), b.mean()], abs=1e-3)
    assert rows["difference"].to_list() == [None, pytest.approx(d, abs=1e-3)]
    assert {"old20", "syllables", "pos=noun"} <= set(usual.balance.filter(role="free")["variable"])


def test_a_factorial_design_from_a_file(cli, write, tmp_path):
    write("designs/used.txt", "Dogs\nsnow\n")
    design = write(
        "designs/study.toml",
        """n = 100
        rated-only = true
        exclude = "used.txt"
        where = "zipf > 2"
        [split]
        age = { early = [2, 7], late = "9:" }
        pos = ["noun", ["verb", "adjective"]]
        [control]
        length = 1
        zipf = 0.2
        OLD20 = "distribution"
        """,
    )
    done = cli("match", design, "--out", tmp_path / "s.xlsx", "--plot", tmp_path / "s.png")
    book = fastexcel.read_excel(tmp_path / "s.xlsx")
    assert (done.code, book.sheet_names) == (0, ["long", "wide", "balance", "sources"])
    table, balance = (book.load_sheet(name).to_polars() for name in ("long", "balance"))
    assert table["condition"][:4].to_list() == [
        f"{age}, pos={pos}" for age in ("early", "late") for pos in ("noun", "verb|adjective")
    ]
    assert table.height == table["word"].n_unique() == 400
    assert spans(table, "letters").max() <= 1 and spans(table, "zipf").max() <= 0.2
    assert set(table["basis"]) == {"rated"} and table["zipf"].min() > 2
    assert not {"dog", "snow"} & set(table["word"])
    assert balance.filter(variable="old20")["difference"].abs().max() < 0.1
    assert (tmp_path / "s.png").stat().st_size > 5000
    assert "pos" not in done.err.splitlines()[1] and "split: age" in done.err.splitlines()[1]
    assert lexage.match(design, n=3).wide.height == 3
    assert "also an input" in cli("match", design, "--out", design.with_name("used.txt")).err


def test_a_table_joins_by_word_and_its_categories_ignore_case(write):
    file = write("fruit.csv", OWN)
    result = lexage.match(split="set=a,b", control={"colour": "exact", "rating": 0.1}, tables=file)
    assert sorted(result.wide[:, 1:3].rows()) == [("cherry", "tomato"), ("lemon", "banana")]
    assert result.is_largest and result.table.columns[3:] == ["fruit.set", "Colour", "Rating"]
    assert "fruit.csv" in result.sources["source"][0]
    with pytest.raises(LexageError, match=r"'fruit\.Rating', 'more\.Rating'"):
        lexage.match(split="rating=1,2", tables=[file, write("more.csv", OWN)])


def test_an_experiences_frequencies_take_the_place_of_the_bundled_ones(usual):
    own = usual.table.select("word", count=1, per_million=1.0, zipf=9 - pl.col("zipf"), range=1)
    table = lexage.match(**USUAL, tables=own).table
    assert table.height == 100 and dict(table["word", "zipf"].rows()) == pytest.approx(
        dict(own["word", "zipf"].rows())
    )


def test_names_slurs_and_shared_lemmas_are_kept_out_unless_allowed():
    words = "glass glasses color colours walk walked june faggot faggots london grape scrap".split()
    design = {"include": words, "split": "letters=:5,6:", "control": []}

    def count(**options):
        return lexage.match(**design, **options).wide.height

    assert count() == 2
    assert not {"june", "faggot", "faggots", "london"} & set(lexage.match(**design).table["word"])
    assert count(allow_names=True, allow_slurs=True) == 4
    assert count(allow_names=True, allow_slurs=True, allow_same_lemma=True) == 6


def test_age_intervals_can_be_kept_apart():
    table = lexage.match(split="age=2:7,7:20", control="zipf=0.1", n=60, separate_ages=True).table
    ages = lexage.ages(table["word"])
    assert ages["high"][::2].max() < ages["low"][1::2].min()


def test_human_ratings_replace_the_estimates(caplog):
    ratings = {"dog": 12.0, "cat": 3.0, "tree": 3.5, "frog": 14.0, "milk": 8.0}
    result = lexage.match(
        split="age=2:6,10:20", control="letters", ratings=ratings, rated_only=True
    )
    assert sorted(result.wide[:, 1:5].rows()) == [("cat", "dog", 3, 12), ("tree", "frog", 3.5, 14)]
    assert "draw on frequency" not in caplog.text


def test_own_items_keep_their_order_and_the_unmatched_are_named(caplog):
    items = ["Spoon", "dogs", "zxqvv", "dog", "rabbit"]
    result = lexage.match(items=items, split="age=9:", control={"letters": 0, "zipf": 0.3})
    assert result.wide["item"].to_list() == ["spoon", "dogs", "dog", "rabbit"]
    assert result.table["age"][1::2].min() >= 9 and spans(result.table, "zipf").max() <= 0.3
    assert result.unmatched == ["zxqvv"] and "no match for 1 item: zxqvv" in caplog.text
    alike = lexage.match(items=["glass"], include=["glasses", "grass"], control="syllables=1")
    assert alike.wide[0, "match"] == "grass"


def test_an_impossible_design_says_how_many_sets_exist_and_what_costs_most(write):
    design = {"split": "set=a,b", "tables": write("fruit.csv", OWN)}
    message = r"only 1 set exists, where 3 are wanted; Rating costs most: .* 2 \(without Colour 1\)"
    with pytest.raises(LexageError, match=message):
        lexage.match(**design, control={"colour": 0, "rating": 0.05}, n=3)
    with pytest.raises(LexageError, match=r"only 3 sets exist.*has 3 words"):
        lexage.match(**design, n=4)


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("--control zipf=0.1", "give two levels"),
        ("--split age", "needs its levels"),
        ("--split age=2-6,10-20", "such as 2:6"),
        ("--split age=2:8,6:20", "overlap"),
        ("--split age=2:6,40:50", "'age=40:50' has 0 words"),
        ("--split size=1,2", "unknown variable 'size'"),
        ("--split pos=noun,vreb", "no word's pos is 'vreb'"),
        ("--split letters=3,4 --control pos=1", "takes no tolerance"),
        ("--split letters=3,4 --control zipf=-1", "needs a tolerance"),
        ("--split letters=3,4 --control length=1", "'letters' twice"),
        ("--split letters=3,4 --separate-ages", "needs a --split by age"),
        ("--split letters=3,4 -n 0", "at least 1"),
    ],
)
def test_a_faulty_design_gets_one_line(cli, arguments, message):
    done = cli("match", *arguments.split())
    assert (done.code, done.out, done.err.count("\n")) == (1, "", 1)
    assert message in done.err


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("n = ", "not a TOML"),
        ("m = 3", "unknown key 'm'"),
        ('n = "3"', "whole number"),
        ("[control]\nn = 3", "put n above"),
    ],
)
def test_a_faulty_file_is_refused(write, text, message):
    with pytest.raises(LexageError, match=message):
        lexage.match(write("design.toml", text))


def edits(a, b):
    row = list(range(len(b) + 1))
    for i, x in enumerate(a, 1):
        above, row = row, [i]
        for j, y in enumerate(b):
            row.append(min(above[j] + (x != y), above[j + 1] + 1, row[j] + 1))
    return row[-1]


def test_old20_is_the_mean_distance_to_the_twenty_nearest_other_words():
    words = pl.Series(["cat", "giraffe", "blick"])
    nearest = [
        sorted(edits(word, other) for other in reference_words("en") if other != word)[:20]
        for word in words
    ]
    assert VARIABLES["old20"](words, "en").to_list() == pytest.approx(np.mean(nearest, 1))


@pytest.mark.parametrize("lang", bundled_languages("lexicon"))
def test_each_bundled_language_has_every_variable_and_its_stored_rows_are_current(lang):
    words, stored = lexage.Lexicon.load(None, lang).entries["word"], bundled(f"stimuli/{lang}")
    assert stored.height == len(words)
    assert summed_distances(words[::997], reference_words(lang)).equals(stored["distances"][::997])
    controls = {"letters": 0, "zipf": 0.2, "syllables": 0, "pos": "exact", "old20": 0.3}
    table = lexage.match(split="age=:6,8:", control=controls, n=20, lang=lang).table
    assert table.height == 40 and table.null_count().sum_horizontal()[0] == 0


def test_parts_of_speech():
    words = pl.Series(["spoon", "spoons", "eat", "happy", "slowly", "because", "zxqv"])
    assert VARIABLES["pos"](words, "en").to_list() == [
        *("noun", "noun", "verb", "adjective", "adverb", "function", None)
    ]
    assert VARIABLES["pos"](pl.Series(["cane", "mangiare"]), "it").to_list() == ["noun", "verb"]


@pytest.mark.parametrize(
    ("lang", "pairs"),
    [
        ("en", "vibe vibes biker bikers babysit babysat poo pooing snuggle snuggling"),
        ("it", "forbice forbici stendere stendersi"),
        ("de", "beet beete heuern heuert"),
        ("es", "atar atarse"),
        ("nl", "worst worstje"),
    ],
)
def test_inflections_that_are_entries_too_share_their_lemma(lang, pairs):
    found = lemmas(pl.Series(pairs.split()), lang)
    assert found[::2].equals(found[1::2]) and found[::2].is_unique().all()


def test_earlier_stimuli_can_be_excluded_in_any_form(usual, write, tmp_path):
    usual.save(tmp_path / "old.xlsx")
    usual.table.write_csv(tmp_path / "old.csv")
    design = write("next.toml", 'exclude = ["old.csv", "spoon"]')
    for options in (
        {"design": design},
        {"exclude": tmp_path / "old.xlsx"},
        {"exclude": usual.table},
    ):
        assert not set(lexage.match(**USUAL, n=np.int64(50), **options).table["word"]) & set(
            usual.table["word"]
        )


def test_the_largest_difference_is_between_any_two_conditions():
    own = {"word": list("bcdfgh"), "g": list("xxyyzz"), "size": [4, 6, 0, 2, 8, 10]}
    result = lexage.match(split="g=x,y,z", control="size=20", tables=own, allow_names=True)
    assert result.differences.filter(variable="size")["largest"][0] == pytest.approx(
        8 / 2**0.5, abs=0.01
    )


def test_dotted_names_decimal_commas_and_pairs_across_a_grid_line(write):
    write(
        "t.csv",
        "word;Conc.M;g;count\ncat;1,09;a;1.200\ndog;1,11;b;1.200\npen;3,1;a;30\ncup;5,2;b;45\n",
    )
    text = 'table = "t.csv"\nsplit = "g=a,b"\n[control]\nConc.M = 0.1\ncount = "distribution"'
    assert lexage.match(write("d.toml", text)).table["word", "count"].rows() == [
        ("cat", 1200),
        ("dog", 1200),
    ]
