"""Ages in a language that has no corpus, and few ratings or none."""

import json
from dataclasses import replace

import numpy as np
import polars as pl
import pytest

import lexage
from lexage.data import bundled
from lexage.estimate.transfer import Foreign, beyond_the_rated
from lexage.exposure import pretrained, translations
from lexage.exposure.links import spelling_links, wordnet_links
from lexage.language.dictionary import dictionary_words, lemma_zipf


@pytest.fixture(scope="module")
def planted():
    """Catalan words, each as late as its likeliest English translation, give or take a year."""
    links = wordnet_links("ca").sort("weight", "english").unique("word", keep="last").sort("word")
    links = links.filter(pl.col("weight") > 2).sample(400, seed=0)
    ages = lexage.ages(links["english"])["age"] + np.random.default_rng(0).normal(0, 1, 400)
    return pl.DataFrame({"word": links["word"], "age": ages.clip(2)})


def test_ratings_alone_are_enough(planted, cli, tmp_path):
    table = lexage.evaluate(planted, lang="ca", model=["russo", "transfer", "gp"], folds=3)
    line, transfer, process = table["r"]
    assert process > 0.85 and process > transfer > line + 0.1
    assert 0.85 < table["interval_coverage"][2] < 0.97
    planted.write_csv(tmp_path / "ages.csv")
    assert cli("fit", tmp_path / "ages.csv", "--lang", "ca", "--out", tmp_path / "ca").code == 0
    dog, jargon = lexage.ages(["l'aigua", "epistemologia"], lexicon=tmp_path / "ca")["age"]
    assert dog < 6 < 11 < jargon
    assert lexage.score(["El gos beu l'aigua."], lexicon=tmp_path / "ca")["coverage"].item() == 1


@pytest.mark.parametrize(
    ("lang", "early", "late"),
    [("tr", "IŞIK İnek köpekler", "paradigma"), ("he", "כלב אמא", "פרדיגמה")],
)
def test_no_ratings_at_all(lang, early, late, cli, tmp_path):
    assert cli("fit", "--lang", lang, "--out", tmp_path / "out").code == 0
    lexicon = lexage.Lexicon.load(tmp_path / "out")
    assert lexicon.entries.height > 10_000 and set(lexicon.entries["basis"]) == {"estimated"}
    ages = lexicon.look_up([*early.split(), late])["age"]
    assert ages.null_count() == 0 and ages[:-1].max() < 7 < 9 < ages[-1]


def test_transfer_learns_nothing_from_the_ratings_and_follows_their_unit(planted):
    def predicted(ratings, **options):
        return lexage.predictions(ratings, lang="ca", model="transfer", **options)["predicted"]

    years = predicted(planted, unit="years")
    backwards = planted.with_columns(pl.col("age").reverse())
    assert years.equals(predicted(backwards, unit="years"))
    months = predicted(planted.with_columns(pl.col("age") * 12), unit="months")
    np.testing.assert_allclose(months, 12 * years)
    with pytest.raises(lexage.LexageError, match="give --unit years"):
        predicted(planted, unit="stars")


def test_no_language_sees_its_own_ratings(monkeypatch):
    table = bundled("abroad")
    before = {lang: translations._abroad(lang) for lang in ("it", "de")}
    changed = table.with_columns(quarters=pl.when(lang="it").then(9).otherwise("quarters"))
    monkeypatch.setattr(translations, "bundled", lambda _: changed)
    assert np.array_equal(translations._abroad("it"), before["it"])
    assert not np.array_equal(translations._abroad("de"), before["de"])


def test_cognates_are_linked_across_scripts():
    for lang, word in {"it": "fotosintesi", "ru": "фотосинтез", "el": "φωτοσύνθεση"}.items():
        assert "photosynthesis" in spelling_links(pl.Series([word]), lang)["english"]


def test_past_the_rated_words_ages_rise_and_intervals_widen():
    def foreign(ages, zipf):
        return Foreign(np.array(ages)[:, None] + [0, -3, 3], np.array(zipf))

    ages = np.linspace(3, 8, 101)
    rated, flat = foreign(ages, np.linspace(6, 3, 101)), 4 + ages / 4
    estimates = np.array([[5.25, 4.25, 6.25], [7, 6, 8], [7, 6, 8]])
    inside, late, rare = beyond_the_rated(estimates, foreign([5, 12, 12], [4, 4, 1]), rated, flat)
    assert inside.tolist() == [5.25, 4.25, 6.25]
    # The edge is 7.5, the list's slope is a quarter, and it is an eighth of a year earlier.
    assert late[0] == pytest.approx(7 + 0.75 * 4.5)
    assert rare[0] == pytest.approx(12 - 0.125)
    assert late[2] - late[1] > 5


def test_a_list_in_the_wrong_language_is_refused():
    words = dictionary_words("it")
    common = words.filter(lemma_zipf(words, "it") > 4.5)
    ratings = dict(zip(common, np.linspace(2, 14, len(common)), strict=True))
    for lang in ("en", "es"):
        with pytest.raises(lexage.LexageError, match="give --lang it"):
            lexage.evaluate(ratings, lang=lang)


@pytest.mark.parametrize("is_multilingual", [True, False])
def test_an_encoder_finds_translations_only_if_it_has_them(is_multilingual, monkeypatch, tmp_path):
    meaning = dict(wordnet_links("ca").sort("weight").select("word", "english").rows())

    def encode(words):
        keys = (meaning.get(word, word) if is_multilingual else word for word in words)
        return np.array(
            [np.random.default_rng(list(key.encode())).normal(size=48) for key in keys], "f"
        )

    monkeypatch.setattr(pretrained, "Encoder", lambda _: encode)
    monkeypatch.setattr(pretrained, "ENGLISH_WORDS", 3000)
    words = pl.Series("word", ["aigua", "cavall", "finestra", "gos", "llibre", "pluja"])
    exposure = pretrained.with_encoder(lexage.Exposure.load(lang="ca"), "mock", words)
    if not is_multilingual:
        assert exposure.neighbours is None and "encoder" in exposure.pretrained
        return
    replace(exposure).save(tmp_path / "saved")
    found = dict(
        lexage.Exposure.load(tmp_path / "saved").neighbours.select("word", "english").rows()
    )
    assert "water" in found["aigua"] and "horse" in found["cavall"]


def test_the_learning_curve_starts_at_transfer(planted, cli, tmp_path):
    planted.write_csv(path := tmp_path / "ages.csv")
    sizes = [part for size in (0, 30, 150) for part in ("--size", size)]
    options = ("--lang", "ca", "--folds", 2, "--format", "json", "--plot", tmp_path / "curve.svg")
    rows = json.loads(cli("analyse", "learning", path, *sizes, *options).out)
    assert [row["ratings"] for row in rows] == [0, 30, 150]
    assert rows[0]["r2"] == pytest.approx(
        lexage.evaluate(path, lang="ca", model="transfer")["r2"][0]
    )
    assert rows[0]["r2"] < rows[2]["r2"] > rows[1]["r2"]
    assert "rated words" in (tmp_path / "curve.svg").read_text()


def test_real_ratings(real_data):
    norms = real_data / "norms"
    german = lexage.evaluate(
        norms / "de" / "birchenough2017.csv",
        value_column="AoAestimate",
        lang="de",
        model="russo,gp",
    )
    line, process = 1 - german["r2"]
    assert 1 - process / line >= 0.55
    italian = lexage.evaluate(norms / "it" / "itaoa2019.xlsx", lang="it", model="transfer")
    assert italian["r"].item() > 0.7
