"""What the numbers mean: their unit, and the bounds of their scale."""

import math
from typing import Any

import polars as pl

from lexage.errors import LexageError
from lexage.files.columns import name_key

Scale = tuple[float, float]

AS_RATED = "as rated"
PER_YEAR = {"years": 1.0, "months": 12.0}
UNIT_NAMES = {
    **dict.fromkeys(["year", "years", "yr", "yrs"], "years"),
    **dict.fromkeys(["month", "months", "mos"], "months"),
}


def checked_scale(scale: Any) -> Scale | None:
    if scale is None:
        return None
    if len(scale) != 2 or not -math.inf < scale[0] < scale[1] < math.inf:
        raise LexageError(f"--scale needs the lowest rating and then the highest, not {scale}")
    return float(scale[0]), float(scale[1])


def stated_unit(given: str | None, column: str, scale: Scale | None) -> str | None:
    """The unit that is given, named by the column, or implied by the scale."""
    if given and given.strip():
        return UNIT_NAMES.get(given.strip().lower(), given.strip())
    if named := [UNIT_NAMES[part] for part in name_key(column).split() if part in UNIT_NAMES]:
        return named[0]
    return f"{scale[0]:g}-{scale[1]:g} scale" if scale else None


def unit_of_ages(ages: pl.Series) -> str:
    """Rating scales for age end at 7 or 11, and ages in months start above 6 or pass 30."""
    values = ages.to_numpy()
    return "years" if 0 < values.min() < 6 and 11 < values.max() <= 30 else AS_RATED
