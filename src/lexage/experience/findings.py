"""What a search found, as the columns of its summary and as tables."""

from collections import Counter
from typing import Any

import numpy as np
import polars as pl

from lexage.corpus.conditions import labels, numbers
from lexage.experience.climb import Array, Climb
from lexage.experience.searching import HeldOut, best_of
from lexage.experience.table import Experience, Integers
from lexage.resampling.assess import assess
from lexage.resampling.measures import correlation

MOST_COUNTRIES = 3


def on_unseen_words(
    unseen: HeldOut, whole: Array, values: Array, groups: Integers, seed: int
) -> dict[str, Any]:
    measures = {"r": correlation(np.array([whole, unseen.optimised, unseen.subcorpus]), values)}
    summary, _, pairs = assess(["whole", "optimised", "subcorpus"], measures, groups, seed)
    gain, winners = pairs.row(0, named=True), Counter(unseen.winners).most_common()
    return {
        "r_held_out": summary["r"][1],
        "low": summary["low"][1],
        "high": summary["high"][1],
        "r_whole_corpus": summary["r"][0],
        "gain": gain["difference"],
        "gain_low": gain["low"],
        "gain_high": gain["high"],
        "p": gain["p"],
        "r_best_subcorpus": summary["r"][2],
        "best_subcorpus": " or ".join(name for name, _ in winners) or None,
    }


def in_sample(experience: Experience, eligible: Integers, climbs: list[Climb]) -> dict[str, Any]:
    """The paper's figures, with the authors chosen beside all who could have been."""
    fits, shares = pl.Series([climb.fits[-1] for climb in _random(climbs)]), _shares(climbs)
    columns = {
        "r_in_sample": fits.mean(),
        "r_in_sample_sd": fits.std(),
        "r_in_sample_best": best_of(climbs).fits[-1],
        "eligible": len(eligible),
        "chosen": shares.sum(),
    }
    for name, trait in _traits(experience, eligible).items():
        values, weights = trait.drop_nulls().to_numpy(), shares[trait.is_not_null()]
        columns[name] = values @ weights / weights.sum() if weights.any() else None
        columns[f"eligible_{name}"] = values.mean() if len(values) else None
    return columns


def phase_gains(phases: pl.DataFrame) -> dict[str, Any]:
    words = pl.col("words").str.replace(" ", "_")
    gains = phases.group_by(words, "second").agg(pl.mean("gain")).sort("words", "second")
    return {f"{second}_gain_{words}": gain for words, second, gain in gains.rows()}


def section_table(sections: pl.DataFrame, climbs: list[Climb]) -> pl.DataFrame:
    best = best_of(climbs).chosen
    steps = pl.repeat(None, sections.height, dtype=pl.Int64, eager=True)
    found: dict[str, Any] = {
        "chosen": _shares(climbs),
        "step": steps.scatter(best, np.arange(len(best)) + 1),
    }
    table = sections.with_columns(**found).select("section", *found, pl.exclude("section", *found))
    return table.sort(*found, descending=[True, False], nulls_last=True, maintain_order=True)


def step_table(names: pl.Series, climbs: list[Climb]) -> pl.DataFrame:
    """Start 0 is from the best section."""
    rows = [
        (start, step, names[section], fit)
        for start, climb in enumerate(climbs)
        for step, (section, fit) in enumerate(zip(climb.chosen, climb.fits, strict=True), 1)
    ]
    return pl.DataFrame(rows, ["start", "step", "section", "r_in_sample"], orient="row")


def _random(climbs: list[Climb]) -> list[Climb]:
    return climbs[1:] or climbs


def _shares(climbs: list[Climb]) -> Array:
    """For each section, the share of the random starts that chose it."""
    chosen = np.concatenate([climb.chosen for climb in _random(climbs)])
    return np.bincount(chosen, minlength=len(climbs[0].search.counts)) / len(_random(climbs))


def _traits(experience: Experience, eligible: Integers) -> dict[str, pl.Series]:
    traits = {}
    if (years := experience.column("birth_year")) is not None:
        traits["birth_year"] = numbers(years)[eligible]
    if (cells := experience.column("country")) is not None:
        countries = labels(cells[eligible])
        for label, _ in Counter(countries.drop_nulls()).most_common(MOST_COUNTRIES):
            is_there = countries == label
            traits[f"share_{cells[eligible].filter(is_there)[0]}"] = is_there.cast(pl.Float64)
    return traits
