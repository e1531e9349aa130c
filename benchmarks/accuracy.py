"""The default model's held-out accuracy, from the bundled Exposure.

    PYTHONPATH=recipes python benchmarks/accuracy.py DATA OUT [STEP...]

Every word is predicted by 10-fold cross-validation. Choices were made on a fixed third of the word
families (`is_for_tuning`), so the figures to report are those of the `rest`. Predictions are kept
in OUT: empty it after a change.
"""

import logging
import sys
from hashlib import sha256
from itertools import pairwise
from pathlib import Path
from typing import Any

import polars as pl
from age_lists import age_list

import lexage
from lexage.estimate.evaluate import accuracy
from lexage.exposure.describe import describe
from lexage.files.output import write_table
from lexage.language.families import family

LISTS = ("bird", "bristol+gilhooly", "cortese", "schock", "morrison")


def is_for_tuning(words: pl.Series) -> pl.Series:
    digests = (sha256(key.encode()).digest()[:8] for key in family(words, "en"))
    return pl.Series([int.from_bytes(digest) % 3 == 0 for digest in digests])


def published_table(data: Path) -> pl.DataFrame:
    """The Age of Exposure authors' estimates."""
    path = data / "norms" / "published-estimates" / "aoe2.csv"
    return lexage.read_ratings(path, value_column="AoE").table


def held_out(out: Path, name: str, ratings: Any, **options: Any) -> pl.DataFrame:
    path = out / f"{name}.parquet"
    if not path.exists():
        out.mkdir(parents=True, exist_ok=True)
        lexage.predictions(ratings, **options).write_parquet(path)
    return pl.read_parquet(path).rename({"predicted": "value"})


def rest(table: pl.DataFrame) -> pl.DataFrame:
    return table.filter(~is_for_tuning(table["word"]))


def row(name: str, table: pl.DataFrame) -> dict[str, Any]:
    reported = {key: accuracy(rest(table))[key] for key in ("n", "r2", "mae", "interval_coverage")}
    whole = accuracy(table)
    return {"words": name, **reported, "n_all": whole["n"], "r2_all": whole["r2"]}


def by_band(table: pl.DataFrame, column: str, cuts: list[float]) -> pl.DataFrame:
    error = pl.col("value") - pl.col("rating")
    names = [f"under {cuts[0]}", *(f"{a} to {b}" for a, b in pairwise(cuts)), f"{cuts[-1]} or more"]
    band = pl.Series(f"{column} band", names).gather(
        pl.Series(cuts, dtype=float).search_sorted(table[column].cast(float), "right")
    )
    bands = (
        table.with_columns(band)
        .group_by(band.name)
        .agg(
            n=pl.len(),
            mae=error.abs().mean(),
            bias=error.mean(),
            coverage=pl.col("rating").is_between("low", "high").mean(),
            width=(pl.col("high") - pl.col("low")).mean(),
            order=pl.min(column),
        )
    )
    return bands.sort("order").drop("order")


def kuperman(data: Path, out: Path, variant: str, **options: Any) -> None:
    ratings, papers = age_list(data, "kuperman"), published_table(data)["word"]
    every = held_out(out, f"kuperman-{variant}", ratings, **options)
    rows = [row(f"all, {variant}", every)]
    if variant != "families":
        only = held_out(out, f"papers-{variant}", ratings, only_words=papers, **options)
        rows.append(row(f"the paper's, {variant}", only))
    write_table(pl.DataFrame(rows))
    if variant == "default":
        table = rest(every)
        zipf = describe(lexage.Exposure.load(), table["word"], ["dictionary"]).table["zipf"]
        write_table(by_band(table.with_columns(zipf), "zipf", [2, 3, 4, 5]))
        for column in ("rating", "value"):
            write_table(by_band(table, column, [6, 9, 12, 15]))


def lists(data: Path, out: Path) -> None:
    rows = [
        row(f"{name}, {features}", held_out(out, f"{name}-{features}", ratings, features=features))
        for name, ratings in ((name, age_list(data, name)) for name in LISTS)
        for features in ("all", "own")
    ]
    write_table(pl.DataFrame(rows))


def other_measures(data: Path, out: Path) -> None:
    glasgow = data / "norms" / "en" / "glasgow2019.csv"
    rows = [
        row(name, held_out(out, name, glasgow, value_column=column, measure=name, scale=(1, 7)))
        for name, column in {
            "concreteness": "Concreteness.M",
            "familiarity": "Familiarty.M",
        }.items()
    ]
    write_table(pl.DataFrame(rows))


def few_ratings(data: Path) -> None:
    """400 ratings, tested on their list's other words. The prior here has not seen that list."""
    glasgow = age_list(data, "glasgow").summary
    given = glasgow.sample(400, seed=0)
    unseen = rest(glasgow.join(given, on="word", how="anti"))
    priors = {"none": None, "kuperman": lexage.fit(age_list(data, "kuperman"), rated="smooth")}
    rows = []
    for name, prior in (priors | {"bundled (leaks)": "bundled"}).items():
        lexicon = lexage.fit(given.select("word", "mean", "n"), prior=prior, scale=(1, 7))
        found = lexicon.look_up(unseen["word"]).rename({"age": "value"})
        rows.append({"prior": name} | accuracy(found.with_columns(rating=unseen["mean"])))
    write_table(pl.DataFrame(rows))


def main(data: Path, out: Path, *steps: str) -> None:
    logging.getLogger("lexage").setLevel(logging.ERROR)
    jobs = {
        "default": lambda: kuperman(data, out, "default"),
        "own": lambda: kuperman(data, out, "own", features="own"),
        "families": lambda: kuperman(data, out, "families", by_family=True),
        "lists": lambda: lists(data, out),
        "measures": lambda: other_measures(data, out),
        "few": lambda: few_ratings(data),
    }
    for step in steps or jobs:
        jobs[step]()


if __name__ == "__main__":
    main(Path(sys.argv[1]), Path(sys.argv[2]), *sys.argv[3:])
