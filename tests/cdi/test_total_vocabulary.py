import inspect
import json
from dataclasses import asdict

import numpy as np
import polars as pl
import pytest
import statsmodels.api as sm

from lexage import LexageError, cdi
from lexage.cdi.off_list import Prior
from lexage.cli import cdi as commands
from lexage.cli.options import with_groups

AGES = np.arange(16, 31)
TRUTH = cdi.McMurray(
    total=900, exponent=0.25, ability_mean=4.2, ability_sd=0.9, difficulty_sd=16, noise=10
)


@pytest.fixture(scope="module")
def drawn():
    return TRUTH.checklists(600, AGES, seed=1)


def logistic_shares(a, b, words=680):
    return 1 - 1 / (1 + np.exp(-(np.arange(1, words + 1) - a) / b))


def test_rank_curves_are_fitted_as_by_statsmodels(drawn):
    result = cdi.ranks(drawn)
    rank, age, share = result.curves["rank", "age", "share"].to_numpy().T
    by_hand = drawn.filter(age=20).drop("child", "age", "total").mean().row(0)
    np.testing.assert_allclose(share[age == 20], sorted(by_hand, reverse=True))
    model = sm.GLM(
        share, sm.add_constant(np.c_[rank, age, rank * age]), sm.families.Binomial()
    ).fit()
    np.testing.assert_allclose(
        result.glm["estimate", "se"].to_numpy().T, [model.params, model.bse], rtol=1e-3
    )
    assert result.glm["deviance", "df"].row(0) == pytest.approx((model.deviance, model.df_resid))
    cubic = np.polyval(np.polyfit(rank[age == 20], share[age == 20], 3), rank[age == 20])
    np.testing.assert_allclose(result.curves.filter(age=20)["cubic"], cubic, atol=1e-9)


def test_the_notebooks_corrections(cli):
    done = cli("cdi", "size", "--a", 600, "--b", 180, "--format", "json")
    (row,) = json.loads(done.out)
    assert [row[name] for name in ("on_list", "extended", "alpha", "total")] == [
        516.85,
        606.31,
        1.8835,
        1142,
    ]
    assert "one anchor" in done.err


def test_size_recovers_planted_curves_for_an_age_and_for_a_score():
    shares = {
        "item": [f"w{i}" for i in range(680)],
        "20": logistic_shares(100, 120),
        "30": logistic_shares(600, 180),
    }
    shares = pl.DataFrame(shares)
    assert cdi.size(shares)["a", "b"].rows() == [(100, 120), (600, 180)]
    (row,) = cdi.size(shares, score=logistic_shares(600, 180).sum(), alpha=2).to_dicts()
    assert (row["a"], row["b"], row["total"]) == pytest.approx((600, 180, 2 * 606.31), abs=0.02)


def test_totals_rise_with_the_score_and_a_full_list_has_none():
    totals = cdi.size(score=np.arange(0, 681, 20))["total"]
    assert (totals[0], totals[-1]) == (0, None)
    assert totals.diff().min() > 0
    assert cdi.size({"age": [24], "score": [300]})["total"][0] == totals[15]
    for wrong, message in [
        ({"score": 681}, "impossible"),
        ({"age": 40}, "16 to 30"),
        ({"a": 5}, "together"),
    ]:
        with pytest.raises(LexageError, match=message):
            cdi.size(**wrong)


def test_diaries_set_alpha(write):
    file = write("diary.csv", "CDI score;Diary count\n300;450\n")
    for diary in ("300:450", (300, 450), [(300, 450)], file, {"score": [300], "diary": [450]}):
        assert cdi.size(score=300, diary=diary)["total"][0] == 450
    with pytest.raises(LexageError, match="cannot go with"):
        cdi.size(score=300, diary="450:300")


@pytest.mark.parametrize("noise", [0, 12])
def test_closed_forms_agree_with_the_notebooks_simulation(noise):
    random = np.random.default_rng(0)
    difficulty, ability = (
        np.sort(random.normal(*pair, 400_000))[50::100] for pair in [(100, 20), (4, 1)]
    )
    luck = random.logistic(0, noise * np.sqrt(3) / np.pi, (4000, 4000))
    shares = (difficulty < ability[:, None] * 22 + luck).mean(0)
    result = cdi.simulate(ages=[22], noise=noise)
    np.testing.assert_allclose(result.curves.filter(set="all words")["share"], shares, atol=0.03)
    on_list = shares @ np.arange(1, 4001) ** -0.25
    expected = (22, on_list, shares.sum(), shares.sum() / on_list)
    assert result.ages.row(0) == pytest.approx(expected, rel=0.04)
    assert result.curves.filter(set="on the list")["share"].sum() == pytest.approx(
        on_list, rel=0.04
    )


def test_drawn_ranks_are_those_of_coin_flips_with_that_many_heads():
    random = np.random.default_rng(0)
    flips = random.random((40_000, 60)) < np.arange(1, 61) ** -0.4
    listings = Prior(1, 1, 60, 0.4).draw(18, 3000, random)
    shares = np.bincount(listings.ranks.ravel())[1:] / 3000
    np.testing.assert_allclose(shares, flips[flips.sum(1) == 18].mean(0), atol=0.04)
    assert (listings.stands_for().sum(1) == 60 - 18).all()


def test_planted_parameters_and_totals_are_recovered_with_calibrated_intervals():
    names, covered, children = (
        ["exponent", "ability_mean", "ability_sd", "difficulty_sd", "noise"],
        [],
        [],
    )
    for seed in range(16):
        sheet = TRUTH.checklists(300, AGES, seed)
        fitted = cdi.fit(sheet.drop("total"), total=TRUTH.total, seed=seed)
        for name, estimate, low, high in fitted.parameters.filter(
            pl.col("parameter").is_in(names)
        ).rows():
            assert estimate == pytest.approx(getattr(TRUTH, name), rel=0.25)
            covered.append(low <= getattr(TRUTH, name) <= high)
        children.append(sheet["total"].is_between(*fitted.children["low", "high"]).mean())
    assert 0.8 <= np.mean(covered) <= 0.98
    assert 0.85 <= np.mean(children) <= 0.96


def test_the_notebooks_sharp_thresholds_are_recovered():
    fitted = cdi.fit(cdi.McMurray().checklists(1500, AGES).drop("total"), exponent=0.25)
    for name in ("total", "ability_mean", "ability_sd", "difficulty_sd"):
        assert getattr(fitted.model, name) == pytest.approx(getattr(cdi.McMurray, name), rel=0.1)
    assert fitted.model.noise < 1.5


def test_the_prior_decides_the_total_until_there_are_diaries(drawn, caplog):
    sheet = drawn.drop("total")
    open_ended = cdi.fit(sheet, prior_total=2000).ages.row(-1, named=True)
    assert (
        open_ended["total_if_double"]
        > 1.8 * open_ended["total"]
        > 3.2 * open_ended["total_if_half"]
    )
    assert "cannot show how many words" in caplog.text

    diaries = drawn.select(score=pl.sum_horizontal(pl.col("^word_.*$").cast(int)), diary="total")
    fitted = cdi.fit(sheet, prior_total=2000, diary=diaries.filter(pl.col("score") > 30).head(20))
    _, estimate, low, high = fitted.parameters.row(0)
    assert low < TRUTH.total < high < 1.2 * low and estimate == pytest.approx(TRUTH.total, rel=0.07)
    assert (fitted.ages["total_if_double"] / fitted.ages["total_if_half"]).max() < 1.05


def test_new_children_may_have_gaps_or_bare_scores(drawn):
    fitted = cdi.fit(drawn[:400].drop("total"), total=TRUTH.total)
    new = drawn[400:]
    whole = fitted.predict(new.drop("total"))
    halved = fitted.predict(new.select("age", *new.columns[3::2]))
    bare = fitted.predict(whole.select("age", score="on_list"))
    errors = [(table["total"] - new["total"]).abs().mean() for table in (whole, bare, halved)]
    assert max(errors[:2]) < errors[2] < 30
    assert (whole["low"] >= whole["on_list"]).all()
    with pytest.raises(LexageError, match="has words that"):
        fitted.predict({"age": [20], "dog": [1], "cat": [0]})


@pytest.mark.parametrize(
    ("command", "column"),
    [
        ("ranks FILE", "rmse_cubic"),
        ("size FILE --age 24", "extended"),
        ("simulate", "multiplier"),
        ("simulate FILE --total 900", "multiplier"),
        ("simulate --show curves --ages 20 21 --total 50", "share"),
        ("simulate --show inclusion", "probability"),
        ("simulate --show checklists --children 5", "word_1"),
        ("fit FILE", "total_if_half"),
        ("fit FILE --show parameters --exponent 0.25", "estimate"),
        ("fit FILE --children FILE --diary 100:400", "low"),
    ],
)
def test_each_command_gives_a_table_and_a_plot(cli, write, drawn, tmp_path, command, column):
    file = write("sheet.csv", drawn.drop("total").write_csv())
    arguments = [file if part == "FILE" else part for part in command.split()]
    done = cli("cdi", *arguments, "--format", "json", "--plot", tmp_path / "plot.png")
    assert json.loads(done.out)[0][column] > 0
    assert (tmp_path / "plot.png").stat().st_size > 5000


def test_the_commands_defaults_are_the_librarys():
    flags = inspect.signature(with_groups(commands.simulate)).parameters
    for name, default in (asdict(cdi.McMurray()) | asdict(cdi.Choices())).items():
        assert flags[name].default == default
    for name in ("aoa", "fit", "size", "score"):
        own = inspect.signature(getattr(cdi, name)).parameters
        for flag in inspect.signature(getattr(commands, name)).parameters.values():
            assert flag.name not in own or flag.default == own[flag.name].default


def test_the_notebooks_figures_on_its_own_table(real_data):
    file = real_data / "wordbank" / "ws.csv"
    glm = cdi.ranks(file).glm
    assert glm["estimate"].to_list() == [-4.695, -7.769e-03, 0.2640, 9.173e-05]
    assert glm["deviance", "df"].row(0) == pytest.approx((175.65, 10_196), abs=0.006)
    assert cdi.simulate(file, total=680, exponent=0).rmse == pytest.approx(0.049, abs=0.001)
    assert cdi.fit(file).rmse <= 0.032
