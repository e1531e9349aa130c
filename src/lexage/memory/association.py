"""The association task: are people's stronger associates nearer to the cue?"""

from collections.abc import Sequence
from typing import Any

import numpy as np
import polars as pl
from numpy.typing import NDArray

from lexage.errors import LexageError
from lexage.memory.contenders import Contenders, Spaces
from lexage.memory.result import TaskResult
from lexage.ratings.tasks import Sheet, TableLike
from lexage.resampling.assess import assess
from lexage.resampling.measures import Array, correlation, mean

STRONGEST = ("first", "second", "third")
WEAKEST = 3


def association_task(
    task: TableLike,
    spaces: Spaces,
    *,
    best_known: float = 0.2,
    dimensions: int | Sequence[int] | None = None,
    cue_column: str | None = None,
    word_column: str | None = None,
    value_column: str | None = None,
    lang: str | None = None,
    seed: int = 0,
    **reading: Any,
) -> TaskResult:
    """`r` between cosine and strength, and the mean cosine to associates of each rank.

    `task` has `cue`, `response` and `count`. The tables have rows for all the pairs, and then for
    the `best_known` share whose rarer word is commonest.
    """
    if not 0 < best_known <= 1:
        raise LexageError(f"best-known is a share, above 0 and up to 1, not {best_known}")
    contenders = Contenders.load(spaces, dimensions, lang)
    sheet = Sheet.read(task, contenders.lang, cue_column or "cue", **reading)
    pairs = _read(sheet, cue_column, word_column, value_column)
    cosines = contenders.word_cosines(pairs["cue"], pairs["response"])
    used = contenders.shared(~np.isnan(cosines), "pair")
    is_best = used.copy()
    rarity = _rarity(contenders, pairs.filter(used))
    is_best[used] = rarity <= np.quantile(rarity, best_known, method="inverted_cdf")

    slots, strength = _slots(pairs), pairs["strength"].to_numpy()
    tables = []
    for words, kept in {"all": used, "best known": is_best}.items():
        measures = {"r": correlation(cosines[:, kept], strength[kept])}
        measures |= {name: mean(cosines[:, kept], weights[kept]) for name, weights in slots.items()}
        cues = pairs["cue"].filter(kept).rank("dense").to_numpy()
        counts = {"n": kept.sum(), "skipped": (~used).sum(), "cues": cues.max()}
        parts = assess(contenders.names, measures, cues, seed, **counts)
        tables.append(
            [t.select("space", pl.lit(words).alias("words"), pl.exclude("space")) for t in parts]
        )
    summary, intervals, tests = map(pl.concat, zip(*tables, strict=True))
    rows = pairs.select("cue", "response", "strength", "rank", best_known=is_best, skipped=~used)
    return TaskResult(
        "association", summary, intervals, tests, contenders.items(rows, cosine=cosines)
    )


def _read(
    sheet: Sheet, cues: str | None, responses: str | None, counts: str | None
) -> pl.DataFrame:
    """With `strength`, and the first and last `rank` that a response shares with its equals."""
    sheet.choose("cue", cues, "--cue-column", ["cues?(?: word)?", "stimulus|prime|word"])
    sheet.choose(
        "response", responses, "--word-column", ["responses?(?: word)?", "associate|target"]
    )
    # A number that is the same for all of a cue's responses is the size of its panel.
    cells, cue = sheet.table.cells, pl.lit(sheet.words("cue"))
    is_steady = cells.select((pl.all().n_unique().over(cue) == 1).mean() > 0.9).row(0, named=True)
    varied = [name for name in cells.columns if not is_steady[name]] + sheet.matching("counts?")
    names = ["counts?|r1|r123", "freq|frequency|n|(?:.* )?strength|fsg|proportion|percent"]
    sheet.choose("count", counts, "--value-column", names, varied)
    pairs, count = sheet.counted_pairs(), pl.col("count")
    panels = pl.lit(1.0)  # if they are shares already
    if (pairs["count"] >= 1).all() and (pairs["count"] % 1 == 0).all():
        panels = count.sum().over("cue")
        for name in sheet.matching("participants|respondents|subjects|total|n"):
            if not is_steady[name]:
                continue
            sizes = pl.DataFrame({"cue": sheet.words("cue"), "panel": sheet.numbers(name)})
            sizes = sizes.group_by("cue").max()
            pairs = pairs.join(sizes, "cue", "left", maintain_order="left")
            panels = pl.when(pl.col("panel") > 0).then("panel").otherwise(panels)
            break
    return pairs.with_columns(
        strength=count / panels,
        rank=count.rank("min", descending=True).over("cue").cast(pl.Int64),
        last_rank=count.rank("max", descending=True).over("cue").cast(pl.Int64),
        size=pl.len().over("cue").cast(pl.Int64),
    )


def _slots(pairs: pl.DataFrame) -> dict[str, Array]:
    """Each pair's part in each mean. Responses that tie share the ranks that they span."""
    first, last, size = pairs["rank", "last_rank", "size"].to_numpy().T
    spans = {name: (rank, rank) for rank, name in enumerate(STRONGEST, 1)}
    spans["weakest"] = (np.maximum(size - WEAKEST, len(STRONGEST)) + 1, size)
    return {
        name: (np.minimum(last, high) - np.maximum(first, low) + 1).clip(0) / (last - first + 1)
        for name, (low, high) in spans.items()
    }


def _rarity(contenders: Contenders, pairs: pl.DataFrame) -> NDArray[np.float64]:
    """The log of the frequency rank of each pair's rarest word, summed over the spaces."""
    both = pl.concat([pairs["cue"], pairs["response"]])
    phrases, places = both.unique().sort(), both.rank("dense").to_numpy().reshape(2, -1) - 1
    total = np.zeros(pairs.height)
    for space in contenders.spaces.values():
        rarest = space.entries.in_phrases(phrases).group_by("text").max().sort("text")["row"]
        total += np.log1p(rarest.to_numpy()[places].max(axis=0).astype(float))
    return total
