"""Messages and progress bars. Both go to stderr and follow the `lexage` logger's level."""

import logging
import threading
import time
from collections.abc import Callable, Iterator
from concurrent.futures import CancelledError
from contextlib import contextmanager
from datetime import timedelta
from typing import SupportsIndex

log = logging.getLogger("lexage")

Advance = Callable[[float], None]

SECONDS_BETWEEN_LINES = 15.0


def counted(number: SupportsIndex, noun: str) -> str:
    """`1 row`, `1,903 rows`."""
    return f"{number:,} {noun}{'' if number == 1 else 's'}"


@contextmanager
def progress(description: str, total: float) -> Iterator[Advance]:
    """Show work done and time left: as a bar on a terminal, as occasional lines in a log.

    The yielded function may be called from any thread. It raises once the block has ended,
    which is how Ctrl-C, or one worker's error, stops the other workers.
    """
    from rich.console import Console
    from rich.progress import Progress

    console = Console(stderr=True)
    drawn = (console.is_terminal or console.is_jupyter) and log.level <= logging.INFO
    bar = Progress(console=console, disable=not drawn, transient=True, redirect_stdout=False)
    task = bar.add_task(description, total=total)
    lock = threading.Lock()
    started = last_line = time.monotonic()
    done, ended = 0.0, False

    def advance(amount: float) -> None:
        nonlocal done, last_line
        if ended:
            raise CancelledError
        bar.advance(task, amount)
        with lock:
            done += amount
            now = time.monotonic()
            if not drawn and 0 < done < total and now - last_line >= SECONDS_BETWEEN_LINES:
                last_line = now
                left = timedelta(seconds=round((now - started) * (total - done) / done))
                log.info("%s: %.0f%%, %s left", description, 100 * done / total, left)

    if drawn:
        bar.start()
    try:
        yield advance
    finally:
        ended = True
        if drawn:
            bar.stop()
