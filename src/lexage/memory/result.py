"""What a task gives."""

from dataclasses import dataclass

import polars as pl


@dataclass(frozen=True, repr=False)
class TaskResult:
    """`summary` has a row per space. `intervals` has every measure's 95% interval, `pairs` the
    tests between every two spaces, and `items` each space's result on each item.
    """

    task: str
    summary: pl.DataFrame
    intervals: pl.DataFrame
    pairs: pl.DataFrame
    items: pl.DataFrame
    children: pl.DataFrame | None = None

    def __repr__(self) -> str:
        return f"TaskResult({self.task})\n{self.summary}"
