"""The `lexage` program: its commands, its messages and its exit codes."""

import logging
import os
import signal
import socket
import sys
import threading
import time
from collections.abc import Callable, Iterable, Sequence
from typing import Annotated

from typer import Exit, Option, Typer

import lexage
from lexage.cli import analyse, cdi, commands, experience, grade, match, memory, space, texts
from lexage.cli.options import with_groups
from lexage.errors import LexageError
from lexage.files.atomic import NO_ROOM
from lexage.progress import log

INTERRUPTED = 130
SECONDS_TO_TIDY = 1.5


def _app(about: str, members: Iterable[Callable[..., None]]) -> Typer:
    made = Typer(
        help=about,
        no_args_is_help=True,
        add_completion=False,
        rich_markup_mode=None,
        pretty_exceptions_enable=False,
        context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 100},
    )
    for command in members:
        made.command(command.__name__.rstrip("_"))(with_groups(command))
    return made


app = _app(
    "When a word is learned, estimated from the language that people meet.",
    (
        commands.word,
        texts.score,
        texts.hard,
        texts.serve,
        match.match,
        commands.fit,
        commands.evaluate,
        commands.ratings,
        commands.train,
        commands.export,
    ),
)
app.add_typer(
    _app("Grade texts on the scale of your own labelled ones.", grade.COMMANDS), name="grade"
)
app.add_typer(_app("Semantic spaces: LSA, BEAGLE and word2vec.", space.COMMANDS), name="space")
app.add_typer(_app("Test semantic spaces against people.", memory.COMMANDS), name="memory")
app.add_typer(
    _app("Word frequencies that fit a population.", experience.COMMANDS), name="experience"
)
app.add_typer(_app("Toddlers' vocabulary, from parents' checklists.", cdi.COMMANDS), name="cdi")
app.add_typer(_app("The papers' analyses, and learning curves.", analyse.COMMANDS), name="analyse")


def _show_version(asked: bool) -> None:
    if asked:
        print(f"lexage {lexage.__version__}")
        raise Exit


@app.callback()
def _start(
    quiet: Annotated[bool, Option("--quiet", "-q", help="No progress; only warnings.")] = False,
    _: Annotated[
        bool, Option("--version", callback=_show_version, is_eager=True, help="Show the version.")
    ] = False,
) -> None:
    log.setLevel(logging.WARNING if quiet else logging.INFO)


class _ToStderr(logging.Handler):
    """Looks up stderr for each message, since a progress bar swaps it to print above itself."""

    def emit(self, record: logging.LogRecord) -> None:
        print(record.getMessage(), file=sys.stderr)


def _cause(error: Exception) -> str:
    if isinstance(error, MemoryError):
        return "out of memory; try fewer --workers, or less input at once"
    if isinstance(error, OSError) and error.strerror:
        remedy = "; make room, or write to another disk" if error.errno in NO_ROOM else ""
        return f"{error.filename or 'cannot write'}: {error.strerror}{remedy}"
    return str(error)


def _end_soon_after_ctrl_c(pressed: threading.Event) -> None:
    """Python would wait for compiled code on every thread, and one fit can take minutes."""
    heard, told = socket.socketpair()
    told.setblocking(False)
    signal.set_wakeup_fd(told.detach())

    def watch() -> None:
        while heard.recv(1)[0] != signal.SIGINT:
            pass
        pressed.set()
        time.sleep(SECONDS_TO_TIDY)
        if os.isatty(2):
            os.write(2, b"\x1b[?25h\n")  # a progress bar hides the cursor
        os._exit(INTERRUPTED)

    threading.Thread(target=watch, daemon=True).start()


def _flush() -> None:
    """Left to Python's exit, a closed pipe or a full disk would be shown as an exception."""
    try:
        sys.stdout.flush()
    except OSError:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        raise


def run(arguments: Sequence[str] | None = None) -> None:
    """Bad input ends with one line and exit code 1. Without `arguments`, this is the program."""
    handler, ctrl_c = _ToStderr(), threading.Event()
    log.addHandler(handler)
    if hasattr(sys.stdout, "reconfigure"):
        sys.stdout.reconfigure(encoding="utf-8")
    if arguments is None:
        _end_soon_after_ctrl_c(ctrl_c)
    try:
        try:
            app(arguments, prog_name="lexage")
        finally:
            _flush()
    except BrokenPipeError:
        raise SystemExit(1) from None
    except (LexageError, OSError, MemoryError) as error:
        print("lexage:", *_cause(error).splitlines(), file=sys.stderr)
        raise SystemExit(1) from None
    except Exception, KeyboardInterrupt:
        if not ctrl_c.is_set():  # an interrupted import or compilation raises other errors
            raise
        raise SystemExit(INTERRUPTED) from None
    finally:
        log.removeHandler(handler)
