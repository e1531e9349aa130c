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
from lexage.files import limits
from lexage.files.atomic import writing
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
    def __init__(self, path: Path, line_megabytes: int | None) -> None:
        self.path, self.line_megabytes = path, line_megabytes
        self.line, self.line_bytes = 1, 0
        with _blaming(path):
            self.stream: Any = xopen(path, "rb", threads=0)

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: Any) -> int:
        with _blaming(self.path):
            size = int(self.stream.readinto(buffer))
        if self.line_megabytes:
            block = bytes(buffer[:size])
            end = max(block.rfind(b"\n"), block.rfind(b"\r"))
            self.line += block.count(b"\n")
            self.line_bytes = self.line_bytes + size if end < 0 else size - end
            if self.line_bytes > self.line_megabytes << 20:
                raise LexageError(
                    f"{self.path}, line {self.line}: is over {self.line_megabytes} MB long; "
                    "put each row or record on a line of its own"
                )
        return size


@contextmanager
def open_bytes(path: Path, line_megabytes: int | None = None) -> Iterator[IO[bytes]]:
    """The file's content, decompressed."""
    raw = _Decompressed(path, line_megabytes)
    with raw.stream:
        yield io.BufferedReader(raw, 1 << 16)


def too_large(path: Path, verb: str, megabytes: int) -> LexageError:
    return LexageError(f"{path}: {verb} over {megabytes:,} MB, too much to read at once; split it")


def checked_size(path: Path, megabytes: int) -> int:
    """The bytes in a file that is to be held whole, counted without holding them."""
    size = 0
    with open_bytes(path) as stream:
        while size <= megabytes << 20 and (block := stream.read(1 << 20)):
            size += len(block)
    if size > megabytes << 20:
        raise too_large(path, "holds", megabytes)
    return size


def read_bytes(path: Path, megabytes: int) -> bytes:
    size = checked_size(path, megabytes)
    with open_bytes(path) as stream:
        return stream.read(size)


@contextmanager
def rereadable(path: Path) -> Iterator[Path]:
    """`path`, or a copy if it is a pipe or `-` for stdin: detecting an encoding reads twice."""
    if str(path) != "-" and not path.is_fifo():
        yield path
        return
    with TemporaryDirectory() as folder:
        copy = Path(folder, "standard input")
        opened = nullcontext(sys.stdin.buffer) if str(path) == "-" else path.open("rb")
        with writing(Path(folder)), opened as pipe, copy.open("wb") as stream:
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
    path: Path,
    encoding: str | None = None,
    lang: str = "en",
    errors: str = "strict",
    line_megabytes: int | None = limits.LINE_MEGABYTES,
) -> Iterator[TextIO]:
    """The file as a stream of text with `\\n` line ends. `encoding` overrides detection."""
    encoding = encoding or detect_encoding(path, lang)
    with open_bytes(path, line_megabytes) as stream:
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


def read_text(path: Path, encoding: str | None = None, lang: str = "en") -> str:
    """All of a file that cannot be streamed, without a byte order mark."""
    checked_size(path, limits.TEXT_MEGABYTES)
    with open_text(path, encoding, lang, line_megabytes=None) as text:
        return text.read().lstrip("\ufeff")
