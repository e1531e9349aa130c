"""Figures for time and place: Johns & Jamieson's Figures 2 to 12."""

import numpy as np
import polars as pl
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator

from lexage.experience.optimize import Optimized
from lexage.experience.similarity import Similarity
from lexage.plots.figures import BLUE, ORANGE, panels


def similarity(result: Similarity) -> Figure:
    """A row for each factor: all pairs, then those of the same genre and of different genres."""
    factors, genres = (
        result.summary[c].unique(maintain_order=True).to_list() for c in ("factor", "genre")
    )
    size = (max(6, 4 * len(genres)), 0.6 + 2.5 * len(factors))
    figure, grid = panels(len(factors), len(genres), size, sharex=True)
    bins = np.histogram_bin_edges(
        result.pairs["cosine"], min(50, 5 + int(result.pairs.height**0.5) // 2)
    )
    for axes in grid.flat:
        axes.set_visible(False)
    for row in result.summary.iter_rows(named=True):
        axes, pairs = grid[factors.index(row["factor"]), genres.index(row["genre"])], result.pairs
        title = row["factor"]
        if row["genre"] != "all":
            pairs, title = (
                pairs.filter(same_genre=row["genre"] == "same"),
                f"{title}, {row['genre']} genre",
            )
        for label, colour in {"same": BLUE, "different": ORANGE}.items():
            cosines = pairs.filter(pl.col(f"same_{row['factor']}") == (label == "same"))["cosine"]
            if len(cosines):
                axes.hist(cosines, bins, density=True, alpha=0.5, color=colour, label=label)
        axes.set_title(
            title + ("" if row["d"] is None else f": d = {row['d']:z.2f}"), parse_math=False
        )
        axes.set(visible=True, yticks=[], xlabel="cosine between vocabularies")
        axes.tick_params(labelbottom=True)
    grid[0, 0].legend(frameon=False)
    return figure


def comparison(table: pl.DataFrame) -> Figure:
    """For each set of norms, each subcorpus's correlation and its unique variance."""
    sets = table.partition_by("norms")
    figure, grid = panels(len(sets), 2, (10, 0.9 * len(sets) + 0.5 + 0.24 * table.height))
    for rows, (left, right) in zip(sets, grid, strict=True):
        contrast = rows["contrast"].rle_id().to_numpy()
        places, colours = (
            np.arange(rows.height) + 0.4 * contrast,
            np.array([BLUE, ORANGE])[contrast % 2],
        )
        names = rows["subcorpus"] + rows["contrast"].str.extract("(, matched)$").fill_null("")
        for axes, columns in (
            (left, ["r", "low", "high"]),
            (right, ["percent_gain", "gain_low", "gain_high"]),
        ):
            values, low, high = rows[columns].cast(pl.Float64).to_numpy().T
            axes.hlines(places, low, high, colours)
            axes.scatter(values, places, color=colours, s=22)
            axes.set(yticks=[], ylim=(places[-1] + 0.7, -0.7))
            axes.grid(axis="x", alpha=0.3)
        left.set_yticks(places, names.to_list(), parse_math=False, fontsize=9)
        left.set_title(f"{rows['norms'][0]} (n = {rows['n'][0]:,})", parse_math=False, loc="left")
    grid[-1, 0].set_xlabel("r, with 95% interval")
    grid[-1, 1].set_xlabel("percent gain in R² over its rivals")
    return figure


def optimization(result: Optimized) -> Figure:
    """The climbs, the fits on unseen words, and the two phases if they were run."""
    columns = 2 + (result.phases is not None)
    figure, ((climbs, fits, *rest),) = panels(1, columns, (4.6 * columns, 4))
    row = result.summary.row(0, named=True)
    for steps in result.steps.partition_by("start"):
        climbs.plot(
            steps["step"],
            steps["r_in_sample"],
            color=BLUE,
            alpha=0.3,
            marker="." * (steps.height < 4),
        )
    if row["r_whole_corpus"] is not None:
        climbs.axhline(row["r_whole_corpus"], color="black", linestyle="--", label="whole corpus")
        climbs.legend(frameon=False, loc="lower right")
    climbs.xaxis.set_major_locator(MaxNLocator(integer=True))
    climbs.set(xlabel="sections chosen", ylabel="r, in sample", title="Each climb")

    names = {
        "whole corpus": "r_whole_corpus",
        "all sections, one size": "r_all_sections",
        "best subcorpus": "r_best_subcorpus",
        "optimised, held out": "r_held_out",
        "optimised, in sample": "r_in_sample",
    }
    shown = {name: row[column] for name, column in names.items() if row[column] is not None}
    colours = [BLUE if "held out" in name else "0.7" for name in shown]
    fits.bar_label(
        fits.barh(list(shown), list(shown.values()), color=colours), fmt="%.3f", padding=3
    )
    fits.invert_yaxis()
    fits.margins(x=0.2)
    fits.set(xlabel="r", title=f"Fit on {row['n']:,} words")
    if result.phases is not None:
        _phases(rest[0], result.phases)
    return figure


def _phases(axes: Axes, phases: pl.DataFrame) -> None:
    gains = phases.group_by("second", "words").agg(pl.mean("gain"), sd=pl.std("gain").fill_null(0))
    for shift, (second, colour) in zip(
        (-0.2, 0.2), {"congruent": BLUE, "incongruent": ORANGE}.items(), strict=True
    ):
        rows = gains.filter(second=second).sort("words")
        axes.bar(
            np.arange(2) + shift, rows["gain"], 0.38, yerr=rows["sd"], color=colour, label=second
        )
    axes.set_xticks([0, 1], rows["words"].to_list())
    axes.axhline(0, color="black", linewidth=0.8)
    axes.set(ylabel="gain in r, with SD over runs", title="The second phase")
    axes.legend(frameon=False)
