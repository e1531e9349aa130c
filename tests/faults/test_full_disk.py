"""A limit on the size of a file stands in for the end of the disk."""

import re
from contextlib import contextmanager
from pathlib import Path

import numpy as np
import polars as pl
import pytest

from lexage import Space
from lexage.files.output import SUFFIX_FORMATS

resource = pytest.importorskip("resource")
CAUSE = ": File too large; make room, or write to another disk\n"


@contextmanager
def room_for(size):
    before = resource.getrlimit(resource.RLIMIT_FSIZE)
    resource.setrlimit(resource.RLIMIT_FSIZE, (size, before[1]))
    try:
        yield
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, before)


def test_a_long_command_names_its_output_and_keeps_the_earlier(long_command, cli, contents):
    assert cli(*long_command(1)).code == 0
    earlier = contents("out/model")
    with room_for(300):
        result = cli(*long_command(2))
    assert result.code == 1
    assert re.fullmatch(rf"lexage: \S*out/model\S*{CAUSE}", result.err.splitlines(True)[-1])
    assert contents("out/model") == earlier
    assert cli(*long_command(2)).code == 0
    assert list(Path("out").iterdir()) == [Path("out/model")]


@pytest.mark.parametrize("rows", [30, 3000])
def test_vectors_that_lack_only_their_last_byte_are_not_saved(tmp_path, rows):
    space = Space(pl.Series(map(str, range(rows))), np.ones((rows, 20), np.float32))
    space.save(tmp_path / "whole")
    size = next(tmp_path.glob("whole/*.npy")).stat().st_size
    with room_for(size - 1), pytest.raises(OSError, match=r"File too large: .*short"):
        space.save(tmp_path / "short")
    assert list(tmp_path.iterdir()) == [tmp_path / "whole"]


@pytest.mark.parametrize("suffix", SUFFIX_FORMATS)
def test_a_table_in_any_format(cli, tmp_path, suffix):
    out = tmp_path / f"words{suffix}"
    assert cli("word", "dog", "--out", out).code == 0
    earlier = out.read_bytes()
    with room_for(len(earlier) - 1):
        result = cli("word", "dog", "island", "--out", out)
    assert (result.code, result.err) == (1, f"lexage: {out}{CAUSE}")
    assert (list(tmp_path.iterdir()), out.read_bytes()) == ([out], earlier)


@pytest.mark.parametrize("suffix", [".png", ".svg", ".pdf"])
def test_a_plot_in_any_format(cli, world, tmp_path, suffix):
    out = tmp_path / f"plot{suffix}"
    command = ["-q", "analyse", "disparity", "--exposure", world.folder, "--plot", out]
    assert cli(*command).code == 0
    earlier = out.read_bytes()
    with room_for(1000):
        result = cli(*command)
    assert (result.code, result.err) == (1, f"lexage: {out}{CAUSE}")
    assert (list(tmp_path.iterdir()), out.read_bytes()) == ([out], earlier)
