"""What the cells of a checklist mean."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from enum import IntEnum

import numpy as np
import polars as pl

from lexage.cdi.checklists import COMPREHENSION, NO, NOT_ASKED, YES, Answers
from lexage.cdi.distinct import distinct
from lexage.errors import LexageError, require_one_of
from lexage.files.numbers import is_missing
from lexage.progress import counted, log

STRAY_NOES, FEW_NOES = 0.02, 0.25  # for each blank
# A fault that this share of the checklists have is the file's own, and not a slip in one of them.
COMMON_FAULT = 0.1


class Mark(IntEnum):
    UNKNOWN = 0
    BLANK = 1
    UNASKED = 2
    NO = 3
    YES = 4  # of whichever measure the sheet or column is about
    UNDERSTANDS = 5
    PRODUCES = 6


_USUAL = {
    Mark.NO: "0|no|n|false|not yet|never|nein|non|falso|falsch|faux",
    Mark.YES: "1|yes|y|true|x|✓|✔|si|sì|sí|ja|oui|vero|verdadero|wahr|vrai",
    Mark.UNDERSTANDS: "understands|u",
    Mark.PRODUCES: "produces|p|says|understands and says|understands & says|understands; produces",
    Mark.UNASKED: "not asked|unasked|missing",
}
USUAL_MARKS = {code: mark for mark, codes in _USUAL.items() for code in codes.split("|")}
MEANINGS = {mark.name.lower(): mark for mark in Mark if mark > Mark.BLANK}
SEXES = {
    **dict.fromkeys(
        "f female girl girls femmina femenino mujer niña w weiblich fille".split(), "F"
    ),
    **dict.fromkeys("m male boy boys maschio masculino hombre niño männlich garçon".split(), "M"),
}


def code(cell: object) -> str:
    """Case and spaces do not count, and a workbook may have made 1.0 of 1."""
    text = "" if cell is None else " ".join(str(cell).lower().split())
    return re.sub(r"^(-?\d+)[.,]0+$", r"\1", text)


@dataclass(frozen=True)
class Codes:
    marks: dict[str, Mark] = field(default_factory=lambda: USUAL_MARKS)
    sexes: dict[str, str] = field(default_factory=lambda: SEXES)

    def with_given(self, given: Mapping[str, str] | Sequence[str] | None) -> Codes:
        """Add the user's own, as `{"2": "produces"}` or `["2=produces", "1=female"]`."""
        given = [given] if isinstance(given, str) else given or []
        pairs = (
            given.items() if isinstance(given, Mapping) else (g.rpartition("=")[::2] for g in given)
        )
        marks, sexes = dict(self.marks), dict(self.sexes)
        for cell, meaning in ((code(cell), code(meaning)) for cell, meaning in pairs):
            require_one_of("meaning of a --code", meaning, [*MEANINGS, "female", "male"])
            if meaning in MEANINGS:
                marks[cell] = MEANINGS[meaning]
            else:
                sexes[cell] = SEXES[meaning]
        # Beside 2 for produces, 1 is no longer a plain yes.
        if marks.get("1") == Mark.YES and marks.get("2") in (Mark.UNDERSTANDS, Mark.PRODUCES):
            del marks["1"]
        return Codes(marks, sexes)

    def read(self, cells: pl.Series, suffix: str = "") -> Answers:
        """Each cell's `Mark`. A lab's code may be the cell with its column's `suffix`."""
        # A null among numbers or booleans is R's NA. Only text can be blank.
        is_typed = cells.dtype.is_numeric() or cells.dtype == pl.Boolean
        if cells.dtype == pl.Boolean:
            kind, values = cells.cast(pl.UInt8).fill_null(2).to_numpy(), [0, 1, None]
        else:
            kind, firsts = distinct(cells.to_frame())
            values = cells.gather(firsts).to_list()
        texts = ["na" if cell is None and is_typed else code(cell) for cell in values]
        is_absent = pl.select(is_missing(pl.lit(pl.Series(texts, dtype=pl.String)))).to_series()
        marks = [
            self.marks.get(
                text + suffix, Mark.UNKNOWN if not absent else Mark.UNASKED if text else Mark.BLANK
            )
            for text, absent in zip(texts, is_absent, strict=True)
        ]
        return _recoded(kind, marks)


def as_answers(marks: Answers, measure: str, blank: str | None, place: str) -> Answers:
    """Producing implies understanding."""
    is_blank_no = blank == "no" if blank else _is_blank_no(marks, place)
    answers = {
        Mark.BLANK: NO if is_blank_no else NOT_ASKED,
        Mark.NO: NO,
        Mark.YES: YES,
        Mark.UNDERSTANDS: YES if measure == COMPREHENSION else NO,
        Mark.PRODUCES: YES,
    }
    return _recoded(marks, [answers.get(mark, NOT_ASKED) for mark in Mark])


def _recoded(numbers: np.ndarray, values: Sequence[int]) -> Answers:
    table = np.array(values, np.int8)
    if numbers.itemsize > 1:
        return np.asarray(table[numbers])
    # Three times as fast as indexing, which widens each number to eight bytes.
    recoded = bytearray(np.ascontiguousarray(numbers)).translate(table.tobytes().ljust(256))
    return np.frombuffer(recoded, np.int8).reshape(numbers.shape)


def _is_blank_no(marks: Answers, place: str) -> bool:
    """A blank is a no where nothing else is, but for a stray cell or two."""
    blanks, noes = (np.count_nonzero(marks == int(mark)) for mark in (Mark.BLANK, Mark.NO))
    if 0 < noes < STRAY_NOES * blanks:
        log.warning(
            "%s: an empty cell is taken as no, beside %s of no", place, counted(int(noes), "code")
        )
    elif 0 < noes < FEW_NOES * blanks:
        raise LexageError(
            f"{place}: {blanks:,} cells are empty and {noes:,} say no, so what does an empty one "
            "mean? Give --blank no or --blank unasked"
        )
    return bool(noes <= STRAY_NOES * blanks)


def measured(
    either: Answers, understood: Answers | None, measure: str, blank: str | None, place: str
) -> Answers:
    """Answers from one set of marks, or from marks for producing beside those for understanding."""
    if measure != COMPREHENSION:
        return as_answers(either, measure, blank, place)
    if understood is not None:
        is_produced = (either == Mark.YES) | (either == Mark.PRODUCES)
        return np.where(is_produced, np.int8(YES), as_answers(understood, measure, blank, place))
    if not np.isin(either, [Mark.UNDERSTANDS, Mark.YES]).any():
        raise no_comprehension(place)
    return as_answers(either, measure, blank, place)


def no_comprehension(place: str) -> LexageError:
    return LexageError(
        f"{place}: records only what children say; leave out --measure comprehension"
    )


def is_common(faulty: int, checklists: int) -> bool:
    return faulty >= max(2, COMMON_FAULT * checklists)


def unknown_code(cell: object, column: str) -> str:
    return f"unknown code {str(cell)[:30]!r} in column {column!r}"


def refusal(place: str, line: int, problem: str) -> LexageError:
    return LexageError(
        f"{place}, line {line}: {problem}; correct it, or give each code's meaning with "
        "--code CODE=produces, understands, no or unasked; or name the word columns with --words"
    )
