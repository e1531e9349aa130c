"""Percentile curves for a form: bundled ones, or fitted to a sample."""

from dataclasses import dataclass, fields, replace

import numpy as np
import polars as pl

from lexage.cdi.checklists import NOT_ASKED, Checklists
from lexage.cdi.choices import Choices
from lexage.cdi.codes import is_common
from lexage.cdi.curves import Curves, fit_curves
from lexage.cdi.forms import Form, forms_like
from lexage.cdi.reading import Data, stated_form, usable
from lexage.data import bundled
from lexage.errors import LexageError, require_at_least
from lexage.progress import log

ALL, SEXES = "all", ("F", "M")
GROUP_NAMES = {ALL: "", "F": " girls", "M": " boys"}
CAUTION = "These percentiles are research figures, not the clinical norms."
FEWEST_CHILDREN = 40
MOST_UNANSWERED = 0.05  # of the words; with more, a total is too low to compare


@dataclass(frozen=True)
class Norms:
    """`curves` has `all`, or `F` and `M` as well."""

    name: str
    curves: dict[str, Curves]

    @property
    def words(self) -> int:
        return self.curves[ALL].words

    def compare(self, visits: pl.DataFrame) -> pl.DataFrame:
        """Add each `total`'s `percentile` and `norms`, or else the `problem`."""
        own = pl.col("sex").is_in([sex for sex in SEXES if sex in self.curves])
        rows = visits.with_row_index().with_columns(
            group=pl.when(own).then("sex").otherwise(pl.lit(ALL))
        )
        parts = (self._compare(part, part["group"][0]) for part in rows.partition_by("group"))
        return pl.concat(parts).sort("index").drop("index", "group")

    def _compare(self, visits: pl.DataFrame, group: str) -> pl.DataFrame:
        curves, total = self.curves[group], pl.col("total")
        ages, totals = visits.select(pl.col("age", "total").cast(float).fill_null(0)).to_numpy().T
        problem = pl.coalesce(
            "problem",
            pl.when((total > curves.words) | (total < 0) | (total % 1 != 0))
            .then(pl.format(f"impossible score: {{}} of {curves.words} words", total))
            .when(pl.Series(~curves.covers(ages)))
            .then(pl.lit(out_of_range(curves))),
        )
        percentile = pl.lit(pl.Series(curves.percentiles(ages, totals))).clip(0.1, 99.9).round(1)
        return visits.with_columns(
            problem,
            percentile=pl.when(problem.is_null()).then(percentile),
            norms=pl.when(problem.is_null()).then(pl.lit(self.name + GROUP_NAMES[group])),
        )


def out_of_range(curves: Curves) -> str:
    return f"age out of range: the norms are for {curves.youngest:g} to {curves.oldest:g} months"


def bundled_norms(form: Form, measure: str, by_sex: bool) -> Norms:
    rows = bundled_rows(form, measure)
    curves = {
        row["sex"]: Curves(**{field.name: row[field.name] for field in fields(Curves)})
        for row in rows.iter_rows(named=True)
        if by_sex or row["sex"] == ALL
    }
    return Norms(str(form), curves)


def bundled_rows(form: Form, measure: str) -> pl.DataFrame:
    rows = bundled("cdi_norms").filter(lang=form.lang, form=form.name, measure=measure)
    if rows.is_empty():
        raise LexageError(f"{form} asks only what children say; for {measure}, give --form WG")
    return rows


def sample_of(data: Data, choices: Choices, max_score: int | None) -> tuple[Checklists, int]:
    """The checklists that norms can be fitted to, and the highest possible score."""
    if not isinstance(data, Checklists):
        raise LexageError(
            f"{data.place}: has shares of children; percentiles need each child's score"
        )
    language, name = stated_form(data, choices)
    named = [form.words for form in forms_like(language or "en", name) if name]
    if max_score is not None:
        require_at_least(2, max_score=max_score)
    words = max_score or data.items.height or next(iter(named), 0)
    if not words:
        words = max(2, int(data.visits["total"].to_numpy().max()))
        log.warning(
            "%s: taking %d as the highest possible score; give --max-score", data.place, words
        )
    return possible(replace(data, visits=with_unanswered(data, words)), words), words


def possible(data: Checklists, words: int) -> Checklists:
    """The usable checklists whose scores a form of that length allows."""
    too_high = pl.when(pl.col("total") > words).then(pl.lit(f"impossible score: over {words}"))
    checked = usable(
        replace(data, visits=data.visits.with_columns(pl.coalesce("problem", too_high)))
    )
    assert isinstance(checked, Checklists)
    return checked


def with_unanswered(data: Checklists, words: int) -> pl.DataFrame:
    """The visits, with how many of the form's `words` have no answer; too many is a problem."""
    if data.items.is_empty():
        return data.visits.with_columns(unanswered=pl.lit(None, pl.Int64))
    gaps = pl.lit(pl.Series(words - (data.answers != NOT_ASKED).sum(1), dtype=pl.Int64)).clip(0)
    problem = pl.when(gaps > MOST_UNANSWERED * words).then(
        pl.format(f"incomplete: {{}} of {words} words have no answer", gaps)
    )
    return data.visits.with_columns(pl.coalesce("problem", problem), unanswered=gaps)


def groups_of(sample: Checklists, by_sex: bool) -> dict[str, Checklists]:
    groups = {ALL: sample}
    if by_sex:
        with_known_sexes(sample)
        groups |= {sex: sample.rows_where(sample.visits["sex"].eq_missing(sex)) for sex in SEXES}
    for name, group in groups.items():
        if group.visits.height < FEWEST_CHILDREN:
            raise LexageError(
                f"{sample.place}: curves need {FEWEST_CHILDREN}{GROUP_NAMES[name] or ' children'}, "
                f"and it has {group.visits.height}; for the bundled norms, use lexage cdi score"
            )
    return groups


def fitted_norms(groups: dict[str, Checklists], words: int) -> Norms:
    curves = {name: fit_curves(group.ages, totals(group), words) for name, group in groups.items()}
    return Norms(groups[ALL].place, curves)


def totals(sample: Checklists) -> np.ndarray:
    return sample.visits["total"].cast(float).to_numpy()


def with_known_sexes(data: Checklists) -> Checklists:
    """A child whose sex is blank or other is compared with all children. A slip is a problem."""
    sexes = data.visits["sex"]
    if sexes.is_null().all():
        raise LexageError(f"{data.place}: --by-sex needs a column named sex")
    is_strange = ~sexes.str.contains("(?i)^(?:[FMOXU]|other|unknown|non.?binary)$")
    for cell, number in sexes.filter(is_strange).value_counts().sort("sex").iter_rows():
        if cell.isdecimal() or is_common(number, len(sexes)):
            raise LexageError(
                f"{data.place}: unknown code {cell!r} for sex, and labs differ; give "
                f"--code {cell}=female or --code {cell}=male"
            )
    problem = pl.when(is_strange).then(pl.format("unknown sex: {}", "sex"))
    return replace(data, visits=data.visits.with_columns(pl.coalesce("problem", problem)))
