import numpy as np
import pytest
from oracles import log_entropy
from planted import planted_words
from scipy.sparse import csr_array, random_array, vstack

import lexage
from lexage import LexageError
from lexage.spaces.svd import scaled_columns


@pytest.fixture(scope="module")
def paragraphs():
    rng, words = np.random.default_rng(0), planted_words()["word"][:90].to_numpy()
    topics = [words[start : start + 30] for start in rng.integers(0, 60, 150)]
    return [["the", *rng.choice(topic, rng.integers(3, 40))] for topic in topics]


def trained(paragraphs, **options):
    text = "\n\n".join(" ".join(words) + "." for words in paragraphs)
    # Passages this short cut through paragraphs, which must not matter.
    return lexage.train_space([text], **{"dimensions": 12, "passage_tokens": 10} | options)


def same_up_to_rotation(a, b):
    return np.abs(a @ a.T - b @ b.T).max() < 1e-4 * np.abs(b @ b.T).max()


@pytest.mark.parametrize("size", [150, 40])
def test_it_is_the_svd_of_log_entropy_counts(paragraphs, size):
    space = trained(paragraphs[:size], preprocess="paper", min_count=1)
    matrix, weights = log_entropy(paragraphs[:size], space.words)
    u, s, _ = np.linalg.svd(matrix, full_matrices=False)
    assert space.weights == pytest.approx(weights, abs=1e-9)
    assert np.linalg.norm(space.vectors, axis=0) == pytest.approx(s[:12], rel=1e-5)
    assert same_up_to_rotation(space.vectors, u[:, :12] * s[:12])


def test_a_text_is_the_weighted_sum_of_its_words(paragraphs):
    space = trained(paragraphs)
    (a, b), (x, y), (g, h) = space.words[:2], space.vectors[:2], space.weights[:2]
    vector, unknown = lexage.text_vectors(space, [f"{a}, {b.upper()} and zzz {a}!", "the zzz"])
    assert vector == pytest.approx(np.log(3) * g * x + np.log(2) * h * y, abs=1e-5)
    assert np.isnan(unknown).all()


def test_a_sweep_needs_one_decomposition(paragraphs):
    cut = trained(paragraphs, dimensions=30).truncated(5)
    assert cut.vectors == pytest.approx(trained(paragraphs, dimensions=5).vectors, abs=1e-4)
    with pytest.raises(LexageError, match="no 6 dimensions"):
        cut.truncated(6)


def test_short_paragraphs_can_be_joined_but_not_across_documents():
    lines = [["cat", "dog"], ["dog", "hen"], ["hen", "pig"], ["pig", "cat", "cow"], ["cow", "hen"]]
    texts = ["\n\n".join(" ".join(line) for line in part) for part in (lines[:3], lines[3:])]
    space = lexage.train_space(texts, paragraph_tokens=4, dimensions=3)
    matrix, _ = log_entropy([lines[0] + lines[1], lines[2], lines[3] + lines[4]], space.words)
    assert same_up_to_rotation(space.vectors, matrix)


def test_the_papers_preprocessing():
    texts = ["Les Chats, un tire-bouchon - voilà !", "L’arbre des chats.", "Un chat dort."]
    space = lexage.train_space(texts, lang="fr", preprocess="paper", min_count=1)
    expected = "les chats un tire-bouchon voilà l' arbre des chat dort"
    assert sorted(space.words) == sorted(expected.split())
    assert space.dimensions == 3


def test_word_maturity_averages_paragraphs(paragraphs):
    space = trained(paragraphs, model="maturity")
    matrix, _ = log_entropy(paragraphs, space.words)
    _, s, vt = np.linalg.svd(matrix, full_matrices=False)
    means = np.array([(vt[:12].T * s[:12])[row > 0].mean(axis=0) for row in matrix])
    assert same_up_to_rotation(space.vectors, means)


@pytest.mark.parametrize("shape", [(3000, 1700), (1700, 3000)])
def test_lanczos_finds_the_singular_values(shape):
    rng = np.random.default_rng(0)
    matrix = csr_array(random_array(shape, density=0.01, rng=rng) * rng.pareto(4, shape[1]))
    _, s, vt = np.linalg.svd(matrix.toarray(), full_matrices=False)
    done = []
    found = scaled_columns(matrix.astype(np.float32), 40, 0, done.append)
    assert np.linalg.norm(found, axis=0) == pytest.approx(s[:40], rel=1e-4)
    assert same_up_to_rotation(found, vt[:40].T * s[:40])
    assert sum(done) == pytest.approx(1)


def test_lanczos_survives_a_corpus_of_repeats():
    matrix = csr_array(vstack([random_array((7, 2000), density=0.1, rng=0)] * 400))
    found = scaled_columns(matrix.astype(np.float32), 20, 0, lambda _: None)
    exact = np.linalg.svd(matrix[:7].toarray(), compute_uv=False) * 20
    assert np.linalg.norm(found, axis=0) == pytest.approx(exact, rel=1e-4)


@pytest.mark.parametrize("texts", [["one dog and a dog and cats, cats"], ["dog cat", "dog cat"]])
def test_too_few_paragraphs(texts, tmp_path):
    with pytest.raises(LexageError, match="many paragraphs"):
        lexage.train_space(texts, tmp_path / "out")
    assert not list(tmp_path.iterdir())
