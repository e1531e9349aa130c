"""Fitting McMurray's model to real checklists, for total vocabulary with an interval."""

from collections.abc import Callable
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any

import numpy as np
import polars as pl

from lexage.cdi.abilities import Abilities
from lexage.cdi.checklists import Checklists, Floats, by_age, whole_ages
from lexage.cdi.diaries import Diaries, read_diaries
from lexage.cdi.estimation import estimate_abilities
from lexage.cdi.mcmurray import LOGISTIC_SD, McMurray
from lexage.cdi.norms import MOST_UNANSWERED, possible
from lexage.cdi.off_list import MOST_WORDS, Listings, Prior, after_diaries
from lexage.cdi.rank_curves import observed_curves
from lexage.cdi.reading import Data, Sources, read
from lexage.cdi.simulation import beside_observed
from lexage.cdi.vocabularies import CARRY_OVER, QUANTILES, Vocabularies, answers_like
from lexage.errors import LexageError, require_at_least
from lexage.files.columns import listed
from lexage.parallel import one_blas_thread
from lexage.progress import log

DRAWS = 1000
FEWEST_WORDS, FEWEST_CHILDREN = 20, 30
DIFFICULTY_MEAN = McMurray.difficulty_mean  # fixes the scale, which the model leaves free


@dataclass(frozen=True)
class VocabularyFit:
    """`parameters` has each one's `estimate`, and `low` and `high` for 90%.

    `ages` has each age's mean vocabulary `on_list` and in `total`, with `low` and `high`, and the
    totals had the prior's median been half or double. `curves` and `rmse` compare the rank curves
    of `model`, which has the estimates, with the real ones.
    """

    model: McMurray
    parameters: pl.DataFrame
    ages: pl.DataFrame
    curves: pl.DataFrame
    rmse: float
    _data: Data = field(repr=False)
    _vocabularies: Vocabularies = field(repr=False)
    _seed: int = field(repr=False)

    @cached_property
    def children(self) -> pl.DataFrame:
        return self.predict(self._data)

    def predict(self, children: Sources, **reading: Any) -> pl.DataFrame:
        """A row per checklist or score: who, and their `on_list`, `total`, `low` and `high`."""
        data, items = read(children, **reading), self._data.items
        if not isinstance(data, Checklists):
            raise LexageError(
                f"{data.place}: has shares, not children; give a sheet of them with --children"
            )
        if strange := sorted(set(data.items["item_id"]) - set(items["item_id"])):
            raise LexageError(
                f"{data.place}: has words that {self._data.place} lacks: {listed(strange[:5])}"
            )
        data = possible(data, items.height)
        if 0 < data.items.height < (1 - MOST_UNANSWERED) * items.height:
            log.warning(
                "%s: has only %d of the %d words; the others are estimated too",
                *(data.place, data.items.height, items.height),
            )
        answers = answers_like(data, items, self._vocabularies.abilities.difficulties)
        carry_over = CARRY_OVER if data.items.height else 0
        totals = self._vocabularies.of_children(data.ages, answers, carry_over, self._seed)
        about = data.visits.select(
            "child", "visit", whole_ages(data.visits["age"]), on_list="total"
        )
        return about.hstack(_whole(totals, "total"))


def fit(
    checklists: Sources,
    *,
    prior_total: float = McMurray.total,
    prior_factor: float = 2.0,
    total: int | None = None,
    exponent: float | None = None,
    diary: Diaries | None = None,
    seed: int = 0,
    **reading: Any,
) -> VocabularyFit:
    """Checklists cannot show how many words there are to learn, so that needs a belief.

    Its median is `prior_total`, and it is 90% sure to within `prior_factor` either way. `diary`
    counts update it. A known `total` or inclusion `exponent` takes its place.
    `reading` is as for `Choices`.
    """
    require_at_least(1.01, prior_factor=prior_factor)
    require_at_least(0, exponent=exponent or 0)
    if not (prior_total <= MOST_WORDS and prior_factor <= 100 and (exponent or 0) <= 2):
        raise LexageError(
            f"at most: --prior-total {MOST_WORDS:,}, --prior-factor 100, --exponent 2"
        )
    prior = Prior(prior_total, prior_factor, total, exponent)
    if diary is not None and not prior.is_open:
        raise LexageError("diaries are for estimating the total; leave out --total and --exponent")
    data = read(checklists, **reading)
    months, words = _checked_ages(data), data.items.height
    if prior.is_open and prior_total < words:
        raise LexageError(f"--prior-total must be at least the list's {words} words")
    diaries = None if diary is None else read_diaries(diary, words)

    with one_blas_thread():
        abilities, covariance = estimate_abilities(data)
        random = np.random.default_rng(seed)
        moves = random.multivariate_normal(np.zeros(4), covariance, DRAWS)
        drawn = [abilities.moved(move) for move in moves]
        at_levels = np.array([draw.levels_at(months) for draw in drawn])
        believing = _believing(abilities, diaries, seed)
        vocabularies = believing(prior)
        parameters = _parameters(drawn, vocabularies.listings, random)
        ages = pl.DataFrame({"age": whole_ages(pl.Series(months))}).with_columns(
            on_list=pl.Series(abilities.levels_at(months) @ abilities.chances().sum(1))
            .round()
            .cast(pl.Int64),
        )
        ages = ages.hstack(
            _whole(np.quantile(vocabularies.of_ages(at_levels), QUANTILES, axis=0).T, "total")
        )
        for name, factor in {"total_if_half": 0.5, "total_if_double": 2}.items():
            other = pl.lit(None, pl.Int64)
            if prior.is_open:
                median = float(np.clip(factor * prior_total, words, MOST_WORDS))
                totals = believing(replace(prior, median=median)).of_ages(at_levels)
                other = pl.lit(pl.Series(np.median(totals, 0).round())).cast(pl.Int64)
            ages = ages.with_columns(other.alias(name))

    estimates = dict(parameters["parameter", "estimate"].iter_rows())
    model = McMurray(**estimates | {"total": round(estimates["total"])})
    curves, error = beside_observed(model, observed_curves(data))
    log.warning("RMSE between the model's rank curves and the observed ones: %.4f", error)
    if prior.is_open and diaries is None:
        log.warning(
            "Checklists cannot show how many words are off the list. These totals assume about "
            "%s words to learn; at %g months, %s would be %s with half as many and %s with twice. "
            "Give --diary counts to narrow that.",
            f"{prior_total:,.0f}",
            months[-1],
            *(f"{n:,}" for n in ages["total", "total_if_half", "total_if_double"].row(-1)),
        )
    return VocabularyFit(model, parameters, ages, curves, error, data, vocabularies, seed)


def _checked_ages(data: Data) -> Floats:
    table = by_age(data)
    months = np.unique(np.floor(table.ages).clip(1))
    is_few = (
        data.visits.height < FEWEST_CHILDREN if isinstance(data, Checklists) else len(months) < 5
    )
    if is_few or len(months) < 2 or data.items.height < FEWEST_WORDS:
        raise LexageError(
            f"{data.place}: the model needs {FEWEST_WORDS} words, and {FEWEST_CHILDREN} children "
            "of different ages or shares at 5 ages; fit a larger sample, with this as --children"
        )
    known = table.yes.sum(1) / table.asked.sum(1).clip(1e-9)
    if np.polyfit(table.ages, known, 1, w=np.sqrt(table.asked.sum(1)))[0] <= 1e-9:
        raise LexageError(f"{data.place}: the older children know no more words, so nothing fits")
    return months


def _believing(
    abilities: Abilities, diaries: tuple[Floats, Floats] | None, seed: int
) -> Callable[[Prior], Vocabularies]:
    def log_ratios(listings: Listings) -> Floats:
        assert diaries is not None
        return np.log(diaries[1] / Vocabularies(abilities, listings).at_scores(diaries[0]))

    def given(prior: Prior) -> Vocabularies:
        words, random = len(abilities.difficulties), np.random.default_rng([seed, 1])
        if diaries is None:
            return Vocabularies(abilities, prior.draw(words, DRAWS, random))
        return Vocabularies(abilities, after_diaries(prior, words, log_ratios, DRAWS, random))

    return given


def _parameters(
    drawn: list[Abilities], listings: Listings, random: np.random.Generator
) -> pl.DataFrame:
    """The listed words, each with those that it stands for, are a sample of difficulties."""
    difficulties = np.sort([draw.difficulties for draw in drawn], axis=1)
    totals, weights = listings.totals, listings.stands_for() + 1
    mean = (weights * difficulties).sum(1) / totals
    squares = (weights * np.square(difficulties - mean[:, None])).sum(1)
    sd = np.sqrt(squares / random.chisquare(totals - 1))
    scale = DIFFICULTY_MEAN / random.normal(mean, sd / np.sqrt(totals))
    draws = {
        "total": totals,
        "exponent": listings.exponents,
        "ability_mean": scale,
        "ability_sd": scale * [draw.spread for draw in drawn],
        "difficulty_mean": np.full(len(drawn), DIFFICULTY_MEAN),
        "difficulty_sd": scale * sd,
        "noise": scale * [draw.noise * LOGISTIC_SD for draw in drawn],
    }
    rows = [(name, *np.quantile(values, QUANTILES).round(3)) for name, values in draws.items()]
    return pl.DataFrame(rows, ["parameter", "estimate", "low", "high"], orient="row")


def _whole(quantiles: Floats, name: str) -> pl.DataFrame:
    return pl.DataFrame(quantiles.round().astype(int), [name, "low", "high"], orient="row")
