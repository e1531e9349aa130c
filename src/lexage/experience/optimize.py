"""Experiential optimization (Johns & Jamieson 2019), with a test on words that it never saw."""

from collections import Counter
from dataclasses import dataclass
from functools import partial
from typing import Any

import numpy as np
import polars as pl
from numpy.typing import NDArray

from lexage.corpus.conditions import Conditions, labels, numbers
from lexage.errors import LexageError, require_at_least
from lexage.experience.climb import Array, Climb, Search
from lexage.experience.norms import read_norms
from lexage.experience.searching import HeldOut, Searching, best_of, held_out
from lexage.experience.subcorpora import Rivals, Subcorpora, totals
from lexage.experience.table import Experience, Integers, frequency_list
from lexage.files.saved import PathLike
from lexage.options import take_fields
from lexage.parallel import side_by_side
from lexage.progress import counted, log, progress
from lexage.ratings.ratings import RatingsLike
from lexage.resampling.assess import assess
from lexage.resampling.measures import correlation

MOST_COUNTRIES = 3
LARGEST_SIZE = 2**24  # single precision holds every count up to here


@dataclass(frozen=True, repr=False)
class Optimized:
    """`summary` is one row. `frequencies` is the optimised list, from the best climb on all words.

    `sections` says how often each was chosen, `steps` has every climb on all words, and `phases`
    every two-phase run, if any was asked for.
    """

    summary: pl.DataFrame
    frequencies: pl.DataFrame
    sections: pl.DataFrame
    steps: pl.DataFrame
    phases: pl.DataFrame | None = None

    def __repr__(self) -> str:
        return f"Optimized\n{self.summary}"


def optimize(
    experience: PathLike | Experience,
    ratings: RatingsLike,
    *,
    where: Conditions = None,
    min_words: int = 50_000,
    size: int = 1_000_000,
    subcorpora: Subcorpora = None,
    congruent: Conditions = None,
    incongruent: Conditions = None,
    **options: Any,
) -> Optimized:
    """Find the sections whose summed counts best fit people's ratings or reaction times.

    Sections of `min_words` or more are resampled to `size`. Every r is turned so that higher is
    better. `options` are the fields of `Searching`, `only_words`, and those of `read_ratings`.
    """
    searching = Searching(**take_fields(Searching, options))
    require_at_least(1, size=size)
    if size > LARGEST_SIZE:
        raise LexageError(f"size must be at most {LARGEST_SIZE:,}, not {size:,}")
    experience, seed = Experience.load(experience), searching.seed
    among = experience.meets(where)
    eligible = _eligible(experience, among, min_words)
    pools = _pools(experience, eligible, congruent, incongruent, searching.phase_steps)
    contrasts = Rivals(experience, among).contrasts(subcorpora)
    norms = read_norms(ratings, experience, **options)
    columns, values = norms["column"].to_numpy(), norms["rating"].to_numpy()
    whole = totals(experience, experience.sizes * among, seed)[columns]
    rivals = {
        name: totals(experience, sizes, seed)[columns]
        for contrast in contrasts.values()
        for name, sizes in contrast.items()
    }
    resample = partial(resampled, experience, size=size, seed=seed)
    rows = side_by_side(lambda s: resample(s)[columns], iter(eligible), searching.workers)
    counts = np.fromiter(rows, (np.float32, len(columns)), len(eligible))

    # Forms that share a lemma's count are held out, and resampled, together.
    groups, sign = np.unique_inverse(columns).inverse_indices, searching.sign(whole, values)
    search = Search.of(counts, sign * values)
    counts = search.counts  # and the first copy is freed
    with progress("searching", 4 if pools else 2) as advance:
        unseen = held_out(searching, counts, values, groups, whole, rivals, pools, advance)
        climbs = searching.climbs(search, None, advance)
        phases = None
        if pools:
            phases = pl.concat(
                [*unseen.phases, searching.phases(search, search, pools, None, advance)]
            )

    best, randoms, sections = best_of(climbs), climbs[1:] or climbs, experience.sections[eligible]
    fits = pl.Series([climb.fits[-1] for climb in randoms])
    shares = np.bincount([s for c in randoms for s in c.chosen], minlength=len(eligible)) / len(
        randoms
    )
    summary = (
        {"n": len(values), "direction": "rises" if sign > 0 else "falls"}
        | _tested(unseen, sign * np.log1p(whole), values, groups, seed)
        | {"r_all_sections": search.fit(counts.sum(axis=0, dtype=float))}
        | {
            "r_in_sample": fits.mean(),
            "r_in_sample_sd": fits.std(),
            "r_in_sample_best": best.fits[-1],
        }
        | {"eligible": len(eligible), "chosen": shares.sum()}
        | _authors(experience, eligible, shares)
        | _phase_gains(phases)
    )
    places = pl.repeat(None, len(eligible), dtype=pl.Int64, eager=True)
    places = places.scatter(best.chosen, np.arange(len(best.chosen)) + 1)
    sections = sections.select(
        "section",
        pl.Series("chosen", shares),
        places.alias("step"),
        pl.exclude("section", "chosen", "step"),
    )
    summed, ranges = np.zeros((2, len(experience.words)), np.int64)
    for drawn in map(resample, eligible[best.chosen]):
        summed += drawn
        ranges += drawn > 0
    return Optimized(
        pl.DataFrame([summary]).with_columns(pl.selectors.float().round(9)),
        frequency_list(experience.words, summed, ranges),
        sections.sort(
            "chosen", "step", descending=[True, False], nulls_last=True, maintain_order=True
        ),
        _steps(sections["section"], climbs),
        phases,
    )


def resampled(experience: Experience, section: int, size: int, seed: int) -> Integers:
    """Every word's count in `size` draws from the section, with replacement."""
    places, own = experience.row(section)
    counts = np.zeros(len(experience.words), np.int64)
    counts[places] = np.random.default_rng([seed, section]).multinomial(size, own / own.sum())
    return counts


def _eligible(experience: Experience, among: NDArray[np.bool_], min_words: int) -> Integers:
    eligible = np.flatnonzero(among & (experience.sizes >= max(min_words, 1)))
    if len(eligible) < 2:
        raise LexageError(
            f"a search needs sections to choose from, and {len(eligible)} of {among.sum():,} have "
            f"{min_words:,} words or more; lower --min-words, or count --by another column"
        )
    if small := among.sum() - len(eligible):
        log.warning("left out %s of under %s words", counted(small, "section"), f"{min_words:,}")
    return eligible


def _pools(
    experience: Experience,
    eligible: Integers,
    congruent: Conditions,
    incongruent: Conditions,
    steps: int,
) -> dict[str, Integers]:
    """The places, among the eligible sections, of those that each phase may choose from."""
    if not congruent:
        if incongruent:
            raise LexageError("--incongruent needs --congruent too")
        return {}
    fitting = experience.meets(congruent)[eligible]
    other = experience.meets(incongruent)[eligible] if incongruent else ~fitting
    if (fitting & other).any():
        raise LexageError("a section is both congruent and incongruent; narrow one condition")
    pools = {"congruent": np.flatnonzero(fitting), "incongruent": np.flatnonzero(other)}
    for name, pool in pools.items():
        if len(pool) < steps:
            raise LexageError(
                f"{counted(len(pool), name + ' section')} cannot fill {steps} steps; "
                "lower --phase-steps"
            )
    return pools


def _tested(
    unseen: HeldOut, whole: Array, values: Array, groups: Integers, seed: int
) -> dict[str, Any]:
    predictors = np.array([whole, unseen.optimised, unseen.subcorpus])
    measures = {"r": correlation(predictors, values)}
    summary, _, pairs = assess(["whole", "optimised", "subcorpus"], measures, groups, seed)
    gain = pairs.row(0, named=True)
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
        "best_subcorpus": " or ".join(name for name, _ in Counter(unseen.winners).most_common())
        or None,
    }


def _authors(experience: Experience, eligible: Integers, shares: Array) -> dict[str, Any]:
    """Of the chosen sections, beside the same of all that could have been chosen."""
    traits = {}
    if (years := experience.column("birth_year")) is not None:
        traits["birth_year"] = numbers(years)[eligible]
    if (cells := experience.column("country")) is not None:
        countries = labels(cells[eligible])
        for label in (
            countries.drop_nulls()
            .sort()
            .value_counts()
            .sort("count", cells.name, descending=[True, False])[:MOST_COUNTRIES, 0]
        ):
            traits[f"share_{cells[eligible].filter(countries == label)[0]}"] = countries == label
    columns = {}
    for name, trait in traits.items():
        values, weights = (
            trait.drop_nulls().cast(pl.Float64).to_numpy(),
            shares[trait.is_not_null()],
        )
        columns[name] = values @ weights / weights.sum() if weights.any() else None
        columns[f"eligible_{name}"] = values.mean() if len(values) else None
    return columns


def _phase_gains(phases: pl.DataFrame | None) -> dict[str, Any]:
    if phases is None:
        return {}
    gains = phases.group_by("words", "second").agg(pl.mean("gain")).sort("words", "second")
    return {
        f"{second}_gain_{words.replace(' ', '_')}": gain for words, second, gain in gains.rows()
    }


def _steps(names: pl.Series, climbs: list[Climb]) -> pl.DataFrame:
    """Start 0 is from the best section."""
    rows = [
        (start, step, names[section], fit)
        for start, climb in enumerate(climbs)
        for step, (section, fit) in enumerate(zip(climb.chosen, climb.fits, strict=True), 1)
    ]
    return pl.DataFrame(rows, ["start", "step", "section", "r_in_sample"], orient="row")
