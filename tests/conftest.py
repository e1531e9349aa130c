import os
from itertools import count
from pathlib import Path
from types import SimpleNamespace

import pytest
from hypothesis import settings
from planted import SMALL, planted_texts, planted_words

import lexage
from lexage.cli.main import run
from lexage.progress import log

settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
settings.load_profile("seeded")


@pytest.fixture(scope="session")
def real_data():
    """The folder of published corpora and norms, which is no part of this repository."""
    folder = Path(os.environ.get("LEXAGE_DATA", Path(__file__).parents[2] / "shared" / "data"))
    if not folder.is_dir():
        pytest.skip("no real data: set LEXAGE_DATA")
    return folder


@pytest.fixture(scope="session")
def world(tmp_path_factory):
    """The planted language as files: its corpus, its ratings, and an Exposure."""
    folder = tmp_path_factory.mktemp("world")
    words = planted_words()
    planted_texts().write_parquet(folder / "texts.parquet")
    words.select("word", "age").write_csv(folder / "ratings.csv")
    exposure = lexage.train(folder / "texts.parquet", folder / "planted.exposure", **SMALL)
    return SimpleNamespace(
        words=words,
        corpus=folder / "texts.parquet",
        ratings=folder / "ratings.csv",
        folder=folder / "planted.exposure",
        exposure=exposure,
    )


@pytest.fixture
def write(tmp_path):
    def written(name, content, encoding="utf-8"):
        path = tmp_path / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content if isinstance(content, bytes) else content.encode(encoding))
        return path

    return written


@pytest.fixture
def encoded(tmp_path):
    numbers = count()
    return lambda sources, **options: lexage.encode(
        sources, tmp_path / f"corpus-{next(numbers)}", **options
    )


@pytest.fixture
def cli(capsys):
    def command(*arguments):
        capsys.readouterr()
        with pytest.raises(SystemExit) as stopped:
            run([str(argument) for argument in arguments])
        out, err = capsys.readouterr()
        return SimpleNamespace(code=stopped.value.code, out=out, err=err)

    yield command
    log.setLevel("NOTSET")
