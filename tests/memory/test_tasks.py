import numpy as np
import polars as pl
import pytest
import statsmodels.api as sm
from planted import planted_words
from scipy import stats

import lexage
from lexage import LexageError, Space

WORDS = planted_words()["word"].to_list()


def noise(seed, dimensions=10):
    vectors = np.random.default_rng(seed).normal(size=(len(WORDS), dimensions))
    return Space(pl.Series(WORDS), vectors.astype(np.float32))


def blurred(space, amount, seed=99):
    return Space(space.words, space.vectors + np.float32(amount) * noise(seed).vectors)


def cosine(space, a, b):
    x, y = (sum(space.vectors[WORDS.index(w)].astype(float) for w in t.split()) for t in (a, b))
    return x @ y / np.linalg.norm(x) / np.linalg.norm(y)


def at_angles(**degrees):
    radians = np.radians(list(degrees.values()))
    vectors = np.column_stack([np.cos(radians), np.sin(radians)]).astype(np.float32)
    return Space(pl.Series(list(degrees)), vectors)


TRUTH = noise(0)


def pairs_by_closeness(cues, each, names):
    """People's counts follow the true space."""
    rng, rows = np.random.default_rng(1), []
    for cue in WORDS[:cues]:
        for word in rng.choice(WORDS[cues:], rng.integers(each, 2 * each), replace=False).tolist():
            rows.append(
                (cue, word, int(100 * np.exp(cosine(TRUTH, cue, word) + rng.normal(0, 0.2))))
            )
    return pl.DataFrame(rows, names, orient="row")


def test_vocabulary_percents_and_d():
    rng, types = np.random.default_rng(0), ["correct", "close", "far", "unrelated"]
    rows = [[word, *(" ".join(rng.choice(WORDS, 3)) for _ in types)] for word in WORDS[:80]]
    unknown = [["zzz", *rows[0][1:]], [*rows[0][:4], "the zzz"]]
    task = pl.DataFrame(rows + unknown, ["word", *types], orient="row")
    result = lexage.vocabulary_task(task, TRUTH)
    cosines = np.array([[cosine(TRUTH, row[0], text) for text in row[1:]] for row in rows])
    row = result.summary.row(0, named=True)
    assert (row["n"], row["skipped"]) == (80, 2)
    for i, kind in enumerate(types):
        assert row[f"percent_{kind}"] == pytest.approx(100 * np.mean(cosines.argmax(axis=1) == i))
    d = (cosines[:, :2].mean() - cosines[:, 2:].mean()) / cosines.std(ddof=1)
    assert row["d"] == pytest.approx(d, abs=1e-5)
    assert result.items["d"].mean() == pytest.approx(d, abs=1e-5)
    assert result.items["chosen"].to_list() == [*np.array(types)[cosines.argmax(1)], None, None]
    assert result.items["far"][:80].to_numpy() == pytest.approx(cosines[:, 2], abs=1e-5)
    low, high = stats.binom.interval(0.95, 80, row["percent_correct"] / 100)
    assert [row["low"], row["high"]] == pytest.approx([low / 0.8, high / 0.8], abs=1.3)


def test_plain_distractors_ties_and_the_nearest_grade():
    space = at_angles(dog=0, hound=10, wolf=-10, cat=60, car=90)
    task = [
        {"word": "dog", "correct": "hound", "distractor1": "wolf", "distractor2": "car"},
        {"word": "cat", "correct": "car", "distractor1": "dog", "distractor2": None},
    ]
    for scale in (1, 100):
        children = pl.DataFrame(
            {"grade": ["K", "2", "4"], "correct": np.array([0.5, 0.7, 0.9]) * scale}
        )
        result = lexage.vocabulary_task(task, space, children=children)
        assert result.summary["percent_correct", "percent_distractor", "grade"].row(0) == (
            75,
            25,
            "2",
        )
    assert result.items["chosen"].to_list() == ["correct=distractor", "correct"]
    assert result.summary["low", "high"].row(0) == (None, None)  # too few items to resample


def test_association_against_a_plain_loop():
    task = pairs_by_closeness(60, 6, ["cue", "response", "count"])
    task = task.with_columns(pl.col("count") * 1000 + pl.int_range(pl.len()))  # no ties
    space = blurred(TRUTH, 1)
    everything, best = lexage.association_task(task, space).summary.to_dicts()
    lists = [
        [cosine(space, *pair) for pair in rows.sort("count", descending=True)[:, :2].rows()]
        for rows in task.partition_by("cue")
    ]
    for rank, name in enumerate(["first", "second", "third"]):
        assert everything[name] == pytest.approx(np.mean([c[rank] for c in lists]), abs=1e-5)
    assert everything["weakest"] == pytest.approx(np.mean([c[-3:] for c in lists]), abs=1e-5)
    strength = task.select(pl.col("count") / pl.col("count").sum().over("cue"))["count"].to_numpy()
    cosines = np.array([cosine(space, *pair) for pair in task[:, :2].rows()])
    assert everything["r"] == pytest.approx(stats.pearsonr(cosines, strength)[0], abs=1e-5)
    assert everything["low"] < everything["r"] < everything["high"]
    places = np.array([WORDS.index(word) for word in task["response"]])
    common = places <= np.sort(places)[int(np.ceil(len(places) / 5)) - 1]
    assert (best["words"], best["n"]) == ("best known", common.sum())
    assert best["r"] == pytest.approx(
        stats.pearsonr(cosines[common], strength[common])[0], abs=1e-5
    )


def test_ranks_are_peoples_own_and_ties_share_them():
    space = at_angles(dog=0, cat=60, bone=90, tail=180)
    rows = [("zzz", 9), ("cat", 5), ("bone", 5), ("tail", 2), ("dogs", 1)]
    task = [{"cue": "dog", "response": w, "count": n, "participants": 50} for w, n in rows]
    result = lexage.association_task(task, space)
    row = result.summary.row(0, named=True)
    assert (row["n"], row["skipped"], row["first"]) == (3, 2, None)
    assert [row["second"], row["third"], row["weakest"]] == pytest.approx([0.25, 0.25, -1])
    assert result.items["strength"].to_list() == [0.18, 0.1, 0.1, 0.04, 0.02]


def test_recall_beside_the_word_count():
    rng, source = np.random.default_rng(0), " ".join(WORDS[:30])
    kept, added = rng.integers(1, 30, 50), rng.integers(0, 30, 50)
    texts = [
        " ".join([*WORDS[:k], *rng.choice(WORDS[30:], a)]) for k, a in zip(kept, added, strict=True)
    ]
    task = pl.DataFrame({"source": source, "recall": [*texts, "zzz"], "score": [*kept, 0]})
    space = noise(0, 200)
    ours, baseline = lexage.recall_task(task, space).summary.to_dicts()
    cosines = np.array([cosine(space, source, text) for text in texts])
    assert (ours["n"], ours["skipped"], baseline["space"]) == (50, 1, "word count")
    assert ours["r"] == pytest.approx(stats.pearsonr(cosines, kept)[0], abs=1e-5)
    assert baseline["r"] == pytest.approx(stats.pearsonr(kept + added, kept)[0])
    residuals = [sm.OLS(v, sm.add_constant(kept + added)).fit().resid for v in (cosines, kept)]
    assert ours["partial_r"] == pytest.approx(stats.pearsonr(*residuals)[0], abs=1e-5)
    assert baseline["partial_r"] is None
    assert baseline["difference"] == pytest.approx(baseline["r"] - ours["r"])
    peer = stats.bootstrap(
        (cosines, kept),
        lambda *xy, axis: stats.pearsonr(*xy, axis=axis)[0],
        paired=True,
        method="percentile",
        rng=0,
    )
    assert [ours["low"], ours["high"]] == pytest.approx(list(peer.confidence_interval), abs=0.01)


@pytest.mark.parametrize("categories", [1, 25])
def test_category_correlation_and_unique_variance(categories):
    task = pairs_by_closeness(categories, 20, ["category", "exemplar", "frequency"])
    spaces = {"near": blurred(TRUTH, 0.5), "far": blurred(TRUTH, 2, 5), "none": noise(7)}
    result = lexage.category_task(task, spaces)
    rhos, ranks = [], []
    for rows in task.partition_by("category"):
        values = [[cosine(s, *pair) for pair in rows[:, :2].rows()] for s in spaces.values()]
        rhos += [[stats.spearmanr(v, rows["frequency"])[0] for v in values]] * rows.height
        ranks.append(stats.zscore(stats.rankdata([rows["frequency"], *values], axis=1), axis=1))
    y, *x = np.hstack(ranks)
    full = sm.OLS(y, np.transpose(x)).fit().rsquared
    others = np.array([sm.OLS(y, np.delete(x, i, 0).T).fit().rsquared for i in range(3)])
    summary = result.summary
    assert summary["r"].to_numpy() == pytest.approx(np.mean(rhos, axis=0), abs=1e-6)
    assert result.items["category_r"].to_numpy() == pytest.approx(np.ravel(rhos, "F"), abs=1e-5)
    assert summary["unique_variance"].to_numpy() == pytest.approx(full - others, abs=1e-6)
    assert summary["percent_gain"].to_numpy() == pytest.approx(100 * (full / others - 1), abs=1e-4)
    assert summary["low"][0] > 0
    assert summary["p"][2] < 0.05
    assert result.pairs["space", "against"].rows() == [
        ("far", "near"),
        ("none", "near"),
        ("none", "far"),
    ]


def test_a_space_adds_nothing_to_its_twin():
    task = pairs_by_closeness(12, 6, ["category", "exemplar", "frequency"])
    summary = lexage.category_task(task, [TRUTH, TRUTH]).summary
    assert summary["space"].to_list() == ["imported (1)", "imported (2)"]
    assert summary["unique_variance"].to_list() == pytest.approx([0, 0], abs=1e-6)


def test_categories_of_different_sizes_do_not_correlate_by_themselves():
    rows = [
        (WORDS[i], word, rank + 1)
        for i, size in enumerate([4, 8, 200, 300] * 5)
        for rank, word in enumerate(WORDS[50 : 50 + size])
    ]
    task = pl.DataFrame(rows, ["category", "exemplar", "frequency"], orient="row")
    assert abs(lexage.category_task(task, TRUTH).summary["r"][0]) < 0.06


def test_the_paired_test_and_the_intervals_are_calibrated():
    task = pairs_by_closeness(30, 6, ["category", "exemplar", "frequency"])
    result = lexage.category_task(task, [noise(seed) for seed in range(1, 31)])
    assert 0.02 < (result.pairs["p"] < 0.1).mean() < 0.2
    assert ((result.summary["low"] < 0) & (result.summary["high"] > 0)).mean() > 0.8


def test_spaces_are_compared_on_the_items_that_all_know(caplog):
    task = pairs_by_closeness(30, 6, ["cue", "response", "count"])
    partial = Space(TRUTH.words[:300], TRUTH.vectors[:300])
    result = lexage.association_task(task, {"all": TRUTH, "some": partial})
    first, second = result.summary.filter(words="all").to_dicts()
    known = task["response"].is_in(WORDS[:300]).sum()
    assert (first["n"], first["skipped"]) == (known, task.height - known)
    assert (second["r"], second["difference"], second["p"]) == (first["r"], 0, 1)
    assert f"some knows {known}" in caplog.text
    assert result.items.filter(space="some")["cosine"].count() == known
    with pytest.raises(LexageError, match=r"none of the \d+ pairs"):
        lexage.association_task(task, at_angles(dog=0, cat=1))
