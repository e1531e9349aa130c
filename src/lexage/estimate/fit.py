"""From ratings and an Exposure to a Lexicon."""

import math
from typing import Any

import polars as pl

from lexage.errors import LexageError, require_one_of
from lexage.estimate.checklist_ages import past_the_checklist, within_limits
from lexage.estimate.covariates import Sources, read_covariates
from lexage.estimate.evaluate import cross_validate
from lexage.estimate.method import Method
from lexage.estimate.rated import Rated, rated_words
from lexage.estimate.transfer import TransferEstimator
from lexage.exposure.exposure import Exposure
from lexage.exposure.pretrained import with_encoder
from lexage.files.saved import PathLike, check_destination
from lexage.lexicon.lexicon import Lexicon
from lexage.parallel import worker_count
from lexage.progress import progress
from lexage.ratings.ratings import Ratings, RatingsLike
from lexage.ratings.units import PER_YEAR

OTHER_COLUMNS = ("word", "lemma", "low", "high", "basis", "senses_differ", "unit", "source")
RATED_VALUES = ("keep", "smooth", "out-of-fold")
FOLDS = 10
SENSE_GAP_YEARS = 2


def fit(
    ratings: RatingsLike | None = None,
    out: PathLike | None = None,
    *,
    exposure: PathLike | Exposure | None = None,
    model: str = "gp",
    features: str | None = None,
    prior: PathLike | Lexicon | None = None,
    covariates: Sources = None,
    english_covariates: Sources = None,
    encoder: PathLike | None = None,
    rated: str = "keep",
    measure: str = "age",
    lang: str | None = None,
    seed: int = 0,
    workers: int | None = None,
    **reading: Any,
) -> Lexicon:
    """Estimate every word of the Exposure, which is the bundled one unless another is given.

    `rated` says what a rated word gets: `keep` its rating, the model's `smooth` estimate, or an
    `out-of-fold` one. `measure` names what was rated. `reading` is as for `read_ratings`.
    With no `ratings`, ages are transferred to `lang` from other languages.
    """
    if not measure.strip() or measure in OTHER_COLUMNS:
        raise LexageError(f"the measure cannot be called {measure!r}; choose another --measure")
    require_one_of("value for rated words", rated, RATED_VALUES)
    if out is not None:
        check_destination(out, "lexicon")
    exposure = Exposure.load(exposure, lang)
    model = "transfer" if ratings is None and model == "gp" else model
    given = read_covariates(covariates, english_covariates, exposure.lang)
    method = Method(model, features, prior, seed, given)
    method.check(exposure)
    if ratings is None:
        if model != "transfer" or measure != "age" or any(reading.values()):
            raise LexageError("give RATINGS; without them, only ages can be transferred")
        lexicon = _transferred(with_encoder(exposure, encoder, exposure.words), method)
    else:
        reading |= {"measure": measure, "judged": method.judged(exposure)}
        known = rated_words(ratings, exposure, method.is_papers, **reading)
        exposure = with_encoder(exposure, encoder, pl.concat([exposure.words, known.rows["word"]]))
        lexicon = _extended(known, exposure, method, rated, measure, workers)
    if out is not None:
        lexicon.save(out)
    return lexicon


def _transferred(exposure: Exposure, method: Method) -> Lexicon:
    entries = TransferEstimator(exposure, exposure.words).table.with_columns(
        pl.col("value", "low", "high").clip(1).round(2),
        basis=pl.lit("estimated"),
        senses_differ=pl.lit(None, pl.Boolean),
    )
    about = {"measure": "age", "unit": "years", "bounds": [1.0, None], "rated": "smooth"}
    return _lexicon(entries, exposure, method, about, None)


def _extended(
    known: Rated, exposure: Exposure, method: Method, rated: str, measure: str, workers: int | None
) -> Lexicon:
    read, word = known.ratings, pl.col("word")
    entries = _estimates(known, exposure, method, worker_count(workers))
    # Two decimals for years, and as fine for any other scale: more would be false precision.
    decimals = max(2, 2 - math.floor(math.log10(known.rows["rating"].to_numpy().std())))
    is_rated = word.is_in(read.summary["word"].implode())
    if rated == "out-of-fold":
        held_out = cross_validate(known, exposure, method, FOLDS, workers)
        entries, is_rated = (
            entries.update(held_out.select(entries.columns), on="word"),
            pl.lit(False),
        )
    if read.limits is not None:
        listed = pl.concat([read.summary["word"], read.limits["word"]])
        entries = within_limits(entries, read.limits)
        entries = past_the_checklist(entries, listed, read.unit, exposure.lang)
    entries = entries.with_columns(pl.col("value", "low", "high").round(decimals))
    if rated == "keep":
        entries = _with_ratings(entries, read, decimals)
    basis = pl.when(is_rated).then(pl.lit("rated")).otherwise(pl.lit("estimated"))
    entries = entries.with_columns(basis=basis).join(_sense_flags(read), on="word", how="left")

    lowest, highest = read.bounds(known.rows["rating"])
    bounds = [lowest, highest if math.isfinite(highest) else None]
    about = {"measure": measure, "unit": read.unit, "bounds": bounds, "rated": rated}
    return _lexicon(entries, exposure, method, about, read.provenance)


def _lexicon(
    entries: pl.DataFrame, exposure: Exposure, method: Method, about: dict[str, Any], ratings: Any
) -> Lexicon:
    made = {"model": method.model, "features": method.label, "seed": method.seed}
    origin = {"settings": exposure.settings, "inputs": exposure.provenance["inputs"]}
    settings = {"lang": exposure.lang} | about | made
    return Lexicon(entries.sort("word"), settings, {"ratings": ratings, "exposure": origin})


def _estimates(known: Rated, exposure: Exposure, method: Method, workers: int) -> pl.DataFrame:
    rated = known.rows["word"]
    every = exposure.features["word"] if method.is_papers else exposure.words
    others = every.filter(~every.is_in(rated.implode()))
    estimator = method.estimator(exposure, known, others)
    with progress("estimating", 1) as advance:
        table = estimator.estimate(known.rows, pl.concat([rated, others]), workers, advance)
    return known.bounded(table, known.rows)


def _with_ratings(entries: pl.DataFrame, read: Ratings, decimals: int) -> pl.DataFrame:
    """The interval spans the model's own, and one as wide round the rating."""
    table = entries.join(read.table, "word", "full", coalesce=True)
    rating, bounds = pl.col("rating").round(decimals + 2), read.bounds(read.summary["mean"])
    value = pl.coalesce(rating, "value")
    shift = value - pl.col("value")
    low, high = pl.col("low") + shift.clip(upper_bound=0), pl.col("high") + shift.clip(0)
    return table.select(
        "word",
        value=value,
        low=low.clip(*bounds).round(decimals).clip(upper_bound=value),
        high=high.clip(*bounds).round(decimals).clip(value),
    )


def _sense_flags(read: Ratings) -> pl.DataFrame:
    """Empty for a word whose senses were not rated apart, and for any unit but time."""
    limit = SENSE_GAP_YEARS * PER_YEAR[read.unit] if read.unit in PER_YEAR else None
    return read.summary.select(
        "word", senses_differ=pl.col("sense_gap") >= pl.lit(limit, pl.Float64)
    )
