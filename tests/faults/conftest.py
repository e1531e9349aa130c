from pathlib import Path

import polars as pl
import pytest
from planted import planted_texts, planted_words

# Each long command, with a place for a number that changes its result.
COMMANDS = {
    "train": "train texts.csv --stages 3 --dimensions 4 --epochs 1 --no-wordnet --seed {}",
    "lsa": "space lsa texts.csv --dimensions 1{}",
    "beagle": "space beagle texts.csv --dimensions 32 --binding none --seed {}",
    "word2vec": "space word2vec texts.csv --dimensions 16 --epochs 1 --seed {}",
    "count": "experience count texts.csv --sentences {}0",
    "fit": "fit ratings.csv --exposure {exposure} --model linear --features lexical --unit u{}",
    "grade": "grade fit graded.csv --features set{}",
}


@pytest.fixture(params=COMMANDS)
def long_command(request, world, tmp_path, monkeypatch):
    """The arguments that save version 1 or 2 of a model as `out/model`."""
    monkeypatch.chdir(tmp_path)
    planted_texts().write_csv("texts.csv")
    planted_words().select("word", "age").write_csv("ratings.csv")
    nouns = {1: "dog cat cup bed", 2: "island engine ladder desert", 3: "theory axiom tax enzyme"}
    rows = [(f"The {w} is here. " * n, k) for k in nouns for w in nouns[k].split() for n in (8, 9)]
    pl.DataFrame(rows, ["text", "level"], orient="row").write_csv("graded.csv")
    parts = [*COMMANDS[request.param].split(), "--out", str(Path("out/model"))]
    return lambda version: ["-q", *(part.format(version, exposure=world.folder) for part in parts)]


@pytest.fixture
def contents():
    """Every file under a folder, but for manifests, which hold the time."""
    return lambda folder: {
        file.relative_to(folder): file.is_file()
        and file.name != "lexage.json"
        and file.read_bytes()
        for file in Path(folder).rglob("*")
    }
