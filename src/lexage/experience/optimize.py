"""Experiential optimization (Johns & Jamieson 2019), with a test on words that it never saw."""

from dataclasses import dataclass
from functools import partial
from typing import Any

import numpy as np
import polars as pl
from numpy.typing import NDArray

from lexage.corpus.conditions import Conditions
from lexage.errors import LexageError, require_at_least
from lexage.experience import findings
from lexage.experience.climb import Search
from lexage.experience.norms import read_norms
from lexage.experience.searching import Searching, best_of, held_out
from lexage.experience.subcorpora import Rivals, Subcorpora, totals
from lexage.experience.table import Experience, Integers, frequency_list
from lexage.files.saved import PathLike
from lexage.options import take_fields
from lexage.parallel import side_by_side
from lexage.progress import counted, log, progress
from lexage.ratings.ratings import RatingsLike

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
        runs = [searching.phases(search, search, pools, None, advance)] if pools else []
    phases = pl.concat([*unseen.phases, *runs]) if pools else None

    summary: dict[str, Any] = {"n": len(values), "direction": "rises" if sign > 0 else "falls"}
    summary |= findings.on_unseen_words(unseen, sign * np.log1p(whole), values, groups, seed)
    summary["r_all_sections"] = search.fit(counts.sum(axis=0, dtype=float))
    summary |= findings.in_sample(experience, eligible, climbs)
    summary |= {} if phases is None else findings.phase_gains(phases)
    summed, ranges = np.zeros((2, len(experience.words)), np.int64)
    for drawn in map(resample, eligible[best_of(climbs).chosen]):
        summed += drawn
        ranges += drawn > 0
    return Optimized(
        pl.DataFrame([summary]).with_columns(pl.selectors.float().round(9)),
        frequency_list(experience.words, summed, ranges),
        findings.section_table(experience.sections[eligible], climbs),
        findings.step_table(experience.sections["section"][eligible], climbs),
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
