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
    value, mean, variance = pl.col("value"), pl.col("mean"), pl.col("sd") ** 2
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
    gap = (mean - mean.first()).round(9)
    standardised = (
        pl.when(gap == 0).then(0.0).otherwise(gap / ((variance + variance.first()) / 2).sqrt())
    )
    is_later = pl.int_range(pl.len()) > 0
    difference = pl.when(is_later & standardised.is_finite()).then(standardised).over("variable")
    table = table.with_columns(difference=difference).filter(pl.sum("n").over("variable") > 0)
    return table.with_columns(pl.col("mean", "sd", "difference").round(3) + 0.0)
