from dataclasses import replace

import numpy as np
import pytest
from scipy.sparse import csr_array
from scipy.stats import multivariate_normal
from sklearn.gaussian_process import GaussianProcessRegressor
from sklearn.gaussian_process.kernels import RBF, ConstantKernel

from lexage.estimate.process import posterior as module
from lexage.estimate.process import solver
from lexage.estimate.process.kernel import Inputs, Kernel, inverse_root
from lexage.estimate.process.learning import learn
from lexage.estimate.process.posterior import posterior
from lexage.spaces.space import unit_rows


def random_inputs(size, meaning=True):
    rng = np.random.default_rng(0)
    table = rng.normal(0, 3, (size, 3)).astype(np.float32)
    if not meaning:
        return Inputs(["zipf", "context_ease", "lemma_zipf"], table, {}, {})
    vectors = unit_rows(rng.normal(size=(size, 8)).astype(np.float32))
    terms = (rng.random((size, 40)) < 0.1) | (np.arange(40) == np.arange(size)[:, None] % 40)
    bags = {"spelling": csr_array(unit_rows(terms.astype(np.float32)))}
    return Inputs(["zipf", "context_ease", "lemma_zipf"], table, {"encoder": vectors}, bags)


def by_the_formula(kernel, inputs):
    *scales, weight, bag_weight, sharpness, level, share, _, _ = kernel.values
    x, v, bag = inputs.table * scales, inputs.vectors["encoder"], inputs.bags["spelling"].toarray()
    table = np.exp(-np.square(x[:, None] - x).sum(axis=2) / 2)
    meaning = weight * np.exp(sharpness * ((v @ v.T).astype(float) - 1))
    meaning += bag_weight * (bag @ bag.T).astype(float)
    return table * (level + meaning) + share * meaning


def run(inputs, ratings, targets, raters=np.nan, workers=1):
    raters = np.broadcast_to(raters, len(ratings)).astype(float)
    return posterior(inputs, ratings, raters, targets, 0, workers, lambda share: None)


def test_the_kernel_and_its_gradient_follow_the_formula():
    inputs, rng = random_inputs(150), np.random.default_rng(1)
    kernel, ratings, scarcity = (
        Kernel.initial(inputs),
        rng.normal(size=150),
        rng.uniform(0.5, 3, 150),
    )
    np.testing.assert_allclose(kernel.between(inputs, inputs), by_the_formula(kernel, inputs), 1e-4)

    def loss(logs):
        moved = replace(kernel, values=np.exp(logs))
        covariance = by_the_formula(moved, inputs) + np.diag(moved.noise(scarcity))
        return -multivariate_normal(cov=covariance).logpdf(ratings)

    logs, steps = np.log(kernel.values), 1e-5 * np.eye(len(kernel.values))
    expected = [(loss(logs + step) - loss(logs - step)) / 2e-5 for step in steps]
    np.testing.assert_allclose(kernel.gradient(inputs, ratings, scarcity), expected, 0.01, 0.02)


def test_inverse_root_inverts_the_cholesky_factor():
    x = np.random.default_rng(0).normal(size=(333, 400))
    expected = np.linalg.inv(np.linalg.cholesky(x @ x.T))
    np.testing.assert_allclose(inverse_root(x @ x.T), expected, atol=1e-9)


def test_estimates_match_scikit_learns_process(monkeypatch):
    monkeypatch.setattr(module, "learn", lambda inputs, *_: Kernel.initial(inputs))
    monkeypatch.setattr(solver, "TILE", 128)
    monkeypatch.setattr(module, "LANDMARKS", 50)
    inputs, rng = random_inputs(700, meaning=False), np.random.default_rng(1)
    rated, targets, raters = inputs[:500], inputs[500:], rng.integers(2, 40, 500)
    ratings = 8 + np.sin(rated.table[:, 0] / 2) * 3 + rng.normal(0, 1, 500)
    kernel = Kernel.initial(inputs)
    peer = GaussianProcessRegressor(
        ConstantKernel(kernel.variance) * RBF(1 / kernel.values[:3]),
        alpha=kernel.noise(np.median(raters) / raters),
        optimizer=None,
        normalize_y=True,
    )
    expected = peer.fit(rated.table, ratings).predict(targets.table)
    one, three = (run(rated, ratings, targets, raters, workers) for workers in (1, 3))
    np.testing.assert_allclose(one.values, expected, atol=0.02)
    assert np.array_equal(one.values, three.values)


def test_learning_finds_the_feature_that_matters_and_the_noise():
    inputs = random_inputs(1500)
    ratings = np.sin(inputs.table[:, 1] / 2) + np.random.default_rng(1).normal(0, 0.5, 1500)
    kernel = learn(inputs, ratings, np.ones(1500), np.random.default_rng(0))
    assert kernel.values[1] > 4 * max(kernel.values[0], kernel.values[2])
    assert kernel.noise(np.ones(1))[0] == pytest.approx(0.25, rel=0.25)


def test_words_with_more_raters_count_for_more():
    inputs, rng = random_inputs(900), np.random.default_rng(1)
    truth = inputs.table[:, 0] / 3 + inputs.vectors["encoder"][:, 0]
    raters = rng.choice([1, 40], 600)
    ratings = truth[:600] + rng.normal(0, 2 / np.sqrt(raters))
    errors = [
        np.square(run(inputs[:600], ratings, inputs[600:], given).values - truth[600:]).mean()
        for given in (raters, np.nan)
    ]
    assert errors[0] < errors[1] / 2


def test_intervals_widen_away_from_the_rated_words():
    inputs = random_inputs(400)
    ratings = np.sin(inputs.table[:, 0] / 2) + np.random.default_rng(1).normal(0, 0.3, 400)
    far = replace(inputs, table=inputs.table + 30)
    assert run(inputs, ratings, far).spread.min() > 1.5 * run(inputs, ratings, inputs).spread.mean()


def test_past_the_limit_words_are_shared_out_and_no_covariance_is_larger(monkeypatch):
    inputs, sizes = random_inputs(1300), []
    truth = np.sin(inputs.table[:, 0] / 2) + inputs.vectors["encoder"][:, 0]
    ratings = truth[:1000] + np.random.default_rng(1).normal(0, 0.3, 1000)
    whole = run(inputs[:1000], ratings, inputs[1000:])

    def watched(kernel, words, workers):
        sizes.append(len(words))
        return solver.Covariance(kernel, words, workers)

    monkeypatch.setattr(module, "MOST_WORDS", 400)
    monkeypatch.setattr(module, "Covariance", watched)
    shared = run(inputs[:1000], ratings, inputs[1000:])
    assert sizes == [334, 333, 333]
    assert np.corrcoef(whole.values, shared.values)[0, 1] > 0.99


def test_ratings_without_noise_are_solved():
    inputs = random_inputs(1200)
    truth = inputs.table[:, 0].astype(float)
    assert (
        np.abs(run(inputs[:1000], truth[:1000], inputs[1000:]).values - truth[1000:]).mean() < 0.1
    )


def test_a_rated_words_interval_is_narrower_and_covers_a_new_panel():
    inputs, rng = random_inputs(1500), np.random.default_rng(1)
    truth = np.sin(inputs.table[:, 0] / 2) * 2 + inputs.bags["spelling"] @ rng.normal(size=40)
    raters = rng.choice([5, 16, 40], 1500)
    first, second = truth + rng.normal(0, 2 / np.sqrt(raters)), truth + rng.normal(0, 0.5, 1500)
    assert (run(inputs, first, inputs).narrowing() == 1).all()
    found = run(inputs, first, inputs, raters)
    low, high = found.intervals.around(found.values, found.rated_spread * found.narrowing())
    assert (found.narrowing() < 1).all()
    assert 0.87 < ((low < second) & (second < high)).mean() < 0.93
