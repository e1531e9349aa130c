import json
from itertools import combinations, permutations

import numpy as np
import polars as pl
import pytest
import statsmodels.api as sm
from oracles import plain_climb
from planted import planted_authors, planted_words
from scipy import stats
from sklearn.metrics.pairwise import cosine_similarity

import lexage
from lexage import Experience, LexageError
from lexage.experience.climb import Search, go_on, started

COUNTS, WORDS, AUTHORS = planted_authors()
IS_UK = (AUTHORS["country"] == "UK").to_numpy()
EXPERIENCE = Experience.from_matrix(COUNTS, WORDS, AUTHORS)


def ratings_of(counts, noise=0.1, sign=1, seed=0):
    values = sign * np.log1p(counts.sum(axis=0))
    return pl.DataFrame(
        {"word": WORDS, "rating": np.random.default_rng(seed).normal(values, noise)}
    )


def test_cosines_and_effect_sizes():
    result = lexage.vocabulary_similarity(EXPERIENCE, vocabulary=400)
    commonest = [WORDS.index(word) for word in EXPERIENCE.words[:400]]
    assert COUNTS.sum(axis=0)[commonest].min() == np.sort(COUNTS.sum(axis=0))[-400]
    cosines = cosine_similarity(np.log1p(COUNTS[:, commonest]))[np.triu_indices(60, 1)]
    assert result.pairs["cosine"].to_numpy() == pytest.approx(cosines, abs=1e-6)
    pairs = list(combinations(AUTHORS.to_dicts(), 2))
    same = {c: np.array([a[c] == b[c] for a, b in pairs]) for c in ("country", "genre")}
    same["generation"] = np.array([abs(a["birth_year"] - b["birth_year"]) <= 30 for a, b in pairs])
    assert result.summary.height == 7
    for row in result.summary.to_dicts():
        kept = {"all": True, "same": same["genre"], "different": ~same["genre"]}[row["genre"]]
        a, b = cosines[kept & same[row["factor"]]], cosines[kept & ~same[row["factor"]]]
        d = stats.ttest_ind(a, b).statistic * np.sqrt(1 / len(a) + 1 / len(b))
        assert (row["same_pairs"], row["different_pairs"]) == (len(a), len(b))
        assert row["d"] == pytest.approx(d, abs=1e-3)
        assert (row["p"] < 0.005) == (row["factor"] == "country")


@pytest.mark.parametrize("genre", ["all", "same", "different"])
def test_the_permutation_test_against_every_permutation(genre):
    counts, words, authors = planted_authors(7, 300, time=0.15, place=0, seed=2)
    genres, years = np.array([0, 1, 0, 1, 1, 0, 1]), authors["birth_year"].to_numpy()
    result = lexage.vocabulary_similarity(
        Experience.from_matrix(counts, words, authors.with_columns(genre=genres))
    )
    i, j = np.triu_indices(7, 1)
    cosines = cosine_similarity(np.log1p(counts))[i, j]
    kept = {"all": True, "same": genres[i] == genres[j], "different": genres[i] != genres[j]}[genre]
    orders = [
        o
        for o in map(list, permutations(range(7)))
        if genre == "all" or (genres[o] == genres).all()
    ]
    is_same = [np.abs(years[o][i] - years[o][j]) <= 30 for o in orders]
    gaps = np.array([cosines[kept & s].mean() - cosines[kept & ~s].mean() for s in is_same])
    exact = 2 * min((gaps >= gaps[0] - 1e-9).mean(), (gaps <= gaps[0] + 1e-9).mean())
    p = result.summary.filter(factor="generation", genre=genre)["p"].item()
    assert p == pytest.approx(min(exact, 1), abs=0.05)


def test_one_authors_books_are_not_taken_as_independent():
    books = pl.concat([AUTHORS[:10]] * 2).rename({"section": "author"})
    result = lexage.vocabulary_similarity(Experience.from_matrix(COUNTS[:20], WORDS, books))
    pooled = Experience.from_matrix(COUNTS[:10] + COUNTS[10:20], WORDS, AUTHORS[:10])
    assert result.summary.equals(lexage.vocabulary_similarity(pooled).summary)


def test_one_size_removes_a_likeness_that_size_alone_made():
    small, large = (
        planted_authors(30, size=size, place=0, seed=size)[0] for size in (3000, 90_000)
    )
    authors = AUTHORS.with_columns(country=np.repeat(["US", "UK"], 30))
    experience = Experience.from_matrix(np.vstack([small, large]), WORDS, authors)
    raw, even = (
        lexage.vocabulary_similarity(experience, by="country", size=n).summary for n in (None, 3000)
    )
    assert raw["p"].item() < 0.005
    assert even["p"].item() > 0.05


def test_correlations_and_gains():
    norms = {"uk": ratings_of(COUNTS[IS_UK]), "us": ratings_of(COUNTS[~IS_UK], sign=-1)[:1000]}
    table = lexage.compare_subcorpora(EXPERIENCE, norms)
    assert set(table["contrast"]) == {"whole corpus", "country", "period", "country, matched"}
    assert table["norms", "n"].rows() == [("uk", 1000)] * 7 + [("us", 1000)] * 7
    logs = {
        "UK": np.log1p(COUNTS[IS_UK].sum(0)[:1000]),
        "US": np.log1p(COUNTS[~IS_UK].sum(0)[:1000]),
    }
    for row in table.filter(contrast="country").to_dicts():
        y, (other,) = (
            norms[row["norms"]]["rating"][:1000].to_numpy(),
            set(logs) - {row["subcorpus"]},
        )
        both, alone = (
            sm.OLS(y, sm.add_constant(x)).fit().rsquared
            for x in (np.transpose([*logs.values()]), logs[other])
        )
        assert row["r"] == pytest.approx(stats.pearsonr(logs[row["subcorpus"]], y)[0])
        assert row["percent_gain"] == pytest.approx(100 * (both / alone - 1), abs=1e-4)
        assert (row["gain_low"] > 1) == (row["subcorpus"].lower() == row["norms"])
    own = lexage.compare_subcorpora(EXPERIENCE, norms, own_words=True, by="genre")
    assert own["norms", "n"].unique(maintain_order=True).rows() == [("uk", 1500), ("us", 1000)]


def test_matching_removes_a_place_that_is_only_time():
    counts, _, authors = planted_authors(200, place=0, time=0.6)
    years = authors["birth_year"].to_numpy()
    is_us = np.random.default_rng(0).normal(years, 20) > 1860
    experience = Experience.from_matrix(
        counts * (1 + ~is_us)[:, None],
        WORDS,
        authors.with_columns(country=np.where(is_us, "US", "UK")),
    )
    rivals = {"UK": "country=UK", "US": "country=US"}
    table = lexage.compare_subcorpora(
        experience,
        ratings_of(counts[years > 1880], 0.3),
        subcorpora=rivals,
        match="birth_year",
        within=2,
    )
    _, uk, us, matched_uk, matched_us = table.to_dicts()
    assert us["r"] - uk["r"] > 10 * abs(matched_us["r"] - matched_uk["r"])
    assert (
        matched_uk["corpus_words"] == matched_us["corpus_words"] == 60_000 * matched_us["sections"]
    )
    assert abs(matched_uk["birth_year"] - matched_us["birth_year"]) < 1


def test_beagle_spaces_of_each_subcorpus_against_categories(tmp_path):
    """Each country talks of the label with its own favourite exemplars."""
    rng, (label, *words) = np.random.default_rng(0), planted_words()["word"][:41].to_list()
    exemplars, topics, rows = words[:20], [words[20:30], words[30:]], []
    for country, shares in {"UK": np.linspace(0, 1, 20), "US": np.linspace(1, 0, 20)}.items():
        for word, share in [*zip(exemplars, shares, strict=True), (label, 1)]:
            lines = (f"{word} {rng.choice(topics[int(rng.random() < share)])}." for _ in range(200))
            rows.append((country, " ".join(lines)))
    pl.DataFrame(rows, ["country", "text"], orient="row").write_csv(books := tmp_path / "books.csv")
    task = pl.DataFrame({"category": label, "exemplar": exemplars, "frequency": range(1, 21)})
    task.write_csv(tmp_path / "task.csv")
    table = lexage.compare_subcorpora(
        lexage.count_experience(books), categories=tmp_path / "task.csv"
    )
    r = dict(table["subcorpus", "r"].rows())
    assert r["UK"] > 0.9 and r["US"] < -0.9


@pytest.mark.parametrize(("size", "words"), [(40, 300), (60_000, 1500), (10**7, 5000)])
def test_the_choices_are_those_of_a_plain_search(size, words):
    counts = planted_authors(80, words, size)[0].astype(float)
    counts[41], counts[42] = counts[40], counts[40] + np.eye(words)[0]  # a tie, and nearly one
    values = np.random.default_rng(1).normal(np.log1p(counts[30:50].sum(axis=0)), 0.3)
    pool, firsts = np.arange(80), [None, 17, 41]
    climbs = started(Search.of(counts, values), pool, firsts)
    go_on(climbs, pool, 80, 1e-7)
    for climb, first in zip(climbs, firsts, strict=True):
        chosen, fits = plain_climb(counts, values, first, 1e-7)
        assert len(chosen) > 10
        assert climb.chosen == chosen
        assert climb.fits == pytest.approx(fits, abs=1e-12)


@pytest.mark.parametrize(("sign", "direction"), [(1, "rises"), (-1, "falls")])
def test_it_finds_the_planted_sections(sign, direction):
    planted = [3, 11, 25, 37, 40]
    result = lexage.optimize(EXPERIENCE, ratings_of(COUNTS[planted], 0.05, sign), starts=10)
    assert set(result.sections.drop_nulls("step")["section"]) == {f"author {i}" for i in planted}
    assert result.sections["chosen"][:5].to_list() == [1] * 5
    row = result.summary.row(0, named=True)
    assert row["direction"] == direction
    assert row["r_held_out"] > 0.99 > 0.97 > row["r_best_subcorpus"] > row["r_whole_corpus"]
    assert row["gain_low"] > 0 and row["best_subcorpus"] == "UK"
    listed = result.frequencies.join(ratings_of(COUNTS[planted], 0.05, sign), "word")
    assert listed["count"].sum() == 5_000_000
    r = stats.pearsonr(np.log1p(listed["count"]), listed["rating"])[0]
    assert sign * r == pytest.approx(row["r_in_sample_best"])
    chosen = result.steps.filter(pl.col("start") > 0).join(AUTHORS, "section")
    assert row["birth_year"] == pytest.approx(chosen["birth_year"].mean())
    assert row["share_UK"] == pytest.approx((chosen["country"] == "UK").mean())


def test_noise_fits_in_sample_but_not_held_out():
    counts = np.random.default_rng(0).poisson(200, (300, 200))
    ratings = ratings_of(COUNTS * 0, 1)[:200]
    row = lexage.optimize(
        Experience.from_matrix(counts, WORDS[:200]), ratings, min_words=1, starts=5
    ).summary.row(0, named=True)
    assert row["r_in_sample"] > 0.5
    assert abs(row["r_held_out"]) < 0.2
    assert row["best_subcorpus"] is row["r_best_subcorpus"] is None


def test_the_congruent_phase_adds_more_at_any_number_of_workers():
    options = {"congruent": "country=UK", "starts": 6}
    one, two = (
        lexage.optimize(EXPERIENCE, ratings_of(COUNTS[IS_UK]), **options, workers=n) for n in (1, 2)
    )
    assert one.summary.equals(two.summary) and one.frequencies.equals(two.frequencies)
    row = one.summary.row(0, named=True)
    assert row["congruent_gain_held_out"] > 0.01 > 0 > row["incongruent_gain_held_out"]
    assert row["share_UK"] > 0.85
    assert one.phases.height == 2 * 2 * 6


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({"min_words": 10**6}, "lower --min-words"),
        ({"congruent": "country=UK", "phase_steps": 31}, "30 congruent sections"),
        ({"congruent": "country=UK", "incongruent": "genre=tale"}, "both"),
        ({"only_words": WORDS[:9]}, "only 9 of its words"),
        ({"direction": "up"}, "rises, falls"),
    ],
)
def test_searches_that_cannot_run(options, cause):
    with pytest.raises(LexageError, match=cause):
        lexage.optimize(EXPERIENCE, ratings_of(COUNTS), **options)


def test_the_commands_from_counts_to_a_covariate(cli, world, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    counts, _, authors = planted_authors(12, 480)
    Experience.from_matrix(counts, world.words["word"], authors).long().write_csv("counts.csv")
    authors.write_csv("authors.csv")
    world.words.select("word", rt=900 - 40 * np.log1p(counts[:2].sum(axis=0))).write_csv("rt.csv")

    def rows(*arguments):
        result = cli(*arguments, "--format", "json")
        assert result.code == 0, result.err
        return json.loads(result.out)

    assert (
        cli(
            "experience",
            "count",
            "--table",
            "counts.csv",
            "--metadata",
            "authors.csv",
            "--out",
            "x",
        ).code
        == 0
    )
    assert (
        sum(r["count"] for r in rows("experience", "export", "x", "--where", "country=UK"))
        == 360_000
    )
    assert rows("experience", "similarity", "x", "--plot", "a.png")[0]["factor"] == "country"
    assert rows("experience", "compare", "x", "rt.csv:rt", "--plot", "b.png")[0]["r"] < -0.8
    alone = rows(
        "experience", "compare", "x", "rt.csv", "--subcorpus", "country=UK", "--plot", "b.png"
    )
    assert [row["percent_gain"] for row in alone] == [None, None]
    assert (
        rows("experience", "similarity", "x", "--where", "country=UK", "--plot", "a.png")[0]["p"]
        is None
    )
    more = ("--congruent", "country=UK", "--phase-steps", 3, "--plot", "c.png")
    (row,) = rows("experience", "optimize", "x", "rt.csv", "--frequencies", "list.csv", *more)
    assert row["r_held_out"] > row["r_whole_corpus"] > 0.8
    assert len(list(tmp_path.glob("*.png"))) == 3
    assert cli("experience", "optimize", "x", "rt.csv", "--frequencies", "rt.csv").code == 1
    given = ("rt.csv", "--measure", "rt", "--exposure", world.folder, "--covariate", "list.csv")
    assert rows("evaluate", *given, "--model", "russo")[0]["r2"] > 0.98
    assert cli("fit", *given, "--out", "rt.lexicon").code == 0


def test_real_books_fit_unseen_words_better_than_the_whole_corpus(real_data):
    books = lexage.count_experience(str(real_data / "corpora/en*/*-books.parquet"), by="author")
    for norms in ("elp2007.csv", "blp2012.csv:blp.rt.zscore", "clark-paivio2004.csv:cp.FAM"):
        result = lexage.optimize(books, real_data / "norms/en" / norms, starts=5)
        assert result.summary["gain_low"].item() > 0.02
