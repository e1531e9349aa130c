"""Reading the user's own table of counts, long or wide, a batch of rows at a time."""

import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import replace
from itertools import islice
from pathlib import Path

import numpy as np
import polars as pl
from scipy.sparse import coo_array

from lexage.corpus.conditions import labels
from lexage.errors import LexageError
from lexage.experience.metadata import with_sheet
from lexage.experience.table import ROLES, Experience
from lexage.files.columns import WORD_NAMES, listed, name_key
from lexage.files.decoding import format_suffix
from lexage.files.frames import as_frame
from lexage.files.numbers import is_missing, parse_numbers
from lexage.files.records import parquet_frames
from lexage.files.rows import HEADER_WITHIN, delimited_rows, is_workbook, workbook_rows
from lexage.files.saved import PathLike, check_destination
from lexage.language.lemmas import require_language
from lexage.language.normalise import normalise
from lexage.progress import log
from lexage.ratings.tasks import TableLike

CELLS_AT_ONCE = 1_000_000
SECTION_NAMES = ["section", "author", "book", "document", "subcorpus", "source"]
COUNT_NAMES = ["count", "frequency", "freq", "n"]
NO_SECTION = re.compile(r"total|sum|all|rank|id|index|")
LINE = "\nline"  # no header can hold this name


def import_counts(
    table: TableLike,
    out: PathLike | None = None,
    *,
    by: str | None = None,
    metadata: TableLike | None = None,
    encoding: str | None = None,
    lang: str = "en",
) -> Experience:
    """From `section, word, count`; or a `word` column and one per section; or the other way round.

    `by` names the column of sections, if that is not `section` or `author`.
    """
    require_language(lang)
    if out is not None:
        check_destination(out, "experience")
    frame = pl.DataFrame(table) if isinstance(table, list | tuple) else as_frame(table)
    tally = _Tally(str(table) if frame is None else "the table", by)
    if frame is None:
        batches = _file_batches(Path(str(table)).expanduser(), tally, encoding, lang)
    else:
        batches = frame.with_row_index(LINE, 1).iter_slices(CELLS_AT_ONCE // (frame.width + 1) + 1)
    for batch in batches:
        tally.add(batch)
    counts, words, sections = tally.result()
    if metadata is not None:
        sections = with_sheet(sections, sections["section"], metadata, lang)
    experience = Experience.from_matrix(counts, words, sections)
    experience = replace(experience, settings={"corpus": {"lang": lang}, "by": by})
    if out is not None:
        experience.save(out)
    return experience


class _Tally:
    """Numbers words and sections as they come, and keeps the counts that are not 0."""

    def __init__(self, place: str, by: str | None) -> None:
        self.place, self.section_names = place, [name_key(by)] if by else SECTION_NAMES
        self.words: dict[str, int] = {}
        self.sections: dict[str, int] = {}
        self.about: list[pl.DataFrame] = []
        self.cells: list[list[np.ndarray]] = []

    def is_header(self, cells: list[str]) -> bool:
        names = {*WORD_NAMES, *self.section_names}
        return sum(map(bool, cells)) > 1 and not names.isdisjoint(map(name_key, cells[:20]))

    def no_header(self, names: list[str]) -> LexageError:
        return LexageError(
            f"{self.place}: needs the columns section, word and count; or a first column named "
            f"word or section, and counts in the others; it has {listed(names[:10])}"
        )

    def add(self, batch: pl.DataFrame) -> None:
        names = batch.drop(LINE).columns
        keys = {name_key(name): name for name in reversed(names[:20])}
        section, word, count = (
            next((keys[key] for key in usual if key in keys), None)
            for usual in (self.section_names, WORD_NAMES, COUNT_NAMES)
        )
        if word and _holds_counts(batch[word]):  # the word "word", counted
            word = None
        if word and section and count:
            batch = self._named(batch, section, word)
            about = batch.drop(word, count, LINE)
            places = self._section_numbers(about, section), self._word_numbers(batch[word])
            self._keep(*places, self._counts(batch, [count])[:, 0])
        elif word:
            batch = self._named(batch, word)
            columns = [n for n in names if n != word and not NO_SECTION.fullmatch(name_key(n))]
            columns = [name for name in columns if _holds_counts(batch[name])]
            sections = self._section_numbers(pl.DataFrame({"section": columns}), "section")
            self._keep(
                sections, self._word_numbers(batch[word])[:, None], self._counts(batch, columns)
            )
        elif section:
            batch = self._named(batch, section)
            is_year = re.compile(ROLES["birth_year"]).fullmatch
            columns = [
                cells.name
                for cells in batch.drop(section, LINE)
                if _holds_counts(cells)
                and not (is_year(key := name_key(cells.name)) and " " in key)
            ]
            sections = self._section_numbers(batch.drop(LINE, *columns), section)[:, None]
            self._keep(
                sections, self._word_numbers(pl.Series(columns)), self._counts(batch, columns)
            )
        else:
            raise self.no_header(names)

    def _named(self, batch: pl.DataFrame, *columns: str) -> pl.DataFrame:
        batch = batch.with_columns(pl.col(columns).cast(pl.String).fill_null("").str.strip_chars())
        is_named = pl.all_horizontal(pl.col(columns) != "")
        if (unnamed := batch.filter(~is_named)).height:
            log.warning(
                "%s: left out rows with no %s, first at line %d",
                *(self.place, " or ".join(columns), unnamed[LINE][0]),
            )
        return batch.filter(is_named)

    def _word_numbers(self, cells: pl.Series) -> np.ndarray:
        spellings = cells.cast(pl.String).unique(maintain_order=True)
        words = pl.select(normalise(pl.lit(spellings))).to_series()
        return _numbered(cells, spellings, words, self.words)

    def _section_numbers(self, about: pl.DataFrame, column: str) -> np.ndarray:
        firsts, known = about.unique(column, keep="first", maintain_order=True), len(self.sections)
        keys = labels(firsts[column]).fill_null(firsts[column].cast(pl.String))
        is_new = keys.is_first_distinct() & ~keys.is_in(list(self.sections)[:known])
        self.about.append(firsts.filter(is_new).cast(pl.String).with_columns(section=column))
        return _numbered(about[column], firsts[column], keys, self.sections)

    def _counts(self, batch: pl.DataFrame, columns: list[str]) -> np.ndarray:
        """A blank is 0, as in a pivot table."""
        if not columns:
            raise self.no_header(batch.drop(LINE).columns)
        is_typed = all(kind.is_numeric() for kind in batch[columns].dtypes)
        cells = pl.concat(batch[columns].cast(pl.Float64 if is_typed else pl.String), rechunk=True)
        counts = cells.fill_null(0) if is_typed else _parsed(cells, self.place)
        for at in (counts.is_null() | (counts < 0) | (counts % 1 != 0)).arg_true().head(1):
            raise LexageError(
                f"{self.place}, line {batch[LINE][at % batch.height]}: {cells[at]!r} is not a "
                "count; give whole numbers, not rates"
            )
        return counts.to_numpy().reshape(len(columns), -1).T

    def _keep(self, sections: np.ndarray, words: np.ndarray, counts: np.ndarray) -> None:
        is_there = counts > 0
        parts = [part[is_there] for part in np.broadcast_arrays(sections, words, counts)]
        self.cells.append([*parts[:2], parts[2].astype(np.int64)])

    def result(self) -> tuple[coo_array, list[str], pl.DataFrame]:
        if not self.words or not self.sections:
            raise LexageError(f"{self.place}: holds no counts")
        sections, words, counts = map(np.concatenate, zip(*self.cells, strict=True))
        self.cells.clear()
        matrix = coo_array((counts, (sections, words)), (len(self.sections), len(self.words)))
        return matrix, list(self.words), pl.concat(self.about, how="diagonal")


def _numbered(
    cells: pl.Series, spellings: pl.Series, keys: pl.Series, known: dict[str, int]
) -> np.ndarray:
    numbers = np.array([known.setdefault(key, len(known)) for key in keys], np.int32)
    places = cells.cast(pl.String).cast(pl.Enum(spellings.cast(pl.String))).to_physical()
    return np.asarray(numbers[places.to_numpy()])


def _holds_counts(cells: pl.Series) -> bool:
    if cells.dtype != pl.String:
        return cells.dtype.is_numeric() or cells.dtype == pl.Null
    return (
        2 * sum(any(map(str.isalpha, cell or "")) for cell in cells.head(9))
        <= min(len(cells), 9) - 1
    )


def _parsed(cells: pl.Series, place: str) -> pl.Series:
    counts = cells.fill_null("0").replace("", "0").cast(pl.Int64, strict=False).cast(pl.Float64)
    odd = counts.is_null().arg_true()
    # A count has no fraction, so three digits after a mark are thousands.
    texts = cells[odd].str.strip_chars()
    is_grouped = texts.str.contains(r"^[1-9]\d{0,2}(?:[.,]\d{3})+$")
    texts = texts.str.replace_all("[.,]", "").zip_with(is_grouped, texts)
    is_blank = pl.select(is_missing(pl.lit(texts))).to_series()
    return counts.scatter(odd, parse_numbers(texts, place).set(is_blank, 0))


def _file_batches(
    path: Path, tally: _Tally, encoding: str | None, lang: str
) -> Iterator[pl.DataFrame]:
    if format_suffix(path) == ".parquet":
        line = 1
        for frame in parquet_frames(path, CELLS_AT_ONCE // 10):
            yield frame.with_row_index(LINE, line)
            line += frame.height
        return
    if is_workbook(path):
        sheets = [
            r
            for r in workbook_rows(path).values()
            if any(tally.is_header(c) for _, c in r[:HEADER_WITHIN])
        ]
        if len(sheets) != 1:
            raise LexageError(f"{path}: needs just one sheet with a column named word or section")
        rows = iter(sheets[0])
    else:
        rows = delimited_rows(path, encoding, lang, tally.is_header)
    titles: list[list[str]] = []
    for _, header in islice(rows, HEADER_WITHIN):
        if tally.is_header(header):
            break
        titles.append(header)
    else:
        raise tally.no_header(titles[0]) if titles else LexageError(f"{path}: is empty")
    # Spaces keep apart columns of one name, and are lost again when the names are read.
    seen: Counter[str] = Counter()
    names = [
        seen.update([name]) or name + " " * (seen[name] - 1) for name in map(str.strip, header)
    ]
    filled = ((line, cells) for line, cells in rows if cells != header and "".join(cells).strip())
    while batch := list(islice(filled, CELLS_AT_ONCE // len(names) + 10)):
        for line, cells in batch:
            if len(cells) != len(names):
                if "".join(cells[len(names) :]).strip():
                    raise LexageError(f"{path}, line {line}: more cells than the header has names")
                cells[:] = (cells + [""] * len(names))[: len(names)]
        lines, table = zip(*batch, strict=True)
        frame = pl.DataFrame(dict(zip(names, zip(*table, strict=True), strict=True)))
        yield frame.with_columns(pl.Series(LINE, lines))
