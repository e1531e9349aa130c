"""Raw responses, numbers of raters, and units."""

import numpy as np
import polars as pl
import pytest

from lexage import LexageError, read_ratings

RESPONSES = {"dog": "2 3 4 3", "age": "5 6 x 7", "tort": "x 19 _ 17", "null": "12 14 11 11"}
EXPECTED = [
    ("age", 6.0, 1.0, 3, 0.75),
    ("dog", 3.0, (2 / 3) ** 0.5, 4, 1.0),
    ("null", 12.0, 2**0.5, 4, 1.0),
    ("tort", 18.0, 2**0.5, 2, 2 / 3),
]


def sheet(layout, code="x"):
    marks = {"x": code, "_": ""}
    cells = {word: [marks.get(c, c) for c in row.split()] for word, row in RESPONSES.items()}
    by_rater = list(zip(*cells.values(), strict=True))
    rows = {
        "long": [("participant", "word", "rating")]
        + [(i, word, cell) for word in cells for i, cell in enumerate(cells[word], 1)],
        "raters across": [("word", "P1", "P2", "P3", "P4")] + [(w, *cells[w]) for w in cells],
        "numbered": [("word", 1, 2, 3, 4)] + [(word, *cells[word]) for word in cells],
        "words across": [("Subject ID", *cells)] + [(i, *r) for i, r in enumerate(by_rater, 1)],
        "with age and sex": [("participant", "Age", "sex", *cells)]
        + [(f"s{i}", 30 + i, "FM"[i % 2], *row) for i, row in enumerate(by_rater)],
        "initials": [("word", "AB", "CD", "EF", "GH")] + [(word, *cells[word]) for word in cells],
    }[layout]
    return "\n".join(",".join(map(str, row)) for row in rows)


def check(read):
    rows = read.summary.select("word", "mean", "sd", "n", "known").rows()
    assert rows == [pytest.approx(row) for row in EXPECTED]


@pytest.mark.parametrize("code", ["x", "don't know", "?", "999", "-9"])
@pytest.mark.parametrize(
    "layout", ["long", "raters across", "numbered", "words across", "with age and sex"]
)
def test_every_layout_gives_the_same_summary(write, layout, code):
    check(read_ratings(write("raw.csv", sheet(layout, code))))


def test_a_spreadsheets_own_means_are_no_rater_and_no_word(write):
    check(read_ratings(write("a.csv", sheet("raters across") + "\nMean,6.33,10.5,7.5,9.5")))
    check(read_ratings(write("b.csv", sheet("words across") + "\nMean,3,6,18,12\nSD,1,1,1,1")))
    with_column = sheet("initials").replace("\n", ",9\n").replace("GH,9", "GH,Mean") + ",9"
    check(read_ratings(write("c.csv", with_column), layout="wide"))
    assert read_ratings(write("d.csv", sheet("raters across") + "\nmean,5,4,6,5")).table.height == 5


def test_raters_with_any_names_need_the_layout(write):
    path = write("raw.csv", sheet("initials"))
    with pytest.raises(LexageError, match="--layout wide"):
        read_ratings(path)
    check(read_ratings(path, layout="wide"))


def test_zero_is_not_silently_an_age(write):
    path = write("raw.csv", sheet("long", "0"))
    with pytest.raises(LexageError, match="--dont-know 0"):
        read_ratings(path)
    with pytest.raises(LexageError, match="line 8: 0 is outside --scale 1 25"):
        read_ratings(path, scale=(1, 25))
    check(read_ratings(path, dont_know=[0]))
    assert dict(read_ratings(path, scale=(0, 25)).table.rows())["age"] == 4.5


def test_a_list_with_an_id_column_is_not_a_sheet_of_raters(write):
    text = "id,English,aoa,length,freq\n1,dog,3,3,90\n2,tort,18,4,1\n3,null,12,4,5\n"
    assert read_ratings(write("list.csv", text)).table.rows()[0] == ("dog", 3)


def test_reliability_is_the_agreement_of_two_panels():
    rng = np.random.default_rng(0)
    truth, words = rng.normal(10, 2, 3000), [f"w{i}" for i in range(3000)]
    panels = truth[:, None] + rng.normal(0, 3, (2, 3000, 6))
    frame = pl.DataFrame(panels[0], [f"rater {i}" for i in range(6)]).with_columns(
        word=pl.Series(words)
    )
    agreement = np.corrcoef(panels.mean(axis=2))[0, 1]
    assert read_ratings(frame).summary["reliability"].mean() == pytest.approx(agreement, abs=0.02)


def test_a_summary_reads_back_as_it_was_written(write, cli, tmp_path):
    raw = write("raw.csv", sheet("words across"))
    assert cli("ratings", raw, "--unit", "months", "--out", tmp_path / "means.xlsx").code == 0
    again = read_ratings(tmp_path / "means.xlsx")
    assert again.unit == "months"
    assert again.summary["mean", "sd", "n"].rows() == [pytest.approx(row[1:4]) for row in EXPECTED]


@pytest.mark.parametrize(
    ("header", "row", "raters"),
    [
        ("Word,OccurTotal,OccurNum,Rating.Mean", "22,19,3.5", 19),
        ("word,Valence.N,AoA.M,AoA.N", "30,3.5,34", 34),
        ("word,aoa,number of raters", "3.5,12", 12),
        ("word,NUMBER,aoa", "7,3.5", None),
        ("word,aoa,N", "3.5,0", None),
    ],
)
def test_the_number_of_raters_is_found(write, header, row, raters):
    path = write("means.csv", f"{header}\ndog,{row}\ncat,{row}\n")
    assert read_ratings(path).summary["n"][0] == raters


@pytest.mark.parametrize(
    ("column", "values", "options", "unit"),
    [
        ("aoa", [2.5, 14], {}, "years"),
        ("aoa", [1.2, 6.8], {}, "as rated"),
        ("aoa", [16, 30], {}, "as rated"),
        ("AoA (Yrs)", [3, 6], {}, "years"),
        ("age_months", [16, 30], {}, "months"),
        ("aoa", [1.2, 6.8], {"scale": (1, 7)}, "1-7 scale"),
        ("rt", [2.5, 14], {"measure": "speed"}, "as rated"),
        ("rt", [500, 800], {"unit": "ms"}, "ms"),
    ],
)
def test_a_unit_is_never_a_wild_guess(column, values, options, unit):
    frame = pl.DataFrame({"word": ["dog", "tort"], column: values}, strict=False)
    assert read_ratings(frame, **options).unit == unit
