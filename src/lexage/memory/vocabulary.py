"""The vocabulary task: which of several definitions is nearest to a word?"""

from collections.abc import Sequence
from typing import Any

import numpy as np
import polars as pl
from numpy.typing import NDArray

from lexage.errors import LexageError
from lexage.files.columns import WORD_NAMES, listed
from lexage.memory.contenders import Contenders, Cosines, Spaces
from lexage.memory.result import TaskResult
from lexage.ratings.tasks import Sheet, TableLike
from lexage.resampling.assess import assess
from lexage.resampling.measures import Array, Measure, mean

TYPES = {
    "correct": "correct|right|true",
    "close": "close|near|related",
    "far": "far|distant",
    "unrelated": "unrelated",
    "distractor": "distract[oe]r|foil|wrong|incorrect|false",
}
NO_DEFINITION = r"(?:.* )?(?:id|item|code|notes?|comments?|source|example|sentence|translation|pos)"
NEAR = ["correct", "close"]


def vocabulary_task(
    task: TableLike,
    spaces: Spaces,
    *,
    children: TableLike | None = None,
    dimensions: int | Sequence[int] | None = None,
    word_column: str | None = None,
    lang: str | None = None,
    seed: int = 0,
    **reading: Any,
) -> TaskResult:
    """The percent of items on which each type of definition is chosen, and `d`.

    `task` has `word`, `correct`, and either `close`, `far` and `unrelated` or some `distractor`s.
    With `children`, which has `grade` and `correct`, the summary names the nearest grade.
    """
    contenders = Contenders.load(spaces, dimensions, lang)
    rows, types = _read(
        Sheet.read(task, contenders.lang, word_column or "word", **reading), word_column
    )
    grades = None if children is None else _read_grades(children, contenders.lang)
    columns, kinds = list(types), np.array(list(types.values()))
    long = rows.unpivot(columns, index="word")
    cosines = contenders.cosines(long["word"], long["value"], (True, False))
    cosines = cosines.reshape(-1, len(columns), rows.height).transpose(0, 2, 1)
    is_offered = (rows[columns] != "").to_numpy()
    is_known = (~np.isnan(cosines) | ~is_offered).all(axis=2)
    used = contenders.shared(is_known, "item")

    # Definitions that tie share the item.
    is_best = cosines == np.nan_to_num(cosines, nan=-2).max(axis=2, keepdims=True)
    shares = 100 * is_best[:, used] / is_best[:, used].sum(axis=2, keepdims=True)
    measures = {
        f"percent_{kind}": mean(shares[..., kinds == kind].sum(axis=2), 1, kind == "correct")
        for kind in dict.fromkeys(types.values())
    }
    measures["d"] = d = _separation(cosines[:, used], np.isin(kinds, NEAR))
    counts = {"n": int(used.sum()), "skipped": int((~used).sum())}
    summary, *tables = assess(contenders.names, measures, np.flatnonzero(used), seed, **counts)
    if grades is not None:
        nearest = [_nearest_grade(row, grades) for row in summary.iter_rows(named=True)]
        summary = summary.with_columns(grade=pl.Series(nearest))

    chosen = [["=".join(dict.fromkeys(kinds[best])) for best in space] for space in is_best]
    separations = np.full(is_known.shape, np.nan)
    separations[:, used] = d.terms[..., 0]
    items = contenders.items(
        rows.select("word", skipped=~used),
        chosen=np.where(is_known, chosen, ""),
        d=separations.round(6),
        **{column: cosines[..., i] for i, column in enumerate(columns)},
    )
    items = items.with_columns(pl.col("chosen").replace("", None))
    return TaskResult("vocabulary", summary, tables[0], tables[1], items, grades)


def _separation(cosines: Cosines, is_near: NDArray[np.bool_]) -> Measure:
    """d. Each resample has its own standard deviation."""
    centre, spread = (
        f(cosines, axis=(1, 2), keepdims=True)
        for f in (np.nanmean, lambda c, **k: np.nanstd(c, ddof=1, **k))
    )
    z = (cosines - centre) / np.where(spread > 1e-9, spread, np.nan)
    gaps = np.nanmean(z[..., is_near], axis=2) - np.nanmean(z[..., ~is_near], axis=2)
    terms = (gaps, np.ones_like(gaps), (~np.isnan(z)).sum(2), np.nansum(z, 2), np.nansum(z**2, 2))

    def of(sums: Array) -> Array:
        gaps, items, size, total, squares = np.moveaxis(sums, -1, 0)
        return np.asarray(gaps / items / np.sqrt((squares - total**2 / size) / (size - 1)))

    return Measure(np.stack(terms, axis=-1), of, True)


def _read(sheet: Sheet, word_column: str | None) -> tuple[pl.DataFrame, dict[str, str]]:
    """The words and their definitions, and the type of each column of those."""
    cells = sheet.table.cells
    words = sheet.choose("word", word_column, "--word-column", WORD_NAMES, sheet.table.textual)
    columns, types = {"word": cells[words]}, {}
    for kind, names in TYPES.items():
        pattern = rf"(?:.* )?(?:{names})\d*(?: .*)?"
        found = [name for name in sheet.matching(pattern) if name in sheet.table.textual]
        for number, name in enumerate(found, 1):
            column = kind if len(found) == 1 else f"{kind}{number}"
            columns[column], types[column], sheet.roles[column] = cells[name], kind, name
    for name in sorted(set(sheet.matching(f"(?!{NO_DEFINITION}$).*")) & set(sheet.table.textual)):
        if "correct" in types and 2 * cells[name].n_unique() > cells.height > 2:
            raise LexageError(
                f"{sheet.table.place}: does column {name!r} hold definitions? Name it "
                f"{', '.join(TYPES)}, or else notes"
            )
    if not (far := [name for name in types if types[name] not in NEAR]) or "correct" not in types:
        raise LexageError(
            f"{sheet.table.place}: needs definitions in one column named correct, and in far and "
            f"unrelated or distractor1, distractor2...; it has {listed(cells.columns)}"
        )
    rows = pl.DataFrame(columns)
    has_no_choice = (pl.col("correct") != "") & pl.all_horizontal(pl.col(far) == "")
    sheet.refuse(
        rows.select(has_no_choice).to_series(), "has no far, unrelated or distractor definition"
    )
    return sheet.usable(rows, "word", "correct"), types


def _read_grades(children: TableLike, lang: str) -> pl.DataFrame:
    """`grade`, and a percent for each type of definition that is given."""
    sheet = Sheet.read(children, lang, "grade")
    found = {
        f"percent_{kind}": name
        for kind, names in TYPES.items()
        for name in sheet.matching(rf"(?:p\w* )?(?:{names})s?(?: p\w*)?")
    }
    labels = sheet.matching("grade") or sheet.matching("(?:school )?year|class|age|group|level")
    if len(labels) != 1 or "percent_correct" not in found:
        raise LexageError(
            f"{sheet.table.place}: children's results need the columns grade and correct; it has "
            + listed(sheet.table.cells.columns)
        )
    shares = pl.DataFrame({kind: sheet.numbers(name) for kind, name in found.items()})
    is_impossible = pl.any_horizontal(~pl.all().is_between(0, 100))
    sheet.refuse(shares.select(is_impossible).to_series(), "give percents, from 0 to 100")
    if shares.fill_null(0).to_numpy().max(initial=0) <= 1:
        shares *= 100
    grades = shares.insert_column(0, sheet.table.cells[labels[0]].alias("grade"))
    sheet.refuse(
        ~grades["grade"].is_first_distinct() & (grades["grade"] != ""),
        "repeats a grade; give each grade's mean on one row",
    )
    return sheet.usable(grades, "grade", "percent_correct")


def _nearest_grade(space: dict[str, Any], grades: pl.DataFrame) -> str:
    """By percent correct, as in the paper. The other types break ties."""
    gaps = [(pl.col(c) - space[c]).abs().round(6) for c in grades.columns[1:] if c in space]
    return str(grades.sort(gaps[0], pl.sum_horizontal(gaps), maintain_order=True)["grade"][0])
