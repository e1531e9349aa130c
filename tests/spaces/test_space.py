import gzip

import numpy as np
import polars as pl
import pytest

import lexage
from lexage import LexageError, Space

SMALL = {"lsa": {"dimensions": 6}, "beagle": {"dimensions": 256}, "word2vec": {"dimensions": 16}}
GLOVE = "dog 1 0 0\nParis 0 1 0\nice_cream 0 0 1\nthe 5 5 5\nhot 1 2 0\nDog 9 9 1\nw1 0 3 4\n"


@pytest.fixture(scope="module", params=SMALL)
def saved(request, world, tmp_path_factory):
    folder, model = tmp_path_factory.mktemp("space") / request.param, request.param
    return lexage.train_space(world.corpus, folder, model=model, **SMALL[model]), folder


def test_every_model_finds_the_planted_topics(saved, world):
    topics = dict(world.words["word", "topic"].rows())
    near = lexage.neighbours(saved[1], topics, 3)
    assert near.height == 3 * len(topics)
    assert np.mean([topics[a] == topics[b] for a, b in near["word", "neighbour"].rows()]) > 0.9


def test_a_saved_space_opens_whole(saved):
    space, loaded = saved[0], Space.load(saved[1])
    assert loaded.words.to_list() == space.words.to_list()
    assert np.array_equal(loaded.vectors, space.vectors)
    assert np.array_equal(loaded.weights, space.weights)
    assert loaded.counts.tolist() == [120] * 480
    assert loaded.settings == space.settings


@pytest.mark.parametrize("name", ["vectors.txt", "vectors.vec.gz", "vectors.bin"])
def test_exports_load_in_gensim_and_gensims_load_here(saved, tmp_path, name):
    gensim = pytest.importorskip("gensim", reason="needs .ci/gensim")
    space, file, binary = saved[0], tmp_path / name, name.endswith(".bin")
    space.export(file)
    theirs = gensim.models.KeyedVectors.load_word2vec_format(file, binary=binary)
    assert theirs.index_to_key == space.words.to_list()
    assert np.array_equal(theirs.vectors, space.vectors)
    ours = lexage.neighbours(space, space.words[0], 5)
    assert ours["cosine"].to_list() == pytest.approx(
        [cosine for _, cosine in theirs.most_similar(space.words[0], topn=5)], abs=1e-5
    )
    theirs.save_word2vec_format(str(file), binary=binary)
    assert np.array_equal(Space.load(file).vectors, space.vectors)


@pytest.mark.parametrize(
    "content",
    [
        'café 1 2\nnull -3 4e-1\n" 0 1',
        '3 2\ncafé 1 2 \nnull -3 4e-1 \n" 0 1 \n',
        '\ufeff3 2\r\n\r\ncafé\t1\t2\r\nnull  -3  0.4\r\n" 0 1\r\n\r\n',
        'café 1 2\n. . . 5 5\nnull -3 .4\ncafé 7 7\n" 0 1\n',
        'café 1 2\nnull -3 4e-1\n" 0 1'.encode("utf-16"),
        gzip.compress('café 1 2\nnull -3 4e-1\n" 0 1'.encode()),
    ],
)
def test_files_of_vectors_as_programs_write_them(write, content):
    space = Space.load(write("vectors.txt", content))
    assert space.words.to_list() == ["café", "null", '"']
    assert space.vectors == pytest.approx(np.array([[1, 2], [-3, 0.4], [0, 1]]))


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("a.txt", "dog 1 2 3\ncat 1 2", "line 2"),
        ("a.txt", "dog 1 2\ncat 1 2 3", "line 2"),
        ("a.txt", "2 2\ndog 1 2\n\ncat 1 nan", "line 4"),
        ("a.txt", "dog 1,5 2,5", "line 1"),
        ("a.txt", "Once upon a time.", "line 1"),
        ("a.csv", "dog,1,2\ncat,3,4", "line 1"),
        ("a.txt", "", "no vectors"),
        ("a.bin", b"2 2\ndog \0\0\0\0\0\0\0\0cat \0", "binary format"),
        ("a.bin", b"\xba\x16O/\x0c\0\0\0", "fastText"),
    ],
)
def test_bad_files_of_vectors(write, name, content, cause):
    with pytest.raises(LexageError, match=cause):
        Space.load(write(name, content))


@pytest.mark.parametrize(
    ("text", "as_phrase", "as_text"),
    [
        ("DOG", [1, 0, 0], [1, 0, 0]),
        ("dogs", [1, 0, 0], [1, 0, 0]),
        ("paris", [0, 1, 0], [0, 1, 0]),
        ("w1", [0, 3, 4], [0, 3, 4]),
        ("the", [5, 5, 5], [5, 5, 5]),
        ("Ice cream", [0, 0, 1], None),
        ("the hot-dog!", [2, 2, 0], [2, 2, 0]),
        ("a hot dog of a dog", [3, 2, 0], [3, 2, 0]),
        ("sausage dog", None, [1, 0, 0]),
        ("the sausage", None, None),
        ("", None, None),
        ("...", None, None),
    ],
)
def test_words_phrases_and_texts(write, text, as_phrase, as_text):
    space = Space.load(write("glove.txt", GLOVE))
    for phrases, expected in {True: as_phrase, False: as_text}.items():
        vector, after = lexage.text_vectors(space, [text, "hot"], phrases=phrases)
        assert np.array_equal(vector, expected or [np.nan] * 3, equal_nan=True)
        assert after.tolist() == [1, 2, 0]


def test_neighbours_leave_out_the_word_and_mark_unknown_ones(write):
    file = write("glove.txt", GLOVE)
    table = lexage.neighbours(file, ["zzz", "hot"], 100)
    assert table.row(0) == ("zzz", None, None, None)
    assert table["neighbour"][1:].to_list() == ["Dog", "Paris", "the", "w1", "dog", "ice_cream"]
    with pytest.raises(LexageError, match="does not know zzz"):
        lexage.neighbours(file, "zzz")


def test_an_exposure_is_a_space_too(world):
    assert np.array_equal(Space.load(world.folder).vectors, world.exposure.space.vectors)


def test_a_sample_has_about_the_words_asked_for(world):
    space = lexage.train_space(world.corpus, sample=9000, dimensions=4, passage_tokens=100)
    assert 9000 <= space.provenance["words"] < 9130
    with pytest.raises(LexageError, match="lower --sample"):
        lexage.train_space(world.corpus, sample=10**7)


def test_names_have_vectors():
    texts = pl.DataFrame({"text": ["We saw Gretel sing.", "They let Gretel dance.", "Dogs sing."]})
    assert "gretel" in lexage.train_space(texts).words
