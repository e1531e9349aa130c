"""Reading the user's own table of counts, long or wide, a batch of rows at a time."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

import numpy as np
import polars as pl
from scipy.sparse import csr_array

from lexage.corpus.conditions import labels
from lexage.corpus.metadata import with_sheet
from lexage.errors import LexageError
from lexage.experience.layouts import Layout, Layouts
from lexage.experience.table import OWN_COLUMNS, Experience, without_year_codes
from lexage.files.decoding import format_suffix
from lexage.files.frames import as_table
from lexage.files.numbers import is_missing, parse_numbers
from lexage.files.records import parquet_frames
from lexage.files.rows import (
    Row,
    delimited_rows,
    is_workbook,
    sheets_with_header,
    take_header,
    workbook_rows,
)
from lexage.files.saved import PathLike, check_destination
from lexage.language.lemmas import require_language
from lexage.language.normalise import normalise
from lexage.progress import log
from lexage.ratings.tasks import TableLike

CELLS_AT_ONCE, FEWEST_ROWS = 1_000_000, 100
TOTALS = ["total", "totals", "grand total", "sum", "all"]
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
    frame = as_table(table)
    tally = _Tally(Layouts(str(table) if frame is None else "the table", by))
    if frame is None:
        batches = _file_batches(Path(str(table)).expanduser(), tally.layouts, encoding, lang)
    else:
        batches = frame.with_row_index(LINE, 1).iter_slices(CELLS_AT_ONCE // (frame.width + 1) + 1)
    for batch in batches:
        tally.add(batch)
    experience = _without_totals(Experience.from_matrix(*tally.result()))
    sections = experience.sections
    if metadata is not None:
        about = with_sheet(sections.drop("words"), sections["section"], metadata, lang)
        sections = sections[OWN_COLUMNS].hstack(about.select(pl.exclude(OWN_COLUMNS)).get_columns())
    experience = replace(
        experience,
        sections=without_year_codes(sections),
        settings={"corpus": {"lang": lang}, "by": by},
    )
    if out is not None:
        experience.save(out)
    return experience


class _Tally:
    """Numbers words and sections as they come, and keeps the counts that are not 0."""

    def __init__(self, layouts: Layouts) -> None:
        self.place, self.layouts = layouts.place, layouts
        self.layout: Layout | None = None
        self.words: dict[str, int] = {}
        self.sections: dict[str, int] = {}
        self.about: list[pl.DataFrame] = []
        self.cells: list[list[np.ndarray]] = []

    def add(self, batch: pl.DataFrame) -> None:
        if batch.is_empty():
            return
        self.layout = self.layout or self.layouts.of(batch.drop(LINE))
        section, word, counts = self.layout
        batch = self._named(batch, *filter(None, (section, word)))
        if section:
            left_out = {LINE, word, "", *counts}
            about = batch[[name for name in batch.columns if name not in left_out]]
            sections = self._section_numbers(about, section)[:, None]
        else:
            sections = self._section_numbers(pl.DataFrame({"section": counts}), "section")
        words = (
            self._word_numbers(batch[word])[:, None]
            if word
            else self._word_numbers(pl.Series(counts))
        )
        self._keep(sections, words, self._counts(batch, counts))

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

    def result(self) -> tuple[csr_array, list[str], pl.DataFrame]:
        if not self.words or not self.sections:
            raise LexageError(f"{self.place}: holds no counts")
        sections, words, counts = map(np.concatenate, zip(*self.cells, strict=True))
        self.cells.clear()
        matrix = csr_array((counts, (sections, words)), (len(self.sections), len(self.words)))
        return matrix, list(self.words), pl.concat(self.about, how="diagonal")


def _numbered(
    cells: pl.Series, spellings: pl.Series, keys: pl.Series, known: dict[str, int]
) -> np.ndarray:
    numbers = np.array([known.setdefault(key, len(known)) for key in keys], np.int32)
    places = cells.cast(pl.String).cast(pl.Enum(spellings.cast(pl.String))).to_physical()
    return np.asarray(numbers[places.to_numpy()])


def _without_totals(experience: Experience) -> Experience:
    """`total` is a word too, so its counts have to be the sum of all the others'."""
    is_total = labels(experience.sections["section"]).is_in(TOTALS).fill_null(False).to_numpy()
    kept, is_word = experience.rows(~is_total), np.ones(len(experience.words), np.bool_)
    is_word[0] = (
        experience.words[0] not in TOTALS
        or (2 * kept.counts[:, [0]].sum(axis=1) != kept.sizes).any()
    )
    if is_word.all() and not is_total.any():
        return experience
    log.warning("left out the table's totals")
    return Experience.from_matrix(
        kept.counts[:, is_word], kept.words.filter(is_word), kept.sections
    )


def _parsed(cells: pl.Series, place: str) -> pl.Series:
    counts = cells.fill_null("0").replace("", "0").cast(pl.Int64, strict=False).cast(pl.Float64)
    odd = counts.is_null().arg_true()
    # A count has no fraction, so three digits after a mark are thousands.
    texts = cells[odd].str.strip_chars()
    is_grouped = texts.str.contains(r"^[1-9]\d{0,2}(?:[.,]\d{3})+$")
    texts = texts.str.replace_all("[.,]", "").zip_with(is_grouped, texts)
    is_blank = pl.select(is_missing(pl.lit(texts))).to_series() & ~texts.str.contains("[!?]")
    return counts.scatter(odd, parse_numbers(texts, place).set(is_blank, 0))


def _file_batches(
    path: Path, layouts: Layouts, encoding: str | None, lang: str
) -> Iterator[pl.DataFrame]:
    if format_suffix(path) == ".parquet":
        line = 1
        for frame in parquet_frames(path, CELLS_AT_ONCE // 10):
            yield frame.with_row_index(LINE, line)
            line += frame.height
        return
    if is_workbook(path):
        sheets = sheets_with_header(workbook_rows(path).values(), layouts.is_header)
        if len(sheets) != 1:
            raise LexageError(f"{path}: needs just one sheet with a column named word or section")
        rows = iter(sheets[0])
    else:
        rows = delimited_rows(path, encoding, lang, layouts.is_header)
    if (header := take_header(rows, layouts.is_header, layouts.unknown)) is None:
        raise LexageError(f"{path}: is empty")
    yield from _frames(rows, header, path)


def _frames(rows: Iterator[Row], header: list[str], path: Path) -> Iterator[pl.DataFrame]:
    # Spaces keep apart columns of one name, and are lost again when the names are read.
    seen: Counter[str] = Counter()
    names, width = [], len(header)
    for name in map(str.strip, header):
        names.append(name + " " * seen[name])
        seen[name] += 1
    while True:
        # One flat list, since keeping each row's would set the garbage collector to work.
        lines: list[int] = []
        flat: list[str] = []
        for line, cells in rows:
            if cells == header or not "".join(cells).strip():
                continue
            if len(cells) > width and "".join(cells[width:]).strip():
                raise LexageError(f"{path}, line {line}: more cells than the header has names")
            flat += cells if len(cells) == width else (cells + [""] * width)[:width]
            lines.append(line)
            if len(flat) >= max(CELLS_AT_ONCE, FEWEST_ROWS * width):
                break
        if not lines:
            return
        yield pl.DataFrame({name: flat[i::width] for i, name in enumerate(names)} | {LINE: lines})
