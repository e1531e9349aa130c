"""What McMurray's model expects of checklists, beside real ones."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
import polars as pl

from lexage.cdi.checklists import Floats, whole_ages
from lexage.cdi.mcmurray import McMurray
from lexage.cdi.rank_curves import observed_curves, rmse
from lexage.cdi.reading import Sources, read
from lexage.errors import LexageError
from lexage.options import take_fields
from lexage.progress import log

NOTEBOOK_AGES = range(16, 31)
ALL_WORDS, LISTED, OBSERVED = "all words", "on the list", "observed"


@dataclass(frozen=True)
class Simulation:
    """`ages` has each `age`'s mean vocabulary `on_list` and in `total`, and their `multiplier`.

    `curves` has the `share` at each `age` and `rank`, for each `set` of words: all, those on the
    list, and any that were observed. `rmse` is between the last two.
    """

    model: McMurray
    ages: pl.DataFrame
    curves: pl.DataFrame
    rmse: float | None

    @property
    def inclusion(self) -> pl.DataFrame:
        ranks = np.arange(1, self.model.total + 1)
        return pl.DataFrame({"rank": ranks, "probability": self.model.inclusion})


def simulate(
    against: Sources | None = None, *, ages: Sequence[float] | None = None, **options: Any
) -> Simulation:
    """Expected values: nothing is drawn. `options` are those of `McMurray` and of `Choices`."""
    model = McMurray(**take_fields(McMurray, options))
    observed = None if against is None else observed_curves(read(against, **options))
    if observed is not None and ages is not None:
        raise LexageError("give either --ages, or a file whose ages to use")
    months = checked_ages(ages) if observed is None else observed["age"].unique().sort().to_numpy()
    ranks = np.arange(1.0, model.total + 1)
    shares = model.shares(months, ranks)
    table = pl.DataFrame(
        {
            "age": whole_ages(pl.Series(months)),
            "on_list": shares @ model.inclusion,
            "total": shares.sum(1),
        }
    ).with_columns(multiplier=(pl.col("total") / pl.col("on_list")).fill_nan(None))

    curves, error = [_long(ALL_WORDS, table["age"], shares)], None
    if observed is None:
        listed = model.listed_ranks(max(1, round(model.inclusion.sum())))
        curves.append(_long(LISTED, table["age"], model.shares(months, listed)))
    else:
        overlay, error = beside_observed(model, observed)
        curves.append(overlay)
        log.warning("RMSE between the model's rank curves and the observed ones: %.4f", error)
    table = table.with_columns(pl.col("on_list", "total").round(1), pl.col("multiplier").round(3))
    return Simulation(model, table, pl.concat(curves), error)


def checked_ages(ages: Sequence[float] | None) -> Floats:
    months = np.unique(np.array(NOTEBOOK_AGES if ages is None else ages, float))
    if not len(months) or not 0 < months[0] <= months[-1] < np.inf:
        raise LexageError("--ages must be months above 0, the youngest first")
    return months


def beside_observed(model: McMurray, observed: pl.DataFrame) -> tuple[pl.DataFrame, float]:
    """The curves of a list as long as the real one, above the real curves; and their RMSE."""
    expected = pl.concat(
        _long(LISTED, age, model.shares(age.to_numpy(), model.listed_ranks(curve.height)))
        for curve in observed.partition_by("age")
        for age in [curve["age"][:1]]
    )
    real = observed.select(pl.lit(OBSERVED).alias("set"), "age", "rank", "share")
    error = rmse(expected["share"].to_numpy(), real["share"].to_numpy())
    return pl.concat([expected, real]), error


def _long(name: str, ages: pl.Series, shares: Floats) -> pl.DataFrame:
    rows, ranks = np.indices(shares.shape).reshape(2, -1)
    return pl.DataFrame(
        {"set": name, "age": ages.gather(rows), "rank": ranks + 1, "share": shares.ravel()}
    )
