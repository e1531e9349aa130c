"""How well each subcorpus's frequencies, or its BEAGLE space, fit each set of norms."""

import os
from collections.abc import Iterator, Mapping, Sequence
from functools import reduce
from typing import Any

import numpy as np
import polars as pl

from lexage.corpus.conditions import Conditions, numbers
from lexage.corpus.sources import Sources
from lexage.errors import LexageError, require_at_least
from lexage.experience.norms import FEWEST_WORDS, norms_name, read_norms
from lexage.experience.subcorpora import Contrast, Rivals, Subcorpora, totals
from lexage.experience.table import Experience, distinct
from lexage.files.frames import as_frame
from lexage.files.saved import PathLike
from lexage.parallel import worker_count
from lexage.progress import log
from lexage.ratings.ratings import Ratings
from lexage.resampling.assess import assess
from lexage.resampling.measures import correlation, unique_variance

WHOLE = "whole corpus"
FIGURES = "r low high unique_variance percent_gain gain_low gain_high difference p".split()


def compare_subcorpora(
    experience: PathLike | Experience,
    ratings: Any = (),
    *,
    subcorpora: Subcorpora = None,
    by: str | None = None,
    where: Conditions = None,
    match: str | None = None,
    within: float = 10,
    own_words: bool = False,
    categories: PathLike | Sequence[PathLike] | None = None,
    corpus: Sources | None = None,
    seed: int = 0,
    workers: int | None = None,
    **reading: Any,
) -> pl.DataFrame:
    """A row per set of norms and subcorpus: `r` with ln(n + 1), and its gain over its rivals.

    `ratings` is one set, a list of them, or a dict of them by name. They are tested on the words
    that they share, unless `own_words`. `categories` are category production tasks, for which a
    BEAGLE space is trained on each subcorpus; `corpus` is needed if its files have moved.
    """
    require_at_least(0, seed=seed)
    experience = Experience.load(experience)
    rivals = Rivals(experience, experience.meets(where))
    contrasts = rivals.contrasts(subcorpora, by, match, within)
    if not (subcorpora or by or match):
        contrasts = rivals.with_matched_countries(contrasts, within)
    if not contrasts:
        raise LexageError(
            "no country or birth_year tells the sections apart; give --subcorpus or --by"
        )
    norms = {
        name: read_norms(source, experience, **reading)
        for name, source in _by_name(ratings).items()
    }
    tasks = _by_name(categories or ())
    if not norms and not tasks:
        raise LexageError("give some ratings, or a task with --categories")

    everything = {WHOLE: {WHOLE: experience.sizes * rivals.among}} | contrasts
    tables = list(
        _by_frequency(experience, everything, norms if own_words else _on_shared_words(norms), seed)
    )
    if tasks:
        from lexage.experience.categories import category_results

        found = category_results(experience, contrasts, tasks, corpus, seed, worker_count(workers))
        tables += [_rows(result.summary, result.intervals, *names) for *names, result in found]
    table = pl.concat(pl.concat(tables).partition_by("norms"))
    described = _described(experience, everything)
    table = table.join(described, ["contrast", "subcorpus"], maintain_order="left")
    return table.select("norms", *described.columns, pl.exclude("norms", *described.columns))


def _by_name(ratings: Any) -> dict[str, Any]:
    def is_one(source: Any) -> bool:
        return isinstance(source, str | os.PathLike | Ratings) or as_frame(source) is not None

    if isinstance(ratings, Mapping) and all(map(is_one, ratings.values())):
        return dict(ratings)
    is_list = isinstance(ratings, list | tuple) and all(map(is_one, ratings))
    sources = list(ratings) if is_list else [ratings]
    names = distinct(pl.Series(list(map(norms_name, sources)), dtype=pl.String))
    return dict(zip(names, sources, strict=True))


def _on_shared_words(norms: dict[str, pl.DataFrame]) -> dict[str, pl.DataFrame]:
    if len(norms) < 2:
        return norms
    shared = reduce(lambda a, b: a.join(b, "word", "semi"), norms.values())["word"]
    if len(shared) < FEWEST_WORDS:
        log.warning("the norms share only %d words, so each is tested on its own", len(shared))
        return norms
    log.warning(
        "the norms share %s words; --own-words tests each on all of its own", f"{len(shared):,}"
    )
    return {
        name: rows.filter(pl.col("word").is_in(shared.implode())) for name, rows in norms.items()
    }


def _by_frequency(
    experience: Experience,
    contrasts: dict[str, Contrast],
    norms: dict[str, pl.DataFrame],
    seed: int,
) -> Iterator[pl.DataFrame]:
    for name, contrast in contrasts.items() if norms else ():
        logs = np.log1p([totals(experience, sizes, seed) for sizes in contrast.values()])
        for label, rows in norms.items():
            x, y = logs[:, rows["column"].to_numpy()], rows["rating"].to_numpy()
            measures = {"r": correlation(x, y)}
            if len(x) > 1:
                measures["unique_variance"], measures["percent_gain"] = unique_variance(x, y)
            summary, intervals, _ = assess(
                list(contrast), measures, np.arange(len(y)), seed, n=len(y)
            )
            yield _rows(summary, intervals, label, name)


def _rows(
    summary: pl.DataFrame, intervals: pl.DataFrame, norms: str, contrast: str
) -> pl.DataFrame:
    """The same columns, whether or not there are rivals."""
    ends = intervals.filter(measure="percent_gain").select(
        "space", gain_low="low", gain_high="high"
    )
    summary = summary.join(ends, "space", "left", maintain_order="left")
    empty = pl.repeat(None, summary.height, dtype=pl.Float64, eager=True)
    figures = (summary.get_column(name, default=empty).alias(name) for name in FIGURES)
    return summary.select(
        "n", *figures, subcorpus="space", norms=pl.lit(norms), contrast=pl.lit(contrast)
    )


def _described(experience: Experience, contrasts: dict[str, Contrast]) -> pl.DataFrame:
    years = experience.column("birth_year")
    born = None if years is None else numbers(years)
    return pl.DataFrame(
        [
            {
                "contrast": name,
                "subcorpus": label,
                "sections": np.count_nonzero(sizes),
                "corpus_words": sizes.sum(),
            }
            | ({} if born is None else {"birth_year": born.filter(sizes > 0).mean()})
            for name, contrast in contrasts.items()
            for label, sizes in contrast.items()
        ]
    ).with_columns(pl.selectors.float().round(1))
