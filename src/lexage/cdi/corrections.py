"""Mayor & Plunkett's (2011) total vocabulary, as Frank's notebook restates it.

The share of children who know the word of rank i is 1 - expit((i - a) / b). The first correction
runs that curve on past the end of the list. The second multiplies by alpha, for the words of every
rank that the list leaves out.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
import polars as pl
import scipy

from lexage.cdi.checklists import Checklists, Floats, whole_ages
from lexage.cdi.choices import Choices
from lexage.cdi.diaries import Diaries, read_diaries
from lexage.cdi.forms import forms_like, no_such_form
from lexage.cdi.logistic import expit
from lexage.cdi.norms import ALL, bundled_rows
from lexage.cdi.rank_curves import fitted_at_age, observed_curves
from lexage.cdi.reading import Sources, read
from lexage.errors import LexageError, require_at_least
from lexage.progress import log

# The one entry of the paper's lookup table that the notebook quotes.
ANCHOR_A, ANCHOR_B, ANCHOR_TOTAL = 600, 180, 1142
ANCHOR = (
    "The default alpha rests on one anchor: 1,142 words for English-learning 30-month-olds "
    "(a = 600, b = 180), from Mayor & Plunkett's table. Give --diary counts to set your own."
)


def rank_shares(ranks: Floats, a: float, b: float) -> Floats:
    return expit((a - ranks) / b)


def on_list(a: float, b: float, words: int) -> float:
    return float(rank_shares(np.arange(1.0, words + 1), a, b).sum())


def extended(a: float, b: float) -> float:
    return float(b * np.logaddexp(0, a / b))


@dataclass(frozen=True)
class _Groups:
    """The rank curve of each age, and so of each score."""

    fits: pl.DataFrame  # age, a, b
    words: int

    def curve_for(self, score: float) -> tuple[float, float]:
        """The width is that of the ages with such scores; the midpoint then gives the score."""
        known = sorted((on_list(a, b, self.words), b) for a, b in self.fits["a", "b"].iter_rows())
        b = float(np.interp(score, *zip(*known, strict=True)))
        reach = self.words + 40 * b
        return scipy.optimize.brentq(lambda a: on_list(a, b, self.words) - score, -reach, reach), b


def size(
    checklists: Sources | None = None,
    *,
    age: float | Sequence[float] | None = None,
    score: float | Sequence[float] | None = None,
    a: float | None = None,
    b: float | None = None,
    alpha: float | None = None,
    diary: Diaries | None = None,
    **reading: Any,
) -> pl.DataFrame:
    """A row per age group, or per `score`: `a`, `b`, `on_list`, `extended`, `alpha` and `total`.

    The curves are fitted to `checklists`, or given as `a` and `b`, or else bundled for `lang` and
    `form`. A sheet of bare scores gives a row per child. `reading` is as for `Choices`.
    """
    choices = Choices(**reading)
    if (a is None) != (b is None) or (a is not None and checklists is not None):
        raise LexageError("give --a and --b together, and in place of a file")
    data = None if checklists is None else read(checklists, **reading)
    children = data.visits if isinstance(data, Checklists) and data.items.is_empty() else None
    if data is None or children is not None:
        groups = _bundled(choices, children)
    else:
        fits = pl.DataFrame(fitted_at_age(c)[1] for c in observed_curves(data).partition_by("age"))
        groups = _Groups(fits.drop_nulls().select("age", "a", "b"), data.items.height)
        if groups.fits.is_empty():
            raise LexageError(f"{data.place}: at no age do the words differ, so there is no curve")
    if a is not None and b is not None:
        if not (np.isfinite(a) and 0 < b < np.inf):
            raise LexageError(f"--a must be a number and --b above 0, not {a:g} and {b:g}")
        groups = _Groups(
            pl.DataFrame({"age": [None], "a": [float(a)], "b": [float(b)]}), groups.words
        )

    if score is not None:
        rows = _for_scores(pl.DataFrame({"score": np.atleast_1d(score)}), groups, is_alone=True)
    elif children is not None:
        rows = children.select("child", "visit", whole_ages(children["age"]), score="total")
        rows = _for_scores(rows, groups, is_alone=False)
    else:
        rows = _for_ages(age, groups)
    multiplier = _alpha(alpha, diary, groups)
    pairs = rows["a", "b"].rows()
    table = rows.with_columns(
        words=groups.words,
        on_list=pl.Series([b and on_list(a, b, groups.words) for a, b in pairs], dtype=pl.Float64),
        extended=pl.Series([b and extended(a, b) for a, b in pairs], dtype=pl.Float64),
        alpha=round(multiplier, 4),
    )
    if "score" in table.columns:
        table = table.with_columns(
            on_list=pl.col("score").cast(float),
            extended=pl.when(score=0).then(0.0).otherwise("extended"),
        )
    table = table.with_columns(total=pl.col("extended") * multiplier)
    return table.with_columns(pl.col("a", "b", "on_list", "extended", "total").round(2))


def _bundled(choices: Choices, children: pl.DataFrame | None) -> _Groups:
    said = {} if children is None else children.row(0, named=True)
    language = choices.lang or said.get("language") or "en"
    name = choices.form or said.get("form") or ("WS" if choices.measure == "production" else "WG")
    if not (forms := forms_like(language, name)):
        raise no_such_form(language, name)
    row = bundled_rows(forms[0], choices.measure).filter(sex=ALL)
    log.info("the list is %s, of %d words", forms[0], forms[0].words)
    return _Groups(row["rank_curves"].explode().struct.unnest(), forms[0].words)


def _for_ages(age: float | Sequence[float] | None, groups: _Groups) -> pl.DataFrame:
    ages = groups.fits["age"]
    if age is None or ages.is_null().all():
        return groups.fits.drop("age") if ages.is_null().all() else groups.fits
    wanted = np.floor(np.atleast_1d(age)).tolist()
    for month in set(wanted) - set(ages):
        raise LexageError(
            f"no curve for {month:g} months; the ages are {ages[0]:g} to {ages[-1]:g}"
        )
    return groups.fits[[ages.to_list().index(month) for month in wanted]]


def _for_scores(rows: pl.DataFrame, groups: _Groups, is_alone: bool) -> pl.DataFrame:
    """A full list has no estimate, since the curve could run on for any distance."""
    scores = rows["score"]
    for score in scores.filter(~scores.is_between(0, groups.words)):
        message = f"impossible score: {score:g} of {groups.words} words"
        if is_alone:
            raise LexageError(message)
        log.warning("%s", message)
    if (scores == groups.words).any():
        log.warning("a score of %d is the list's ceiling, and gives no total", groups.words)
    curves = {s: groups.curve_for(s) for s in scores.unique() if 0 < s < groups.words}
    pairs = [curves.get(score, (None, None)) for score in scores]
    return rows.hstack(pl.DataFrame(pairs, {"a": pl.Float64, "b": pl.Float64}, orient="row"))


def _alpha(given: float | None, diary: Diaries | None, groups: _Groups) -> float:
    if given is not None and diary is not None:
        raise LexageError("give either --alpha or --diary")
    if given is not None:
        require_at_least(1, alpha=given)
        return given
    if diary is None:
        log.warning(ANCHOR)
        return ANCHOR_TOTAL / extended(ANCHOR_A, ANCHOR_B)
    scores, counts = read_diaries(diary, groups.words - 1)
    return float(counts.sum() / sum(extended(*groups.curve_for(score)) for score in scores))
