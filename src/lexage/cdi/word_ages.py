"""The age at which half of the children know each word, from a logistic curve on age."""

from typing import Any

import numpy as np
import polars as pl
import scipy

from lexage.cdi.checklists import NOT_ASKED, YES, ByAge, Checklists, Floats, by_age, whole_ages
from lexage.cdi.choices import Choices
from lexage.cdi.items import plain_words
from lexage.cdi.logistic import expit, fit_logistic, logit
from lexage.cdi.reading import Data, Sources, read_each_form
from lexage.errors import LexageError, require_at_least
from lexage.parallel import side_by_side
from lexage.progress import counted, log

TAIL = 0.05  # of a 90% interval
CELLS_AT_ONCE = 300_000


def aoa(
    checklists: Sources,
    *,
    threshold: float = 0.5,
    resamples: int = 400,
    seed: int = 0,
    workers: int | None = None,
    **reading: Any,
) -> pl.DataFrame:
    """A row per item: `item_id`, `item`, `word`, `age`, `low`, `high`, `month`, `bound` and more.

    `age` is when the curve reaches `threshold`, in months, and `low` to `high` its 90% interval.
    `month` is Wordbank's age: the first whole month at or above the threshold. Where that is
    outside the ages observed, `bound` is `below` or `above` the `limit`, and `age` is extrapolated
    or empty. With several forms, a word's age is from the oldest children's that does not make it a
    bound. `reading` is as for `Choices`.
    """
    if not 0 < threshold < 1:
        raise LexageError(f"--threshold is a share between 0 and 1, not {threshold:g}")
    require_at_least(20, resamples=resamples)
    random = np.random.default_rng(seed)
    forms = sorted(
        read_each_form(checklists, Choices(**reading)), key=lambda data: -data.ages.max()
    )
    tables = [_ages(data, threshold, resamples, random, workers) for data in forms]
    return tables[0] if len(tables) == 1 else _merged(tables, [data.place for data in forms])


def _ages(
    data: Data, threshold: float, resamples: int, random: np.random.Generator, workers: int | None
) -> pl.DataFrame:
    table = by_age(data)
    if len(table.ages) < 2:
        raise LexageError(
            f"{table.place}: every child is {table.ages[0]:g} months old; a curve needs a range"
        )
    centre, level = float(table.ages.mean()), float(logit(threshold))
    design = np.column_stack([np.ones(len(table.ages)), table.ages - centre])
    lines, covariances = fit_logistic(design, table.yes.T, table.asked.T)
    crossing = _crossings(lines, level)
    if isinstance(data, Checklists) and data.has_ids:
        crossings = _resampled(data, design, level, resamples, random, workers)
        ends = np.quantile(crossings, [TAIL, 1 - TAIL], axis=0, method="inverted_cdf")
    else:
        ends = _fieller(table, design, lines, covariances, level)

    # Each word is judged on the ages at which it was asked.
    asked_at = np.where(table.asked > 0, table.ages[:, None], np.nan)
    has_curve = (table.asked > 0).sum(0) > 1
    youngest, oldest = (np.where(has_curve, e.reduce(asked_at), centre) for e in (np.fmin, np.fmax))
    is_below = lines[:, 0] + lines[:, 1] * (youngest - centre) >= level
    ends_under = lines[:, 0] + lines[:, 1] * (oldest - centre) < level
    is_above = ~is_below & ends_under
    is_inside = has_curve & ~is_below & ~is_above
    # A curve is extended only if it surely rises.
    is_known = is_inside | (has_curve & np.isfinite(ends).all(0) & (ends[0] + centre > 0))

    def months(offsets: Floats) -> pl.Series:
        is_given = is_known & np.isfinite(offsets) & (offsets + centre > 0)
        return pl.Series(np.where(is_given, offsets + centre, np.nan)).fill_nan(None)

    bound = np.where(~has_curve | is_inside, "", np.where(is_below, "below", "above"))
    limit = np.where(bound == "", np.nan, np.where(is_below, youngest, oldest))
    # By Wordbank's rule, a curve that falls through the threshold has its first month.
    first = np.where(is_inside, crossing + centre, np.where(is_below & ends_under, limit, np.nan))
    log.info(
        "%s: %s, of which %d are learned before the ages observed and %d after",
        *(table.place, counted(len(bound), "word"), sum(bound == "below"), sum(bound == "above")),
    )
    return table.items.select(
        "item_id",
        "item",
        plain_words(table.items["item"]),
        "category",
        age=months(crossing).round(2),
        low=months(np.minimum(ends[0], crossing)).round(2),
        high=months(np.maximum(ends[1], crossing)).round(2),
        month=pl.Series(first).fill_nan(None).round(6).ceil().cast(pl.Int64),
        bound=pl.Series(bound).replace("", None),
        limit=whole_ages(pl.Series(limit).fill_nan(None)),
        n=pl.Series(table.asked.sum(0).round()).cast(pl.Int64)
        if table.is_counted
        else pl.lit(None, pl.Int64),
        unit=pl.lit("months"),
    )


def _crossings(lines: Floats, level: float) -> Floats:
    """Months from the centre. A curve that does not rise crosses before or after every age."""
    short, slope = level - lines[:, 0], lines[:, 1]
    is_rising = slope > 1e-6
    never = np.copysign(np.inf, short)
    return np.asarray(np.where(is_rising, short / np.where(is_rising, slope, 1), never))


def _fieller(
    table: ByAge, design: Floats, lines: Floats, covariances: Floats, level: float
) -> Floats:
    """The ages at which the curve is not surely off the level. Unbounded, if it may be flat."""
    spread = np.full(len(lines), 1.6448536**2)
    if not table.is_counted:
        # With no numbers of children, the scatter round the curve gives the error.
        p = expit(design @ lines.T).clip(1e-9, 1 - 1e-9)
        freedom = (table.asked > 0).sum(0) - 2.0
        freedom[freedom < 1] = np.nan
        scatter = (np.square(table.yes - table.asked * p) / (p * (1 - p))).sum(0) / freedom
        spread = scatter * scipy.special.stdtrit(freedom, TAIL) ** 2
    short, slope = level - lines[:, 0], lines[:, 1]
    a = slope**2 - spread * covariances[:, 1, 1]
    b = short * slope + spread * covariances[:, 0, 1]
    c = short**2 - spread * covariances[:, 0, 0]
    is_bounded = (a > 0) & (slope > 0)
    sides = np.array([[-1], [1]])
    roots = (b + sides * np.sqrt((b**2 - a * c).clip(0))) / np.where(is_bounded, a, 1)
    return np.asarray(np.where(is_bounded, roots, sides * np.inf))


def _resampled(
    data: Checklists,
    design: Floats,
    level: float,
    resamples: int,
    random: np.random.Generator,
    workers: int | None,
) -> Floats:
    """Resamples by items. A child is drawn with all their visits."""
    children, group = data.children, np.unique(data.ages, return_inverse=True)[1]
    size = children.max() + 1
    drawn = random.multinomial(size, np.full(size, 1 / size), resamples).astype(np.float32)
    members = [np.flatnonzero(group == number) for number in range(len(design))]
    weights = [drawn[:, children[rows]] for rows in members]
    width = max(1, CELLS_AT_ONCE // (resamples * len(design)))

    def crossings(start: int) -> Floats:
        answers = data.answers[:, start : start + width]
        yes, asked = (
            np.stack([w @ is_so[rows] for w, rows in zip(weights, members, strict=True)], axis=-1)
            .reshape(-1, len(design))
            .astype(float)
            for is_so in ((answers == YES).astype("f4"), (answers != NOT_ASKED).astype("f4"))
        )
        return _crossings(fit_logistic(design, yes, asked)[0], level).reshape(resamples, -1)

    return np.hstack(list(side_by_side(crossings, range(0, data.items.height, width), workers)))


def _merged(tables: list[pl.DataFrame], places: list[str]) -> pl.DataFrame:
    """Forms number their items apart, so a word is known by its name, and a homonym by category."""
    rows = pl.concat(
        table.with_columns(pl.col("limit").cast(float), source=pl.lit(place), form=number)
        for number, (table, place) in enumerate(zip(tables, places, strict=True))
    ).with_row_index()
    is_homonym = pl.len().over("form", "item").max().over("item") > 1
    rows = rows.with_columns(sense=pl.when(is_homonym).then("category"))
    rows = rows.with_columns(nth=pl.int_range(pl.len()).over("form", "item", "sense"))
    # Of two bounds, the younger children's `below` and the older ones' `above` say most.
    worth = (
        pl.when(pl.col("month").is_not_null()).then(0)
        .when(bound="below").then(2 * rows.height - pl.col("index"))
        .otherwise(2 * rows.height + pl.col("bound").is_null())
    )  # fmt: skip
    rows = rows.with_columns(
        pl.min("index").over("item", "sense", "nth").alias("order"), worth=worth
    )
    best = rows.sort("order", "worth", "index").unique("order", keep="first", maintain_order=True)
    return best.select(*tables[0].columns, "source")
