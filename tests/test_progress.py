import logging
from concurrent.futures import CancelledError

import pytest

from lexage import progress as module
from lexage.parallel import side_by_side
from lexage.progress import progress


def test_a_log_gets_the_share_done_and_the_time_left(monkeypatch, caplog):
    clock = iter([0, 1, 20])
    monkeypatch.setattr(module, "time", type("Clock", (), {"monotonic": clock.__next__}))
    with caplog.at_level(logging.INFO, "lexage"), progress("reading", 8) as advance:
        advance(1)
        advance(1)
    assert caplog.messages == ["reading: 25%, 0:01:00 left"]


def test_a_terminal_gets_a_bar(monkeypatch, capsys):
    monkeypatch.setenv("TTY_COMPATIBLE", "1")
    monkeypatch.setenv("TERM", "xterm")
    with progress("reading", 8) as advance:
        advance(2)
    assert "25%" in capsys.readouterr().err


def test_workers_are_stopped_once_their_block_ends():
    with progress("reading", 8) as advance:
        pass
    with pytest.raises(CancelledError):
        advance(1)


def test_a_stream_is_mapped_in_order_and_read_only_a_little_ahead():
    stream = iter(range(100))
    results = side_by_side(lambda number: -number, stream, workers=2)
    assert [next(results) for _ in range(3)] == [0, -1, -2]
    assert next(stream) == 5
    results.close()
