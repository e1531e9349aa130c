import numpy as np
import polars as pl
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from samples import EASY, HARD, ITALIAN, MIDDLE

import lexage
from lexage.reading import texts as sources

AGES = ["mean_age", "sd_age", "vocabulary_age"]


def row(text, **options):
    return lexage.score([text], **options).row(0, named=True)


@pytest.mark.parametrize("percentile", [0, 50, 80, 95, 100])
def test_ages_are_those_of_looking_up_each_word(percentile):
    texts = ["the old physician commenced his work at the river", "a cat", "sing sing sang box"]
    table = lexage.score(texts, percentile=percentile)
    for text, figures in zip(texts, table.select(AGES).rows(), strict=True):
        ages = lexage.ages(text.split())["age"].to_numpy()
        assert figures == pytest.approx(
            (ages.mean(), ages.std(), np.percentile(ages, percentile)), abs=0.006
        )


def test_the_cat_on_the_mat():
    figures = row("The cat sat on the mat.")
    assert figures["vocabulary_age"] <= 5.5
    assert (figures["words"], figures["coverage"], figures["status"]) == (6, 1, "short")
    assert figures["flesch"] == pytest.approx(206.835 - 1.015 * 6 - 84.6, abs=0.06)


def test_every_figure_orders_three_texts():
    table = lexage.score([EASY, MIDDLE, HARD])
    for column in ("mean_age", "vocabulary_age", "reading_age", "difficulty"):
        assert (table[column].diff().drop_nulls() > 0).all(), column
    easy, _, hard = table.rows(named=True)
    assert easy["reading_age"] < 8 and hard["reading_age"] > 16
    assert easy["reading_low"] < easy["reading_age"] < easy["reading_high"]
    assert (easy["us_grade"], easy["uk_year"]) == tuple(
        int(easy["reading_age"]) - n for n in (5, 4)
    )
    assert table["status"].to_list() == ["ok"] * 3


def test_names_numbers_addresses_and_punctuation_have_no_age():
    plain = row("We met and at on , and wrote to or see")
    noisy = row(
        "We met Mr. Grimes and Zanele at 10:30 on 3.5.2020, and wrote to jo.b@example.org or see "
        "https://example.org/tithe, XIV (!) 42 € @physician iPhone NHS"
    )
    assert [noisy[name] for name in AGES] == [plain[name] for name in AGES]
    assert (noisy["coverage"], noisy["names"]) == (1, 5)


@pytest.mark.parametrize(
    "text",
    [
        "Phosphorylation upregulates kinases.",
        "PHOSPHORYLATION UPREGULATES KINASES.",
        "Upregulation ubiquitinates. " * 40,
        "It is a kinase. It is a ligand. We assay it. " * 10,
    ],
)
def test_jargon_is_never_easy(text):
    figures = row(text)
    assert figures["vocabulary_age"] >= 12 and figures["reading_age"] >= 12
    assert figures["difficulty"] > row(EASY)["difficulty"] + 1


def test_unknown_words_are_listed_and_only_plausible_ones_are_late():
    figures = row("The dog and the blorpish cat and the blorpish hen said zxqv and shhh")
    assert figures["unknown_words"] == ["blorpish", "zxqv", "shhh"]
    assert figures["coverage"] == round(10 / 14, 3)
    assert (
        row("The dog said zxqv to the cat")["mean_age"]
        == row("The dog said to the cat")["mean_age"]
    )
    assert figures["vocabulary_age"] > 13


@pytest.mark.parametrize(
    ("text", "status"),
    [
        ("", "empty"),
        (None, "empty"),
        (" \n ... !!", "empty"),
        (ITALIAN, "other language"),
        (ITALIAN.upper(), "other language"),
        ("Der kleine Hund schläft unter dem Tisch, und die Katze ist im Garten.", "other language"),
        ("Собака спит под столом, а кошка гуляет в саду.", "other language"),
        ("小狗在桌子下面睡觉，猫在花园里。", "other language"),
    ],
)
def test_what_cannot_be_scored_gets_no_figures(text, status):
    figures = row(text, age=8)
    assert figures["status"] == status
    blank = [*AGES, "reading_age", "us_grade", "difficulty", "flesch", "hard_words", "hard_share"]
    assert [figures[name] for name in blank] == [None] * len(blank)


@pytest.mark.parametrize(
    ("text", "flag"),
    [
        ("apple\nriver\nhorse\ntable\nwindow\n" * 12, "not prose"),
        ("apple, river, horse, table, window, " * 12, "not prose"),
        ("row 12 34.5 66 total 19 20 21\n" * 30, "not prose"),
        ("if (a < b) { c = a + b; d = c / a; }\n" * 20, "not prose"),
        (EASY + " The blorpish wuggle of a frumble snarked." * 4, "low coverage"),
    ],
)
def test_flags(text, flag):
    assert flag in row(text)["status"].split(", ")


def test_repeating_a_text_hardly_changes_its_level():
    whole = f"{MIDDLE}\n\n{EASY}\n\n{MIDDLE[:150]}.\n\n"
    table = lexage.score([whole, whole * 3, whole * 200])
    for column, tolerance in (("difficulty", 0.15), ("reading_age", 0.4), ("vocabulary_age", 0.3)):
        assert np.ptp(table[column].to_numpy()) < tolerance, column


def test_a_shorter_text_has_a_wider_range():
    sentence = "The farmer carried his basket along the narrow road to the market. "
    short, long = lexage.score([sentence, sentence * 20]).rows(named=True)
    assert short["reading_high"] - short["reading_low"] > long["reading_high"] - long["reading_low"]


def test_a_text_scores_the_same_alone_and_in_any_company(monkeypatch):
    texts = [EASY, "", "Grimes sat.", MIDDLE * 4, "We saw Grimes:", ITALIAN, HARD, "the grimes"]
    alone = pl.concat(lexage.score([text]) for text in texts).drop("id")
    assert lexage.score(texts).drop("id").equals(alone)
    monkeypatch.setattr(sources, "BATCH_CHARACTERS", 300)
    assert len(list(lexage.score_batches(texts))) > 2
    assert lexage.score(texts, workers=2).drop("id").equals(alone)


def test_a_long_text_in_pieces_has_the_figures_of_the_whole(monkeypatch, write):
    text = f"{MIDDLE}\n\n{EASY} A blorpish hen came.\n\n" * 30
    whole, words = row(text, age=7), lexage.hard_words(text, 7)
    monkeypatch.setattr(sources, "PIECE_CHARACTERS", 4000)
    for source in ([EASY, text, HARD], [write("a.txt", EASY), write("b.txt", text)]):
        pieced = lexage.score(source, age=7).row(1, named=True)
        for name in ("words", "sentences", *AGES, "hard_words", "unknown_words", "flesch"):
            assert pieced[name] == whole[name]
        assert pieced["difficulty"] == pytest.approx(whole["difficulty"], abs=0.1)
    assert lexage.hard_words(text, 7).equals(words)
    assert lexage.hard_words(text, 7, unique=True)["count"].sum() == words.height
    assert lexage.read_texts([EASY, text, HARD])["text"].to_list() == [EASY, text, HARD]


def test_filters():
    texts = [EASY, MIDDLE, "", HARD]
    assert lexage.score(texts, max_age=8)["id"].to_list() == ["1"]
    assert lexage.score(texts, min_age=8)["id"].to_list() == ["2", "4"]
    assert lexage.score(texts, min_age=6, filter_by="mean_age")["id"].to_list() == ["4"]
    assert lexage.score(texts, max_age=1).columns == lexage.score([]).columns


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"percentile": 950}, "percentile must be"),
        ({"percentile": 0.95}, "such as 95"),
        ({"age": 96}, "age must be in years"),
        ({"age": float("nan")}, "age must be in years"),
        ({"known": ["cat"]}, "--age"),
        ({"min_age": 9, "max_age": 8}, "is above"),
        ({"filter_by": "shoe_size"}, "unknown age to filter by"),
        ({"lang": "xx"}, "no lexicon is bundled"),
    ],
)
def test_bad_options(options, message):
    with pytest.raises(lexage.LexageError, match=message):
        lexage.score(EASY, **options)


def changed(lexicon, factor=1, **settings):
    entries = lexicon.entries.with_columns(pl.col("value", "low", "high") * factor)
    return lexage.Lexicon(entries, lexicon.settings | settings, {})


def test_another_lexicon_gives_the_ages_but_not_the_calibrated_figures():
    bundled, usual = lexage.Lexicon.load(), row(MIDDLE)
    later = row(MIDDLE, lexicon=changed(bundled, 1.1))
    assert later["mean_age"] == pytest.approx(1.1 * usual["mean_age"], abs=0.02)
    assert later["difficulty"] == usual["difficulty"]
    assert row(MIDDLE, lexicon=changed(bundled, 12, unit="months")) == usual
    with pytest.raises(lexage.LexageError, match="ages in years or months"):
        row(MIDDLE, lexicon=changed(bundled, measure="concreteness"))


def test_another_language_has_ages_but_no_levels():
    words = sorted({"il", "gatto", "dormire", "tappeto"})
    entries = pl.DataFrame({"word": words, "value": [3.0, 4, 2, 7], "basis": "rated"})
    entries = entries.with_columns(low=1.0, high=9.0, senses_differ=pl.lit(None, pl.Boolean))
    settings = lexage.Lexicon.load().settings | {"lang": "it"}
    lexicon = lexage.Lexicon(entries, settings, {})
    figures = row("Il gatto dorme.", lexicon=lexicon)
    assert (figures["mean_age"], figures["coverage"]) == (3, 1)
    assert figures["reading_age"] is figures["difficulty"] is None
    assert lexage.hard_words("Il tappeto", 6, lexicon=lexicon)["word"].to_list() == ["tappeto"]
    assert "tappeto</mark>" in lexage.report("Il tappeto", age=6, lexicon=lexicon)


PARTS = ["Tom", "the", "physician", "TITHE", "doc-\ntor", "blorpish", "Mr.", "3", "😀", "é"]


@settings(max_examples=60)
@given(st.lists(st.lists(st.sampled_from([*PARTS, *" \n.,\"'-\u00ad\0"])).map("".join), max_size=4))
def test_any_text_gives_a_row_and_offsets_that_slice_back(texts):
    frame = pl.DataFrame({"text": pl.Series(texts, dtype=pl.String)})
    scores, words = lexage.score(frame, age=6), lexage.hard_words(frame, 6)
    assert scores.height == len(texts)
    assert scores["hard_words"].sum() == words.height
    for number, start, end, word in words.select("id", "start", "end", "word").rows():
        assert texts[int(number) - 1][start:end] == word


STAR = "My kite is red, my kite is new,\nIt has a tail of green and blue,\n" * 4 + "I like my kite."
HOUSE = "This is the hen\nThat sat on the egg\nThat fell in the pond\n" * 4 + "That Tom dug."
FIRST_READER = "Look, Jane. Look, look. See Sam. Sam sat. Pat sat. Run, run. " * 5


@pytest.mark.parametrize("text", [STAR, STAR.upper(), HOUSE, FIRST_READER])
def test_verse_and_first_readers_are_early(text):
    figures = row(text)
    assert figures["reading_age"] < 8.5 and "not prose" not in figures["status"]


def test_childrens_spellings_are_not_late():
    figures = row("The horsie and dollie wore a t-shirt, byebye, lalala.")
    assert figures["vocabulary_age"] < 7 and figures["unknown_words"] == ["byebye", "lalala"]


def test_a_script_without_spaces_is_not_one_word():
    assert row(EASY + " 量子力学是描述微观物质的理论。" * 20)["status"] == "other language"
