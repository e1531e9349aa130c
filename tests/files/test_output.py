import json
import zipfile

import polars as pl
import pytest

from lexage import LexageError
from lexage.files.output import write_table
from lexage.files.word_lists import read_words

TABLE = pl.DataFrame(
    {"word": ["=1+1", "{=A1}", "café", "null"], "age": [-0.1, 2.0, None, 11.53]},
    schema_overrides={"age": pl.Float32},
)


def test_json_is_exact(capsys):
    write_table(TABLE, "json")
    assert json.loads(capsys.readouterr().out)[::2] == [
        {"word": "=1+1", "age": -0.1},
        {"word": "café", "age": None},
    ]


def test_csv_leaves_unknowns_empty_and_formulas_as_text(tmp_path):
    write_table(TABLE, out=tmp_path / "a.csv")
    expected = "word,age\n'=1+1,-0.1\n{=A1},2.0\ncafé,\nnull,11.53\n"
    assert (tmp_path / "a.csv").read_text("utf-8-sig") == expected


def test_a_workbook_holds_no_formula(tmp_path):
    write_table(TABLE, out=tmp_path / "a.xlsx")
    assert b"<f" not in zipfile.ZipFile(tmp_path / "a.xlsx").read("xl/worksheets/sheet1.xml")
    assert read_words(tmp_path / "a.xlsx") == TABLE["word"].to_list()


def test_the_plain_table_lines_up(capsys):
    write_table(TABLE[2:])
    assert capsys.readouterr().out == "word    age\ncafé\nnull  11.53\n"


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("a.txt", "\ufeffword\r\n\r\n ice cream \r\nnull"),
        ("a.csv", "Word\nword\nice cream\nnull\n"),
        ("a.csv", "n;item\n1;word\n2;ice cream\n3;null\n"),
        ("a.txt", "word\tn\nword\t1\nice cream\t2\nnull\t3\n"),
    ],
)
def test_word_lists(write, name, content):
    assert read_words(write(name, content)) == ["word", "ice cream", "null"]


def test_a_wide_row_is_turned_for_a_narrow_terminal(capsys, monkeypatch):
    monkeypatch.setattr("sys.stdout.isatty", lambda: True)
    monkeypatch.setenv("COLUMNS", "8")
    write_table(TABLE[3:].with_columns(near=pl.lit(["a", "b"])))
    assert capsys.readouterr().out == "word  null\nage   11.53\nnear: a, b\n"


def test_a_workbook_refuses_what_it_would_cut_short(tmp_path):
    with pytest.raises(LexageError, match="write CSV or Parquet"):
        write_table(pl.DataFrame({"text": ["a" * 40_000]}), out=tmp_path / "a.xlsx")
