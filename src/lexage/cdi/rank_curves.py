"""Rank curves: at each age, the words in order of how many children know them."""

from dataclasses import dataclass
from typing import Any

import numpy as np
import polars as pl

from lexage.cdi.checklists import ByAge, Checklists, Floats, by_age, whole_ages
from lexage.cdi.logistic import deviance, expit, fit_logistic
from lexage.cdi.reading import Data, Sources, read
from lexage.errors import LexageError

FEWEST_WORDS = 5
TERMS = ("intercept", "rank", "age", "rank:age")


@dataclass(frozen=True)
class RankCurves:
    """`curves` has each `age` and `rank`'s `share`, beside the `logistic` and `cubic` fits.

    `fits` has a row per age: the `words` ranked, the logistic's midpoint `a` and width `b`, and
    each fit's RMSE. `glm` has the terms of one logistic regression on rank, age and their product.
    """

    curves: pl.DataFrame
    fits: pl.DataFrame
    glm: pl.DataFrame


def ranks(checklists: Sources, **reading: Any) -> RankCurves:
    """`reading` is as for `Choices`."""
    observed = observed_curves(read(checklists, **reading))
    curves, fits = zip(*map(fitted_at_age, observed.partition_by("age")), strict=True)
    return RankCurves(pl.concat(curves), pl.DataFrame(fits), _glm(observed))


def observed_curves(data: Data) -> pl.DataFrame:
    """`age`, `rank`, `item` and `share`. Children are grouped by completed months."""
    table = by_age(data)
    if isinstance(data, Checklists):
        ages, starts = np.unique(np.floor(table.ages), return_index=True)
        yes, asked = (np.add.reduceat(counts, starts) for counts in (table.yes, table.asked))
        table = ByAge(table.place, table.items, ages, yes, asked)
    rows = pl.DataFrame(
        {
            "age": np.repeat(table.ages, table.items.height),
            "item": pl.concat([table.items["item"]] * len(table.ages)),
            "share": table.shares.ravel(),
        }
    )
    rows = rows.drop_nans("share").filter(pl.len().over("age") >= FEWEST_WORDS)
    if rows.is_empty():
        raise LexageError(f"{table.place}: rank curves need at least {FEWEST_WORDS} words")
    rows = rows.sort("age", "share", descending=[False, True], maintain_order=True)
    return rows.select(
        whole_ages(rows["age"]),
        pl.int_range(1, pl.len() + 1).over("age").alias("rank"),
        "item",
        "share",
    )


def fitted_at_age(curve: pl.DataFrame) -> tuple[pl.DataFrame, dict[str, Any]]:
    rank, share = curve["rank"].to_numpy(), curve["share"].to_numpy()
    design = np.column_stack([np.ones(len(rank)), rank / len(rank)])
    line = fit_logistic(design, share[None], np.ones((1, len(rank))))[0][0]
    fitted = {
        "logistic": expit(design @ line),
        "cubic": np.polynomial.Polynomial.fit(rank, share, 3)(rank),
    }
    # A flat curve has no midpoint, and one child's is a step.
    width = -len(rank) / line[1] if np.ptp(share) > 0 else None
    fit = {"age": curve["age"][0], "words": len(rank), "a": width and line[0] * width, "b": width}
    fit |= {f"rmse_{name}": rmse(values, share) for name, values in fitted.items()}
    return curve.with_columns(**fitted), fit


def rmse(fitted: Floats, observed: Floats) -> float:
    return float(np.sqrt(np.square(fitted - observed).mean()))


def _glm(observed: pl.DataFrame) -> pl.DataFrame:
    """As in the notebook, each share counts as one trial, whatever the number of children."""
    rank, age, share = observed.select("rank", "age", "share").to_numpy().T
    design = np.column_stack([np.ones(len(rank)), rank, age, rank * age])
    design = design if np.ptp(age) else design[:, :2]
    scales, once = design.max(0), np.ones(len(rank))
    (found,), (covariance,) = fit_logistic(design / scales, share[None], once[None])
    estimates, errors = found / scales, np.sqrt(np.diag(covariance)) / scales
    table = pl.DataFrame(
        {"term": TERMS[: len(found)], "estimate": estimates, "se": errors}
    ).with_columns(
        z=pl.col("estimate") / pl.col("se"),
        deviance=deviance(share, once, expit(design @ estimates)),
        df=len(rank) - len(found),
        null_deviance=deviance(share, once, once * share.mean()),
    )
    return table.with_columns(pl.col("estimate", "se").round_sig_figs(4))
