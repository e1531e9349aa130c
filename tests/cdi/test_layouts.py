"""Every layout gives the same answers."""

import csv
import gzip

import numpy as np
import polars as pl
import pytest
from checklists import (
    CATEGORIES,
    WORDS,
    expected_answers,
    long_frame,
    planted_checklists,
    wide_text,
)
from hypothesis import given
from hypothesis import strategies as st

from lexage import LexageError, cdi
from lexage.cdi.dates import completed_months
from lexage.cdi.distinct import distinct
from lexage.cdi.items import plain_words
from lexage.files.output import write_table

ABOUT, MARKS = planted_checklists(60)
PRODUCED = expected_answers(MARKS)


def assert_planted(read, measure="production"):
    assert read.items["item"].to_list() == WORDS
    assert read.items["item_id"].is_unique().all()
    assert read.visits["child", "age", "sex"].rows() == ABOUT.rows()
    np.testing.assert_array_equal(read.answers, expected_answers(MARKS, measure))


@pytest.mark.parametrize(
    "codes",
    [
        ("0", "0", "1", ""),
        ("0.0", "0.0", "1.0", "NaN"),
        ("FALSE", "FALSE", "TRUE", "NA"),
        (" No", "no", "YES ", "n/a"),
        ("", "", "x", "NA"),
        ("", "understands", "Produces", "NA"),
    ],
)
def test_a_plain_sheet_keeps_not_asked_apart_from_no_and_homonyms_apart(write, codes):
    assert_planted(cdi.read(write("sheet.csv", wide_text(ABOUT, MARKS, codes))))


def test_titles_totals_and_background_questions_are_not_words(write):
    about = ABOUT.with_columns(
        bilingual=1, notes=pl.lit(""), total=pl.Series(PRODUCED.clip(0).sum(1))
    )
    text = "Étude;;\n\n" + wide_text(about, MARKS, separator=";") + ";;;\n"
    assert_planted(cdi.read(write("sheet.csv", text, "cp1252")))


@pytest.mark.parametrize("measure", ["production", "comprehension"])
@pytest.mark.parametrize("suffix", [".csv", ".parquet", ".xlsx", "frame", "pandas"])
def test_producing_implies_understanding_in_long_tables(tmp_path, suffix, measure):
    source = long_frame(ABOUT, MARKS)
    if suffix == "pandas":
        import pandas as pd

        source = pd.DataFrame(source.to_dicts())
    elif suffix != "frame":
        write_table(source, out=tmp_path / f"long{suffix}")
        source = tmp_path / f"long{suffix}"
    read = cdi.read(source, measure=measure)
    assert_planted(read, measure)
    assert read.items["category"].to_list() == CATEGORIES


@pytest.mark.parametrize("children", [60, 256, 300])
@pytest.mark.parametrize("order", ["by child", "by word", "shuffled"])
def test_the_order_of_a_long_tables_rows_changes_no_answer(children, order):
    about, marks = planted_checklists(children)
    places = np.arange(marks.size).reshape(marks.shape)
    if order == "shuffled":  # but for those that first name each word and child
        rest = np.random.default_rng(0).permutation(places[1:, 1:].ravel())
        places = np.concatenate([places[0], places[1:, 0], rest])
    rows = long_frame(about, marks)[places.ravel("F" if order == "by word" else "C")]
    np.testing.assert_array_equal(cdi.read(rows).answers, expected_answers(marks))


def test_the_sites_values_and_other_kinds_of_item(write, caplog):
    value = (
        pl.when(pl.col("produces").is_null()).then(pl.lit("NA"))
        .when("produces").then(pl.lit("produces"))
        .when("understands").then(pl.lit("understands"))
        .otherwise(pl.lit(""))
    )  # fmt: skip
    rows = long_frame(ABOUT, MARKS).select(pl.exclude("produces", "understands"), value=value)
    words = rows.with_columns(item_kind=pl.lit("word"))
    grammar = words.head(2).with_columns(
        item_id=pl.lit("item_99"), item_kind=pl.lit("combine"), value=pl.lit("often")
    )
    file = write("site.csv", pl.concat([words, grammar, words.head(3)]).write_csv())
    assert_planted(cdi.read(file, measure="understands"), "comprehension")
    assert "3 repeated rows" in caplog.text


def test_two_answers_for_one_word_are_refused():
    rows = long_frame(ABOUT, MARKS).drop("item_id", "category")
    with pytest.raises(LexageError, match="tell homonyms apart"):
        cdi.read(rows)


def test_a_list_of_ticks_alone_needs_its_gaps_explained():
    rows = long_frame(ABOUT, MARKS).filter("produces")
    with pytest.raises(LexageError, match="--blank no"):
        cdi.read(rows)
    assert cdi.read(rows, blank="no").answers.sum() == rows.height


@pytest.mark.parametrize("measure", ["production", "comprehension"])
def test_a_labs_maps_are_found_beside_its_data_and_ignore_case(write, measure):
    names = [f"w{number}" for number in range(len(WORDS))]
    cells = {
        "u": np.where(MARKS < 0, None, (MARKS == 1) * 1),
        "p": np.where(MARKS < 0, None, (MARKS == 2) * 1),
    }
    data = ABOUT.select(Kind="id", Mesi="age", Sesso=1 + (pl.col("sex") == "M")).with_columns(
        pl.Series(name.upper() + suffix, cells[suffix][:, i].tolist())
        for suffix in "up"
        for i, name in enumerate(names)
    )
    fields = "field,column,group,type\nstudy_id,kind,child,study_id\ndata_age,MESI,admin,data_age\n"
    fields += "sex,sesso,child,sex\n" + "".join(
        f"item_{i + 1},{n},item,word\n" for i, n in enumerate(names)
    )
    write("Lab_fields.csv", fields)
    write(
        "Lab_values.csv",
        "type,value,data_value\nsex,F,1\nsex,M,2\n"
        "word,produces,1P\nword,,0p\nword,understands,1u\nword,,0u\n",
    )
    instrument = pl.DataFrame({"itemID": [f"item_{i + 1}" for i in range(8)], "definition": WORDS})
    file = write("Lab_data.csv", data.write_csv())
    assert_planted(cdi.read(file, measure=measure, instrument=instrument), measure)


def test_pairs_of_columns_are_one_word():
    sheet = {"age": [12, 14], "dog_u": [1, 0], "dog_p": [0, 1], "cat_u": [0, 1], "cat_p": [0, 0]}
    assert cdi.score(sheet)["total"].to_list() == [0, 1]
    assert cdi.score(sheet, measure="comprehension")["total"].to_list() == [1, 2]


def test_unknown_codes_are_refused_by_name_until_explained(write):
    file = write("sheet.csv", wide_text(ABOUT, MARKS, ("0", "1", "2", "9")))
    for verb in (cdi.aoa, cdi.score):
        with pytest.raises(LexageError, match=r"unknown code '[29]' in column"):
            verb(file)
    assert_planted(cdi.read(file, codes=["2=produces", "1=understands", "9=unasked"]))


def test_a_form_that_asks_only_about_saying_has_no_comprehension(write):
    file = write("sheet.csv", wide_text(ABOUT, MARKS, ("", "", "produces", "")))
    for source in (file, long_frame(ABOUT, MARKS).with_columns(understands=None)):
        with pytest.raises(LexageError, match="only what children say"):
            cdi.read(source, measure="comprehension")


def test_dropped_rows_are_counted_and_full_lists_are_flagged(write, caplog):
    header = "id,age," + ",".join(f"w{i}" for i in range(40))
    children = {"a,20": "1", "b,": "0", "c,999": "0", "d,22": "0"}
    rows = [who + f",{tick}" * 40 for who, tick in children.items()]
    rows.append(rows[-1])
    assert cdi.read(write("s.csv", "\n".join([header, *rows]))).visits["child"].to_list() == [
        "a",
        "d",
    ]
    for part in (
        "1 checklist (no age; first at line 3)",
        "impossible age",
        "repeats",
        "every word",
    ):
        assert part in caplog.text


def test_shares_read_alike_by_rows_and_by_columns(write):
    by_rows = "item,age,produces\ndog,16,0.25\ndog,17,0.5\ncat,16,NA\ncat,17,1\n"
    for text in (
        by_rows,
        "definition;16;17\ndog;0,25;0,5\ncat;;1\n",
        "item,X17,X16\ndog,50%,25%\ncat,100%,\n",
    ):
        read = cdi.read(write("shares.csv.gz", gzip.compress(text.encode())))
        np.testing.assert_array_equal(read.shares, [[0.25, np.nan], [0.5, 1]])
    with pytest.raises(LexageError, match="shares from 0 to 1"):
        cdi.read(write("counts.csv", "item,16,17\ndog,25,50\n"))


@pytest.mark.parametrize(
    ("born", "tested", "months"),
    [
        (["2022-03-15"] * 2, ["2024-03-14 10:30:00", "2024-03-15T09:00"], [23, 24]),
        (["15/03/2022", "1/2/22"], ["2/4/2024", "3.2.24"], [24, 24]),
        (["3/15/2022", "2/1/22"], ["4/2/2024", "1/3/24"], [24, 23]),
        (["15-Mar-22", "March 15, 2022", "44635"], ["20240315"] * 3, [24] * 3),
        (["2022-08-31", "2022-02-30"], ["2024-02-29"] * 2, [18, None]),
    ],
)
def test_ages_are_completed_months(born, tested, months):
    assert completed_months(born, tested, None, "here") == months


def test_dates_that_could_be_read_either_way_are_refused():
    sheet = {"dob": ["1/6/2022"], "test date": ["5/2/2024"], "score": [281]}
    with pytest.raises(LexageError, match="--date-order"):
        cdi.score(sheet)
    assert [cdi.score(sheet, date_order=order)["age"][0] for order in ("dmy", "mdy")] == [20, 27]


def test_ages_in_other_units():
    for column, age in {
        "age_years": 2,
        "Age (days)": 731,
        "age": "2;00",
        "months": "24 mo",
    }.items():
        assert cdi.score({column: [age], "score": [281]})["percentile"][0] == cdi.percentile(
            24, 281
        )
    with pytest.raises(LexageError, match="do not look like months"):
        cdi.score({"age": [1.5, 2], "score": [10, 281]})


def test_items_become_words_that_can_be_looked_up():
    items = [
        "chicken (food)",
        "chicken.food",
        "daddy*",
        "soda/pop",
        "¡am!",
        "ir(se)",
        "a_lot",
        "item_3",
    ]
    assert plain_words(pl.Series(items)).to_list() == [
        *("chicken", "chicken", "daddy", "soda", "am", "ir", "a lot", None)
    ]


@given(
    st.lists(st.sampled_from([None, -5, 0, 3, 10**12]), min_size=1),
    st.sampled_from([1, 300]),
    st.sampled_from([1, 300]),
    st.sampled_from([[], [3], [7, 0]]),
    st.sampled_from([pl.Int64, pl.String, pl.Categorical]),
)
def test_distinct_values_are_numbered_as_they_appear(values, run, rounds, last, kind):
    cells = [value for value in values[:8] for _ in range(run)] * rounds + last
    column = pl.Series(cells, dtype=pl.Int64).cast(pl.String).cast(kind)
    seen = list(dict.fromkeys(cells))
    groups, firsts = distinct(column.to_frame())
    assert groups.tolist() == [seen.index(cell) for cell in cells]
    assert firsts.tolist() == [cells.index(value) for value in seen]


@pytest.mark.parametrize(
    ("name", "responses", "measure"),
    [
        ("ItalianWS_CLEX", "italian_ws", "production"),
        ("ItalianWG_Caselli", "italian_wg", "production"),
        ("ItalianWG_Caselli", "italian_wg", "comprehension"),
    ],
)
def test_real_lab_files_equal_wordbanks_own_decoding(real_data, name, responses, measure):
    folder = real_data / "wordbank"
    lab = cdi.read(folder / "contributed" / f"{name}_data.csv", measure=measure)
    theirs = cdi.read(folder / "responses" / f"{responses}.parquet", measure=measure)
    order = [theirs.items["item_id"].to_list().index(item) for item in lab.items["item_id"]]
    np.testing.assert_array_equal(lab.answers, theirs.answers[:, order])
    assert lab.visits["age", "sex"].equals(theirs.visits["age", "sex"])


def test_real_waves_pool_by_child(real_data):
    folder = real_data / "wordbank" / "contributed"
    waves = cdi.read([folder / f"EnglishWS_Thal_{age}_data.csv" for age in (16, 28)])
    assert waves.answers.shape == (1306, 680)
    assert waves.children.max() + 1 == 653
    german = cdi.read(folder / "GermanWS_Szagun_data.csv")
    assert [(german.answers == mark).sum() for mark in (-1, 1)] == [790, 284_187]


def test_a_web_cdi_export_counts_only_its_words(real_data, write):
    header = (real_data / "wordbank" / "downloads" / "webcdi_items_ws_header.csv").read_text()
    names = next(csv.reader([header.strip()]))
    said = dict.fromkeys(
        ["country_word", "child", "chicken.food", "then", "feet", "ate"], "produces"
    )
    child = {
        "subject_id": "7",
        "age": "24",
        "sex": "F",
        "completed": "True",
        "country": "US",
        "sibling_boolean": "1",
    }
    rows = [child | said, child | {"subject_id": "8", "completed": "False"}]
    lines = [",".join(row.get(name, "") for name in names) for row in rows]
    file = write("export.csv", "\n".join([header.strip(), *lines]))
    instrument = real_data / "wordbank" / "instruments" / "English_American_WS.csv"
    for table in (cdi.score(file), cdi.score(file, instrument=instrument)):
        assert table["child", "total", "people", "food_drink", "unanswered", "status"].rows() == [
            ("7", 4, 1, 1, 0, "ok"),
            ("8", None, None, None, None, "not completed"),
        ]


@pytest.mark.parametrize(
    ("text", "options", "totals"),
    [
        ("id,age,dog,cat,ball / A,18,1,, / B,20,1,1, / Total,,2,1,0", {}, [1, 2]),
        ("id,age,visit,dog,cat / A,18,1,1,0 / B,20,1,0,0 / A,24,2,1,1", {}, [1, 0, 2]),
        ("ID,age,WS_total,bilingual,ok / A,24,281,0,1 / B,25,300,1,1", {}, [281, 300]),
        ('id,age,score / A,24,"1,200" / B,25,"300,0"', {}, [None, 300]),
        ("id,age,female,hearing_loss,dog,race,cat,animals,asd / A,18,1,1,1,1,0,1,1", {}, [2]),
        ("baby,dog,age / 1,1,18 / 0,1,20 / 1,0,22", {}, [2, 1, 1]),
        ("Age,16-30 months / id,age,score / A,24,281", {}, [281]),
        ("child,age,word / A,18,dog / B,20,DOG / B,20,cat", {}, [1, 2]),
        (
            "id,age,item,value / A,18,dog,1 / A,18,dog,0 / B,20,dog,1 / C,20,dog,huh",
            {},
            [None, 1, None],
        ),
        (
            "id,age,site,chicken,chicken / A,18,Boston,1,0 / B,20,Boston,1,1",
            {"instrument": {"definition": ["chicken (animal)", "chicken (food)"]}},
            [1, 2],
        ),
    ],
)
def test_sheets_as_labs_keep_them(write, text, options, totals):
    file = write("lab.csv", text.replace(" / ", "\n"))
    assert cdi.score(file, **options)["total"].to_list() == totals


@pytest.mark.parametrize(
    ("text", "options", "message"),
    [
        ("age,a,b,c,d,e,f,g / 18,x,0,,,,,", {}, "--blank no or --blank unasked"),
        ("age,dog,cat / 18,1,2 / 20,1,0", {"codes": "2=produces"}, "unknown code '1'"),
        ("age,score / 24,60", {"max_score": 100}, "your own --norms"),
        ("word,1,2,3 / dog,1,0,1", {}, "not ages in months"),
        ("id,age,item,value / A,18,fish,1 / A,18,fish,1 / A,18,dog,0", {}, "homonyms"),
        (
            "id,age,item_id,item,value / A,18,item_1,dog,1",
            {"instrument": {"item_id": ["item_1"], "definition": ["cane"]}},
            "other words",
        ),
    ],
)
def test_sheets_that_could_mean_two_things_are_refused(write, text, options, message):
    with pytest.raises(LexageError, match=message):
        cdi.score(write("lab.csv", text.replace(" / ", "\n")), **options)


def test_one_stray_no_does_not_make_every_blank_unasked(write):
    text = wide_text(ABOUT, MARKS, ("", "", "x", "NA")).replace(",,", ",0,", 1)
    assert_planted(cdi.read(write("sheet.csv", text)))


def test_years_beside_months_and_spanish_sheets():
    table = cdi.score(
        {"age_years": [2, 1], "age_months": [0, 8], "sexo": ["H", "M"], "score": [9, 9]}
    )
    assert table["age", "sex"].rows() == [(24, "M"), (20, "F")]
    assert completed_months(["15-ene-2022"], ["20 dic 2023"], None, "here") == [23]


def test_homonyms_in_a_pandas_frame():
    import pandas as pd

    frame = pd.DataFrame([[18, 1, 0, 1]], columns=["age", "chicken", "chicken", "dog"])
    assert cdi.read(frame).items["item"].to_list() == ["chicken", "chicken", "dog"]
