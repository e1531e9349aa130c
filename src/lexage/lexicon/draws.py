"""Random draws from each estimate's distribution, to carry its uncertainty into other analyses."""

from collections.abc import Iterable
from statistics import NormalDist
from typing import Any
from zlib import crc32

import numpy as np
import polars as pl

from lexage.errors import require_at_least
from lexage.files.saved import PathLike
from lexage.lexicon.lexicon import Lexicon, ages

Z = NormalDist().inv_cdf(0.95)


def draws(
    words: Iterable[str | None],
    n: int,
    *,
    seed: int = 0,
    lexicon: PathLike | Lexicon | None = None,
    lang: str | None = None,
    **options: Any,
) -> pl.DataFrame:
    """The table of `ages`, with columns `draw_1` to `draw_n`.

    Each half of a normal curve is stretched so that `low`, the estimate and `high` are its 5th,
    50th and 95th percentiles. A lemma's draws depend on the seed alone, not on the other words.
    """
    require_at_least(1, draws=n)
    require_at_least(0, seed=seed)
    lexicon = Lexicon.load(lexicon, lang)
    table = ages(words, lexicon=lexicon, **options)
    lemmas = table.select("lemma", lexicon.measure, "low", "high").drop_nulls().unique("lemma")
    normal = np.zeros((lemmas.height, n))
    for row, lemma in zip(normal, lemmas["lemma"], strict=True):
        np.random.default_rng([seed, crc32(lemma.encode())]).standard_normal(out=row)
    value, low, high = lemmas.drop("lemma").to_numpy().T[:, :, None]
    drawn = value + normal / Z * np.where(normal < 0, value - low, high - value)
    lowest, highest = lexicon.settings["bounds"]
    drawn = drawn.clip(np.minimum(lowest, low), None if highest is None else high.clip(highest))
    columns = pl.DataFrame({f"draw_{i}": column for i, column in enumerate(drawn.T, 1)})
    columns = columns.select(pl.all().round_sig_figs(5), lemma=lemmas["lemma"])
    return table.join(columns, on="lemma", how="left", maintain_order="left")
