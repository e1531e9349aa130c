import re

import polars as pl
import pytest

from lexage.data import bundled
from lexage.language.languages import language
from lexage.language.lemmas import lemmatise

CHILDREN = ("childes", "storybooks", "fairy-tales", "children-books", "vikidia")


def lemmas(text, lang="en"):
    return " ".join(lemmatise(pl.Series(text.split()), lang))


@pytest.mark.parametrize(
    ("forms", "expected"),
    [
        ("singing playing gone shook bigger", "sing play go shake big"),
        ("dogs teeth mice children leaves babies", "dog tooth mouse child leave baby"),
        ("hoping hopping dying being was are", "hope hop die be be be"),
        ("saw left found better", "see leave find good"),
        ("didn't won't can't dog's children's i'm", "do will can dog child i"),
        ("to-day bed-rooms well-known", "today bedroom well-known"),
        ("selfies texting colours", "selfie text colour"),
    ],
)
def test_english_forms(forms, expected):
    assert lemmas(forms) == expected


def test_words_that_only_look_inflected_stay():
    words = "morning evening news number seed bed this his its yes species scissors null blorping"
    assert lemmas(words) == words


def test_the_bundled_tables_are_sorted_for_binary_search():
    for keys in (bundled("english_lemmas")["form"], bundled("wordnet")["word"]):
        assert keys.to_list() == sorted(set(keys))


def test_other_languages():
    assert lemmas("cani mangiavano", "it") == "cane mangiare"
    assert lemmas("hunde gingen", "de") == "hund gehen"


def test_the_3000_commonest_forms_in_childrens_text(real_data, encoded):
    """The oracle is LemmInflect's dictionary, from which ours takes nothing."""
    from lemminflect import getAllLemmas

    corpus = encoded([real_data / "corpora" / "en" / f"{name}.parquet" for name in CHILDREN])
    words = corpus.types.filter("is_word", ~pl.col("is_name"))
    counts = words.group_by("word", "lemma").agg(pl.sum("count"))
    commonest = counts.sort("count", "word", descending=True).head(3000)
    changed_wrongly, left_inflected, checked = [], [], 0
    for word, lemma in commonest.select("word", "lemma").iter_rows():
        allowed = {option for options in getAllLemmas(word).values() for option in options}
        checked += bool(allowed)
        if allowed and lemma not in allowed and word not in language("en").function_words:
            (left_inflected if lemma == word else changed_wrongly).append(word)
    assert checked > 2700
    assert changed_wrongly == ["pajamas"]
    # What remains are adjectives and nouns in their own right: scared, charming, fishing, pants.
    assert len(left_inflected) <= 20
    assert {w for w in left_inflected if not re.search("ed$|ing$", w)} <= {
        *("least", "sooner", "farther", "pants", "thanks")
    }
