import bz2
import gzip
import io
import json
import lzma

import polars as pl
import pytest

from lexage import LexageError
from lexage.files.documents import find_files

TEXTS = ["The café was “shut”, so we left.", 'Dogs don’t say "no".\nThey bark.']
TABLE = pl.DataFrame({"grade": [1, 2], "Text": TEXTS})


def parquet():
    TABLE.write_parquet(content := io.BytesIO())
    return content.getvalue()


def words(corpus):
    return corpus.types["surface"][corpus.tokens].to_list()


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("a.csv", TABLE.write_csv().encode()),
        ("a.CSV", TABLE.write_csv(separator=";", line_terminator="\r\n").encode("cp1252")),
        ("a.csv", ("Our texts\n\n" + TABLE.write_csv() + ",\n").encode("utf-8-sig")),
        ("a.tsv", TABLE.write_csv(separator="\t").encode("utf-16")),
        ("a.csv.bz2", bz2.compress(TABLE.write_csv().encode())),
        ("a.jsonl", TABLE.write_ndjson().encode("utf-8-sig")),
        ("a.jsonl.gz", gzip.compress(TABLE.write_ndjson().encode())),
        ("a.ndjson.xz", lzma.compress(TABLE.write_ndjson().encode())),
        ("a[1].parquet", parquet()),
        ("a.parquet.gz", gzip.compress(parquet())),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_every_table_gives_the_same_corpus(write, encoded, name, content):
    corpus, clean = encoded(write(name, content)), encoded(TABLE)
    assert words(corpus) == words(clean)
    assert words(corpus)[:3] == ["The", "café", "was"]
    assert corpus.paragraphs.tolist() == [0, 1, 2, 3]
    assert corpus.metadata["grade"].to_list() == ["1", "2"]


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
def test_plain_text_in_any_encoding(write, encoded, encoding):
    padding = "Plain words come first. " * 20_000
    corpus = encoded(write("a.txt", padding + TEXTS[0], encoding))
    assert words(corpus)[-11:] == "The café was “ shut ” , so we left .".split()


def test_a_table_of_one_column_keeps_its_commas(write, encoded):
    corpus = encoded(write("a.csv", "text\nOne, two, three.\nFour.\nFive.\n"))
    assert words(corpus) == "One , two , three . Four . Five .".split()


@pytest.mark.parametrize("separator", [",", ";", "\t"])
def test_punctuation_inside_long_cells_is_not_taken_for_the_separator(write, encoded, separator):
    table = pl.DataFrame({"id": ["a", "b"], "text": ["\tUp, and away; down.\n" * 300, "End."]})
    corpus = encoded(write("a.csv", table.write_csv(separator=separator)))
    assert words(corpus) == words(encoded(table))


def test_a_list_holds_texts_unless_it_names_files(write, encoded):
    assert words(encoded(TEXTS)) == words(encoded(TABLE.with_columns(image=pl.lit(b"1"))))
    path = write("my texts/a dog.txt", "Woof.")
    assert words(encoded([str(path)])) == words(encoded([f"{path.parent}/*.txt"])) == ["Woof", "."]


def test_folders_and_globs(write, tmp_path, caplog):
    names = ["b/2.txt", "a.txt", "b/1.cha", "README.md", "cover.png", ".git/x.txt"]
    for name in [*names, "model/lexage.json", "model/features.parquet"]:
        write(name, "text")

    def found(*sources):
        return [path.relative_to(tmp_path).as_posix() for path in find_files(sources)]

    assert found(tmp_path) == ["a.txt", "b/1.cha", "b/2.txt"]
    assert "skipped 2 files" in caplog.text
    assert found(f"{tmp_path}/**/*.txt", tmp_path / "a.txt") == ["a.txt", "b/2.txt"]


def test_rows_without_text_are_counted(write, encoded, caplog):
    rows = [{"story": "A \ud83d dog."}, {"story": None}, {"id": 3}, {"story": "A cat."}]
    corpus = encoded(write("a.jsonl", "\n".join(map(json.dumps, rows))), text_column="story")
    assert words(corpus) == "A ? dog . A cat .".split()
    assert "skipped 2 rows with no text" in caplog.text


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("a.txt", b" \n", "corpus is empty"),
        ("a.txt", "\u200b\n".encode(), "corpus is empty"),
        ("a.txt", b"\x89PNG\r\n\x1a\n\0\0\0\r" * 9, "not a text file"),
        ("a.cha", b"*CHI:\thello .\n", "no text from --speakers adults"),
        ("a.txt.zst", b"\x28\xb5\x2f\xfdjunkjunk", "damaged"),
        ("a.txt.gz", gzip.compress(b"words")[:10] + b"\xff" * 30, "damaged"),
        ("a.txt.gz", gzip.compress(b"words " * 999)[:-20], "damaged"),
        ("a.jsonl", b'{"text": "a"}\n{"text": "b', "line 2: not a JSON object"),
        ("a.jsonl", b'{"id": 1, "story": "a"}', "--text-column from: 'id', 'story'"),
        ("a.csv", b"id,story\n1,a\n", "--text-column from: 'id', 'story'"),
        ("a.csv", b"id,text\n1,a\n2,b\n3,c, d\n", "line 4: 3 cells under 2"),
        ("a.csv", b'id,text\n1,a\n2,"b\n3,c\n', "line 3: a quotation mark is never closed"),
        ("a.parquet", parquet()[:-30], "not a readable Parquet"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_bad_files_are_refused_by_cause(write, encoded, name, content, message):
    with pytest.raises(LexageError, match=message):
        encoded(write(name, content))
