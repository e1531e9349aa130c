"""`saved/format-1` was written by lexage 0.1.0 from made-up text. Never write it again."""

import json
import re
import shutil
from pathlib import Path

import pytest

import lexage
from lexage import Corpus, Experience, Exposure, Grader, LexageError, Lexicon, Space

SAVED = Path(__file__).parent / "saved" / "format-1"
KINDS = [Corpus, Space, Experience, Exposure, Lexicon, Grader]


def test_a_corpus():
    corpus = Corpus.load(SAVED / "corpus")
    first = corpus.tokens[corpus.sentences[0] : corpus.sentences[1]]
    assert " ".join(corpus.types["surface"][first]) == "The duck and the spoon are here ."
    assert (len(corpus.tokens), len(corpus.sentences), len(corpus.documents)) == (2112, 193, 25)
    assert corpus.metadata.row(-1) == ("texts", "3-7", "Cole", "3")
    assert lexage.count_experience(corpus, by="author").sizes.tolist() == [448, 640, 832]


def test_a_space():
    space = Space.load(SAVED / "space")
    assert repr(space) == "Space(lsa, 31 words, 4 dimensions)"
    assert (space.words[1], space.counts[1]) == ("statute", 31)
    assert space.weights[1] == pytest.approx(0.35549536)
    assert space.truncated(2).vectors[1] == pytest.approx([1.57137, -0.0], abs=1e-5)


def test_an_experience():
    experience = Experience.load(SAVED / "experience")
    assert experience.sizes.tolist() == [448, 640, 832]
    assert experience.frequencies("author=Ash").row(4) == ("cat", 18, 40178.6, 7.604, 1)


def test_an_exposure():
    exposure = Exposure.load(SAVED / "exposure")
    axiom = exposure.table.filter(word="axiom").row(0, named=True)
    assert (exposure.corpus_words, axiom["count"], axiom["range"]) == (1920, 24, 8)
    assert axiom["neighbour_1"] == pytest.approx(0.965923)
    assert Space.load(SAVED / "exposure").vectors.shape == (31, 4)
    ratings = Lexicon.load(SAVED / "lexicon").table.filter(basis="rated").select("word", "age")
    fitted = lexage.fit(ratings, exposure=exposure, model="linear", features="lexical")
    assert fitted.look_up(["anchor", "here"])["basis"].to_list() == ["rated", "estimated"]


def test_a_lexicon():
    found = lexage.ages(["dogs", "zxqv"], lexicon=SAVED / "lexicon")
    assert found.select("lemma", "age", "low", "high", "basis").rows() == [
        ("dog", 3.0, 1.03, 6.35, "rated"),
        ("zxqv", None, None, None, "unknown"),
    ]


def test_a_grader():
    easy = "The dog and the cat are here. " * 8
    hard = "The axiom and the treaty and the quorum and the tariff are here. " * 8
    graded = Grader.load(SAVED / "grader").apply([easy, hard])
    assert graded.select("level", "estimate").rows() == [(1, 0.679), (3, 3.001)]


@pytest.mark.parametrize("kind", KINDS)
def test_any_file_cut_short_or_a_newer_format_is_refused_by_name(tmp_path, kind):
    folder = shutil.copytree(SAVED / kind.__name__.lower(), tmp_path / "model")
    for file in folder.iterdir():
        whole = file.read_bytes()
        for length in (0, len(whole) // 2):
            file.write_bytes(whole[:length])
            with pytest.raises(LexageError, match=re.escape(f"{folder}: {file.name} is")):
                kind.load(folder)
        file.write_bytes(whole)
    manifest = folder / "lexage.json"
    manifest.write_text(json.dumps(json.loads(manifest.read_text()) | {"format": 99}))
    with pytest.raises(LexageError, match=r"model: saved in format 99.*upgrade lexage"):
        kind.load(folder)
