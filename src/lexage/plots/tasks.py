"""A figure for each memory task: its main measure by space, beside a view of its own."""

from collections.abc import Sequence
from itertools import cycle
from typing import Any

import numpy as np
import polars as pl
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from lexage.memory.result import TaskResult
from lexage.plots.figures import BLUE, MARKERS, ORANGE, panels

COLOURS = (BLUE, ORANGE, "#009e73", "#cc79a7", "#56b4e9", "#e69f00", "#000000")
MEANINGS = {
    "vocabulary": "percent correct",
    "association": "r between cosine and strength",
    "recall": "r with people's scores",
    "category": "rank correlation with production",
}


def task(result: TaskResult) -> Figure:
    main = result.intervals.filter(measure=result.intervals["measure"][0])
    names = main["space"].unique(maintain_order=True).to_list()
    size = (9.5 + 0.07 * max(map(len, names)), max(4, 1.5 + 0.38 * len(names)))
    figure, ((left, right),) = panels(1, 2, size)
    _by_space(left, main, names, MEANINGS[result.task])
    {"vocabulary": _choices, "association": _ranks, "recall": _recalls, "category": _categories}[
        result.task
    ](right, result, names)
    used, skipped = result.summary["n", "skipped"].row(0)
    figure.suptitle(f"{result.task.capitalize()}: {used:,} items, {skipped:,} skipped")
    return figure


def _styles(names: Sequence[str]) -> dict[str, dict[str, Any]]:
    styles = zip(names, cycle(COLOURS), cycle(MARKERS))
    return {name: {"color": colour, "marker": marker} for name, colour, marker in styles}


def _legend(axes: Axes) -> None:
    for text in axes.legend(frameon=False, fontsize=8).get_texts():
        text.set_parse_math(False)


def _by_space(axes: Axes, rows: pl.DataFrame, names: list[str], meaning: str) -> None:
    """Each space's colour and marker here are the key to the other panel."""
    styles = _styles(names)
    for row in rows.drop_nulls("value").iter_rows(named=True):
        is_part = row.get("words") == "best known"
        place, style = names.index(row["space"]) + 0.3 * is_part, styles[row["space"]]
        if row["low"] is not None:
            axes.hlines(place, row["low"], row["high"], style["color"])
        axes.plot(row["value"], place, markerfacecolor="white" if is_part else None, **style)
    axes.set_yticks(range(len(names)), names, parse_math=False)
    hollow = "\nhollow: the best-known words" * ("words" in rows.columns)
    axes.set(xlabel=f"{meaning}, with 95% interval{hollow}", ylim=(len(names) - 0.3, -0.6))
    axes.grid(axis="x", alpha=0.3)


def _profiles(axes: Axes, rows: pl.DataFrame, names: list[str], columns: list[str]) -> None:
    for values, style in zip(rows[columns].to_numpy(), _styles(names).values(), strict=True):
        axes.plot(values, **style)
    axes.set_xticks(range(len(columns)), [name.removeprefix("percent_") for name in columns])


def _choices(axes: Axes, result: TaskResult, names: list[str]) -> None:
    columns = [name for name in result.summary.columns if name.startswith("percent_")]
    _profiles(axes, result.summary, names, columns)
    if result.children is not None:
        for shade, row in enumerate(result.children.iter_rows(named=True)):
            grey = str(0.75 - 0.6 * shade / result.children.height)
            values = np.array([row.get(name) for name in columns], float)
            axes.plot(
                values, "--", marker="_", markersize=14, color=grey, label=f"grade {row['grade']}"
            )
        _legend(axes)
    axes.set(xlabel="type of definition", ylabel="percent chosen", ylim=(-3, 103))


def _ranks(axes: Axes, result: TaskResult, names: list[str]) -> None:
    rows = result.summary.filter(words="all")
    _profiles(axes, rows, names, ["first", "second", "third", "weakest"])
    axes.set(xlabel="associate", ylabel="mean cosine to the cue")


def _points(axes: Axes, rows: pl.DataFrame, names: list[str], x: str, y: str) -> None:
    for name, style in _styles(names).items():
        own = rows.filter(space=name, skipped=False)
        axes.plot(own[x], own[y], linestyle="", markersize=4, alpha=0.7, **style)


def _recalls(axes: Axes, result: TaskResult, names: list[str]) -> None:
    _points(axes, result.items, names, "score", "cosine")
    axes.set(xlabel="people's score", ylabel="cosine to the source")


def _categories(axes: Axes, result: TaskResult, names: list[str]) -> None:
    if len(names) > 1:
        _by_space(
            axes, result.intervals.filter(measure="unique_variance"), names, "unique variance"
        )
        axes.set_yticks([])
        return
    within = result.items.filter(~pl.col("skipped")).unique("category")["category_r"]
    axes.hist(within, np.linspace(-1, 1, 21).tolist(), color=BLUE, edgecolor="white")
    axes.yaxis.get_major_locator().set_params(integer=True)  # type: ignore[call-arg]
    axes.set(xlabel="rank correlation within a category", ylabel="categories")
