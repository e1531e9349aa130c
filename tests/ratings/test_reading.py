import gzip

import pandas as pd
import polars as pl
import pytest
from xlsxwriter import Workbook

from lexage import LexageError, read_ratings

CLEAN = "word,age\ndog,2.8\nleña,6.25\nnull,11.5\nnan,4\ntrue,4.5\nfalse,6.75\n"
EXPECTED = {"dog": 2.8, "leña": 6.25, "null": 11.5, "nan": 4, "true": 4.5, "false": 6.75}
SEMICOLONS = CLEAN.replace(",", ";").replace(".", ",")


def ratings(source, **options):
    return dict(read_ratings(source, **options).table.rows())


@pytest.mark.parametrize(
    ("text", "encoding"),
    [
        (CLEAN, "utf-8-sig"),
        (CLEAN, "latin-1"),
        (CLEAN.replace(",", "\t"), "utf-16"),
        (CLEAN.replace(",", "\t"), "utf-16-le"),
        (CLEAN.replace("\n", "\r"), "utf-8"),
        (CLEAN.replace(",", "   "), "utf-8"),
        (CLEAN.upper().replace(",", " , "), "utf-8"),
        (CLEAN.replace("ñ", "n\u0303"), "utf-8"),
        (CLEAN.replace("\n", ",\n\n,,\n"), "utf-8"),
        (CLEAN.removeprefix("word,age\n"), "utf-8"),
        (SEMICOLONS, "cp1252"),
        ("Norms, 2020\nLab, Leeds\n" + SEMICOLONS.replace(";4\n", ";4,0\n"), "utf-8"),
        ("sep=;\n" + SEMICOLONS, "utf-8"),
        ("Ages of words\nCollected,2020\nBy,the lab\n\n" + CLEAN, "utf-8"),
        (CLEAN + "cat,#N/A\nox,\nemu,don't know\n,3\nword,age\n", "utf-8"),
        (CLEAN + "Total,35.8\n\nSource: our lab, 2020, p. 3\n", "utf-8"),
    ],
)
def test_files_as_people_save_them(write, text, encoding):
    assert ratings(write("a.csv", text, encoding)) == EXPECTED


def test_other_containers(write, tmp_path):
    frame = pl.DataFrame({"word": list(EXPECTED), "age": list(EXPECTED.values())}, strict=False)
    frame.write_parquet(tmp_path / "a.parquet")
    pandas = pd.DataFrame({"Word": [*EXPECTED, "cat"], "AoA": [*EXPECTED.values(), None]})
    files = [tmp_path / "a.parquet", write("a.csv.gz", gzip.compress(CLEAN.encode()))]
    for source in [*files, frame, pandas, pandas.set_index("Word"), EXPECTED, EXPECTED.items()]:
        assert ratings(source) == EXPECTED


def test_encoding_overrides_detection(write):
    assert ratings(write("a.csv", CLEAN, "mac-roman"), encoding="mac-roman") == EXPECTED
    assert ratings(write("a.csv", "word,age\nżółć,9\n", "cp1250"), lang="pl") == {"żółć": 9}
    with pytest.raises(LexageError, match="not valid utf-8"):
        ratings(write("a.csv", CLEAN, "latin-1"), encoding="utf-8")


def workbook(path, **sheets):
    with Workbook(path) as book:
        for name, rows in sheets.items():
            sheet = book.add_worksheet(name)
            for number, row in enumerate(rows):
                sheet.write_row(number, 1, row)
    return path


def test_a_workbook_with_notes_two_header_rows_and_booleans(tmp_path):
    booleans = {"true": True, "false": False}
    rows = [["Our norms"], [], ["Word", "AoA", None, "Familiarity"], [None, "M", "SD", "M"]]
    rows += [[booleans.get(word, word), age, 1.5, 6] for word, age in EXPECTED.items()]
    path = workbook(tmp_path / "a.xlsx", About=[["Please cite us."]], Data=rows)
    assert ratings(path) == EXPECTED
    assert ratings(path, measure="familiarity")["dog"] == 6
    path = workbook(tmp_path / "b.xlsx", UK=rows, US=rows[:5])
    with pytest.raises(LexageError, match="--sheet from: 'UK', 'US'"):
        ratings(path)
    assert ratings(path, sheet="us") == {"dog": 2.8}


def test_repeats_and_senses_are_averaged_and_drops_are_counted(write):
    text = "word,age\nBank,5\nbank (river),7\nbank (money),9\n\ncat,NA\n,4\ntotal,7.5\n"
    read = read_ratings(write("a.csv", text))
    assert read.table.rows() == [("bank", 7), ("total", 7.5)]
    for part in (
        "averaged 2 rows",
        "1 blank row",
        "1 row with no rating (first at line 6)",
        "no word",
    ):
        assert part in read.report


def test_codes_for_missing_are_not_ratings():
    ages = {f"word{chr(97 + i)}": 3.0 + i for i in range(12)}
    assert ratings(ages | {"cat": -9, "ox": 999}) == ages
    times = {word: 100 * age for word, age in ages.items()} | {"cat": 999}
    assert ratings(times) == times


@pytest.mark.parametrize(
    ("cells", "options", "expected"),
    [
        (["1,234", "2,5"], {}, [1.234, 2.5]),
        (["1,234", "987.5"], {}, [1234, 987.5]),
        (["1.234", "1.234,5"], {}, [1234, 1234.5]),
        (["1.234", "5"], {}, [1.234, 5]),
        (["3,5", "4.5"], {}, [3.5, 4.5]),
        (["−2", "1 000"], {}, [-2, 1000]),
        (["1,234", "5"], {"decimal": ","}, [1.234, 5]),
    ],
)
def test_decimal_marks(cells, options, expected):
    assert list(ratings(zip("ab", cells, strict=True), **options).values()) == expected


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", "is empty"),
        ("word,age\n", "holds no ratings"),
        ("word,age\na,1\nb,3-4\nc,2\n", "line 3: '3-4' is not a number"),
        ("word,age\na,1\nb,3,5\nc,2\n", "line 3: more cells"),
        ('word,age\na,"1,234"\nb,5\n', "--decimal"),
        ("word,valence,arousal\na,1,2\n", "--value-column: 'valence', 'arousal'"),
        ("word,age,rating\na,21,2\n", "--value-column: 'age', 'rating'"),
        ("cue,response,age\na,b,2\n", "--word-column: 'cue', 'response'"),
        ("word,note\na,b\n", "no column holds numbers"),
    ],
)
def test_doubtful_files_are_refused_by_cause(write, text, message):
    with pytest.raises(LexageError, match=message):
        ratings(write("a.csv", text))


@pytest.mark.parametrize(
    ("file", "column", "words", "word", "value"),
    [
        ("en/kuperman2012.xlsx", None, 31105, "null", 11.53),
        ("en/kuperman2012.csv", None, 31105, "false", 6.72),
        ("en/aoa-51715-forms.csv", "AoA_Kup", 31105, "true", 4.64),
        ("en/bristol2006.txt", "AoA (Yrs)", 1526, "arch", 6.5),
        ("en/gilhooly1980.tsv", None, 1944, "abdomen", 5.56),
        ("en/mrc.csv", None, 1904, "abandonment", 5.44),
        ("en/clark-paivio2004.csv", "cp.FAM", 2311, "abandon", 5.5),
        ("en/glasgow2019.csv", None, 4682, "abbey", 5.177),
        ("en/morrison1997.csv", None, 286, "acorn", 86.5),
        ("en/elp2007.csv", None, 33075, "zenith", 753.69),
        ("en/blp2012.csv", "blp.rt", 28515, "aback", 647),
        ("en/concreteness2014.txt", None, 39954, "tush", 4.45),
        ("en/prevalence2019.tsv", None, 61853, "aardwolf", 0.21),
        ("en/subtlex-us.txt", "FREQcount", 74286, "the", 1501908),
        ("en/childes-counts.csv", "word_count", 42105, "'bout", 3),
        ("it/itaoa2019.xlsx", None, 1957, "zuppa", 4.08),
        ("it/vergallito2020.tsv", "naming time", 1121, "abbaglio", 522.5),
        ("it/childes-counts.csv", "word_count", 7452, "portiamo", 27),
        ("de/birchenough2017.csv", "AoAestimate", 3259, "aal", 6.43),
        ("de/multipic.csv", "estimate_mean", 707, "reifen", 4.625),
        ("de/schroeder2012.xls", None, 819, "dachs", 3.6),
        ("fr/chacqfam2007.xls", None, 898, "zoo", 4.909090909),  # 907 before case is folded
        ("es/alonso2015-subset.tsv", None, 1239, "leña", 6.22),
        ("es/verbs.tsv", None, 4565, "abalanzar", 9.02),
        ("nl/brysbaert2014.tsv", None, 25867, "aalbes", 9.78),
    ],
)
def test_published_norms(real_data, file, column, words, word, value):
    read = ratings(real_data / "norms" / file, value_column=column, lang=file[:2])
    assert (len(read), read[word]) == (words, pytest.approx(value))
