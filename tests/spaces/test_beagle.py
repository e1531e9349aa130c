import numpy as np
import polars as pl
import pytest
from oracles import beagle_from_scratch
from planted import planted_words

import lexage
from lexage import Beagle, LexageError

STOPS = {"the", "of"}


def sentences(seed=0, count=40):
    rng = np.random.default_rng(seed)
    words = [*planted_words()["word"][:25], *sorted(STOPS) * 4]
    return [rng.choice(words, size).tolist() for size in rng.integers(1, 17, count)]


def trained(text, **options):
    texts = [" ".join(f"{' '.join(s)}." for s in text[i : i + 5]) for i in range(0, len(text), 5)]
    return lexage.train_space(texts, model="beagle", **{"preprocess": "paper"} | options)


def assert_close(space, memory):
    expected = np.array([memory[word] for word in space.words])
    assert np.abs(space.vectors - expected).max() < 3e-6 * np.abs(expected).max()


@pytest.mark.parametrize(
    "options",
    [
        {},
        {"dimensions": 512, "context": False},
        {"dimensions": 100},
        {"dimensions": 2},
        {"dimensions": 8, "ngram": 2},
        {"dimensions": 32, "ngram": 10},
        {"dimensions": 64, "binding": "none"},
        {"dimensions": 64, "binding": "permutation"},
        {"dimensions": 50, "binding": "permutation", "window": 5, "context": False},
    ],
    ids=str,
)
def test_it_agrees_with_binding_each_ngram_from_scratch(options):
    text = sentences()
    space = trained(text, seed=3, **options)
    memory = beagle_from_scratch(text, Beagle(**options), STOPS, seed=3)
    assert set(space.words) == set(memory)
    assert_close(space, memory)


def test_lemmas_leave_function_words_without_a_memory_but_in_the_order():
    space = trained([["the", "dogs", "of", "kings"]] * 2, preprocess="lemmas", dimensions=64)
    assert space.words.to_list() == ["dog", "king"]
    lemmas = [["the", "dog", "of", "king"]] * 2
    assert_close(space, beagle_from_scratch(lemmas, Beagle(dimensions=64), STOPS))


def test_stop_words_of_ones_own(write):
    text = sentences()
    space = trained(text, dimensions=32, stop_words=write("stops.txt", f"The\n{text[0][0]}\n"))
    assert_close(space, beagle_from_scratch(text, Beagle(dimensions=32), {"the", text[0][0]}))


def test_the_environment_is_standard_and_depends_only_on_word_and_seed():
    words, model = planted_words()["word"], Beagle()
    vectors = model.environment(words, 0)
    assert vectors.mean() == pytest.approx(0, abs=2e-4)
    assert vectors.var() == pytest.approx(1 / 1024, rel=0.01)
    assert np.abs(np.triu(vectors @ vectors.T, 1)).max() < 0.17
    assert np.array_equal(model.environment([words[7]], 0)[0], vectors[7])
    assert not np.array_equal(model.environment([words[7]], 1)[0], vectors[7])
    assert not np.array_equal(model.binder(0).left, model.binder(0).right)


@pytest.mark.parametrize("binding", ["convolution", "permutation"])
@pytest.mark.parametrize("count", [1, 12])
def test_chosen_words_get_the_vectors_that_they_would_have_anyway(binding, count):
    text, chosen = sentences(), planted_words()["word"][:count].to_list()
    space = trained(text, dimensions=64, binding=binding, only_words=[*chosen, "absent"])
    assert sorted(space.words) == sorted(chosen)
    assert_close(space, beagle_from_scratch(text, Beagle(dimensions=64, binding=binding), STOPS))


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("task.csv", "category,exemplar,frequency\nFarm animal,Cows,3\nfarm animal,pig,1\n"),
        ("list.txt", "farm animal\ncows\npig\n"),
    ],
)
def test_chosen_words_may_be_a_task_or_a_list(write, name, content):
    text = [["the", "farm", "had", "animals", "cows", "pigs", "hens"]] * 2
    space = trained(text, preprocess="lemmas", dimensions=8, only_words=write(name, content))
    assert sorted(space.words) == ["animal", "cow", "farm", "pig"]


def test_partial_spaces_add_up(tmp_path):
    first, second = sentences(1), [*sentences(2), ["zebra", "of", "mine"]]
    whole = trained(first + second, dimensions=64)
    trained(first, out=tmp_path / "first", dimensions=64)
    total = lexage.add_spaces([tmp_path / "first", trained(second, dimensions=64)])
    assert total.words.equals(whole.words)
    assert np.array_equal(total.counts, whole.counts)
    assert total.provenance["words"] == whole.provenance["words"]
    assert_close(total, dict(zip(whole.words, whole.vectors, strict=True)))


@pytest.mark.parametrize(
    ("change", "cause"),
    [({"seed": 1}, "seed"), ({"ngram": 3}, "ngram"), ({"min_count": 2}, "rare words")],
)
def test_spaces_that_would_not_add_up_are_refused(change, cause):
    with pytest.raises(LexageError, match=cause):
        trained(sentences(), dimensions=8) + trained(sentences(), dimensions=8, **change)


def test_workers_change_nothing(world):
    one, three = (
        lexage.train_space(world.corpus, model="beagle", dimensions=16, workers=n) for n in (1, 3)
    )
    assert np.array_equal(one.vectors, three.vectors)


def test_a_text_is_not_summed_from_only_the_chosen_words():
    corpus = pl.DataFrame({"text": ["The dog chased the cat. The cat chased a mouse."] * 5})
    space = lexage.train_space(corpus, model="beagle", dimensions=8, only_words=["dog", "cat"])
    assert np.isfinite(lexage.text_vectors(space, "dog cat")).all()
    with pytest.raises(lexage.LexageError, match="'mouse' is not one"):
        lexage.text_vectors(space, "dog mouse")
