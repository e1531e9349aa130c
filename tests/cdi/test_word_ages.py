import json

import numpy as np
import polars as pl
import pytest
import statsmodels.api as sm
from checklists import AGES, expected_answers, long_frame, planted_checklists, wide_text

import lexage
from lexage import LexageError, cdi

ABOUT, MARKS = planted_checklists()
ROWS = long_frame(ABOUT, MARKS)


@pytest.mark.parametrize(("measure", "threshold"), [("production", 0.5), ("comprehension", 0.75)])
def test_ages_are_those_of_a_binomial_glm_on_the_answers_given(measure, threshold):
    table, months = cdi.aoa(ROWS, measure=measure, threshold=threshold), np.arange(16, 31)
    for row, answers in zip(table.to_dicts(), expected_answers(MARKS, measure).T, strict=True):
        design = sm.add_constant(ABOUT["age"].to_numpy()[answers >= 0])
        model = sm.GLM(answers[answers >= 0], design, sm.families.Binomial()).fit()
        is_reached = model.predict(sm.add_constant(months)) >= threshold
        assert row["bound"] == (
            "below" if is_reached.all() else None if is_reached.any() else "above"
        )
        assert row["month"] == (None if row["bound"] else months[is_reached][0])
        assert row["n"] == len(design)
        if row["age"] is not None or not row["bound"]:
            crossing = (np.log(threshold / (1 - threshold)) - model.params[0]) / model.params[1]
            assert row["age"] == pytest.approx(crossing, abs=0.006)
    assert {"below", None} <= set(table["bound"])


@pytest.mark.parametrize("layout", ["ids", "no ids", "shares"])
def test_intervals_cover_planted_ages(layout):
    covered = []
    for seed in range(40):
        rows = long_frame(*planted_checklists(seed=seed))
        if layout == "no ids":
            rows = rows.drop("id")
        if layout == "shares":
            rows = rows.group_by("item_id", "age", maintain_order=True).agg(pl.mean("produces"))
        table = cdi.aoa(rows, resamples=200)[1:7]
        covered += list(
            (table["low"].to_numpy() <= AGES[1:7]) & (AGES[1:7] <= table["high"].to_numpy())
        )
    assert 0.84 <= np.mean(covered) <= 0.96


def test_a_childs_repeated_visits_do_not_narrow_the_interval():
    def width(rows):
        table = cdi.aoa(rows)[1:7]
        return (table["high"] - table["low"]).mean()

    again = pl.concat(ROWS.with_columns(visit=number) for number in range(4))
    strangers = again.with_columns(id=pl.format("{}-{}", "id", "visit"))
    assert width(again) == pytest.approx(width(ROWS), rel=0.02)
    assert width(strangers) == pytest.approx(width(ROWS) / 2, rel=0.15)
    assert cdi.aoa(ROWS, workers=1).equals(cdi.aoa(ROWS, workers=2))


def test_words_with_no_curve_have_no_age():
    sheet = {
        "age": [16, 20, 24, 28],
        "all": [1] * 4,
        "none": [0] * 4,
        "once": [None, 1, None, None],
    }
    assert cdi.aoa(sheet)["age", "month", "bound", "limit"].rows() == [
        (None, None, "below", 16),
        (None, None, "above", 28),
        (None, None, None, None),
    ]
    with pytest.raises(LexageError, match="every child is 24 months"):
        cdi.aoa({"age": [24, 24], "dog": [0, 1], "cat": [1, 1]})
    with pytest.raises(LexageError, match="only totals"):
        cdi.aoa({"age": [20, 24], "score": [10, 100]})


def test_the_younger_form_dates_the_words_that_the_older_cannot():
    older = {"item": ["mommy", "dog", "would"], "16": [0.9, 0.25, 0.0], "30": [0.99, 0.75, 0.25]}
    younger = {"item": ["dog", "mommy", "up"], "8": [0.2, 0.25, 0.01], "18": [0.6, 0.75, 0.1]}
    table = cdi.aoa([younger, older])
    assert table["item", "month", "bound", "limit"].rows() == [
        ("mommy", 13, None, None),
        ("dog", 23, None, None),
        ("would", None, "above", 30),
        ("up", None, "above", 18),
    ]


def test_the_command_gives_the_public_columns_and_a_plot(cli, write, tmp_path):
    file = write("sheet.csv", wide_text(ABOUT, MARKS))
    done = cli("cdi", "aoa", file, "--format", "json", "--plot", tmp_path / "ages.png")
    assert json.loads(done.out) == cdi.aoa(file).to_dicts()
    assert {"item_id", "item", "age", "month", "bound"} <= set(json.loads(done.out)[0])
    assert (tmp_path / "ages.png").stat().st_size > 5000


def test_fit_keeps_the_months_and_never_takes_a_bound_as_exact():
    early = lexage.Lexicon.load().entries.filter(pl.col("value") < 5.5, basis="rated")[::8]
    truth = early["value"].to_numpy() * 7 - 8
    shares = {str(age): 1 / (1 + np.exp((truth - age) / 3)) for age in range(16, 31, 2)}
    ages = cdi.aoa(pl.DataFrame({"item": early["word"]} | shares))
    bounds = ages.drop_nulls("bound")
    assert set(bounds["bound"]) == {"below", "above"}
    assert lexage.evaluate(ages, folds=3)["n"][0] == ages.height - bounds.height

    lexicon = lexage.fit(ages.with_columns(age=pl.when(bound="above").then(500).otherwise("age")))
    found = bounds.join(lexicon.entries, "word", suffix="_found")
    assert (lexicon.unit, set(found["basis"]), found.height) == (
        "months",
        {"estimated"},
        bounds.height,
    )
    assert found.filter(bound="below")["high_found"].max() <= 16
    assert found.filter(bound="above")["value"].is_between(30, 40).all()
    assert (found["low_found"] < found["high_found"]).all()
    assert lexage.age("kinase", lexicon=lexicon) > 100 > 36 > lexage.age("spoon", lexicon=lexicon)


@pytest.mark.parametrize("language", ["english_american", "italian", "spanish_mexican"])
def test_months_are_wordbanks_own(real_data, language):
    folder = real_data / "wordbank"
    ours = cdi.aoa([folder / "responses" / f"{language}_{form}.parquet" for form in ("wg", "ws")])
    ours = ours.drop_nulls("month").group_by("item").agg(pl.min("month"))
    theirs = pl.read_csv(folder / "answers" / f"aoa_{language}.csv")
    assert dict(ours.rows()) == dict(theirs["word", "aoa"].rows())
