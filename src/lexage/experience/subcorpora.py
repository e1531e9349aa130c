"""Rival subcorpora: by place, by time or by the user's conditions, and matched in year and size."""

import re
from collections.abc import Iterable, Mapping
from dataclasses import dataclass

import numpy as np
import polars as pl
from numpy.typing import NDArray

from lexage.corpus.conditions import labels, numbers
from lexage.errors import LexageError, require_at_least
from lexage.experience.table import Experience, Integers
from lexage.files.columns import named_column
from lexage.progress import log

# Conditions, each perhaps after `name:`; or names and their conditions.
Subcorpora = str | Iterable[str] | Mapping[str, str] | None
# For each subcorpus, how many words it takes from each section.
Contrast = dict[str, Integers]

LEAST_SHARE = 0.1  # of the sections, for a country to be compared by default
MOST_VALUES = 20


@dataclass(frozen=True)
class Rivals:
    """`among` marks the sections that may be used at all."""

    experience: Experience
    among: NDArray[np.bool_]

    def contrasts(
        self,
        given: Subcorpora = None,
        by: str | None = None,
        match: str | None = None,
        within: float = 10,
    ) -> dict[str, Contrast]:
        """The `given` ones, and the values of `by`; or else by country and by period."""
        require_at_least(0, within=within)
        found = {}
        if conditions := _named(given):
            found["subcorpora"] = {
                name: self._sized(self.experience.meets(c), name) for name, c in conditions.items()
            }
        if by is not None:
            found[by] = self._values(self._column(by, "--by"), 0)
        found = found or self._usual()
        if match is None:
            return found
        if not (pairs := {n: c for n, c in found.items() if len(c) == 2 and n != "period"}):
            raise LexageError("--match needs just two subcorpora; give --subcorpus twice")
        cells = None if match == "size" else numbers(self._column(match, "--match"))
        for name, contrast in pairs.items():
            matched = _equal_sizes(contrast) if cells is None else _paired(contrast, cells, within)
            if matched is None:
                raise LexageError(
                    f"no two sections are within {within:g} in {match}; raise --within"
                )
            found[f"{name}, matched"] = matched
        return found

    def with_matched_countries(
        self, found: dict[str, Contrast], within: float
    ) -> dict[str, Contrast]:
        """Place is seldom independent of time, so the two largest countries are matched too."""
        years = self.experience.column("birth_year")
        if "country" not in found or years is None:
            return found
        matched = _paired(dict(list(found["country"].items())[:2]), numbers(years), within)
        return found if matched is None else found | {"country, matched": matched}

    def _column(self, name: str, option: str) -> pl.Series:
        sections = self.experience.sections
        return sections[named_column(name, sections.columns, "the sections", option)]

    def _sized(self, is_in: NDArray[np.bool_], name: str) -> Integers:
        if not (sizes := self.experience.sizes * (is_in & self.among)).any():
            raise LexageError(f"no words are left in {name}; widen --where")
        return np.asarray(sizes)

    def _values(self, cells: pl.Series, least: float) -> Contrast:
        """Largest first."""
        rows = pl.DataFrame({"label": labels(cells), "cell": cells, "size": self.experience.sizes})
        kept = rows.filter(self.among & (self.experience.sizes > 0)).drop_nulls("label")
        tally = kept.group_by("label").agg(pl.first("cell"), pl.sum("size"), pl.len())
        tally = tally.filter(pl.col("len") >= least * kept.height)
        if tally.height > MOST_VALUES:
            raise LexageError(
                f"{cells.name} has {tally.height} values; choose some with --subcorpus"
            )
        return {
            cell: self._sized(rows["label"].eq_missing(label).to_numpy(), cell)
            for label, cell, _, _ in tally.sort("size", "label", descending=[True, False]).rows()
        }

    def _usual(self) -> dict[str, Contrast]:
        found = {}
        if (countries := self.experience.column("country")) is not None:
            found["country"] = self._values(countries, LEAST_SHARE)
        if (cells := self.experience.column("birth_year")) is not None:
            years = numbers(cells).to_numpy()
            known = np.sort(years[self.among & ~np.isnan(years) & (self.experience.sizes > 0)])
            if len(later := known[len(known) // 2 :][known[len(known) // 2 :] > known[:1]]):
                periods = {
                    f"born before {later[0]:g}": years < later[0],
                    f"born from {later[0]:g}": years >= later[0],
                }
                found["period"] = {
                    name: self._sized(is_in, name) for name, is_in in periods.items()
                }
        return {name: contrast for name, contrast in found.items() if len(contrast) > 1}


def _named(given: Subcorpora) -> dict[str, str]:
    if isinstance(given, Mapping):
        return dict(given)
    texts = [given] if isinstance(given, str) else list(given or ())
    parts = [re.fullmatch(r"\s*([^<>=:]+?)\s*:(.*)", text) for text in texts]
    named = dict(
        (part[1], part[2]) if part else (text, text)
        for part, text in zip(parts, texts, strict=True)
    )
    if len(named) < len(texts):
        raise LexageError("two subcorpora have one name; give each once, or rename one")
    return named


def _equal_sizes(contrast: Contrast) -> Contrast:
    """Every section of the larger is thinned alike."""
    smallest = min(sizes.sum() for sizes in contrast.values())
    running = {name: np.rint(np.cumsum(s) * (smallest / s.sum())) for name, s in contrast.items()}
    return {
        name: np.minimum(np.diff(totals, prepend=0).astype(np.int64), contrast[name])
        for name, totals in running.items()
    }


def _paired(contrast: Contrast, values: pl.Series, within: float) -> Contrast | None:
    """The closest pairs of sections, each cut to its smaller.

    To pair as many as possible would push every gap the same way, towards the limit.
    """
    from scipy.optimize import linear_sum_assignment

    (first, a), (second, b) = contrast.items()
    is_usable, known = values.is_not_null().to_numpy() & ((a > 0) != (b > 0)), values.to_numpy()
    left, right = np.flatnonzero(is_usable & (a > 0)), np.flatnonzero(is_usable & (b > 0))
    gaps = np.abs(known[left, None] - known[right])
    i, j = linear_sum_assignment(np.minimum(gaps, within + 1e-6))
    if not (is_close := gaps[i, j] <= within).any():
        return None
    left, right = left[i[is_close]], right[j[is_close]]
    matched = {first: np.zeros_like(a), second: np.zeros_like(b)}
    matched[first][left] = matched[second][right] = np.minimum(a[left], b[right])
    log.info(
        "matched %d pairs of %s and %s: mean %s %.1f and %.1f",
        *(len(left), first, second, values.name, known[left].mean(), known[right].mean()),
    )
    return matched


def totals(experience: Experience, sizes: Integers, seed: int) -> Integers:
    """Each word's count in a subcorpus. A part of a section is a random sample of its words."""
    is_whole = sizes == experience.sizes
    counts: Integers = is_whole.astype(np.int64) @ experience.counts
    for section in np.flatnonzero(~is_whole & (sizes > 0)).tolist():
        counts[experience.row(section)[0]] += sampled(experience, section, sizes[section], seed)
    return counts


def sampled(experience: Experience, section: int, size: int, seed: int) -> Integers:
    """The counts of a section's own words in a sample without replacement."""
    own, rng = experience.row(section)[1], np.random.default_rng([seed, section])
    if own.sum() < 10**9:
        return rng.multivariate_hypergeometric(own, size)
    return np.asarray(rng.binomial(own, size / own.sum()))  # past NumPy's limit, and nearly exact
