"""Russo's regression, and the tables that it reads."""

import json

import numpy as np
import polars as pl
import pytest
import xlsxwriter
from sklearn.linear_model import LinearRegression
from sklearn.model_selection import PredefinedSplit, cross_val_predict

import lexage
from lexage.estimate.covariates import read_covariates
from lexage.estimate.rated import fold_numbers
from lexage.exposure.links import wordnet_links
from lexage.language.dictionary import dictionary_words, lemma_zipf


@pytest.fixture(scope="module")
def planted():
    """Common Italian words whose age follows length and `vivid`, but not `noise`."""
    words = dictionary_words("it")
    words, rng = words.filter(lemma_zipf(words, "it") > 4), np.random.default_rng(0)
    vivid, noise, error = rng.normal(0, 1, (3, len(words))).round(3)
    age = 8 + 0.3 * words.str.len_chars().to_numpy() - vivid + error / 2
    return pl.DataFrame({"word": words, "vivid": vivid, "noise": noise, "age": age})


def test_the_table_matches_scikit_learn(planted):
    rated = planted.gather_every(10)
    table = lexage.russo_table(rated["word", "age"], lang="it", covariates=planted.drop("age"))
    assert table.height == 7 and table["features"][0].startswith("length + vivid")
    rated = rated.with_columns(length=pl.col("word").str.len_chars())
    folds = PredefinedSplit(fold_numbers(rated.height, 10, 0))
    for features, mse, r in table.select("features", "mse", "r").rows():
        x, y = rated[features.split(" + ")].to_numpy(), rated["age"].to_numpy()
        predicted = cross_val_predict(LinearRegression(), x, y, cv=folds)
        assert mse == pytest.approx(np.square(predicted - y).mean())
        assert r == pytest.approx(np.corrcoef(predicted, y)[0, 1])


def test_it_extends_to_the_unrated_words_that_have_every_covariate(planted, cli, tmp_path):
    planted.gather_every(10)["word", "age"].write_csv(tmp_path / "ages.csv")
    planted["word", "vivid"][:3000].write_csv(tmp_path / "vivid.csv")
    options = ("--lang", "it", "--unit", "years", "--covariate", tmp_path / "vivid.csv")
    cli("fit", tmp_path / "ages.csv", *options, "--model", "russo", "--out", tmp_path / "out")
    found = lexage.Lexicon.load(tmp_path / "out").entries.filter(basis="estimated")
    found = found.join(planted, "word")
    assert found.height == 2700
    assert (found["value"] - found["age"]).std() == pytest.approx(0.5, abs=0.03)
    assert found["age"].is_between(found["low"], found["high"]).mean() == pytest.approx(
        0.9, abs=0.04
    )

    models = ("--model", "russo,transfer,gp", "--folds", 3, "--format", "json")
    line, transfer, process = json.loads(
        cli("evaluate", tmp_path / "ages.csv", *options, *models).out
    )
    assert line["n"] == transfer["n"] == process["n"] == 300
    assert process["r2"] > 0.6 and process["features"] == "all+covariates"


COUNTS = {"gatto": 90000, "gatti": 10000, "cane": 40, "casa": 7, "luna": 3, "mare": 900}


@pytest.mark.parametrize(
    "layout",
    [
        "{word}\t{count}",
        "{count}\t{word}",
        "{rank}\t{word}\tNOUN\t{count}",
        "{count:8} {word}",
        "{word};{count}",
    ],
)
def test_frequency_lists_are_summed_by_lemma_and_logged(layout, write):
    entries = enumerate(COUNTS.items(), 1)
    lines = [layout.format(rank=rank, word=word, count=count) for rank, (word, count) in entries]
    table = read_covariates(write("news.txt", "\n".join(lines)), None, "it")
    assert table.columns == ["word", "ln news"]
    assert dict(table.rows())["gatto"] == pytest.approx(np.log(100000))


def test_a_quotation_mark_is_a_row_of_a_frequency_list(write):
    text = '999999\t"\n' + "".join(f"{count}\t{word}\n" for word, count in COUNTS.items())
    assert "mare" in read_covariates(write("news.tsv", text), None, "it")["word"]


def test_two_ratings_with_no_header(write):
    path = write("mega.tsv", "cane\t4.9\t4.5\nidea\t1.6\t2.5\nCane\t4.7\t4.5\n")
    assert read_covariates(path, None, "it").row(0) == ("cane", pytest.approx(4.8), 4.5)
    assert read_covariates(f"{path}:3", None, "it").row(1) == ("idea", 2.5)
    with pytest.raises(lexage.LexageError, match="no column 'column 1'"):
        read_covariates(f"{path}:1", None, "it")
    with pytest.raises(lexage.LexageError, match="Give FILE:COLUMN"):
        read_covariates(write("wide.csv", "word,a,b,c\ncane,1,5,3\nidea,4,2,1\n"), None, "it")


def test_english_tables_are_carried_over():
    english = pl.DataFrame({"word": ["dog", "idea"], "vivid": [4.9, 1.6]})
    carried = dict(read_covariates(None, english, "it").rows())
    assert (carried["cane"], carried["idea"]) == (pytest.approx(4.9), pytest.approx(1.6))
    with pytest.raises(lexage.LexageError, match="check --lang"):
        read_covariates(None, english, "en")


def test_a_model_of_english_ages_is_not_compared_with_them(planted):
    ages = lexage.Lexicon.load().table["word", "age"]
    links = wordnet_links("it").sort("weight", "english").unique("word", keep="last")
    rated = links.join(ages, left_on="english", right_on="word")["word", "age"].sort("word")
    table = lexage.russo_table(
        rated.gather_every(20),
        lang="it",
        covariates="zipf",
        english_covariates=ages.rename({"age": "disguised"}),
        english_ages=ages,
    )
    is_circular = table["features"].str.contains("disguised")
    assert (
        table.filter(is_circular)["r_noun", "r_verb", "r_adjective"].null_count().row(0) == (4,) * 3
    )
    honest = table.filter(features="length + zipf")
    assert 0.3 < honest["r_noun"].item() < 0.7 and honest["n_noun"].item() > 2000


def test_a_covariate_of_several_sheets_is_not_blamed_on_the_ratings_option(planted, tmp_path):
    with xlsxwriter.Workbook(tmp_path / "two.xlsx") as book:
        for name in ("vivid", "noise"):
            planted["word", name][:100].write_excel(book, name)
    with pytest.raises(lexage.LexageError, match="save one sheet alone, of: 'vivid', 'noise'"):
        read_covariates(tmp_path / "two.xlsx", None, "it")
