"""The files that word2vec, GloVe and fastText write: a word and its numbers on each line."""

import io
import re
import sys
from collections.abc import Collection, Iterator
from pathlib import Path

import numpy as np
import polars as pl
from numpy.typing import NDArray
from xopen import xopen

from lexage.errors import LexageError
from lexage.files.atomic import replacing
from lexage.files.decoding import format_suffix, open_bytes, open_text
from lexage.progress import counted, log

Vectors = tuple[pl.Series, NDArray[np.float32]]

CHARACTERS_AT_ONCE = 16 << 20
ROWS_AT_ONCE = 4096
_SIZE = r"^\d+ \d+$"  # word2vec's first line


def read_vector_file(path: Path, wanted: Collection[str] | None = None) -> Vectors:
    """All the words, or the `wanted` ones, in the file's order. Of a repeated word, the first."""
    only = None if wanted is None else pl.Series(list(wanted), dtype=pl.String).implode()
    is_kept = pl.lit(True) if only is None else pl.col("word").is_in(only)
    read = _binary_parts if format_suffix(path) == ".bin" else _text_parts
    parts = list(read(path, is_kept))
    if not parts:
        raise LexageError(f"{path}: holds no vectors")
    words = pl.concat(words for words, _ in parts)
    vectors = np.concatenate([vectors for _, vectors in parts])
    if (is_first := words.is_first_distinct()).all():
        return words, vectors
    log.warning("%s: left out %s", path, counted(int((~is_first).sum()), "repeated word"))
    return words.filter(is_first), vectors[is_first.to_numpy()]


def _text_parts(path: Path, is_kept: pl.Expr) -> Iterator[Vectors]:
    width, passed, size, met = 0, 0, 0, 0
    with open_text(path) as text:
        while lines := text.readlines(CHARACTERS_AT_ONCE):
            rows = _cut_at_word(lines, passed + 1)
            passed += len(lines)
            if not width:
                if rows["line"].head(1).str.contains(_SIZE).any():
                    size, rows = int(rows["word"][0]), rows[1:]
                width = len(rows["numbers"][0].split(" ")) if rows.height else 0
            if width:
                yield _parsed(rows.filter(is_kept), width, path)
            met += rows.height
    if 0 < met < size:
        log.warning(
            "%s: has only %s of the %s in its first line", path, counted(met, "word"), f"{size:,}"
        )


def _cut_at_word(lines: list[str], first: int) -> pl.DataFrame:
    line = pl.Series("line", lines, pl.String).str.strip_chars(" \t\n\ufeff")
    if line.str.contains_any(["\t", "  "]).any():
        line = line.str.replace_all(r"[ \t]+", " ")
    word, numbers = line.str.splitn(" ", 2).struct.unnest()
    rows = pl.DataFrame({"line": line, "word": word, "numbers": numbers.fill_null("")})
    return rows.with_row_index("number", first).filter(line != "")


def _parsed(rows: pl.DataFrame, width: int, path: Path) -> Vectors:
    cells = pl.col("numbers").str.count_matches(" ", literal=True) + 1
    # GloVe has a few entries with spaces, such as "at name", which no word could ask for.
    is_text = pl.col("numbers").str.extract(r"^(\S*)").cast(pl.Float32, strict=False).is_null()
    rows = rows.filter((cells <= width) | ~is_text)
    is_bad = rows.select((cells != width) | (width < 2)).to_series().to_numpy()
    vectors = np.zeros((0, width), np.float32)
    if rows.height and not is_bad.any():
        vectors = pl.read_csv(
            io.BytesIO(rows["numbers"].str.join("\n").item().encode()),
            schema={str(i): pl.Float32 for i in range(width)},
            has_header=False,
            separator=" ",
            quote_char=None,
            ignore_errors=True,
        ).to_numpy(order="c")
        is_bad = np.asarray(~np.isfinite(vectors).all(axis=1))
    if is_bad.any():
        raise LexageError(
            f"{path}, line {rows['number'][int(is_bad.argmax())]}: is not a word and its vector; "
            "give vectors as text, with spaces between the same number of values on every line"
        )
    return rows["word"], vectors


def _binary_parts(path: Path, is_kept: pl.Expr) -> Iterator[Vectors]:
    damaged = LexageError(
        f"{path}: is not a whole file in word2vec's binary format; from fastText, take the .vec"
    )
    with open_bytes(path) as stream:
        if not re.match(_SIZE, header := stream.readline(40).decode("latin-1").strip()):
            raise damaged
        size, width = map(int, header.split())
        unread = b""
        while size:
            if not (more := stream.read(1 << 20)) or width < 2:
                raise damaged
            words: list[bytes] = []
            unread, start, spans = unread + more, 0, []
            while (
                len(words) < size
                and 0 < (end := unread.find(b" ", start) + 1) <= len(unread) - 4 * width
            ):
                words.append(unread[start : end - 1])
                spans.append(unread[end : (start := end + 4 * width)])
            vectors = np.frombuffer(b"".join(spans), "<f4").reshape(len(words), width)
            if not np.isfinite(vectors).all():
                raise damaged
            # word2vec cuts long words in the middle of a character.
            spelled = pl.Series(
                "word", [word.decode(errors="replace") for word in words], pl.String
            )
            rows = spelled.str.strip_chars_start("\n").to_frame().with_row_index().filter(is_kept)
            yield (
                rows["word"],
                vectors if rows.height == len(words) else vectors[rows["index"].to_numpy()],
            )
            unread, size = unread[start:], size - len(words)


def write_vector_file(words: pl.Series, vectors: NDArray[np.float32], path: Path | None) -> None:
    if path is None:
        sys.stdout.writelines(part.decode() for part in _encoded(words, vectors, False))
        return
    with replacing(path.expanduser()) as temporary, xopen(temporary, "wb", threads=0) as stream:
        stream.writelines(_encoded(words, vectors, format_suffix(path) == ".bin"))


def _encoded(words: pl.Series, vectors: NDArray[np.float32], is_binary: bool) -> Iterator[bytes]:
    yield f"{len(words)} {vectors.shape[1]}\n".encode()
    words = words.str.replace_all(r"[ \t\r\n]", "_").alias("word")
    for start in range(0, len(words), ROWS_AT_ONCE):
        some, rows = words[start : start + ROWS_AT_ONCE], vectors[start : start + ROWS_AT_ONCE]
        if is_binary:
            pairs = zip(some, rows.astype("<f4"), strict=True)
            yield b"".join(b"%s %s\n" % (word.encode(), row.tobytes()) for word, row in pairs)
        else:
            table = pl.DataFrame(rows, orient="row").insert_column(0, some)
            table.write_csv(
                text := io.BytesIO(), include_header=False, separator=" ", quote_style="never"
            )
            yield text.getvalue()
