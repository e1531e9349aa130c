"""Runs are killed at a chosen change to the disk, not at a time, so that each test repeats."""

import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import pytest

from lexage.files.atomic import replacing
from lexage.files.saved import open_saved, workspace

pytestmark = pytest.mark.skipif(sys.platform == "win32", reason="needs SIGKILL and fork")

DIES = """
import os, signal, sys

def die_at(step, events, under):
    steps = iter(range(step))
    def hook(event, arguments):
        if event in events and under in str(arguments[:2]) and next(steps, None) is None:
            os.kill(os.getpid(), signal.SIGKILL)
    sys.addaudithook(hook)
"""
COMMAND_DIES_IN_ITS_SWAP = """
from lexage.cli.main import run
die_at(1, {"os.rename"}, "out/model/")
run()
"""
DIES_AT_EVERY_STEP = """
import importlib.metadata, itertools, pathlib, shutil, filelock
from lexage.files.atomic import replacing
from lexage.files.saved import workspace

for step in itertools.count():
    folder = shutil.copytree("before", pathlib.Path(f"killed-{step}"))
    if not os.fork():
        die_at(step, {"open", "os.mkdir", "os.remove", "os.rename", "os.rmdir"}, folder.name)
        with workspace(folder / "model", "lexicon") as work:
            for name in "ab":
                (work.draft / name).write_text("killed")
            work.publish({}, {})
        with replacing(folder / "table") as temporary:
            temporary.write_text("killed")
        os._exit(0)
    if not os.WIFSIGNALED(status := os.wait()[1]):
        sys.exit(os.waitstatus_to_exitcode(status))
"""


def save(folder, content):
    with workspace(folder / "model", "lexicon") as work:
        for name in "ab":
            (work.draft / name).write_text(content)
        work.publish({}, {})
    with replacing(folder / "table") as temporary:
        temporary.write_text(content)


def held(model):
    saved = open_saved(model)
    return [saved.file(name).read_bytes() for name in saved.digests]


@pytest.mark.parametrize("before", ["nothing", "an empty folder", "a model"])
def test_a_kill_at_any_step_leaves_one_whole_version_and_a_rerun_tidies(tmp_path, before, contents):
    (tmp_path / "before" / ("model" if before == "an empty folder" else "")).mkdir(parents=True)
    if before == "a model":
        save(tmp_path / "before", "old")
    save(tmp_path / "clean", "new")
    subprocess.run([sys.executable, "-c", DIES + DIES_AT_EVERY_STEP], cwd=tmp_path, check=True)
    folders = list(tmp_path.glob("killed-*"))
    assert len(folders) > 20
    for folder in folders:
        if before == "a model" or (folder / "model/lexage.json").exists():
            assert held(folder / "model") in ([b"old"] * 2, [b"killed"] * 2)
        if before == "a model" or (folder / "table").exists():
            assert (folder / "table").read_text() in ("old", "killed")
        save(folder, "new")
        assert contents(folder) == contents(tmp_path / "clean")


def test_a_killed_command_leaves_the_earlier_model(long_command, cli, contents):
    assert cli(*long_command(2)).code == 0
    clean = contents("out")
    assert cli(*long_command(1)).code == 0
    earlier = held("out/model")
    script = DIES + COMMAND_DIES_IN_ITS_SWAP
    assert subprocess.run([sys.executable, "-c", script, *long_command(2)]).returncode == -9
    assert held("out/model") == earlier
    assert cli(*long_command(2)).code == 0
    assert contents("out") == clean


def test_writers_of_one_file_take_turns(tmp_path):
    def written(letter):
        with replacing(tmp_path / "table") as temporary, temporary.open("wb", 0) as stream:
            for _ in range(2000):
                stream.write(letter)
        return (tmp_path / "table").read_bytes()

    letters = [b"a", b"b", b"c", b"d"]
    with ThreadPoolExecutor(4) as pool:
        assert set(pool.map(written, letters * 3)) <= {letter * 2000 for letter in letters}
    assert list(tmp_path.iterdir()) == [tmp_path / "table"]
