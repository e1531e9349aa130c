import io
import re
import socket
import zipfile

import pytest
from lxml import html
from samples import EASY, MIDDLE, docx_bytes, pdf_bytes

import lexage
from lexage.web import pages, server

HOSTILE = "</div><script>alert(1)</script> <img src=x onerror=alert(1)> ' \" physician & {{ 7 }}"


@pytest.fixture(scope="module")
def client():
    return server.create_app().test_client()


def test_the_report_stands_alone_and_needs_no_script(cli, write, tmp_path):
    paths = [write("a.txt", MIDDLE), write("b.txt", EASY), write("c.pdf", pdf_bytes([None]))]
    result = cli("score", *paths, "--age", 9, "--html", tmp_path / "out" / "report.html")
    assert len(re.findall("(?m)^/", result.out)) == 3
    source = (tmp_path / "out" / "report.html").read_text("utf-8")
    assert not re.search(r"https?:|src=|url\(|@import", source)
    first, _, scan = html.fromstring(source).xpath("//article")
    assert first.xpath("string(.//*[@class='text'])") == MIDDLE
    words = lexage.hard_words(MIDDLE, 9)
    assert first.xpath(".//mark/text()") == words["word"].to_list()
    assert first.xpath(".//tbody/tr[not(@hidden)]/th/text()") == sorted(words["word"])
    assert "pictures" in scan.text_content()


def test_a_long_text_is_shown_whole():
    for text in ("\n".join([MIDDLE] * 30), " ".join([EASY] * 150)):
        (shown,) = html.fromstring(lexage.report(text)).xpath("//*[@class='text']")
        assert len(shown) > 1 and shown.text_content() == text


def test_a_users_text_stays_text(client):
    fields = {"text": HOSTILE, "title": HOSTILE, "words": HOSTILE}
    for path in ("/text", "/report", "/words"):
        page = html.fromstring(client.post(path, data=fields).text)
        assert not page.xpath("//img | //script[contains(., 'alert')]")
        assert HOSTILE in page.text_content()


def test_downloaded_words_stay_text(client):
    fields = {"words": "=1+1\ndogs, ice cream"}
    lines = client.post("/words.csv", data=fields).text.splitlines()
    assert [line.split(",")[0] for line in lines] == ["word", "'=1+1", "dogs", "ice cream"]
    book = zipfile.ZipFile(io.BytesIO(client.post("/words.xlsx", data=fields).data))
    assert b"<f" not in book.read("xl/worksheets/sheet1.xml")


@pytest.mark.parametrize(
    ("name", "content", "status", "answer"),
    [
        ("../../story.docx", docx_bytes([EASY]), 200, EASY),
        ("notes", "café".encode(), 200, "café"),
        ("scan.pdf", pdf_bytes([None]), 400, "scan.pdf: its pages are pictures"),
        ("bad.docx", b"x", 400, "bad.docx: not a readable Word file"),
        ("big.txt", b"a " * (13 << 20), 413, "That is over the limit of 25 MB"),
    ],
    ids=["docx", "no suffix", "scan", "damaged", "too large"],
)
def test_uploads(client, name, content, status, answer):
    response = client.post("/file", data={"file": (io.BytesIO(content), name)})
    assert response.status_code == status and response.text.startswith(answer)


def test_bad_requests_are_explained(client, monkeypatch):
    assert "unknown language" in client.post("/text", data={"lang": "xx"}).text
    assert "age must be" in client.post("/text", data={"text": "a", "age": "99"}).text
    monkeypatch.setattr(pages, "MOST_CHARACTERS", 10)
    with pytest.raises(lexage.LexageError, match="over 10 characters"):
        lexage.report(EASY)


def test_other_sites_are_refused(client):
    assert client.get("/", headers={"Host": "example.org"}).status_code == 400
    assert client.post("/text", headers={"Origin": "https://example.org"}).status_code == 403


def test_it_listens_on_loopback_and_names_a_busy_port(cli):
    listening = server.local_server(0)
    try:
        assert listening.socket.getsockname() == ("127.0.0.1", listening.port)
        socket.create_connection(("127.0.0.1", listening.port)).close()
        assert "choose another with --port" in cli("serve", "--port", listening.port).err
    finally:
        listening.server_close()
