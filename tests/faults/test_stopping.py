import os
import signal
import subprocess
import sys
from pathlib import Path

import pytest

pytestmark = pytest.mark.skipif(sys.platform == "win32", reason="needs POSIX signals and pipes")

BUFFERED = os.environ | {"PYTHONUNBUFFERED": ""}
BUSY = """
import hashlib, signal, threading, time
from lexage.cli.main import app, run
signal.signal(signal.SIGINT, signal.default_int_handler)

def endless():
    hashlib.pbkdf2_hmac("sha512", b"", b"", 2**31 - 1)

@app.command()
def busy():
    try:
        threading.Timer(0.1, lambda: print("ready", flush=True)).start()
        %s
    except KeyboardInterrupt:
        %s
run()
"""


def lexage(*arguments, stdout):
    command = [sys.executable, "-m", "lexage", *arguments]
    done = subprocess.run(command, stdout=stdout, stderr=subprocess.PIPE, text=True, env=BUFFERED)
    return done.returncode, done.stderr


@pytest.mark.parametrize("arguments", [["word", "dog"], ["export", "--format", "csv"]])
def test_a_closed_pipe_ends_quietly(arguments):
    reading, writing = os.pipe()
    os.close(reading)
    with os.fdopen(writing, "w") as pipe:
        assert lexage(*arguments, stdout=pipe) == (1, "")


@pytest.mark.skipif(not Path("/dev/full").exists(), reason="needs /dev/full")
def test_a_full_disk_behind_standard_output_is_one_line():
    with Path("/dev/full").open("w") as full:
        code, message = lexage("word", "dog", stdout=full)
    assert (code, message.count("\n")) == (1, 1)
    assert message.startswith("lexage: cannot write: No space left on device")


@pytest.mark.parametrize(
    "work",
    [
        ("endless()", "raise"),
        ("threading.Thread(target=endless).start(); time.sleep(600)", "raise"),
        ("time.sleep(600)", "time.sleep(0.1); raise ImportError"),
    ],
    ids=["in compiled code", "with a busy worker", "turned into another error"],
)
def test_ctrl_c_ends_quietly_without_waiting_for_the_work(work):
    command = [sys.executable, "-c", BUSY % work, "busy"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE) as process:
        try:
            assert process.stdout.readline() == b"ready\n"
            process.send_signal(signal.SIGINT)
            assert (process.communicate(timeout=60)[1], process.returncode) == (b"", 130)
        finally:
            process.kill()


def test_ctrl_c_while_the_program_loads_ends_quietly(tmp_path):
    (tmp_path / "typer.py").write_text("raise KeyboardInterrupt")
    command = [sys.executable, "-m", "lexage", "word", "dog"]
    done = subprocess.run(command, capture_output=True, cwd=tmp_path)
    assert (done.returncode, done.stderr) == (130, b"")
