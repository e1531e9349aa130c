import numpy as np
import pytest

from lexage import LexageError, Word2Vec
from lexage.corpus.curriculum import Curriculum, plan_stages
from lexage.spaces.space import unit_rows


@pytest.fixture
def stage(world, encoded):
    return plan_stages(encoded(world.corpus, passage_tokens=20), Curriculum(order="random"), 0)[-1]


def sentences(stage):
    corpus = stage.corpus
    for passage in stage.passages:
        for s in range(corpus.passages[passage], corpus.passages[passage + 1]):
            ids = stage.view.term_of_type[
                corpus.tokens[corpus.sentences[s] : corpus.sentences[s + 1]]
            ]
            yield stage.view.terms[ids[ids >= 0]].to_list()


@pytest.mark.parametrize("skip_gram", [False, True])
def test_planted_topics_are_found_and_the_geometry_is_gensims(world, stage, skip_gram):
    gensim = pytest.importorskip("gensim", reason="needs .ci/gensim")
    words = world.words["word"]
    space = Word2Vec(dimensions=16, skip_gram=skip_gram).fit(stage, 0)
    ours = space.vectors[space.rows(words)]
    text, settings = list(sentences(stage)), {"vector_size": 16, "sg": skip_gram, "workers": 1}
    peers = [gensim.models.Word2Vec(text, seed=seed, **settings).wv for seed in (1, 2)]
    theirs, theirs_again = (peer[words.to_list()] for peer in peers)
    assert set(space.words) == set(peers[0].index_to_key)

    cosines = [unit_rows(v) @ unit_rows(v).T for v in (ours, theirs, theirs_again)]
    topics = world.words["topic"].to_numpy()
    assert (topics[(cosines[0] - np.eye(len(words))).argmax(axis=1)] == topics).all()
    # Ours is as like gensim's as gensim's is like itself under another seed.
    likeness = np.corrcoef([matrix.ravel() for matrix in cosines])
    assert likeness[0, 1:].mean() > min(likeness[1, 2] - 0.05, 0.95)
    assert np.linalg.norm(ours) == pytest.approx(np.linalg.norm(theirs), rel=0.03)


def test_the_seed_decides_the_vectors(stage):
    model, reported = Word2Vec(dimensions=16, epochs=1), []
    first = model.fit(stage, 1, reported.append)
    assert np.array_equal(first.vectors, model.fit(stage, 1).vectors)
    assert not np.array_equal(first.vectors, model.fit(stage, 2).vectors)
    assert sum(reported) == pytest.approx(1)


def test_a_stage_with_no_common_word_gives_an_empty_space(stage):
    assert Word2Vec(dimensions=16, min_count=10**6).fit(stage, 0).vectors.shape == (0, 16)


@pytest.mark.parametrize("bad", [{"window": 0}, {"subsample": float("nan")}, {"negatives": 999}])
def test_impossible_settings(bad):
    with pytest.raises(LexageError, match=next(iter(bad))):
        Word2Vec(**bad)
