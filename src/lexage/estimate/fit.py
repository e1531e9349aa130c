"""From ratings and an Exposure to a Lexicon."""

import math
from typing import Any

import polars as pl

from lexage.errors import LexageError
from lexage.estimate.estimator import Estimator, rated_rows, require_enough
from lexage.estimate.ratings import RatingsLike
from lexage.exposure.exposure import Exposure
from lexage.files.saved import PathLike, check_destination
from lexage.lexicon.lexicon import Lexicon
from lexage.parallel import worker_count

OTHER_COLUMNS = ("word", "lemma", "low", "high", "basis")


def fit(
    ratings: RatingsLike,
    out: PathLike | None = None,
    *,
    exposure: PathLike | Exposure,
    model: str = "forest",
    features: str = "paper",
    measure: str = "age",
    seed: int = 0,
    workers: int | None = None,
    **reading: Any,
) -> Lexicon:
    """Estimate every word of the Exposure that has no rating. A rated word keeps its rating.

    `measure` names what was rated. `reading` takes the options of `read_ratings`.
    """
    if not measure.strip() or measure in OTHER_COLUMNS:
        raise LexageError(f"the measure cannot be called {measure!r}; choose another --measure")
    if out is not None:
        check_destination(out, "lexicon")
    exposure = Exposure.load(exposure)
    estimator = Estimator(model, exposure.columns(features), seed)
    rows, read = rated_rows(ratings, exposure, measure=measure, **reading)
    require_enough(rows, read)

    unrated = exposure.features.join(read.table, on="word", how="anti")
    estimated, intervals = estimator.estimate(rows, unrated, worker_count(workers))
    low, high = intervals.around(read.table["rating"].to_numpy())
    rated = read.table.select("word", value="rating", low=low, high=high, basis=pl.lit("rated"))
    entries = pl.concat([rated, estimated.with_columns(basis=pl.lit("estimated"))]).sort("word")
    # Two decimals for years, and as fine for any other scale: more would be false precision.
    decimals = max(2, 2 - math.floor(math.log10(rows["rating"].to_numpy().std())))
    entries = entries.with_columns(pl.col("value", "low", "high").round(decimals))

    settings = {
        "lang": exposure.lang,
        "measure": measure,
        "model": model,
        "features": features,
        "seed": seed,
    }
    origin = {"settings": exposure.settings, "inputs": exposure.provenance["inputs"]}
    lexicon = Lexicon(entries, settings, {"ratings": read.provenance, "exposure": origin})
    if out is not None:
        lexicon.save(out)
    return lexicon
