"""The conditions of a design, side by side on each of its variables."""

from math import ceil

import numpy as np
import polars as pl
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator

from lexage.plots.figures import BLUE, ORANGE, panels
from lexage.stimuli.match import Stimuli

COLUMNS = 3
MOST_LINES = 200


def balance(stimuli: Stimuli) -> Figure:
    """Each word is a dot, and a faint line joins a set's words. A bar marks the mean."""
    conditions = stimuli.table["condition"].unique(maintain_order=True).to_list()
    variables = [row for row in stimuli.differences.rows() if row[0] in stimuli.table]
    across, down = min(COLUMNS, len(variables) or 1), ceil(len(variables) / COLUMNS) or 1
    size = (
        1 + 0.08 * max(map(len, conditions)) + 3.3 * across,
        0.4 + down * (1.3 + 0.5 * len(conditions)),
    )
    figure, grid = panels(down, across, size, sharey=True)
    for axes in grid.flat[len(variables) :]:
        axes.set_visible(False)
    for axes, (name, role, largest) in zip(grid.flat, variables, strict=False):
        summary = stimuli.balance.filter(pl.col("variable").str.replace("=.*", "") == name)
        if (values := stimuli.table[name]).dtype.is_numeric():
            _dots(axes, values, summary["mean"], ORANGE if role == "split" else BLUE)
        else:
            _shares(axes, summary)
        note = "" if largest is None else f", largest |d| = {largest:.2f}"
        axes.set_title(f"{name} ({role}{note})", fontsize=10, parse_math=False)
        axes.set_yticks(range(len(conditions)), conditions, parse_math=False)
        axes.set_ylim(len(conditions) - 0.5, -0.5)
    figure.suptitle(f"{stimuli.wide.height:,} words in each condition")
    return figure


def _dots(axes: Axes, values: pl.Series, means: pl.Series, colour: str) -> None:
    x = values.cast(float).to_numpy().reshape(-1, len(means))
    y = np.arange(len(means)) + np.random.default_rng(0).uniform(-0.25, 0.25, (len(x), 1))
    axes.plot(x[:MOST_LINES].T, y[:MOST_LINES].T, color="0.88", linewidth=0.5, zorder=1)
    axes.scatter(x, y, 12, colour, alpha=0.6, linewidths=0, zorder=2)
    places = np.arange(len(means))
    axes.vlines(means.to_numpy(), places - 0.35, places + 0.35, "black", zorder=3)
    axes.xaxis.set_major_locator(MaxNLocator(6, integer=values.dtype.is_integer()))


def _shares(axes: Axes, summary: pl.DataFrame) -> None:
    left = np.zeros(summary["condition"].n_unique())
    for rows in summary.partition_by("variable"):
        shares, label = rows["mean"].fill_null(0).to_numpy(), rows["variable"][0].partition("=")[2]
        axes.barh(range(len(shares)), shares, 0.6, left, alpha=0.6, edgecolor="white", label=label)
        left = left + shares
    axes.set(xlim=(0, 1))
    key = axes.legend(
        loc="upper center", bbox_to_anchor=(0.5, -0.1), ncols=3, fontsize=8, frameon=False
    )
    for text in key.get_texts():
        text.set_parse_math(False)
