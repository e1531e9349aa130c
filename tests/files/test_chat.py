import re

import pytest
from hypothesis import given
from hypothesis import strategies as st

from lexage import LexageError
from lexage.files.chat import clean_utterance, read_transcript
from lexage.files.documents import read_documents
from lexage.files.records import Reading

TRANSCRIPT = """@UTF8
@Begin
@Participants:\tCHI Pip Target_Child , MOT Mother , SIS Sister ,
\tCOU Cousin , ENV Environment
@ID:\teng|garden|CHI|2;6.00|female|||Target_Child|||
@ID:\teng|garden|COU|25;|||||Cousin|||
*MOT:\tshall we water
\tthe beans ?
%mor:\tmod|shall pro|we v|water
\tdet|the n|bean-PL ?
*CHI:\tbeans !
*SIS:\tmy turn .
*COU:\ttake turns .
*ENV:\tding dong .
@End
""".replace("25;|||||", "25;||||")


@pytest.mark.parametrize(
    ("line", "spoken"),
    [
        ("<I wan> [//] I wanna [: want to] go (.) &=laughs !", "I want to go!"),
        ("the [/] the dog [!] barked [=! loudly] . \x15100_200\x15", "the dog barked."),
        ("<we <can go> [<] and> [///] let's stay [+ bch] .", "let's stay."),
        ("+< (be)cause &-um it's ho:t +...", "because it's hot."),
        (
            "a woof@o , a foot+ball and Winnie_the_Pooh ?",
            "a woof, a foot-ball and Winnie the Pooh?",
        ),
        ("he 0is “going” xxx (2.5) ↑home +/.", "he going home."),
        ("goed [: went] [* m] [/] went to the cafe\u0301 .", "went to the cafe\u0301."),
        ("xxx .", ""),
        ("0 [=! cries] .", ""),
    ],
)
def test_codes_are_removed(line, spoken):
    assert clean_utterance(line) == spoken


@given(
    st.lists(st.sampled_from("dog cat xxx 0is &uh [/] [//] [: a] [= b] < > (.) + @o , _".split()))
)
def test_no_code_survives(items):
    assert re.fullmatch(r"[a-z ,.-]*", clean_utterance(" ".join(items)))


WORDS = st.sampled_from(["dog", "I", "don't", "café", "Pip", "six", "wow"])
# Ways to transcribe one spoken word.
CODED = st.sampled_from(
    [
        *("{}", "{}@o", "{} [!]", "{} [= a toy]", "{} [*]", "<{}> [>]", "{} (.)", "{} (1.5)"),
        *("&-um {}", "&=laughs {}", "0is {}", "xxx {}", "{} \x15120_450\x15", "wug [: {}]"),
        *("no [/] {}", "<no not> [//] {}", "<<a b> [/] c> [//] {}", "no [*] [//] {}"),
        "nuh [: no] [/] {}",
    ]
)


@given(st.lists(st.tuples(CODED, WORDS), min_size=1), st.sampled_from(".?!"))
def test_exactly_the_spoken_words_survive_any_coding(coded, mark):
    line = " ".join(form.format(word) for form, word in coded)
    assert clean_utterance(f"{line} {mark}") == " ".join(word for _, word in coded) + mark


@given(st.text() | st.text("ab <>[]/:&@+_-'(),.?0x"))
def test_any_line_gives_words_and_a_final_mark_or_nothing(line):
    assert re.fullmatch(r"(?:[^\s<>\[\]&@+_()]+ )*[^\s<>\[\]&@+_()]+[.?!]|", clean_utterance(line))


@given(st.lists(st.booleans(), min_size=1), st.sampled_from(["\n", "\r\n"]))
def test_wrapping_and_line_ends_do_not_change_a_transcript(wraps, end):
    said = "".join((f"{end}\t" if wrap else " ") + "go" for wrap in wraps)
    lines = f"@Begin{end}*MOT:\tnow{said} .{end}%com:\tnot{said}{end}".splitlines(True)
    assert read_transcript(lines).utterances == ["now" + " go" * len(wraps) + "."]


@pytest.mark.parametrize(
    ("speakers", "said"),
    [
        (["adults"], ["shall we water the beans?", "take turns."]),
        (["children"], ["beans!", "my turn."]),
        (["chi", "Cousin"], ["beans!", "take turns."]),
    ],
)
def test_speakers(speakers, said):
    transcript = read_transcript(TRANSCRIPT.splitlines(), speakers)
    assert transcript.utterances == said
    assert (transcript.child_age_months, transcript.bad_lines) == (30, [])


def test_bad_lines_are_counted_and_lose_nothing_else(write, caplog):
    bad = b"no speaker here\n*MOT:\tan [= open code .\n*MOT:\tcaf\xe9 .\n"
    path = write(
        "a.cha", TRANSCRIPT.encode().replace(b"*CHI", bad + "*MOT:\tdéjà .\n*CHI".encode())
    )
    (document,) = read_documents(path, Reading())
    assert "".join(document.blocks) == "shall we water the beans?\ndéjà.\ntake turns."
    assert "skipped 3 lines" in caplog.text
    assert "first at line 11" in caplog.text


def test_another_encoding_is_named_as_the_cause(write):
    path = write("a.cha", TRANSCRIPT, "utf-16")
    with pytest.raises(LexageError, match="--encoding"):
        list(read_documents(path, Reading()))
    (document,) = read_documents(path, Reading(encoding="utf-16"))
    assert document.metadata["child_age_months"] == 30


def test_real_transcripts_agree_with_their_morphology_tiers(real_data):
    """A `%mor` tier has one item for each word that was meant, so it is an independent count."""
    agreeing = total = 0
    for path in sorted((real_data / "chat").glob("*.cha")):
        text = path.read_text("utf-8")
        transcript = read_transcript(text.splitlines())
        assert transcript.bad_lines == []
        assert 6 <= transcript.child_age_months <= 61
        assert re.fullmatch(r"[A-Za-z' ,.?!-]+", " ".join(transcript.utterances))
        for line, tier in re.findall(r"^\*\w+:(.*)\n%mor:(.*)", text.replace("\n\t", " "), re.M):
            items = [
                i for i in tier.split() if "|" in i and not re.match(r"0|(cm|bq|eq|end|beg)\|", i)
            ]
            agreeing += len(clean_utterance(line.replace("_", "")).split()) == len(items)
            total += 1
    assert total > 5000
    assert agreeing / total > 0.99
