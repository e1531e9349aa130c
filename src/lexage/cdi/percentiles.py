"""Percentile curves by age, one child's place on them, and how well they hold."""

from dataclasses import dataclass
from typing import Any

import numpy as np
import polars as pl

from lexage.cdi.checklists import Checklists, whole_ages
from lexage.cdi.choices import Choices
from lexage.cdi.codes import SEXES as SEX_CODES
from lexage.cdi.codes import code
from lexage.cdi.curves import fit_curves
from lexage.cdi.forms import form_of_ages, forms_like, no_such_form
from lexage.cdi.norms import (
    ALL,
    CAUTION,
    Norms,
    bundled_norms,
    fitted_norms,
    groups_of,
    out_of_range,
    sample_of,
    totals,
)
from lexage.cdi.reading import Sources, read
from lexage.errors import LexageError, require_at_least
from lexage.folds import fold_numbers
from lexage.progress import log

SHOWN = (5, 10, 25, 50, 75, 90, 95)
CHECKED = (10, 50, 90)


@dataclass(frozen=True)
class Growth:
    """`table` has a row per `sex` and `age`, with the score at each percentile as `p10` and so on.

    `sample` has the `age`, `sex` and `total` of the children behind it, unless they are bundled.
    """

    table: pl.DataFrame
    norms: Norms
    measure: str
    sample: pl.DataFrame | None = None

    def at(self, age: float | None = None, sex: str | None = None) -> pl.DataFrame:
        """The table's rows for one age, or one sex, or both."""
        rows = self.table if sex is None else self.table.filter(sex=_sex(sex))
        if age is not None and (rows := rows.filter(age=np.floor(age))).is_empty():
            raise LexageError(f"{self.norms.name}: {out_of_range(self.norms.curves[ALL])}")
        return rows

    def place(self, age: float, score: float, sex: str | None = None) -> pl.DataFrame:
        """One row: `age`, `sex`, `total`, `percentile` and `norms`."""
        if not np.isfinite([age, score]).all():
            raise LexageError("the age and the score must be numbers")
        row = {
            "age": float(age),
            "sex": _sex(sex),
            "total": int(score) if score % 1 == 0 else score,
        }
        visit = pl.DataFrame([row | {"problem": None}]).cast(
            {"sex": pl.String, "problem": pl.String}
        )
        placed = self.norms.compare(visit)
        if problem := placed["problem"][0]:
            raise LexageError(f"{self.norms.name}: {problem}")
        return placed.drop("problem").with_columns(whole_ages(placed["age"]))


def growth(
    sample: Sources | None = None,
    *,
    by_sex: bool = False,
    max_score: int | None = None,
    age: float | None = None,
    **reading: Any,
) -> Growth:
    """Curves fitted to a `sample`, or else the bundled ones for `lang` and `form`.

    With no form given, it is the one for this `age`. `reading` is as for `Choices`.
    """
    choices, children = Choices(**reading), None
    if sample is None:
        if max_score is not None:
            raise LexageError("--max-score is for a sample of your own")
        language = choices.lang or "en"
        if not forms_like(language, choices.form):
            raise no_such_form(language, choices.form)
        ages = pl.Series([] if age is None else [float(age)], dtype=pl.Float64)
        form = form_of_ages(ages, choices, language, choices.form)
        assert form is not None
        norms = bundled_norms(form, choices.measure, by_sex)
    else:
        data, words = sample_of(read(sample, **reading), choices, max_score)
        norms = fitted_norms(groups_of(data, by_sex), words)
        children, choices.measure = data.visits.select("age", "sex", "total"), data.measure
    log.warning(CAUTION)
    rows = [
        (sex, month, *curves.scores_at(month, np.array(SHOWN)).round(1))
        for sex, curves in norms.curves.items()
        if not (by_sex and sex == ALL)
        for month in range(int(np.ceil(curves.youngest)), int(curves.oldest) + 1)
    ]
    table = pl.DataFrame(rows, ["sex", "age", *(f"p{p}" for p in SHOWN)], orient="row")
    return Growth(table, norms, choices.measure, children)


def percentile(age: float, score: int, sex: str | None = None, **options: Any) -> float:
    """One child's percentile: about 50 for 281 words at 24 months. `options` are for `growth`."""
    curves = growth(by_sex=sex is not None, age=age, **options)
    return float(curves.place(age, score, sex)["percentile"][0])


def check_percentiles(
    sample: Sources,
    *,
    by_sex: bool = False,
    max_score: int | None = None,
    folds: int = 10,
    seed: int = 0,
    **reading: Any,
) -> pl.DataFrame:
    """A row per `sex` and `percentile`: the percentage of held-out checklists that fell `below` it.

    Folds are pooled, and ties are broken at random. A child's visits share a fold.
    """
    require_at_least(2, folds=folds)
    data, words = sample_of(read(sample, **reading), Choices(**reading), max_score)
    if not data.has_ids:
        log.warning(
            "%s: has no child ids, so a child's visits may be in different folds", data.place
        )
    rows = []
    for sex, group in groups_of(data, by_sex).items():
        places = _held_out_places(group, words, folds, seed)
        rows += [
            (sex, p, round(100 * float((places < p / 100).mean()), 1), len(places)) for p in CHECKED
        ]
    return pl.DataFrame(rows, ["sex", "percentile", "below", "n"], orient="row")


def _held_out_places(sample: Checklists, words: int, folds: int, seed: int) -> np.ndarray:
    children, ages, scores = sample.children, sample.ages, totals(sample)
    if children.max() + 1 < folds:
        raise LexageError(f"{children.max() + 1} children cannot fill {folds} folds; use fewer")
    fold = fold_numbers(children.max() + 1, folds, seed)[children]
    places = np.random.default_rng([seed, 1]).random(len(ages))
    for is_held in (fold == number for number in range(folds)):
        curves = fit_curves(ages[~is_held], scores[~is_held], words)
        low, high = (curves.at_most(ages[is_held], scores[is_held] - less) for less in (1, 0))
        places[is_held] = low + places[is_held] * (high - low)
    return places


def _sex(given: str | None) -> str | None:
    if given is not None and code(given) not in SEX_CODES:
        raise LexageError(f"unknown sex {given!r}: give F or M, or leave it out")
    return None if given is None else SEX_CODES[code(given)]
