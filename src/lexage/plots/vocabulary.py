"""The figures of Frank's notebook on total vocabulary."""

from collections.abc import Iterator
from math import ceil
from typing import Any

import numpy as np
import polars as pl
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator

from lexage.cdi.corrections import rank_shares
from lexage.cdi.generative import VocabularyFit
from lexage.cdi.rank_curves import RankCurves
from lexage.cdi.simulation import ALL_WORDS, LISTED, OBSERVED, Simulation
from lexage.errors import LexageError
from lexage.plots.figures import BLUE, ORANGE, panels

SHARE = "share of children who know the word"
MOST_PANELS = 30
STYLES: dict[str, dict[str, Any]] = {
    OBSERVED: {"color": "black", "label": "observed"},
    LISTED: {"color": ORANGE, "linestyle": "--", "label": "model: words on the list"},
    ALL_WORDS: {"color": BLUE, "label": "model: all words"},
}


def ranks(result: RankCurves) -> Figure:
    figure, facets = _by_age(result.curves, "Rank curves, with logistic and cubic fits")
    for axes, rows in facets:
        axes.plot(rows["rank"], rows["share"], **STYLES[OBSERVED])
        axes.plot(rows["rank"], rows["logistic"], "--", color=BLUE, label="logistic")
        axes.plot(rows["rank"], rows["cubic"], ":", color=ORANGE, label="cubic")
    return _with_key(figure)


def overlay(result: Simulation | VocabularyFit) -> Figure:
    """The list's curves beside the real ones, or else beside those of all the words."""
    has_real = result.rmse is not None
    title = (
        f"McMurray's model and real checklists: RMSE {result.rmse:.3f}"
        if has_real
        else "McMurray's model"
    )
    figure, facets = _by_age(result.curves, title)
    for axes, rows in facets:
        for name in (OBSERVED if has_real else ALL_WORDS, LISTED):
            curve = rows.filter(set=name)
            axes.plot(curve["rank"], curve["share"], **STYLES[name])
    return _with_key(figure)


def inclusion(result: Simulation) -> Figure:
    """The chance of being listed, and one such list among all the words."""
    figure, ((left, right),) = panels(1, 2, (10, 4))
    rank, chance = result.inclusion.to_numpy().T
    left.plot(rank, chance, color=BLUE)
    left.set(xlabel="rank in difficulty", ylabel="probability of being on the list", ylim=(0, 1.03))
    drawn = rank[np.random.default_rng(0).random(len(rank)) < chance]
    right.vlines(drawn, 0, 1, ORANGE, alpha=min(1, 100 / len(drawn)), linewidth=0.8)
    ages = result.ages["age"]
    for age, style in zip(
        dict.fromkeys([ages[-1], ages[len(ages) // 2], ages[0]]), ("-", "--", ":"), strict=False
    ):
        curve = result.curves.filter(set=ALL_WORDS, age=age)
        right.plot(curve["rank"], curve["share"], style, color="black", label=f"{age:g} months")
    left.set_title(f"Inclusion at 1 / rank^{result.model.exponent:g}")
    right.set(xlabel="rank in difficulty", ylabel=SHARE, title=f"One list of {len(drawn):,} words")
    right.legend()
    return figure


def multiplier(result: Simulation) -> Figure:
    figure, ((left, right),) = panels(1, 2, (10, 4))
    table = result.ages
    left.plot(table["age"], table["total"], "o-", color=BLUE, label="all words")
    left.plot(table["age"], table["on_list"], "s-", color=ORANGE, label="on the list")
    left.axhline(
        result.model.inclusion.sum(), color="0.4", linestyle="--", label="the list's length"
    )
    left.set(ylabel="mean vocabulary", ylim=(0, None), title="McMurray's model")
    left.legend(frameon=False)
    right.plot(table["age"], table["multiplier"], "o-", color="black")
    right.set(ylabel="all words / words on the list", title="The multiplier")
    for axes in (left, right):
        _in_months(axes)
    return figure


def totals(result: VocabularyFit) -> Figure:
    figure, ((axes,),) = panels(1, 1, (7, 4.6))
    table = result.ages
    axes.fill_between(
        table["age"], table["low"], table["high"], color=BLUE, alpha=0.15, linewidth=0
    )
    axes.plot(table["age"], table["total"], color=BLUE, label="all words, with 90% interval")
    for name, style in {"double": "--", "half": ":"}.items():
        if not (other := table[f"total_if_{name}"]).has_nulls():
            axes.plot(
                table["age"], other, style, color=BLUE, label=f"with {name} the prior's total"
            )
    axes.plot(table["age"], table["on_list"], color=ORANGE, label="on the list")
    axes.set(ylabel="mean vocabulary", ylim=(0, None), title="Total vocabulary")
    axes.legend(frameon=False, loc="upper left")
    _in_months(axes)
    return figure


def corrections(table: pl.DataFrame) -> Figure:
    """The areas for the row with the largest total."""
    if (known := table.drop_nulls("b")).is_empty():
        raise LexageError("there is no curve to draw for an empty or a full list; leave out --plot")
    row = known.sort("total").row(-1, named=True)
    a, b, alpha, words = row["a"], row["b"], row["alpha"], row["words"]
    rank = np.linspace(0, max(1.1 * words, alpha * (max(a, 0) + 6 * b)), 1000)
    first, second = rank_shares(rank, a, b), rank_shares(rank, alpha * a, alpha * b)
    figure, ((axes,),) = panels(1, 1, (7.5, 4.6))
    areas = [
        (0, first, rank <= words, "0.6", f"on the list: {row['on_list']:,.0f} words"),
        (0, first, rank >= words, BLUE, f"with the first correction: {row['extended']:,.0f}"),
        (first, second, None, ORANGE, f"with the second, alpha = {alpha:.2f}: {row['total']:,.0f}"),
    ]
    for low, high, where, colour, label in areas:
        axes.fill_between(rank, low, high, where, color=colour, alpha=0.5, linewidth=0, label=label)
    axes.plot(rank, first, "k-", rank, second, "k:")
    axes.axvline(words, color="black", linestyle="--", linewidth=0.8)
    whose = f" at {row['age']:g} months" if row.get("age") else ""
    axes.set(xlabel="rank", ylabel=SHARE, ylim=(0, None), xlim=(0, rank[-1]))
    axes.set_title(f"Mayor & Plunkett's corrections{whose}: a = {a:.0f}, b = {b:.0f}")
    axes.legend(frameon=False)
    return figure


def _by_age(curves: pl.DataFrame, title: str) -> tuple[Figure, Iterator[tuple[Axes, pl.DataFrame]]]:
    parts = curves.sort("age", maintain_order=True).partition_by("age")
    parts = parts[:: ceil(len(parts) / MOST_PANELS)]
    columns = min(5, len(parts))
    rows = ceil(len(parts) / columns)
    figure, grid = panels(
        rows, columns, (max(7, 1 + 2.2 * columns), 1.8 + 1.9 * rows), sharex=True, sharey=True
    )
    for axes in grid.flat[len(parts) :]:
        axes.set_visible(False)
    for axes, part in zip(grid.flat, parts, strict=False):
        axes.set_title(f"{part['age'][0]:g} months", fontsize=10)
        axes.set_ylim(-0.03, 1.03)
    for axes in grid.flat[len(parts) - columns : len(parts)]:
        axes.set_xlabel("rank")
        axes.tick_params(labelbottom=True)
    figure.suptitle(title)
    figure.supylabel(SHARE, fontsize=10)
    return figure, zip(grid.flat, parts, strict=False)


def _with_key(figure: Figure) -> Figure:
    figure.legend(
        *figure.axes[0].get_legend_handles_labels(),
        loc="outside lower center",
        ncols=3,
        frameon=False,
    )
    return figure


def _in_months(axes: Axes) -> None:
    axes.set_xlabel("age in months")
    axes.xaxis.set_major_locator(MaxNLocator(integer=True))
