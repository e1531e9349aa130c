import io
import textwrap
import zipfile

import docx
import pytest
from docx.oxml import parse_xml
from samples import MIDDLE, docx_bytes, epub_bytes, pdf_bytes

import lexage
from lexage.files import formats, limits

PARAGRAPHS = MIDDLE.split("\n\n")
MARKDOWN = MIDDLE.replace("physician", "[physi**cian**](https://example.org/kinase)")
HTML = "".join(f"<p><span>{p[0]}</span>{p[1:]}</p>" for p in PARAGRAPHS).replace("—", "&mdash;")
LINES = [line for paragraph in PARAGRAPHS for line in textwrap.wrap(paragraph, 60)]
BROKEN = "\n".join(LINES).replace(" daughter", " daugh-\nter").split("\n")


def text_of(path):
    return lexage.read_texts(path)["text"].item()


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("a.txt", MIDDLE.replace("\n", "\r\n").encode("utf-8-sig")),
        ("a.md", f"---\ntitle: Kinases\n---\n{MARKDOWN}\n\n```\nkinase = 1\n```\n![](a.png)"),
        ("a.HTML", f"<title>Kinase</title><nav>Menu</nav><script>x()</script>{HTML}<p hidden>No"),
        ("a.htm", f"<div>Advert</div><main>{HTML}</main>".encode("cp1252")),
        ("a.docx", docx_bytes(PARAGRAPHS)),
        ("a.epub", epub_bytes(PARAGRAPHS)),
        ("a.pdf", pdf_bytes([BROKEN[:3], BROKEN[3:6], BROKEN[6:]], header="Kinase Stories")),
    ],
    ids=lambda value: value if len(value) < 9 else "",
)
def test_every_format_gives_the_plain_texts_figures(write, name, content):
    path = write(name, content)
    assert lexage.score(path, age=8).drop("id").equals(lexage.score(MIDDLE, age=8).drop("id"))
    text, words = text_of(path), lexage.hard_words(path, 8)
    assert [text[a:b] for a, b in words.select("start", "end").rows()] == words["word"].to_list()


def test_chat_gives_the_chosen_speakers(write):
    path = write("a.cha", "@Begin\n*MOT:\tthe physician &-um came .\n*CHI:\tdoggie !\n@End\n")
    assert text_of(path) == "the physician came."
    assert lexage.score(path, speakers="CHI")["words"].item() == 1


def test_html_parts_cells_and_lines_but_not_words():
    html = "<table><tr><td>a<td>b</table>c<br>d<i>e</i><!-- x -->f<sup>1</sup>\n g<code>x</code>"
    assert formats.html_text(html) == "a\n\nb\n\nc\ndef 1 g"
    assert formats.html_text("<p>a\x1b<p>b&#27;").split() == ["a\x1b", "b\x1b"]
    assert formats.html_text("") == formats.html_text("<!-- x -->") == ""


def test_word_tables_and_tracked_changes(tmp_path):
    document = docx.Document()
    document.add_table(1, 2).cell(0, 1).text = "In a cell."
    changes = (
        '<w:p xmlns:w="http://schemas.openxmlformats.org/wordprocessingml/2006/main">'
        "<w:del><w:r><w:delText>Old.</w:delText></w:r></w:del><w:ins><w:r><w:t>New.</w:t></w:r>"
        "</w:ins></w:p>"
    )
    document.element.body.insert(1, parse_xml(changes))
    document.save(tmp_path / "a.docx")
    assert text_of(tmp_path / "a.docx") == "In a cell.\n\nNew."


def test_a_scan_is_told_from_a_picture_book(write):
    scan = write("scan.pdf", pdf_bytes([["Scanned by the library"], *[None] * 6]))
    book = write("book.pdf", pdf_bytes([None, ["Look!"], None, ["Look!"], None]))
    assert lexage.score(scan)["status"].item() == "scanned"
    printed = write("printed.pdf", pdf_bytes([["1/2/27, 3:30 PM a.html", "file:///a.html 1/1"]]))
    assert lexage.score(printed)["status"].item() == "scanned"
    assert text_of(book) == "Look!\nLook!"


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("a.pdf", pdf_bytes([["secret"]], password="x"), "needs a password"),
        ("a.pdf", b"", "not a readable PDF"),
        ("a.epub", docx_bytes(["a"]), "not a readable EPUB"),
        ("a.docx", docx_bytes(["a"])[:500], "not a readable Word file"),
        ("a.rtf", b"{\\rtf1 a}", "save it as .docx"),
        ("a.txt", bytes(range(256)) * 9, "not a text file"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_unreadable_files_name_the_cause(write, name, content, message):
    with pytest.raises(lexage.LexageError, match=message):
        lexage.score(write(name, content))


def test_an_archive_that_unpacks_to_too_much_is_refused(write, monkeypatch):
    monkeypatch.setattr(limits, "DOCUMENT_MEGABYTES", 1)
    with zipfile.ZipFile(stream := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("word/document.xml", " " * (2 << 20))
    with pytest.raises(lexage.LexageError, match="unpacks to over 1 MB"):
        lexage.score(write("a.docx", stream.getvalue()))
