"""The figures of docs/cdi-results.md.

python benchmarks/cdi.py DATA [STEP...]

DATA holds wordbank/. Run `speed` on a quiet machine.
"""

import logging
import sys
import warnings
from functools import partial
from pathlib import Path

import numpy as np
import polars as pl
from peers import item_curves
from word2vec import timed

import lexage
from lexage import cdi

LANGUAGES = ("english_american", "italian", "spanish_mexican")
NORMING = "is_norming=true"
MASKS, PLANTINGS = 100, 200


def responses(folder: Path, language: str, form: str) -> Path:
    return folder / "responses" / f"{language}_{form}.parquet"


def answers(folder: Path) -> pl.DataFrame:
    rows = []
    for language in LANGUAGES:
        ours = cdi.aoa([responses(folder, language, form) for form in ("ws", "wg")])
        ours = ours.drop_nulls("month").group_by(word="item").agg(pl.min("month"))
        both = pl.read_csv(folder / "answers" / f"aoa_{language}.csv").join(ours, "word", "full")
        rows.append((language, both.height, (both["aoa"] == both["month"]).sum()))
    return pl.DataFrame(rows, ["language", "words", "same"], orient="row")


def extension(folder: Path) -> pl.DataFrame:
    """How well `lexage fit` predicts held-out words of the checklists."""
    ages = cdi.aoa([responses(folder, LANGUAGES[0], form) for form in ("ws", "wg")])
    return lexage.evaluate(ages)


def percentiles(folder: Path) -> pl.DataFrame:
    tables = []
    for language in LANGUAGES:
        for form, measure in (("ws", "production"), ("wg", "production"), ("wg", "comprehension")):
            sample = cdi.read(responses(folder, language, form), measure=measure, where=NORMING)
            table = cdi.check_percentiles(sample, by_sex=True)
            worst = (table["below"] - table["percentile"]).abs().max()
            wide = table.filter(sex="all").pivot("percentile", index="n", values="below")
            name = f"{language} {form} {measure}"
            tables.append(wide.with_columns(worst_by_sex=worst, form=pl.lit(name)))
    return pl.concat(tables)


def planted(_: Path) -> pl.DataFrame:
    """Each planting has its own parameters, and its total is drawn from the prior."""
    rows = []
    for seed in range(PLANTINGS):
        random = np.random.default_rng([seed, 7])
        total = round(4000 * 2 ** (random.normal() / 1.645))
        truth = cdi.McMurray(
            total, random.uniform(0.2, 0.3), *random.uniform([3.5, 0.6], [4.5, 1.2]),
            100, random.uniform(12, 22), random.uniform(4, 16),
        )  # fmt: skip
        sheet = truth.checklists(600, np.arange(16, 31), seed)
        fitted = cdi.fit(sheet.drop("total"), seed=seed)
        for name, estimate, low, high in fitted.parameters.iter_rows():
            value = getattr(truth, name)
            rows.append((name, abs(estimate / value - 1), low <= value <= high))
        known = cdi.fit(sheet.drop("total"), total=total, seed=seed)
        for name, found in {
            "children": fitted.children,
            "children, total known": known.children,
        }.items():
            covered = sheet["total"].is_between(found["low"], found["high"]).mean()
            rows.append(
                (
                    name,
                    (found["total"] - sheet["total"]).abs().sum() / sheet["total"].sum(),
                    covered,
                )
            )
    table = pl.DataFrame(
        rows, {"of": str, "relative_error": float, "coverage": float}, orient="row"
    )
    return table.group_by("of", maintain_order=True).mean()


def thinned(folder: Path) -> pl.DataFrame:
    """Keep each word with probability rank^-0.25, and predict a fifth of the children's scores."""
    full = cdi.read(responses(folder, LANGUAGES[0], "ws"), where=NORMING)
    ticks = full.answers[:, np.argsort(-full.answers.mean(0), kind="stable")]
    ranks = np.arange(1, ticks.shape[1] + 1)
    rows = []
    for seed in range(MASKS):
        random = np.random.default_rng(seed)
        is_kept, is_held = random.random(len(ranks)) < ranks**-0.25, random.random(len(ticks)) < 0.2
        shuffled = random.permutation(np.flatnonzero(is_kept))
        sheet = pl.DataFrame(ticks[:, shuffled], orient="row").select(pl.all().name.prefix("w"))
        sheet = sheet.with_columns(age=full.ages)
        truth, kept = ticks[is_held].sum(1), ticks[is_held][:, is_kept]
        for exponent in (0.25, 0.125, 0.5):
            model = cdi.fit(sheet.filter(~is_held), total=len(ranks), exponent=exponent, seed=seed)
            total, low, high = (
                model.predict(sheet.filter(is_held))["total", "low", "high"].to_numpy().T
            )
            covered = ((low <= truth) & (truth <= high)).mean()
            rows.append((f"model, exponent {exponent}", np.abs(total - truth).mean(), covered))
        # The kept words' ranks follow from their order: the k-th is where k are expected.
        order = np.argsort(np.argsort(-ticks[~is_held][:, is_kept].mean(0)))
        expected = np.cumsum(ranks**-0.25)
        guessed = np.interp((order + 0.5) / len(order) * expected[-1], expected, ranks)
        weightings = {
            "proportional": np.ones(len(order)),
            "reweighted": guessed**0.25,
            "reweighted, told the true ranks": ranks[is_kept] ** 0.25,
        }
        for name, weights in weightings.items():
            scaled = kept @ weights / weights.sum() * len(ranks)
            rows.append((name, np.abs(scaled - truth).mean(), None))
    table, mae = pl.DataFrame(rows, ["method", "mae", "coverage"], orient="row"), pl.col("mae")
    return table.group_by("method", maintain_order=True).agg(
        mae.mean(), median=mae.median(), sd=mae.std(), within_12=(mae <= 12).mean(),
        coverage=pl.mean("coverage"),
    )  # fmt: skip


def speed(folder: Path) -> pl.DataFrame:
    """Both sides start from the same rows in memory. Each time is the middle one of three."""
    results = []
    for language in LANGUAGES:
        rows = pl.read_parquet(responses(folder, language, "ws"))
        runs = [[timed(partial(job, rows)) for _ in range(3)] for job in (cdi.aoa, item_curves)]
        (ours, seconds), (theirs, peers) = (sorted(own, key=lambda run: run[1])[1] for own in runs)
        gap = (ours["age"] - pl.Series(theirs)).abs().max()
        results.append((language, rows.height, seconds, peers, peers / seconds, gap))
    names = ["language", "rows", "lexage_s", "statsmodels_s", "ratio", "largest_gap"]
    return pl.DataFrame(results, names, orient="row")


STEPS = [answers, extension, percentiles, planted, thinned, speed]

if __name__ == "__main__":
    logging.getLogger("lexage").setLevel(logging.ERROR)
    warnings.simplefilter("ignore")
    pl.Config(tbl_rows=40, tbl_cols=20, tbl_width_chars=160, fmt_str_lengths=60, float_precision=3)
    for step in STEPS:
        if step.__name__ in (sys.argv[2:] or [step.__name__]):
            print(step.__name__, step(Path(sys.argv[1], "wordbank")), sep="\n", flush=True)
