"""Writing a file so that a kill, a full disk or a second run cannot leave half of it."""

import errno
import os
import re
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from lexage.progress import log

NO_ROOM = (errno.ENOSPC, errno.EDQUOT, errno.EFBIG)


def _system_code(error: BaseException | None) -> int | None:
    """Polars has it only in its message, and Matplotlib hides it behind a failure to tidy up."""
    if error is None:
        return None
    if in_text := re.search(r"\(os error (\d+)\)$", str(error)):
        return int(in_text[1])
    return getattr(error, "errno", None) or _system_code(error.__context__)


@contextmanager
def writing(path: Path, *stand_ins: Path) -> Iterator[None]:
    """A failure to write becomes an OSError that names `path`, whichever library met it."""
    try:
        yield
    except Exception as error:
        code = _system_code(error)
        named = getattr(error, "filename", None)
        if code and (str(named) in map(str, stand_ins) if named else code in NO_ROOM):
            raise OSError(code, os.strerror(code), str(path)) from error
        raise


@contextmanager
def locked(file: Path, *, wait: bool) -> Iterator[None]:
    """A lock that dies with its process. Without `wait`, a taken one raises filelock's Timeout."""
    from filelock import FileLock, Timeout

    lock = FileLock(file)
    try:
        lock.acquire(timeout=0)
    except Timeout:
        if not wait:
            raise
        log.warning("waiting for another lexage run, which holds %s", file)
        lock.acquire()
    try:
        yield
    finally:
        # Before the release, after which the file may be another run's lock.
        with suppress(OSError):
            file.unlink()
        lock.release()


@contextmanager
def replacing(path: Path) -> Iterator[Path]:
    """A temporary path beside `path`, which takes its place if the block succeeds.

    Runs take turns at the one temporary name, so each clears what a killed one left.
    """
    if path.exists() and not path.is_file():  # a device or a pipe cannot be swapped
        with writing(path):
            yield path
        return
    real = path.resolve()
    real.parent.mkdir(parents=True, exist_ok=True)
    temporary, lock = (real.with_name(f".lexage-{use}.{real.name}") for use in ("part", "lock"))
    with writing(path, temporary, lock), locked(lock, wait=True):
        try:
            temporary.unlink(missing_ok=True)
            yield temporary
            temporary.replace(real)
        finally:
            temporary.unlink(missing_ok=True)
