"""How alike the conditions came out."""

from collections.abc import Mapping

import polars as pl

from lexage.corpus.conditions import labels

MOST_CATEGORIES = 12


def balance(words: pl.DataFrame, roles: Mapping[str, str]) -> pl.DataFrame:
    """A row per `variable` and `condition`. A category's mean is its share of the words.

    `difference` is from the first condition's mean, over the root of the two's mean variance.
    """
    columns: dict[str, tuple[str, pl.Series]] = {}
    for name, role in roles.items():
        if (values := words[name]).dtype.is_numeric():
            columns[name] = role, values
        else:
            commonest = (
                labels(values)
                .drop_nulls()
                .alias("label")
                .value_counts()
                .sort("count", "label", descending=[True, False])
            )
            for label in commonest["label"][:MOST_CATEGORIES]:
                columns[f"{name}={label}"] = role, labels(values) == label
    value, mean = pl.col("value"), pl.col("mean")
    long = pl.concat(
        words.select(
            variable=pl.lit(name),
            role=pl.lit(role),
            condition="condition",
            value=values.cast(float),
        )
        for name, (role, values) in columns.items()
    )
    table = long.group_by("variable", "role", "condition", maintain_order=True).agg(
        n=value.count(), mean=value.mean(), sd=value.std(), min=value.min(), max=value.max()
    )
    standardised = _standardised(mean, mean.first(), pl.col("sd"), pl.first("sd"))
    difference = pl.when(pl.int_range(pl.len()) > 0).then(standardised).over("variable")
    table = table.with_columns(difference=difference).filter(pl.sum("n").over("variable") > 0)
    return table.with_columns(pl.col("mean", "sd", "difference").round(3) + 0.0)


def largest_differences(table: pl.DataFrame) -> pl.DataFrame:
    pairs = table.join(table, "variable", maintain_order="left")
    size = _standardised(*map(pl.col, ["mean", "mean_right", "sd", "sd_right"])).abs()
    by_name = pairs.group_by(pl.col("variable").str.replace("=.*", ""), "role", maintain_order=True)
    return by_name.agg(largest=pl.when(size.null_count() == 0).then(size.max()))


def _standardised(a: pl.Expr, b: pl.Expr, sd_a: pl.Expr, sd_b: pl.Expr) -> pl.Expr:
    gap = (a - b).round(9)
    ratio = gap / ((sd_a**2 + sd_b**2) / 2).sqrt()
    return pl.when(gap == 0).then(0.0).when(ratio.is_finite()).then(ratio)
