"""Opening a file as text, whatever its compression and encoding."""

import io
import shutil
import sys
from collections.abc import Iterator
from contextlib import contextmanager, nullcontext
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import IO, Any, TextIO

from xopen import xopen

from lexage.errors import LexageError
from lexage.progress import log

COMPRESSIONS = (".gz", ".bz2", ".xz", ".zst")
SAMPLE_BYTES = 32 << 20

UNICODE = ["ascii", "utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32"]
# Short word lists say too little to tell one 8-bit code page from another (leña or leńa?), so
# the detector is offered only the one that Windows uses for the language.
CODE_PAGES = {
    "cp1250": "cs hbs hu pl ro sk sl sq",
    "cp1251": "bg mk ru uk",
    "cp1253": "el",
    "cp1254": "tr",
    "cp1255": "he",
    "cp1256": "ar fa",
    "cp1257": "et lt lv",
}


def format_suffix(path: Path) -> str:
    """`.csv` for `a.CSV` and for `a.csv.gz`."""
    suffix = path.suffix.lower()
    return Path(path.stem).suffix.lower() if suffix in COMPRESSIONS else suffix


@contextmanager
def _blaming(path: Path) -> Iterator[None]:
    try:
        yield
    except Exception as error:  # each decompressor has exceptions of its own
        cause = getattr(error, "strerror", None) or f"it is damaged ({error})"
        raise LexageError(f"{path}: cannot be read: {cause}") from error


class _Decompressed(io.RawIOBase):
    def __init__(self, path: Path) -> None:
        self.path = path
        with _blaming(path):
            self.stream: Any = xopen(path, "rb", threads=0)

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: Any) -> int:
        with _blaming(self.path):
            return int(self.stream.readinto(buffer))


@contextmanager
def open_bytes(path: Path) -> Iterator[IO[bytes]]:
    """The file's content, decompressed."""
    raw = _Decompressed(path)
    with raw.stream:
        yield io.BufferedReader(raw, 1 << 16)


@contextmanager
def rereadable(path: Path) -> Iterator[Path]:
    """`path`, or a copy if it is a pipe or `-` for stdin: detecting an encoding reads twice."""
    if str(path) != "-" and not path.is_fifo():
        yield path
        return
    with TemporaryDirectory() as folder:
        copy = Path(folder, "standard input")
        opened = nullcontext(sys.stdin.buffer) if str(path) == "-" else path.open("rb")
        with opened as pipe, copy.open("wb") as stream:
            shutil.copyfileobj(pipe, stream)
        try:
            yield copy
        except LexageError as error:
            raise type(error)(str(error).replace(str(copy), "standard input")) from error


def detect_encoding(path: Path, lang: str) -> str:
    import chardet

    code_page = next((page for page, of in CODE_PAGES.items() if lang in of.split()), "cp1252")
    with open_bytes(path) as stream:
        sample = stream.read(SAMPLE_BYTES)
    found = chardet.detect(
        sample,
        max_bytes=SAMPLE_BYTES,
        include_encodings=[*UNICODE, code_page],
        no_match_encoding="utf-8",
    )["encoding"]
    if found is None:
        raise LexageError(f"{path}: not a text file; save it as plain text, CSV or xlsx")
    if found.lower() not in UNICODE:
        log.info("%s: read as %s; if its accents look wrong, pass --encoding", path, found)
    return "utf-8" if found == "ascii" else found


@contextmanager
def open_text(
    path: Path, encoding: str | None = None, lang: str = "en", errors: str = "strict"
) -> Iterator[TextIO]:
    """The file as a stream of text with `\\n` line ends. `encoding` overrides detection."""
    encoding = encoding or detect_encoding(path, lang)
    with open_bytes(path) as stream:
        try:
            text = io.TextIOWrapper(stream, encoding, errors)
        except LookupError as error:
            raise LexageError(f"unknown encoding {encoding!r}: try utf-8 or cp1252") from error
        try:
            yield text
        except UnicodeError as error:
            raise LexageError(
                f"{path}: not valid {encoding} text; name its encoding with --encoding"
            ) from error
