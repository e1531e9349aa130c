"""Growth charts, and the ages of a checklist's words."""

from pathlib import Path

import numpy as np
import polars as pl
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator

from lexage.cdi.norms import ALL, CAUTION
from lexage.cdi.percentiles import SHOWN, Growth
from lexage.plots.figures import BLUE, ORANGE, panels

TITLES = {ALL: "All children", "F": "Girls", "M": "Boys"}
MOST_NAMED = 30
LABEL_GAP = 0.035  # of the axis


def growth(result: Growth, child: pl.DataFrame | None = None) -> Figure:
    """A chart for each sex, with the sample behind it and on top any child that it has placed."""
    own = None if child is None else child["sex"][0] or ALL
    sexes = [own] if own else result.table["sex"].unique(maintain_order=True).to_list()
    figure, (charts,) = panels(1, len(sexes), (1.5 + 5.5 * len(sexes), 5.2), sharey=True)
    for axes, sex in zip(charts, sexes, strict=True):
        curves = result.norms.curves[sex]
        ages = np.linspace(curves.youngest, curves.oldest, 50)
        lines = np.array([curves.scores_at(age, np.array(SHOWN)) for age in ages]).T
        top = min(curves.words, 1.15 * lines.max() + 1)
        if result.sample is not None:
            rows = result.sample if sex == ALL else result.sample.filter(sex=sex)
            jitter = np.random.default_rng(0).uniform(-0.3, 0.3, rows.height)
            x = rows["age"] + jitter * curves.is_in_whole_months
            axes.scatter(x, rows["total"], 5, "0.6", alpha=0.4, linewidths=0, rasterized=True)
            top = max(top, rows["total"].to_numpy().max())
        for low, high in zip(lines[:3], lines[:3:-1], strict=True):
            axes.fill_between(ages, low, high, color=BLUE, alpha=0.1, linewidth=0)
        height = -np.inf
        for percentile, line in zip(SHOWN, lines, strict=True):
            axes.plot(ages, line, color=BLUE, linewidth=2.2 if percentile == 50 else 0.9)
            height = float(max(line[-1], height + LABEL_GAP * top))
            axes.annotate(
                f"  {percentile}th",
                (ages[-1], height),
                va="center",
                fontsize=8,
                annotation_clip=False,
            )
        if child is not None:
            age, total, percentile = child["age", "total", "percentile"].row(0)
            label = f"this child: percentile {percentile:g}"
            axes.plot(curves.as_normed(age), total, "o", color=ORANGE, markersize=8, label=label)
            axes.legend(frameon=False, loc="upper left")
        axes.xaxis.set_major_locator(MaxNLocator(integer=True))
        axes.set(xlabel="age in months", title=f"{TITLES[sex]} (n = {curves.children:,})")
    verb = "said" if result.measure == "production" else "understood"
    charts[0].set_ylabel(f"words {verb}, of {result.norms.words}")
    figure.suptitle(
        ", ".join(Path(part).name for part in result.norms.name.split(", ")), parse_math=False
    )
    figure.supxlabel(CAUTION, fontsize=9)
    return figure


def word_ages(table: pl.DataFrame) -> Figure:
    """A row of dots for each category, earliest at the top."""
    rows = table.drop_nulls("age").with_columns(pl.col("category").fill_null("words"))
    names = (
        rows.group_by("category")
        .agg(pl.median("age"))
        .sort("age", "category")["category"]
        .to_list()
    )
    figure, ((axes,),) = panels(1, 1, (7.5, 2.2 + 0.27 * len(names)))
    rows = rows.with_columns(
        y=pl.col("category").replace_strict(names, range(len(names)), return_dtype=pl.Float64)
        + np.random.default_rng(0).uniform(-0.25, 0.25, rows.height)
    )
    inside, outside = rows.filter(pl.col("bound").is_null()), rows.drop_nulls("bound")
    axes.scatter(inside["age"], inside["y"], 14, BLUE, label="within the ages observed")
    axes.scatter(outside["age"], outside["y"], 14, "none", edgecolors=ORANGE, label="extrapolated")
    for item, age, y in rows["item", "age", "y"].rows() if rows.height <= MOST_NAMED else ():
        axes.annotate(f" {item}", (age, y), fontsize=8, parse_math=False)
    axes.set_yticks(range(len(names)), names, fontsize=9, parse_math=False)
    axes.invert_yaxis()
    axes.set(xlabel="age in months", title="When each word is learned")
    figure.legend(loc="outside lower center", ncols=2, frameon=False)
    return figure
