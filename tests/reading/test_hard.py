import polars as pl
import pytest
from samples import ITALIAN, MIDDLE

import lexage
from lexage.data import bundled


def hard(text, age, column="word", **options):
    return lexage.hard_words([text], age, **options)[column].to_list()


def test_inflections_have_their_lemmas_age():
    assert hard("We were singing and playing.", 6) == []
    assert hard("We were singing and playing.", 0, "lemma") == ["sing", "play"]
    assert hard("She shook the bigger box.", 0, "lemma") == ["shake", "big", "box"]
    assert hard("Mum won't let me go.", 5) == []
    assert hard("The puppies paid a tithe.", 8) == ["tithe"]


def test_core_function_words_are_never_hard():
    assert hard("It would have been of them, whereas", 0) == ["whereas"]


def test_a_word_at_exactly_the_age_is_not_hard():
    age = lexage.age("physician")
    assert (hard("a physician", age), hard("a physician", age - 0.01)) == ([], ["physician"])


@pytest.mark.parametrize(
    ("text", "easier"),
    [
        ("The physician commenced work.", ["doctor", "started, began"]),
        ("The physicians had already commenced.", ["doctors", "started, begun"]),
        ("It is commencing at the physician’s.", ["starting, beginning", "doctor's"]),
        ("She commences, so we will commence.", ["starts, begins", "start, begin"]),
    ],
)
def test_easier_words_are_inflected_to_fit(text, easier):
    assert hard(text, 7, "easier") == easier


def test_a_word_with_no_easier_one_gets_a_definition():
    words = lexage.hard_words("The law of a kinase.", 5)
    assert words["easier"].to_list() == [None, None]
    assert "rule" in words["definition"][0] and "enzyme" in words["definition"][1]


def test_every_suggestion_is_earlier_than_its_word():
    forms = bundled("english_easier")["key"].str.extract("^([a-z]+)/$").drop_nulls()
    words = (
        lexage.hard_words(forms, 0).drop_nulls("easier").filter(~pl.col("easier").str.contains(" "))
    )
    assert words.height > 3000
    assert (lexage.ages(words["easier"])["age"] < words["age"]).mean() > 0.995  # core words aside


def test_senses_and_guesses_are_flagged():
    assert hard("Birds tweet.", 7, "senses_differ") == [True]
    assert hard("Phosphorylation upregulates it.", 12, "basis") == ["estimated", "assumed"]


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("Mr. Grimes came. Grimes sat down with Hazel.", []),
        ("MR. GRIMES CAME. GRIMES SAT DOWN WITH JOHN.", []),
        ("Pip ran. Ivy hid. PIP SAW IVY.", []),
        ("Sue ran. Zanele ran. Rumpelstiltskin ran.", []),
        ('She said, "Physicians help."', ["Physicians"]),
        ("The Physician and the Tithe", ["Physician", "Tithe"]),
        ("We ran,\nGlimmering on,\nAnd we sang,\nAnd we sat,\nAll day", ["Glimmering"]),
        ("Fascism grew, and fascism fell.", ["Fascism", "fascism"]),
    ],
)
def test_names_are_not_hard_but_capitalised_words_are(text, words):
    assert hard(text, 7) == words


def test_offsets_count_characters():
    text = "  😀 naïve “ﬁscal” phy\u00adsi-\r\ncian"
    words = lexage.hard_words([text], 7, context=True)
    spelled = [text[start:end] for start, end in words.select("start", "end").rows()]
    assert spelled == words["word"].to_list() == ["naïve", "ﬁscal", "phy\u00adsi-\r\ncian"]
    assert words["lemma"].to_list() == ["naive", "fiscal", "physician"]
    assert words["context"][0] == " ".join(text.split())


def test_frequent_and_near_words_are_taught_first():
    text = "A kinase. A physician. A tithe, two tithes, three tithes."
    words = lexage.hard_words([text, "A kinase."], 8, unique=True)
    expected = [("tithe", 3), ("physician", 1), ("kinase", 1), ("kinase", 1)]
    assert words.select("lemma", "count").rows() == expected
    assert lexage.hard_words([text, "A kinase."], 8, top=1)["lemma"].to_list() == [
        "tithe",
        "kinase",
    ]


@pytest.mark.parametrize(
    "listed", ["Physicians\r\n commencing \r\n", "physician, commence", "1. physician\n- commence"]
)
def test_known_words_are_left_out_in_every_form(write, listed):
    known = write("known.txt", listed)
    left = set(hard(MIDDLE, 8)) - set(hard(MIDDLE, 8, known=known))
    assert left == {"physician", "commenced"}
    assert lexage.score(MIDDLE, age=8, known=known)["hard_words"][0] == len(hard(MIDDLE, 8)) - 2


def test_another_language_is_skipped_aloud(caplog):
    assert hard(ITALIAN, 8) == []
    assert "does not seem to be in language 'en'" in caplog.text


def test_a_worksheets_capitalised_terms_are_words():
    text = "We learn about Photosynthesis, and draw the Xylem, in Osmosis Street."
    assert hard(text, 8) == ["Photosynthesis", "Xylem"]


def test_a_plays_speakers_are_names():
    assert hard("THISTLE: Come in.\nSABLE: No.\nTHISTLE: Do.\nSABLE: I will.", 7) == []


def test_participles_are_told_past_adverbs_and_in_questions():
    for text in ("It was never again commenced.", "Had he commenced?"):
        assert hard(text, 7, "easier") == ["started, begun"]


def test_definitions_are_fit_for_children():
    assert hard("a tit", 5, "definition") == ["a small songbird; also a rude word"]
    assert not bundled("english_definitions")["definition"].str.contains(r"\bsexual|penis").any()
