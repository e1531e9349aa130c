from collections import Counter

import numpy as np
import polars as pl
import pytest

import lexage
from lexage import LexageError
from lexage.corpus import passages, sources


def texts(*documents):
    return pl.DataFrame({"text": documents})


def shown(corpus, *view):
    view = corpus.view(*view)
    ids = view.term_of_type[corpus.tokens]
    return " ".join(view.terms[ids[ids >= 0]])


def test_every_token_is_kept_and_the_rest_are_views(encoded):
    corpus = encoded(texts("Dogs didn’t see Alice on Monday.\nWe ate 2 apples!", "A dog sang."))
    assert isinstance(corpus.tokens.base, np.memmap)
    surface = "Dogs didn’t see Alice on Monday . We ate 2 apples ! A dog sang ."
    assert shown(corpus, "surface", "all") == surface
    assert (
        shown(corpus, "word", "words") == "dogs didn't see alice on monday we ate apples a dog sang"
    )
    assert shown(corpus, "lemma", "content") == "dog see monday eat apple dog sing"
    assert corpus.sentences.tolist() == [0, 7, 12, 16]
    assert corpus.paragraphs.tolist() == [0, 1, 2, 3]
    assert corpus.documents.tolist() == [0, 2, 3]


def test_a_name_does_not_count_towards_the_word_that_it_looks_like(encoded):
    corpus = encoded(texts("Jack met Jack and Jack and Jack and Jack with Jack's jack. DOGS RAN."))
    assert shown(corpus, "lemma", "content") == "meet jack dog run"


@pytest.mark.parametrize("stop", [".", ""], ids=["sentences", "no punctuation"])
def test_a_long_document_is_cut_and_never_truncated(write, encoded, monkeypatch, stop):
    monkeypatch.setattr(passages, "PIECE_CHARACTERS", 20_000)
    monkeypatch.setattr(sources, "BATCH_CHARACTERS", 30_000)
    tokens = [token for i in range(4000) for token in f"item w{i} is here now {stop}".split()]
    corpus = encoded([write("long.txt", " ".join(tokens)), write("short.txt", "End")])
    assert shown(corpus, "surface", "all").split() == [*tokens, "End"]
    assert dict(corpus.types["surface", "count"].rows()) == Counter([*tokens, "End"])
    assert corpus.metadata["id"].to_list() == ["long.txt", "short.txt"]
    lengths = np.diff(corpus.sentences[corpus.passages])
    assert lengths[-1] == 1
    assert lengths.max() <= (510 if stop else 1000)


def test_batches_and_workers_change_nothing(world, encoded, monkeypatch):
    whole = encoded(world.corpus, workers=1)
    monkeypatch.setattr(sources, "BATCH_CHARACTERS", 5000)
    in_parts = encoded(world.corpus, workers=3)
    for name in ("tokens", "sentences", "paragraphs", "passages", "documents"):
        assert np.array_equal(getattr(whole, name), getattr(in_parts, name))
    assert whole.types.equals(in_parts.types)


def test_a_saved_corpus_is_reused_only_for_the_same_input(write, tmp_path):
    path, out = write("a.txt", "One dog."), tmp_path / "corpus"
    lexage.encode(path, out)
    made = (out / "lexage.json").stat().st_ino
    assert shown(lexage.encode(path, out)) == "dog"
    assert (out / "lexage.json").stat().st_ino == made
    write("a.txt", "One cat.")
    assert shown(lexage.encode(path, out)) == "cat"
    assert lexage.encode(path, out, lang="it").lang == "it"


@pytest.mark.parametrize("workers", [1, 2])
def test_a_tagger_decides_by_context(encoded, tmp_path, monkeypatch, workers):
    import spacy

    monkeypatch.setattr("lexage.corpus.tagging.SENTENCES_PER_TASK", 1)
    nlp = spacy.blank("en")
    rules = nlp.add_pipe("attribute_ruler")
    rules.add([[{"LOWER": "saw"}]], {"POS": "VERB", "LEMMA": "see"})
    rules.add([[{"LOWER": "the"}, {"LOWER": "saw"}]], {"POS": "NOUN", "LEMMA": "saw"}, index=1)
    rules.add([[{"LOWER": "dogs"}]], {"POS": "NOUN", "LEMMA": "Dog"})
    rules.add([[{"LOWER": "ca"}, {"LOWER": "n't"}]], {"POS": "AUX", "LEMMA": "can"})
    nlp.to_disk(tmp_path / "pipeline")
    text = "We saw the saw. Dogs can’t saw."
    corpus = encoded(texts(text), tagger=str(tmp_path / "pipeline"), workers=workers)
    assert shown(corpus, "lemma", "content") == "see saw dog see"
    assert shown(corpus, "surface", "all") == text.replace(".", " .")
    assert corpus.types.filter(surface="saw")["lemma", "count"].rows() == [("see", 2), ("saw", 1)]


def test_a_missing_tagger_names_the_remedy(encoded):
    with pytest.raises(LexageError, match="spacy download xx_none"):
        encoded(texts("A dog."), tagger="xx_none")
