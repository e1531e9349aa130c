"""Diary counts: children whose checklist score and whole vocabulary are both known."""

import re
from collections.abc import Sequence
from typing import Any

import numpy as np

from lexage.cdi.checklists import Floats
from lexage.cdi.reading import each
from lexage.errors import LexageError
from lexage.ratings.tasks import Sheet, TableLike

# A table with the columns `score` and `diary`, `"SCORE:COUNT"`, or a list of those or of pairs.
Diaries = TableLike | Sequence[TableLike | tuple[float, float]]

_PAIR = re.compile(r"(\d+(?:\.\d+)?):(\d+(?:\.\d+)?)")


def read_diaries(diaries: Diaries, words: int) -> tuple[Floats, Floats]:
    """Scores and counts. A diary has the words on the list too, so it is never the shorter."""
    is_pair = isinstance(diaries, tuple) and all(isinstance(n, int | float) for n in diaries)
    pairs = np.vstack([_pairs(source) for source in ([diaries] if is_pair else each(diaries))])
    for score, count in pairs:
        if not (0 < score <= words and score <= count < np.inf):
            raise LexageError(
                f"a diary of {count:g} words cannot go with a score of {score:g}: the score must "
                f"be from 1 to {words}, and the diary must be at least that"
            )
    return pairs[:, 0], pairs[:, 1]


def _pairs(source: Any) -> Floats:
    if isinstance(source, tuple | list) and len(source) == 2 and not isinstance(source[0], dict):
        return np.array([source], float)
    if not hasattr(source, "columns") and (pair := _PAIR.fullmatch(str(source))):
        return np.array([pair.groups()], float)
    sheet = Sheet.read(source, "en", "diary")
    remedy = "each pair as --diary SCORE:COUNT"
    names = {
        "diary": sheet.choose("diary", None, remedy, [".*diary.*", "total|count|vocabulary"]),
        "score": sheet.choose("score", None, remedy, [".*(score|cdi|checklist).*", "production"]),
    }
    numbers = sheet.table.cells.select(
        **{role: sheet.numbers(name) for role, name in names.items()}
    )
    return np.asarray(sheet.usable(numbers, *names).select("score", "diary").to_numpy())
