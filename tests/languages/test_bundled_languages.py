"""The Italian, German, French, Spanish and Dutch lexicons."""

import json

import polars as pl
import pytest
from lxml import html

import lexage
from lexage.data import bundled
from lexage.language.dictionary import dictionary_words, lemma_zipf
from lexage.language.languages import language
from lexage.web import server

# A toddler's words, technical ones, and a sentence with one of those.
WORDS = {
    "it": (
        "mamma cane palla luna dormire latte",
        "epistemologia paradigma enzima giurisprudenza isotopo",
        "Il cane e l’enzima dormono.",
    ),
    "de": (
        "Mama Hund Ball Mond schlafen Milch",
        "Erkenntnistheorie Paradigma Enzym Jurisprudenz Isotop",
        "Der Hund und das Enzym schlafen.",
    ),
    "fr": (
        "maman chien chat lune dormir lait",
        "épistémologie paradigme enzyme jurisprudence isotope",
        "Le chien et l'enzyme dorment.",
    ),
    "es": (
        "mamá perro pelota luna dormir leche",
        "epistemología paradigma enzima jurisprudencia isótopo",
        "El perro y la enzima duermen.",
    ),
    "nl": (
        "mama hond bal maan slapen melk",
        "epistemologie paradigma enzym jurisprudentie isotoop",
        "De hond en het enzym slapen.",
    ),
}
every_language = pytest.mark.parametrize("lang", WORDS)


@every_language
def test_it_holds_the_dictionary_in_years_with_intervals(lang):
    lexicon = lexage.Lexicon.load(lang=lang)
    table = lexicon.table
    assert table.height >= 30_000 and lexicon.unit == "years"
    assert table["word"].equals(dictionary_words(lang))
    assert table["word"].equals(bundled(f"neighbours/{lang}")["word"])
    assert table["age"].is_between(table["low"], table["high"]).all()
    assert table["age"].is_between(1, 25).all()
    assert lexage.ages(language(lang).function_words, lang=lang)["age"].null_count() == 0


@every_language
def test_toddlers_words_are_early_and_technical_ones_late(lang):
    early, technical, _ = WORDS[lang]
    assert lexage.ages(early.split(), lang=lang)["age"].max() < 6.5
    assert lexage.ages(technical.split(), lang=lang)["age"].min() > 9.5
    table = lexage.Lexicon.load(lang=lang).table.with_columns(width=pl.col("high") - pl.col("low"))
    zipf = lemma_zipf(table["word"], lang)
    common, rare = (table.filter(band).median() for band in (zipf > 4.5, zipf < 2.5))
    assert rare["age"].item() > common["age"].item() + 3
    assert rare["width"].item() > common["width"].item()


@every_language
def test_every_interface_takes_the_language(lang, cli, write):
    _, technical, text = WORDS[lang]
    hard, path = technical.split()[2], write("text.txt", text)

    def rows(*arguments):
        return json.loads(cli(*arguments, "--lang", lang, "--format", "json").out)

    (word,), (scores,), (found,) = (
        rows("word", hard),
        rows("score", path),
        rows("hard", path, "--age", 8),
    )
    assert text[found["start"] : found["end"]] == hard
    assert (found["age"], found["easier"]) == (word["age"], None)
    assert (scores["coverage"], scores["difficulty"], scores["reading_age"]) == (1, None, None)
    page = server.create_app().test_client().post("/text", data={"text": text, "lang": lang})
    assert html.fromstring(page.text).xpath("//mark/text()") == [hard]


def test_english_comes_first_on_the_page():
    page = html.fromstring(server.create_app().test_client().get("/").text)
    assert page.xpath("//option/@value") == ["en", "de", "es", "fr", "it", "nl"]


def test_a_text_in_another_language_is_not_scored():
    for lang, (_, _, text) in WORDS.items():
        other = "it" if lang in ("de", "nl") else "de"
        assert lexage.score([text * 3], lang=other)["status"].item() == "other language"


def test_a_word_is_explained_by_its_translations():
    (found,) = lexage.explain(["gatti"], lang="it").to_dicts()
    assert found["english"][0] == {"word": "cat", "age": lexage.age("cat")}
    assert "cane" in [near["word"] for near in found["neighbours"]]


@pytest.mark.parametrize("name", ["storybooks-it", "storybooks-fr", "picture-books-fr"])
def test_graded_texts_are_covered(name, real_data):
    scores = lexage.score(real_data / "graded" / f"{name}.parquet", lang=name[-2:])
    words = scores["words"] - scores["names"]
    assert (scores["coverage"] * words).sum() / words.sum() >= 0.95
