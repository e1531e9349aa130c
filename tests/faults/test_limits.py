import gzip
import io
import zipfile

import pytest
from xlsxwriter import Workbook

import lexage
from lexage import LexageError
from lexage.files import limits
from lexage.files.word_lists import read_words

MEGABYTE = 1 << 20


@pytest.fixture(autouse=True)
def short_sample(monkeypatch):
    """Detecting the encoding of these files would take longer than refusing them."""
    monkeypatch.setattr("lexage.files.decoding.SAMPLE_BYTES", 1000)


def packed(start, unit, megabytes):
    """Members of a gzip file may be joined, so a huge one is quick to make."""
    return gzip.compress(start) + gzip.compress(unit * (MEGABYTE // len(unit))) * megabytes


def workbook(cells):
    with Workbook(content := io.BytesIO()) as book:
        sheet = book.add_worksheet()
        for place, value in cells.items():
            sheet.write(place, value, book.add_format({"bold": True}))
    return content.getvalue()


def corpus(path):
    return lexage.encode(path, path.with_name("corpus"))


@pytest.mark.parametrize(
    ("read", "name", "start", "unit", "megabytes", "message"),
    [
        (corpus, "a.csv", b"text\n", b"dog ", 101, ", line 2: is over 100 MB long"),
        (corpus, "a.jsonl", b'{"text": "', b"dog ", 101, ", line 1: is over 100 MB long"),
        (corpus, "a.json", b"[\n", b'{"text": "a"},\n ', 501, ": holds over 500 MB"),
        (corpus, "a.cha", b"", b"*MOT:\thi .\n", 201, ": holds over 200 MB"),
        (corpus, "a.cha", b"@Begin\n*MOT:\t", b"dog ", 1, ", line 2: an utterance of over"),
        (corpus, "a.csv", b'text,id\n"', b"dog " * 255 + b",12\n", 102, ", line 2: a quotation"),
        (corpus, "a.csv", b"text,id\n", b",", 5, ", line 2: has over 5,000,000 cells"),
        (lexage.score, "a.html", b"<p>", b"dog ", 201, ": holds over 200 MB"),
        (lexage.score, "a.md", b"", b"dog\n", 201, ": holds over 200 MB"),
        (lexage.score, "a.pdf", b"%PDF", b" ", 501, ": holds over 500 MB"),
        (read_words, "a.txt", b"", b"dog\n", 201, ": holds over 200 MB"),
        (read_words, "a.txt", b"cat\n", b"dog ", 1, ", line 2: 1,048,575 characters are too"),
        (read_words, "a.csv", b"word\n", b"dog\n", 2001, ": holds over 2,000 MB"),
        (read_words, "a.csv", b"word,age\n", b"a,", 1, ", line 2: has over 100,000 cells"),
        (read_words, "a.csv", b"word" + b"," * 9999 + b"\n", b"dog,345\n", 1, ", line 1: has 10,0"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_too_much_is_refused_by_place(write, read, name, start, unit, megabytes, message):
    with pytest.raises(LexageError, match=f"{name}.gz{message}"):
        read(write(f"{name}.gz", packed(start, unit, megabytes)))


@pytest.mark.parametrize("suffix", [".docx", ".epub", ".xlsx", ".ods"])
def test_a_zip_bomb_is_refused_whatever_it_poses_as(write, monkeypatch, suffix):
    monkeypatch.setattr(limits, "DOCUMENT_MEGABYTES", 1)
    monkeypatch.setattr(limits, "WORKBOOK_MEGABYTES", 1)
    with zipfile.ZipFile(content := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as archive:
        for name in "abc":
            archive.writestr(name, " " * (MEGABYTE // 2))
    with pytest.raises(LexageError, match=f"a{suffix}: unpacks to over 1 MB"):
        lexage.score(write(f"a{suffix}", content.getvalue()))


def test_a_far_off_cell_is_refused_unless_it_is_only_formatted(write):
    cells = {"A1": "word", "A2": "dog"}
    assert read_words(write("a.xlsx", workbook(cells | {"XFD1048576": None}))) == ["dog"]
    with pytest.raises(LexageError, match="sheet1: its cells reach column XFD and row 1048576"):
        read_words(write("a.xlsx", workbook(cells | {"XFD1": 1, "A1048576": "x"})))


def test_words_that_a_workbook_made_booleans_or_gaps_are_words(write):
    words = ["word", True, False, "null", "NA", "nan", "None"]
    path = write("a.xlsx", workbook({f"A{row}": word for row, word in enumerate(words, 1)}))
    assert read_words(path) == ["true", "false", "null", "NA", "nan", "None"]


NESTED = {
    "a.jsonl": lambda depth: '{"text": "dog", "x": ' + "[" * depth + "]" * depth + "}",
    "a.html": lambda depth: "<div>" * 20 * depth + "dog",
    "a.md": lambda depth: ">" * depth + " dog",
}


@pytest.mark.parametrize("name", NESTED)
def test_deep_nesting_is_read_or_refused_but_never_dropped(write, name):
    assert lexage.read_texts(write(name, NESTED[name](90)))["text"].to_list() == ["dog"]
    for depth in (110, 100_000):
        with pytest.raises(LexageError, match=f"{name}, line 1: .*nested"):
            lexage.read_texts(write(name, NESTED[name](depth)))


@pytest.mark.parametrize(
    ("name", "form"), [("a.txt", "%s"), ("a.csv", "text\n%s"), ("a.jsonl", '{"text": "%s"}')]
)
def test_a_long_book_on_one_line_is_read(write, name, form):
    book = "The dog ran. " * 500_000 + "The end."
    assert lexage.read_texts(write(name, form % book))["text"].to_list() == [book]


def test_plain_text_has_no_limit(write):
    path = write("a.txt.gz", packed(b"", b"dog ", 210))
    assert lexage.read_texts(path)["text"].str.len_bytes().item() == 210 * MEGABYTE
