import gzip
import io
import json
from datetime import date, timedelta

import pandas as pd
import polars as pl
import pytest
from samples import EASY, HARD, MIDDLE, pdf_bytes

import lexage
from lexage.reading import rows, texts

TABLE = pl.DataFrame({"id": ["a", "b", "c"], "text": [EASY, "", HARD], "words": [1, 2, 3]})


@pytest.mark.parametrize("suffix", ["csv", "tsv", "jsonl", "jsonl.gz", "json", "parquet", "xlsx"])
def test_tables_keep_their_rows_in_order(tmp_path, suffix):
    path = tmp_path / f"texts.{suffix}"
    writers = {
        "csv": TABLE.write_csv,
        "tsv": lambda path: TABLE.write_csv(path, separator="\t"),
        "jsonl": TABLE.write_ndjson,
        "jsonl.gz": lambda path: path.write_bytes(gzip.compress(TABLE.write_ndjson().encode())),
        "json": lambda path: path.write_text(json.dumps(TABLE.to_dicts(), indent=1)),
        "parquet": TABLE.write_parquet,
        "xlsx": TABLE.write_excel,
    }
    writers[suffix](path)
    table = lexage.score(path, keep_columns="words")
    assert table.drop("input_words").equals(lexage.score(TABLE))
    assert table["status"].to_list() == ["ok", "empty", "ok"]
    assert table["input_words"].cast(int).to_list() == [1, 2, 3]


def test_python_takes_frames_lists_texts_and_paths(write):
    expected = lexage.score(TABLE).drop("id")
    frame = pd.DataFrame({"Story": [EASY, None, HARD]})
    assert lexage.score(frame, text_column="story").drop("id").equals(expected)
    assert lexage.score(frame["Story"]).drop("id").equals(expected)
    path = write("my story.txt", EASY)
    for source in (EASY, path, str(path), [str(path)], path.parent, str(path.parent / "*.txt")):
        assert lexage.score(source).drop("id").equals(expected[0])
    for missing in ("no such story.txt", "stories/"):
        with pytest.raises(lexage.LexageError, match="no such file"):
            lexage.score(missing)


def test_one_bad_file_does_not_lose_the_batch(write, caplog):
    folder = write("a.txt", EASY).parent
    write("b.docx", b"not a zip")
    write("c.pdf", pdf_bytes([None]))
    write("d.txt", b"")
    write("e.csv", "word,age\ndog,3\n")
    write("f.md", MIDDLE)
    write("~$lock.docx", b"x")
    table = lexage.score([folder, folder / "gone.txt"])
    expected = ["ok", "unreadable", "scanned", "empty", "unreadable", "ok", "unreadable"]
    assert table["status"].to_list() == expected
    assert table["words"].is_null().to_list() == [s in ("unreadable", "scanned") for s in expected]
    assert "b.docx: not a readable Word file" in caplog.text
    assert lexage.hard_words(folder, 8)["id"].unique().to_list() == [(folder / "f.md").as_posix()]
    with pytest.raises(lexage.LexageError, match="not a readable Word file"):
        lexage.score(folder / "b.docx")


def test_one_bad_row_does_not_lose_the_rest(write, caplog):
    path = write("a.jsonl", '{"text": "a cat"}\n{"text": "cut\n\n{"other": 1}\n{"text": "a dog"}\n')
    table = lexage.score(path)
    assert table["status"].to_list() == ["short", "unreadable", "empty", "short"]
    assert table["id"][3] == f"{path.as_posix()}:4"
    assert "line 2" in caplog.text


def test_a_first_line_in_brackets_is_one_bad_row_of_json_lines(write):
    path = write("a.jsonl", '[INFO] started\n{"text": "a cat"}\n{"text": "a dog"}\n')
    assert lexage.score(path)["status"].to_list() == ["unreadable", "short", "short"]


def test_a_file_that_breaks_off_keeps_its_earlier_rows(write):
    lines = "".join(json.dumps({"text": f"The cat has {n} hats."}) + "\n" for n in range(20_000))
    path = write("a.jsonl.gz", gzip.compress(lines.encode())[:-20])
    statuses = lexage.score(path, encoding="utf-8")["status"]
    assert len(statuses) > 10_000 and statuses[-1] == "unreadable"
    assert set(statuses[:-1]) == {"short"}


def test_a_long_file_that_breaks_off_is_one_unreadable_row(write, monkeypatch):
    monkeypatch.setattr(texts, "PIECE_CHARACTERS", 300_000)
    broken = write("a.txt", f"{EASY}\n".encode() * 5000 + b"\xff")
    paths = [broken, write("b.txt", EASY)]
    assert lexage.score(paths, encoding="utf-8")["status"].to_list() == ["unreadable", "ok"]
    assert lexage.read_texts(paths, encoding="utf-8")["text"].to_list() == [None, EASY]


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"text_column": "body"}, "no column named 'body'.*'id', 'text', 'words'"),
        ({"text_column": "words"}, "holds no text"),
        ({"keep_columns": "level"}, "no column named 'level'.*--keep-columns"),
        ({"id_column": "name"}, "no column named 'name'.*--id-column"),
    ],
)
def test_a_wrong_column_is_named(write, options, message):
    for source in (TABLE, write("a.jsonl", TABLE.write_ndjson())):
        with pytest.raises(lexage.LexageError, match=message):
            lexage.score(source, **options)


@pytest.mark.parametrize("suffix", ["jsonl", "parquet", "csv", "json"])
def test_a_data_set_streams_with_its_columns(cli, write, tmp_path, monkeypatch, suffix):
    monkeypatch.setattr(rows, "BATCH_ROWS", 3)
    monkeypatch.setattr(texts, "BATCH_CHARACTERS", 300)
    # The first batch says nothing of the kept column's type.
    records = [{"body": [EASY, HARD][n % 2], "n": n if n > 3 else None} for n in range(12)]
    path = write("in/a.jsonl", "".join(json.dumps(record) + "\n" for record in records))
    out = tmp_path / f"out.{suffix}"
    options = ["--text-column", "body", "--keep-columns", "n,body", "--max-age", 9]
    assert cli("score", path, *options, "--out", out).code == 0
    table = getattr(pl, f"read_{suffix.replace('jsonl', 'ndjson')}")(out)
    assert table["n"].to_list() == [None, None, 4, 6, 8, 10]
    assert set(table["body"]) == {EASY}


def test_kept_values_of_mixed_kinds_are_not_lost(write):
    values = [1, "x", [2], {"a": None}, None]
    lines = (json.dumps({"text": "a cat", "v": v, "tags": {"n": [1]}}) for v in values)
    table = lexage.score(write("a.jsonl", "\n".join(lines)), keep_columns="all")
    assert table["v"].to_list() == ["1", "x", "[2]", '{"a": null}', None]
    assert table["tags"][0] == {"n": [1]}


@pytest.mark.parametrize(
    ("content", "options"),
    [
        (MIDDLE.encode("cp1252"), []),
        (MIDDLE.encode("utf-16"), ["-"]),
        (json.dumps({"text": MIDDLE}).encode(), []),
        (json.dumps({"body": MIDDLE}).encode(), ["--text-column", "body"]),
        (f"<p>{MIDDLE}</p>".encode(), ["--input-format", "html"]),
    ],
)
def test_standard_input(cli, monkeypatch, content, options):
    monkeypatch.setattr("sys.stdin", io.TextIOWrapper(io.BytesIO(content)))
    (figures,) = json.loads(cli("score", *options, "--format", "json").out)
    assert figures.pop("id").startswith("stdin")
    assert figures == lexage.score(MIDDLE).drop("id").row(0, named=True)


def test_no_output_replaces_an_input(cli, write):
    story = write("books/story.txt", EASY)
    for source in (story, story.parent, story.parent / "*.txt"):
        for option in ("--out", "--html"):
            assert "is also an input" in cli("score", source, option, story).err
    report = story.parent.parent / "report.html"
    assert (
        "different files" in cli("hard", story, "--age", 5, "--out", report, "--html", report).err
    )
    assert story.read_text() == EASY


def test_ids_and_kept_text_stay_text_in_a_spreadsheet(cli, write):
    path = write("a.jsonl", json.dumps({"id": "=1+1", "text": "a cat", "=x": "@SUM(1)"}))
    header, line = cli("score", path, "--keep-columns", "=x", "--format", "csv").out.splitlines()
    assert line.startswith("'=1+1,") and line.endswith(",'@SUM(1)") and header.endswith(",'=x")


def test_python_containers():
    expected = lexage.score(TABLE)
    by_id = dict(TABLE.select("id", "text").rows())
    for source in (TABLE.to_dict(as_series=False), TABLE.to_dicts(), by_id):
        assert lexage.score(source).equals(expected)
    for text in (
        "and/or",
        "Please open the file called notes.txt",
        pl.Series(["a.txt"]),
        "a \ud83d cat",
    ):
        assert lexage.score(text).height == 1
    for source in (b"a cat", [["a", "cat"]], [3]):
        with pytest.raises(lexage.LexageError, match="give all texts or all paths"):
            lexage.score(source)


@pytest.mark.parametrize("closing", ['"', ""])
def test_speech_may_run_over_the_rows_of_plain_tsv(write, closing):
    path = write(
        "a.tsv", f'id\ttext\n1\t"Hello there.\n2\tCome in.\n3\tGoodbye.{closing}\n4\tHe left.\n'
    )
    assert lexage.score(path).select("id", "words").rows() == [
        ("1", 2),
        ("2", 2),
        ("3", 1),
        ("4", 2),
    ]


@pytest.mark.parametrize("suffix", ["csv", "xlsx", "json", "txt"])
def test_odd_types_of_column(cli, tmp_path, suffix):
    odd = {
        "text": [b"a cat", b"\xff dog"],
        "took": [timedelta(1)] * 2,
        "on": [date(2020, 1, 2)] * 2,
    }
    pl.DataFrame(odd).write_parquet(path := tmp_path / "a.parquet")
    assert lexage.score(path)["words"].to_list() == [2, 1]
    assert cli("score", path, "--keep-columns", "all", "--out", tmp_path / f"a.{suffix}").code == 0
