import json

import numpy as np
import polars as pl
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy import special, stats

from lexage import LexageError, cdi
from lexage.cdi.curves import fit_curves
from lexage.cdi.forms import bundled_forms

MEASURES = {"WG": ["production", "comprehension"], "WS": ["production"]}


def truth(age, lead=0):
    """Beta-binomial scores out of 200, with many children at 0 at the youngest ages."""
    mean = special.expit((age + lead - 22) / 3)
    return stats.betabinom(200, 5 * mean, 5 * (1 - mean))


def sample(children=3000, seed=0):
    random = np.random.default_rng(seed)
    age, is_girl = random.integers(12, 31, children), random.random(children) < 0.5
    score = truth(age, 2 * is_girl).rvs(random_state=random)
    return pl.DataFrame({"age": age, "sex": np.where(is_girl, "girl", "boy"), "score": score})


def assert_orderly(curves):
    ages, percentiles = np.linspace(curves.youngest, curves.oldest, 30), np.arange(1.0, 100)
    lines = np.array([curves.scores_at(age, percentiles) for age in ages])
    assert np.diff(lines, axis=0).min() > -1e-6
    assert np.diff(lines, axis=1).min() >= 0
    assert 0 <= lines.min() <= lines.max() <= curves.words


def test_curves_recover_planted_percentiles_for_each_sex():
    growth = cdi.growth(sample(8000), by_sex=True, max_score=200)
    for sex, lead in {"F": 2, "M": 0}.items():
        for age in (12, 18, 24, 30):
            real = truth(age, lead)
            for score in real.ppf([0.1, 0.5, 0.9]):
                middle = 50 * (real.cdf(score - 1) + real.cdf(score))
                assert growth.place(age, score, sex)["percentile"][0] == pytest.approx(
                    middle, abs=5
                )


@settings(max_examples=25)
@given(st.lists(st.tuples(st.integers(8, 30), st.sampled_from([0, 0, 1, 7, 49, 50])), min_size=5))
def test_curves_rise_and_never_cross_whatever_the_sample(children):
    assert_orderly(fit_curves(*np.array(children, float).T, 50))


@pytest.mark.parametrize("form", bundled_forms(), ids=str)
def test_bundled_curves_are_orderly(form):
    for measure in MEASURES[form.name]:
        growth = cdi.growth(lang=form.lang, form=form.name, measure=measure, by_sex=True)
        for curves in growth.norms.curves.values():
            assert_orderly(curves)
            assert curves.words == form.words


def test_cross_validation_holds_with_a_floor_and_says_when_ids_are_missing(caplog):
    table = cdi.check_percentiles(sample(), max_score=200, folds=5)
    assert (table["below"] - table["percentile"]).abs().max() < 2
    assert "no child ids" in caplog.text


def test_one_childs_percentile(cli, tmp_path):
    done = cli(
        "cdi",
        "percentile",
        "--age",
        24,
        "--score",
        281,
        "--format",
        "json",
        "--plot",
        tmp_path / "c.svg",
    )
    assert json.loads(done.out)[0]["percentile"] == pytest.approx(50, abs=3)
    assert "not the clinical norms" in done.err
    assert "50th" in (tmp_path / "c.svg").read_text()
    assert (
        cdi.percentile(24, 281, "F")
        < cdi.percentile(24.9, 281)
        == cdi.percentile(24, 281)
        < cdi.percentile(24, 281, "boy")
    )


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("--age 31 --score 100", "16 to 30 months"),
        ("--age 12 --score 100 --form WS", "16 to 30 months"),
        ("--age 24 --score 681", "impossible score: 681 of 680"),
        ("--age 24 --score -1", "impossible score"),
        ("--age 17 --score 50", "--form WG or --form WS"),
        ("--age 24 --score 50 --lang de", "no norms are bundled for de"),
        ("--age 24 --score 50 --form WS --measure comprehension", "only what children say"),
        ("--score 50", "--age"),
    ],
)
def test_what_the_norms_cannot_answer_is_refused(cli, arguments, message):
    done = cli("cdi", "percentile", *arguments.split())
    assert (done.code, done.out) == (1, "")
    assert message in done.err


def test_a_bad_row_is_refused_alone(cli, write):
    text = """Child ID,Date of birth,Test date,Words produced
        007,2022-03-15,2024-03-20,281
        b,2022-03-15,2021-03-20,50
        c,2022-03-15,soon,50
        d,2022-03-15,2024-03-20,700
        e,2022-03-15,2024-03-20,lots
        f,2020-03-15,2024-03-20,600
        g,2022-03-15,2024-03-20,
        h,2022-03-15,2024-03-20,12,5
        =1+1,2022-03-15,2023-11-20,0"""
    done = cli("cdi", "score", write("lab.csv", text), "--format", "json")
    rows = pl.DataFrame(json.loads(done.out))
    assert [status.split(":")[0] for status in rows["status"]] == [
        *("ok", "tested before birth", "unreadable date", "impossible score", "unreadable score"),
        *("age out of range", "no score", "more cells than the header has names", "ok"),
    ]
    assert rows["percentile"].is_null().to_list() == (rows["status"] != "ok").to_list()
    assert rows["child", "age", "total", "percentile"].row(0) == (
        "007",
        24,
        281,
        cdi.percentile(24, 281),
    )
    assert "no percentile for 7 of 9" in done.err


def english_sheet(*ticks):
    cells = {f"item_{number}": [own(number) for own in ticks] for number in range(1, 681)}
    return pl.DataFrame({"id": range(len(ticks)), "age": 24} | cells, strict=False)


def test_a_whole_form_gets_totals_categories_and_percentiles():
    table = cdi.score(
        english_sheet(
            lambda n: str(int(n <= 281)),
            lambda n: "NA" if n <= 55 else "0",
            lambda n: "maybe" if n == 9 else "0",
        )
    )
    assert table["total", "unanswered", "sounds", "animals", "connecting_words"].rows() == [
        (281, 0, 12, 43, 0),
        (0, 55, None, None, 0),
        (None,) * 5,
    ]
    assert table[0, 10:].sum_horizontal()[0] == 281
    assert table["percentile"].to_list() == [cdi.percentile(24, 281), None, None]
    assert table["status"][1:].to_list() == [
        "incomplete: 55 of 680 words have no answer",
        "unknown code 'maybe' in column 'item_9'",
    ]


def test_a_form_of_the_same_length_in_another_language_is_not_taken_for_english():
    sheet = english_sheet(lambda n: int(n <= 281), lambda n: 0)
    letters = str.maketrans("0123456789", "abcxefghij")
    foreign = sheet.rename(lambda name: name.translate(letters))
    assert cdi.score(foreign)["total", "percentile"].row(0) == (281, None)
    spanish = foreign.rename({"item_b": "Tutú", "item_gia": "y"})
    assert cdi.score(spanish)["norms"][0] == "Spanish (Mexican) WS"


def test_own_norms_and_codes_for_sex():
    children = {"age": [20, 20, 20], "sex": [1, 2, None], "score": [60] * 3}
    with pytest.raises(LexageError, match="unknown code '1' for sex"):
        cdi.score(children, by_sex=True)
    options = {"by_sex": True, "max_score": 200, "codes": {1: "female", 2: "male"}}
    girl, boy, either = cdi.score(children, norms=sample(), **options)["percentile"]
    assert girl < either < boy


def test_a_samples_chart(cli, write, tmp_path):
    file = write("sample.csv", sample(400).write_csv())
    done = cli(
        "cdi", "percentile", file, "--by-sex", "--format", "json", "--plot", tmp_path / "c.png"
    )
    assert len(json.loads(done.out)) == 2 * 19
    assert (tmp_path / "c.png").stat().st_size > 5000


@pytest.mark.parametrize("language", ["english_american", "italian", "spanish_mexican"])
@pytest.mark.parametrize(
    ("form", "measure"), [("ws", "production"), ("wg", "production"), ("wg", "comprehension")]
)
def test_real_percentiles_hold_within_three_points_and_are_the_bundled_ones(
    real_data, language, form, measure
):
    file = real_data / "wordbank" / "responses" / f"{language}_{form}.parquet"
    norming = cdi.read(file, measure=measure, where="is_norming=true")
    table = cdi.check_percentiles(norming)
    assert (table["below"] - table["percentile"]).abs().max() <= 3
    own, bundled = cdi.score(norming, norms=norming), cdi.score(norming, measure=measure)
    assert (own["percentile"] - bundled["percentile"]).abs().max() < 0.5
    assert bundled["percentile"].null_count() == 0
