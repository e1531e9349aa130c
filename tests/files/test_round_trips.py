"""Whatever a model holds comes back from its folder."""

from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
import polars as pl
from hypothesis import given, settings
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays
from polars.testing import assert_frame_equal

import lexage
from lexage import Experience, Exposure, Grader, Lexicon, Space
from lexage.grading.levels import Levels
from lexage.language.tokens import tokenise

few = settings(max_examples=25)
NUMBERS = st.floats(allow_nan=False, allow_infinity=False)
NOTES = st.dictionaries(st.text(), st.none() | st.integers() | NUMBERS | st.text(), max_size=3)
# The tokeniser leaves no line break in a word.
WORD = st.sampled_from(["null", "NA", "true", "1"]) | st.text(
    st.characters(codec="utf-8", exclude_characters="\n"), min_size=1
)
WORDS = st.lists(WORD, min_size=1, max_size=6, unique=True)


@st.composite
def tables(draw, key, *columns):
    words = draw(WORDS)
    cells = st.lists(st.none() | st.floats(), min_size=len(words), max_size=len(words))
    numbers = [pl.Series(name, draw(cells), pl.Float64) for name in columns]
    return pl.DataFrame([pl.Series(key, words), *numbers])


@st.composite
def spaces(draw):
    words = draw(WORDS)
    values = draw(st.sampled_from([st.integers(-130, 130), st.floats(-200, 200, width=32)]))
    vectors = draw(arrays(np.float32, (len(words), draw(st.integers(1, 4))), elements=values))
    counts = draw(st.none() | arrays(np.int64, len(words)))
    return Space(pl.Series(words), vectors, counts, None, {"notes": draw(NOTES)})


def reloaded(model):
    with TemporaryDirectory() as folder:
        model.save(Path(folder, "a [b] é"))
        return type(model).load(Path(folder, "a [b] é"))


def assert_same_vectors(space, other):
    assert space.words.to_list() == other.words.to_list()
    np.testing.assert_array_equal(space.vectors, other.vectors, strict=True)


@few
@given(spaces())
def test_a_space(space):
    assert_same_vectors(back := reloaded(space), space)
    np.testing.assert_array_equal(back.counts, space.counts, strict=True)
    assert back.settings == space.settings


@few
@given(tables("word", "cosine_1"), tables("word", "uses"), spaces(), spaces())
def test_an_exposure(features, usage, own, other):
    about = ({"corpus": {"lang": "en"}}, {})
    back = reloaded(Exposure(features, usage, usage[:1], own, *about, {"glove.6B": other}))
    assert_frame_equal(back.features, features, check_exact=True)
    assert_frame_equal(back.usage, usage, check_exact=True)
    assert_same_vectors(back.space, own)
    assert_same_vectors(back.pretrained["glove.6B"], other)


@few
@given(tables("word", "value", "low", "high"), NOTES)
def test_a_lexicon(entries, notes):
    back = reloaded(Lexicon(entries, {"lang": "en", "notes": notes}, {"notes": notes}))
    assert_frame_equal(back.entries, entries, check_exact=True)
    assert back.settings["notes"] == back.provenance["notes"] == notes


@few
@given(tables("feature", "weight", "low", "high"), NUMBERS, WORDS)
def test_a_grader(weights, intercept, names):
    levels = Levels(names, list(map(float, range(len(names)))))
    back = reloaded(Grader(weights, intercept, levels, "set1", "en", None))
    assert_frame_equal(back.weights, weights, check_exact=True)
    assert (back.intercept, back.levels, back.lexicon) == (intercept, levels, None)


@few
@given(WORDS, st.data())
def test_an_experience(sections, data):
    cells = st.sampled_from([0, 1, 7, 2**31 - 1, 2**40])
    counts = data.draw(arrays(np.int64, (len(sections), 3), elements=cells).filter(np.any))
    experience = Experience.from_matrix(counts, ["null", "é", "dog"], sections)
    assert_frame_equal((back := reloaded(experience)).long(), experience.long())
    assert_frame_equal(back.sections, experience.sections)


@settings(max_examples=15)
@given(st.lists(st.text("abé'- .!\n7", max_size=30).map("Go {}".format), min_size=1, max_size=4))
def test_a_corpus(texts):
    tokens = tokenise(pl.Series(texts))
    with TemporaryDirectory() as folder:
        corpus = lexage.encode(pl.DataFrame({"text": texts}), Path(folder, "corpus"))
        surfaces = corpus.types["surface"][corpus.tokens]
        assert surfaces.to_list() == tokens.surfaces[tokens.ids].to_list()
        assert corpus.sentences[corpus.documents[:-1]].tolist() == tokens.text_starts.tolist()
