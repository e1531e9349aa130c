import re
from collections import Counter

import numpy as np
import polars as pl
import pytest
from planted import SMALL

import lexage
from lexage import LexageError
from lexage.corpus.curriculum import Curriculum, plan_stages
from lexage.exposure import usage
from lexage.exposure.describe import describe
from lexage.language.families import family
from lexage.spaces.pretrained import compact, read_vectors


def usage_of(corpus):
    table = usage.usage_table(plan_stages(corpus, Curriculum(stages=3), 0))
    return table.rows_by_key("word", named=True, unique=True)


def test_counts_and_ranges_match_a_plain_count(world, encoded, monkeypatch):
    monkeypatch.setattr(usage, "TOKENS_PER_BATCH", 700)  # so that documents straddle batches
    texts = pl.read_parquet(world.corpus).with_columns(
        source=pl.format("s{}", pl.col("level") // 6)
    )
    uses, ranges = Counter(), Counter()
    for source, text in texts["source", "text"].rows():
        keys = [(word, source) for word in re.findall("[a-z]+", text.lower())]
        uses.update(keys)
        ranges.update(set(keys))
    rows = usage_of(encoded(texts, passage_tokens=100))
    assert len(rows) == 481
    for word, row in rows.items():
        for source in ("s0", "s1"):
            assert row[f"uses_{source}"] == uses[word, source]
            assert row[f"range_{source}"] == ranges[word, source]
    ease = [rows[word]["context_ease"] for word in world.words["word"]]
    assert np.corrcoef(ease, world.words["level"])[0, 1] < -0.9


def test_spellings_and_phrases_are_counted_together(encoded):
    texts = [
        "I like ice cream. Two ice creams.",
        "An ice-cream colour.",
        "The colors of ice, cream.",
    ]
    rows = usage_of(encoded(texts))
    assert (rows["ice cream"]["uses"], rows["ice cream"]["range"]) == (3, 2)
    assert rows["color"]["uses"] == 2
    assert "colour" not in rows


def test_many_files_are_pooled_in_bands_by_ease(world, encoded):
    rows = usage_of(encoded(pl.read_parquet(world.corpus).with_columns(source="id")))
    assert [name for name in rows["the"] if name.startswith("uses_")] == [
        f"uses_band {number}" for number in range(1, 9)
    ]
    latest = world.words.filter(level=10)["word"]
    assert {rows[word]["uses_band 1"] for word in latest} == {0}


def test_a_word_is_described_by_its_parts_whether_or_not_the_corpus_has_it():
    exposure = lexage.Exposure.load()
    words = pl.Series(["rain", "coat", "raincoat", "happy", "happiness", "dogspoon", "zxqv"])
    table = describe(exposure, words, ["usage", "dictionary"]).table
    rain, coat, raincoat, happy, happiness, coined, gibberish = table.to_dicts()
    assert raincoat["parts_early"] == min(rain["early_uses"], coat["early_uses"])
    assert happiness["start_early"] == happy["early_uses"]
    assert coined["uses"] == 0 < coined["parts_early"]
    assert gibberish["parts_early"] == gibberish["senses"] == 0
    assert family(pl.Series(["happy", "happiness", "unhappy", "hapless"]), "en").n_unique() == 2


def test_pretrained_vectors_carry_what_the_corpus_cannot(world, write, tmp_path):
    rng = np.random.default_rng(0)
    vectors = rng.normal(size=(world.words.height, 6))
    lines = [" ".join([w, *map(str, v)]) for w, v in zip(world.words["word"], vectors, strict=True)]
    path = write("vectors.txt", "\n".join([f"{len(lines)} 6", *lines]))
    lexage.train(world.corpus, tmp_path / "out", vectors=path, **SMALL)
    secret = world.words.select("word", secret=vectors[:, 0] / np.linalg.norm(vectors, axis=1))
    options = {"exposure": tmp_path / "out", "measure": "secret", "folds": 3}
    assert lexage.evaluate(secret, **options)["r2"][0] > 0.9
    assert lexage.evaluate(secret, features="own", **options)["r2"][0] < 0.05


def test_reading_vectors(write):
    path = write(
        "glove.txt", "dog 1 2\r\nat name 5 6\r\nat 3 4 \r\n\r\nMonday 0 1\r\nice_cream 1 0\r\n"
    )
    space = read_vectors(str(path), pl.Series(["at", "cat", "ice cream", "monday"]))
    assert space.words.to_list() == ["at", "ice cream", "monday"]
    assert space.vectors.tolist() == [[3, 4], [1, 0], [0, 1]]
    with pytest.raises(LexageError, match="line 2: is not a word and its vector"):
        read_vectors(str(write("cut.txt", "dog 1 2 3\ncat 1 2")), pl.Series(["dog", "cat"]))
    with pytest.raises(LexageError, match="neither a file of vectors nor a spaCy pipeline"):
        lexage.train("no-corpus", vectors="missing.vec")


def test_compact_vectors_keep_their_cosines():
    rng = np.random.default_rng(0)
    vectors = (rng.normal(size=(500, 20)) @ rng.normal(size=(20, 300))).astype(np.float32)
    small = compact(lexage.Space(pl.Series(map(str, range(500))), vectors), 32).vectors
    before, after = (v / np.linalg.norm(v, axis=1, keepdims=True) for v in (vectors, small))
    assert np.abs(before @ before.T - after @ after.T).mean() < 0.02
