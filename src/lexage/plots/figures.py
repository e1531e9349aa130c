"""One figure for each of the paper's analyses."""

from itertools import cycle
from pathlib import Path

import numpy as np
import polars as pl
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator

from lexage.errors import require_one_of
from lexage.files.atomic import replacing
from lexage.files.saved import PathLike

IMAGE_FORMATS = ("png", "svg", "pdf")
BLUE, ORANGE = "#0072b2", "#d55e00"
MARKERS = "osD^v<>PX*"


def image_format(path: PathLike) -> str:
    suffix = Path(path).suffix.lower().lstrip(".")
    require_one_of("plot format", suffix, IMAGE_FORMATS)
    return suffix


def save(figure: Figure, path: PathLike) -> None:
    with replacing(Path(path)) as temporary:
        figure.savefig(temporary, format=image_format(path), dpi=130)


def reliability(table: pl.DataFrame) -> Figure:
    figure, axes = _bars(
        table["feature"], table["spearman"], "Spearman's correlation between halves"
    )
    axes.set(title="Split-half reliability", xlim=(min(0, axes.get_xlim()[0]), 1.08))
    return figure


def correlations(table: pl.DataFrame) -> Figure:
    names = table["feature"].to_list()
    side = 3.5 + 0.14 * len(names)
    figure, axes = _figure(side + 1, side)
    image = axes.imshow(table.drop("feature").to_numpy(), cmap="RdBu_r", vmin=-1, vmax=1)
    axes.set_xticks(range(len(names)), names, rotation=90, fontsize=8)
    axes.set_yticks(range(len(names)), names, fontsize=8)
    axes.set_title("Correlations between features")
    figure.colorbar(image, label="Pearson's r", shrink=0.7)
    return figure


def importance(table: pl.DataFrame) -> Figure:
    signs = table["r"].to_list()
    figure, axes = _bars(
        table["feature"],
        table["importance"],
        "share of the forest's fall in squared error",
        labels=["" if r is None else f"r = {r:z.2f}" for r in signs],
        colours=[ORANGE if r and r > 0 else BLUE for r in signs],
    )
    axes.set_title("Feature importance, and correlation with the ratings")
    return figure


def learning_curve(table: pl.DataFrame) -> Figure:
    """A line for each `language`, if the table has that column."""
    figure, axes = _figure(6.5, 4.2)
    is_one = "language" not in table.columns
    lines = {("",): table} if is_one else table.partition_by("language", as_dict=True)
    for ((name,), rows), marker in zip(lines.items(), cycle(MARKERS)):
        axes.plot(rows["ratings"], rows["r"], marker=marker, label=name)
    axes.set_xscale("function", functions=(np.cbrt, lambda x: x**3))
    sizes = table["ratings"].unique().sort()
    # Each list may stop at a size of its own, and those labels would collide.
    ticks = sizes.filter((sizes % 10 == 0) | is_one)
    axes.set_xticks(ticks, [f"{size:,}" for size in ticks])
    axes.set(xlabel="rated words", ylabel="held-out Pearson's r", title="Learning curve")
    axes.grid(alpha=0.3)
    if not is_one:
        figure.legend(loc="outside right center", frameon=False)
    return figure


def accuracy(table: pl.DataFrame) -> Figure:
    """For the ablation and the comparisons: R² by the table's first column."""
    setting = table.columns[0]
    names = table[setting].cast(pl.String)
    if table["model"].n_unique() > 1:
        names = names + ", " + table["model"]
    labels = [f"{r2:.3f}" for r2 in table["r2"]]
    figure, axes = _bars(names, table["r2"], "held-out R²", labels=labels)
    axes.set_title(f"Accuracy by {setting} ({table['n'][0]:,} words)")
    return figure


def predictions(table: pl.DataFrame) -> Figure:
    rated, predicted = table["rating"].to_numpy(), table["predicted"].to_numpy()
    figure, axes = _figure(6, 6)
    opacity = float(np.clip(2000 / len(rated), 0.08, 0.7))
    axes.scatter(rated, predicted, s=9, alpha=opacity, linewidths=0, color=BLUE, rasterized=True)
    ends = np.array([rated.min(), rated.max()])
    axes.plot(ends, ends, "--", color="black", label="ideal")
    line = np.polynomial.Polynomial.fit(rated, predicted, 1)
    axes.plot(ends, line(ends), color=ORANGE, label="observed linear fit")
    title = f"Held-out predictions ({len(rated):,} words)"
    axes.set(xlabel="rated", ylabel="predicted", title=title, aspect="equal")
    axes.legend(frameon=False)
    return figure


def disparity(table: pl.DataFrame) -> Figure:
    return _by_stage(table, "exposure", "disparity", "Procrustes disparity from the mature space")


def trajectories(table: pl.DataFrame) -> Figure:
    return _by_stage(table, "word", "cosine", "Cosine to the mature vector")


def panels(
    rows: int, columns: int, size: tuple[float, float], **sharing: bool
) -> tuple[Figure, np.ndarray]:
    figure = Figure(figsize=size, layout="constrained")
    grid = figure.subplots(rows, columns, squeeze=False, **sharing)  # type: ignore[call-overload]
    for axes in grid.flat:
        axes.spines[["top", "right"]].set_visible(False)
    return figure, grid


def _figure(width: float, height: float) -> tuple[Figure, Axes]:
    figure, ((axes,),) = panels(1, 1, (width, height))
    return figure, axes


def _bars(
    names: pl.Series,
    values: pl.Series,
    meaning: str,
    labels: list[str] | None = None,
    colours: list[str] | str = BLUE,
) -> tuple[Figure, Axes]:
    figure, axes = _figure(7.5, 1.5 + 0.24 * len(names))
    bars = axes.barh(range(len(names)), values.cast(pl.Float64).to_numpy(), color=colours)
    axes.set_yticks(range(len(names)), names.to_list(), fontsize=9, parse_math=False)
    axes.bar_label(bars, labels, fmt="%.2f", padding=3, fontsize=8)
    axes.set(xlabel=meaning, ylim=(len(names) - 0.4, -0.6))
    axes.margins(x=0.13)
    return figure, axes


def _by_stage(table: pl.DataFrame, series: str, value: str, title: str) -> Figure:
    figure, axes = _figure(7.5, 4.5)
    groups = table.drop_nulls(value).partition_by(series)
    lines = [
        axes.plot(rows["stage"], rows[value], marker=MARKERS[i % len(MARKERS)], markersize=5)[0]
        for i, rows in enumerate(groups)
    ]
    names = [rows[series][0] for rows in groups]
    columns = int(np.clip(80 // (max(map(len, names)) + 8), 1, len(names)))
    legend = figure.legend(lines, names, loc="outside lower center", ncols=columns, frameon=False)
    for text in legend.get_texts():
        text.set_parse_math(False)
    axes.xaxis.set_major_locator(MaxNLocator(integer=True))
    axes.set(xlabel="stage", ylabel=value, title=title)
    return figure
